// The user's declarations, wherever they are nested.
#pragma once

#include "frontend/clang/places.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SetVector.h>

using DeclarationVisitor = llvm::function_ref<void(clang::Decl &)>;

// Those outside functions and classes, in their order.
inline void for_each_outer_declaration(ClangJob &job, const clang::DeclContext &scope,
                                       DeclarationVisitor visit) {
    const clang::SourceManager &sources = scope.getParentASTContext().getSourceManager();
    for (clang::Decl *declaration : scope.decls()) {
        clang::SourceLocation place = sources.getExpansionLoc(declaration->getLocation());
        if (place.isInvalid() || is_built_in(job, sources.getFilename(place)))
            continue;
        if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
            for_each_outer_declaration(job, *llvm::cast<clang::DeclContext>(declaration), visit);
        else
            visit(*declaration);
    }
}

using FunctionList = llvm::SetVector<clang::FunctionDecl *>;

inline void add_functions(clang::Decl &declaration, FunctionList &functions) {
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
        functions.insert(function);
    } else if (auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
        functions.insert(generic->getTemplatedDecl());
        functions.insert(generic->spec_begin(), generic->spec_end());
    } else if (auto *family = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
        add_functions(*family->getTemplatedDecl(), functions);
        for (clang::Decl *instance : family->specializations())
            add_functions(*instance, functions);
    } else if (auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration)) {
        for (clang::Decl *member : record->decls())
            add_functions(*member, functions);
    }
}

// Methods, templates' patterns and their instances are among them.
inline FunctionList user_functions(ClangJob &job, const clang::ASTContext &context) {
    FunctionList functions;
    for_each_outer_declaration(job, *context.getTranslationUnitDecl(),
                               [&](clang::Decl &outer) { add_functions(outer, functions); });
    return functions;
}
