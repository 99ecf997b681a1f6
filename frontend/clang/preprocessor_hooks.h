// Watches the preprocessor: for includes and their case, for the words that the user's source
// has, and for macros and includes that expand past the limits.
#pragma once

#include "frontend/clang/files.h"
#include "frontend/clang/overloads.h"
#include "frontend/clang/places.h"
#include "frontend/clang/session.h"

#include <clang/Lex/Preprocessor.h>

class PreprocessorHooks final : public clang::PPCallbacks {
  public:
    PreprocessorHooks(ClangJob &job, const ReaderFileSystem &files,
                      clang::Preprocessor &preprocessor, OverloadMemo &overloads,
                      TokenObserver observer)
        : job(job), files(files), preprocessor(preprocessor), overloads(overloads),
          observer(observer) {
        preprocessor.setPreprocessToken(true);
        preprocessor.setTokenWatcher([this](const clang::Token &token) { watch(token); });
    }

    void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool,
                            clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                            llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        if (!file)
            return;
        Location location = locate(job, preprocessor.getSourceManager(), range.getBegin());
        if (files.has_wrong_case(file->getNameAsRequested()))
            source_warn_of_case(job.reader, name.str().c_str(), file->getName().str().c_str(),
                                location);
        if (job.facts && location.line && !is_built_in(job, file->getName()) &&
            included.insert(file->getName()).second)
            ARRAY_PUSH(job.reader->arena, &job.facts->includes,
                       SourceInclude{location, keep(job.reader->arena, file->getName())});
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                          clang::SrcMgr::CharacteristicKind, clang::FileID,
                          clang::SourceLocation) override {
        clang::OptionalFileEntryRef entry =
            preprocessor.getSourceManager().getFileEntryRefForID(file);
        in_user_code = entry && !is_built_in(job, entry->getName());
        if (in_user_code && reason == LexedFileChangeReason::EnterFile)
            count_include(file, entry->getSize());
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                      const clang::MacroArgs *) override {
        classify(name);
        if (passes_limit(name))
            name.getIdentifierInfo()->setHasMacroDefinition(false);
    }

  private:
    ClangJob &job;
    const ReaderFileSystem &files;
    clang::Preprocessor &preprocessor;
    OverloadMemo &overloads;
    TokenObserver observer;
    int expanded_tokens = 0; // since the last that came straight from a file
    int64_t entered_files = 0, entered_bytes = 0;
    bool has_given_up = false;
    llvm::StringSet<> included;

    bool in_user_code = false;
    llvm::SmallPtrSet<const clang::IdentifierInfo *, 32> classified;

    static bool is_double_literal(llvm::StringRef number) {
        bool is_hexadecimal = number.starts_with_insensitive("0x");
        return number.find_first_of(is_hexadecimal ? "pP" : ".eE") != llvm::StringRef::npos &&
               !number.ends_with_insensitive("f");
    }

    void classify(const clang::Token &token) {
        if (!job.classify_word || !in_user_code || token.isAnnotation() ||
            token.is(clang::tok::raw_identifier))
            return;
        llvm::SmallString<32> buffer;
        if (token.is(clang::tok::numeric_constant) &&
            is_double_literal(preprocessor.getSpelling(token, buffer)))
            job.word_bits |= job.classify_word("double");
        const clang::IdentifierInfo *word = token.getIdentifierInfo();
        if (word && classified.insert(word).second)
            job.word_bits |= job.classify_word(word->getNameStart());
    }

    void give_up(clang::SourceLocation place, const char *what, int limit, const char *unit) {
        const clang::SourceManager &sources = preprocessor.getSourceManager();
        if (!has_given_up)
            diagnose(job.reader->diagnostics, DIAGNOSTIC_LIMIT,
                     locate(job, sources, sources.getExpansionLoc(place)),
                     "%s more than the limit of %d %s", what, limit, unit);
        preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
        has_given_up = true;
    }

    // Headers without guards can double at each level, long before they are nested too deeply.
    void count_include(clang::FileID file, int64_t bytes) {
        clang::SourceLocation place = preprocessor.getSourceManager().getIncludeLoc(file);
        entered_bytes += bytes;
        if (++entered_files > MAX_INCLUDED_FILES)
            give_up(place, "the includes come to", MAX_INCLUDED_FILES, "files");
        else if (entered_bytes > int64_t{MAX_INCLUDED_MIB} << 20)
            give_up(place, "the includes come to", MAX_INCLUDED_MIB, "MiB");
    }

    bool passes_limit(const clang::Token &token) {
        if (has_given_up)
            return true;
        // A long token counts for several, since ## can double one at each step.
        if (token.getLocation().isMacroID())
            expanded_tokens +=
                1 + (token.isAnnotation() ? 0 : static_cast<int>(token.getLength() / 32));
        else if (token.isNot(clang::tok::eof))
            expanded_tokens = 0;
        if (expanded_tokens > MAX_EXPANSION_TOKENS)
            give_up(token.getLocation(), "this macro expands to", MAX_EXPANSION_TOKENS, "tokens");
        return has_given_up;
    }

    // Clang can't be told to stop, but it winds down if every token is the end of the file.
    void watch(const clang::Token &token) {
        classify(token);
        overloads.follow_parser();
        if (observer)
            observer(const_cast<clang::Token &>(token));
        if (passes_limit(token) && token.isNot(clang::tok::eod)) {
            auto &ending = const_cast<clang::Token &>(token);
            ending.startToken();
            ending.setKind(clang::tok::eof);
        }
    }
};
