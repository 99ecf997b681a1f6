// Clang declares all the overloads of an OpenCL built-in afresh at each mention of its name, which
// for min() is over a hundred. This has it do so once.
#pragma once

#include <clang/Lex/Lexer.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

class OverloadMemo final : public clang::ExternalSemaSource {
  public:
    explicit OverloadMemo(clang::LangOptions &language)
        : language(language), applies(language.DeclareOpenCLBuiltins && !language.CPlusPlus) {}

    void InitializeSema(clang::Sema &started) override {
        sema = &started;
    }
    void ForgetSema() override {
        sema = nullptr;
    }

    // For each token. Outside functions Clang stays in charge, since only it knows whether a
    // declaration there meets the built-in of its name.
    void follow_parser() {
        if (applies && sema)
            language.DeclareOpenCLBuiltins = !sema->CurContext->isFunctionOrMethod();
    }

    bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override {
        if (!applies || language.DeclareOpenCLBuiltins)
            return false;
        if (result.getLookupKind() == clang::Sema::LookupRedeclarationWithLinkage)
            return declare(result);
        if (result.getLookupKind() != clang::Sema::LookupOrdinaryName ||
            result.isForRedeclaration() || !is_as_written(result))
            return false;
        auto [known, is_new] = overloads.try_emplace(result.getLookupName());
        if (is_new) {
            if (declare(result))
                known->second.assign(result.begin(), result.end());
            return !result.empty();
        }
        for (clang::NamedDecl *overload : known->second)
            result.addDecl(overload);
        if (known->second.size() > 1)
            result.resolveKind();
        return !result.empty();
    }

  private:
    clang::LangOptions &language;
    const bool applies;
    clang::Sema *sema = nullptr;
    llvm::DenseMap<clang::DeclarationName, std::vector<clang::NamedDecl *>> overloads;

    // After a typo Clang tries similar names, and would say that the built-in is declared there.
    bool is_as_written(const clang::LookupResult &result) const {
        const clang::IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
        clang::SourceLocation place = sema->SourceMgr.getSpellingLoc(result.getNameLoc());
        llvm::SmallString<32> buffer;
        return name && place.isValid() &&
               clang::Lexer::getSpelling(place, buffer, sema->SourceMgr, language) ==
                   name->getName();
    }

    bool declare(clang::LookupResult &result) {
        language.DeclareOpenCLBuiltins = true;
        bool found = sema->LookupBuiltin(result);
        language.DeclareOpenCLBuiltins = false;
        return found;
    }
};
