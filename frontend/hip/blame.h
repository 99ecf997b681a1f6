// Which errors a declaration suffers from. They are those within it, and those of any broken type,
// constant or device function that it names: Clang is silent about uses of what it has refused
// once.
#pragma once

#include "frontend/hip/declarations.h"
#include "frontend/hip/error_log.h"
#include "frontend/hip/token_log.h"

using ErrorSet = llvm::SetVector<const LoggedError *>;

class Blame {
  public:
    Blame(ClangJob &job, const clang::ASTContext &context, const ErrorLog &log,
          const TokenLog &tokens)
        : context(context), sources(context.getSourceManager()), log(log), tokens(tokens) {
        for (const LoggedError &error : log.errors)
            if (!error.instance)
                faults.push_back({sources.getExpansionLoc(error.where), &error, nullptr});
        if (!faults.empty())
            for_each_outer_declaration(job, *context.getTranslationUnitDecl(),
                                       [&](clang::Decl &outer) { spread_from(outer); });
    }

    void add_errors_of(const clang::Decl &declaration, ErrorSet &found) const {
        const clang::Decl &written = as_written(declaration);
        clang::CharSourceRange range = range_of(written);
        for (const Fault &fault : faults)
            if (covers(range, fault.where) && !is_excused(written, fault))
                found.insert(fault.cause);
        for (const LoggedError &error : log.errors)
            if (error.instance && is_within(*error.instance, declaration))
                found.insert(&error);
    }

    bool covers(const clang::Decl &declaration, clang::SourceLocation where) const {
        return covers(range_of(declaration), sources.getExpansionLoc(where));
    }

    // The last error before a place, or else the first of all. There must be one.
    const LoggedError *nearest_error(clang::SourceLocation where) const {
        const LoggedError *nearest = &log.errors.front();
        for (const LoggedError &error : log.errors)
            if (error.where.isValid() && sources.isBeforeInTranslationUnit(error.where, where))
                nearest = &error;
        return nearest;
    }

  private:
    struct Fault {
        clang::SourceLocation where;
        const LoggedError *cause;
        const clang::IdentifierInfo *name; // that is mentioned here; NULL at the error itself
    };

    const clang::ASTContext &context;
    const clang::SourceManager &sources;
    const ErrorLog &log;
    const TokenLog &tokens;
    std::vector<Fault> faults;

    static const clang::Decl &as_written(const clang::Decl &declaration) {
        const clang::Decl *pattern = nullptr;
        if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
            pattern = function->getTemplateInstantiationPattern();
        else if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration))
            pattern = record->getTemplateInstantiationPattern();
        else if (const auto *family = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration))
            pattern = family->getTemplatedDecl();
        return pattern ? *pattern : declaration;
    }

    // A lambda's error is also its function's, but a method's is not its class's.
    static bool is_within(const clang::Decl &inner, const clang::Decl &outer) {
        if (inner.getCanonicalDecl() == outer.getCanonicalDecl())
            return true;
        const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&outer);
        return function && inner.getDeclContext() && function->Encloses(inner.getDeclContext());
    }

    // A variable whose initialiser was dropped still reaches to its semicolon.
    clang::CharSourceRange range_of(const clang::Decl &declaration) const {
        clang::CharSourceRange range = sources.getExpansionRange(declaration.getSourceRange());
        const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
        while (variable && !variable->hasInit() && range.isValid()) {
            auto next = clang::Lexer::findNextToken(range.getEnd(), sources, context.getLangOpts());
            if (!next || next->isOneOf(clang::tok::semi, clang::tok::eof))
                break;
            range.setEnd(next->getLocation());
        }
        return range;
    }

    bool covers(clang::CharSourceRange range, clang::SourceLocation where) const {
        if (range.isInvalid())
            return false;
        clang::FileID file = sources.getFileID(range.getBegin());
        while (where.isValid() && !sources.isInFileID(where, file))
            where = sources.getIncludeLoc(sources.getFileID(where));
        return where.isValid() && range.getBegin() <= where && where <= range.getEnd();
    }

    static bool declares(const clang::DeclContext &scope, const clang::IdentifierInfo *name) {
        return llvm::any_of(scope.decls(), [&](const clang::Decl *member) {
            const auto *named = llvm::dyn_cast<clang::NamedDecl>(member);
            const auto *inner = llvm::dyn_cast<clang::DeclContext>(member);
            return (named && named->getIdentifier() == name) || (inner && declares(*inner, name));
        });
    }

    // The name may be that of a local or a member; and a class is not broken by its methods.
    bool is_excused(const clang::Decl &declaration, const Fault &fault) const {
        const auto *scope = llvm::dyn_cast<clang::DeclContext>(&declaration);
        if (!scope)
            return false;
        const clang::DeclContext *owner = declaration.getDeclContext();
        if (fault.name &&
            (declares(*scope, fault.name) || (owner->isRecord() && declares(*owner, fault.name))))
            return true;
        return scope->isRecord() && llvm::any_of(scope->decls(), [&](const clang::Decl *member) {
                   return member->getAsFunction() && !member->isImplicit() &&
                          covers(range_of(*member), fault.where);
               });
    }

    void spread_name(const clang::NamedDecl &broken, const LoggedError *cause) {
        auto found = tokens.mentions.find(broken.getIdentifier());
        if (found == tokens.mentions.end())
            return;
        for (clang::SourceLocation place : found->second)
            if (sources.isBeforeInTranslationUnit(broken.getLocation(), place))
                faults.push_back({sources.getExpansionLoc(place), cause, broken.getIdentifier()});
    }

    // A function with a sound declaration is judged when it is called.
    void spread_from(const clang::Decl &declaration) {
        const auto *named = llvm::dyn_cast<clang::NamedDecl>(&declaration);
        const clang::FunctionDecl *function = declaration.getAsFunction();
        if (!named || (function && !(function->isInvalidDecl() && runs_on_device(*function))))
            return;
        ErrorSet found;
        add_errors_of(declaration, found);
        if (found.empty() && !declaration.isInvalidDecl())
            return;
        const LoggedError *cause = found.empty() ? nearest_error(named->getEndLoc()) : found[0];
        spread_name(*named, cause);
        if (const auto *enumeration = llvm::dyn_cast<clang::EnumDecl>(named))
            for (const clang::EnumConstantDecl *constant : enumeration->enumerators())
                spread_name(*constant, cause);
    }
};
