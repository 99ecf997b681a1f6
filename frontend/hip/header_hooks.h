// Lets the compile go on without the headers that are absent, and hides the user's macros while a
// header of ours is read.
#pragma once

#include "frontend/hip/token_log.h"

extern "C" {
#include "frontend/hip/headers.h"
}

// A name without a dot is of the C++ library, which ours stand in for, and is not listed.
using MissingHeaders = std::vector<SourceInclude>;

class HeaderHooks final : public clang::PPCallbacks {
  public:
    HeaderHooks(ClangJob &job, clang::Preprocessor &preprocessor, TokenLog &tokens,
                MissingHeaders &own, MissingHeaders &libraries)
        : job(job), preprocessor(preprocessor), tokens(tokens), own(own), libraries(libraries) {
        preprocessor.SetSuppressIncludeNotFoundError(true);
    }

    void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name,
                            bool is_angled, clang::CharSourceRange range,
                            clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                            const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        if (file || !name.contains('.'))
            return;
        SourceInclude missing = {locate(job, preprocessor.getSourceManager(), range.getBegin()),
                                 keep(job.reader->arena, name)};
        if (missing.location.line)
            (is_angled ? libraries : own).push_back(missing);
        else
            diagnose(job.reader->diagnostics, DIAGNOSTIC_ERROR, missing.location,
                     "'%s' file not found", missing.path);
    }

    void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override {
        llvm::StringRef spelling = name.getIdentifierInfo()->getName();
        if (!is_in_ours && !spelling.starts_with("_") && !spelling.starts_with("HIP_"))
            users_macros.push_back(name.getIdentifierInfo());
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                          clang::SrcMgr::CharacteristicKind, clang::FileID,
                          clang::SourceLocation) override {
        clang::OptionalFileEntryRef entry =
            preprocessor.getSourceManager().getFileEntryRefForID(file);
        bool is_ours = entry && entry->getName().starts_with(HIP_HEADER_FOLDER);
        tokens.is_in_user_file = entry && !is_ours;
        if (is_ours == is_in_ours)
            return;
        is_in_ours = is_ours;
        if (is_ours)
            llvm::erase_if(users_macros, [](auto *name) { return !name->hasMacroDefinition(); });
        for (clang::IdentifierInfo *name : users_macros)
            name->setHasMacroDefinition(!is_ours);
    }

  private:
    ClangJob &job;
    clang::Preprocessor &preprocessor;
    TokenLog &tokens;
    MissingHeaders &own, &libraries;
    std::vector<clang::IdentifierInfo *> users_macros;
    bool is_in_ours = false;
};
