// Finds the instances of kernel templates in launches that Clang gave up: those with an argument
// that has no type, and those in a host template that could not be instantiated. What is known of
// the arguments is enough if it settles the template's.
#pragma once

#include "frontend/hip/declarations.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/Template.h>
#include <clang/Sema/TemplateDeduction.h>

class LaunchRecovery {
  public:
    explicit LaunchRecovery(clang::Sema &sema) : sema(sema), context(sema.Context) {}

    void recover(const FunctionList &functions) {
        for (clang::FunctionDecl *function : functions)
            if (!function->isDependentContext() && is_wanted(*function))
                pending.insert(function);
        enum { MAX_FUNCTIONS = 20000 }; // a template may call itself with ever new arguments
        for (size_t i = 0; i < pending.size() && i < MAX_FUNCTIONS; i++)
            search(*pending[i]);
        sema.PerformPendingInstantiations();
    }

    // Unlike one that overload resolution merely considered.
    static bool is_wanted(const clang::FunctionDecl &function) {
        return function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation ||
               function.isReferenced();
    }

  private:
    clang::Sema &sema;
    clang::ASTContext &context;
    FunctionList pending;
    clang::MultiLevelTemplateArgumentList bound; // of the instance whose pattern is searched

    void search(clang::FunctionDecl &function) {
        if (function.hasAttr<clang::CUDAGlobalAttr>())
            return;
        const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
        bool is_whole = !pattern || (function.hasBody() && !function.isInvalidDecl());
        bound = is_whole ? clang::MultiLevelTemplateArgumentList()
                         : sema.getTemplateInstantiationArgs(&function);
        visit(is_whole ? function.getBody() : pattern->getBody());
    }

    void visit(clang::Stmt *statement) {
        if (!statement)
            return;
        if (auto *call = llvm::dyn_cast<clang::CallExpr>(statement))
            follow(*call->getCallee(), llvm::ArrayRef(call->getArgs(), call->getNumArgs()));
        else if (auto *failed = llvm::dyn_cast<clang::RecoveryExpr>(statement);
                 failed && !failed->subExpressions().empty())
            follow(*failed->subExpressions().front(), failed->subExpressions().drop_front());
        for (clang::Stmt *child : statement->children())
            visit(child);
    }

    const clang::TemplateArgument *bound_to(unsigned depth, unsigned index,
                                            clang::TemplateArgument::ArgKind kind) const {
        bool is_bound = depth < bound.getNumLevels() && bound.hasTemplateArgument(depth, index);
        return is_bound && bound(depth, index).getKind() == kind ? &bound(depth, index) : nullptr;
    }

    // Null if it takes more than pointers to a template's parameters.
    clang::QualType substitute(clang::QualType type) const {
        if (type.isNull() || type->isPlaceholderType() || type->isUndeducedType())
            return {};
        type = type.getCanonicalType();
        if (!type->isInstantiationDependentType())
            return type;
        clang::QualType found;
        if (const auto *parameter = type->getAs<clang::TemplateTypeParmType>()) {
            const clang::TemplateArgument *argument = bound_to(
                parameter->getDepth(), parameter->getIndex(), clang::TemplateArgument::Type);
            found = argument ? argument->getAsType() : found;
        } else if (type->isPointerType()) {
            found = substitute(type->getPointeeType());
            found = found.isNull() ? found : context.getPointerType(found);
        }
        return found.isNull() ? found : context.getQualifiedType(found, type.getQualifiers());
    }

    clang::Expr *substitute(clang::Expr &value) const {
        if (!value.isInstantiationDependent())
            return &value;
        auto *name = llvm::dyn_cast<clang::DeclRefExpr>(value.IgnoreParenImpCasts());
        auto *parameter =
            name ? llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(name->getDecl()) : nullptr;
        const clang::TemplateArgument *argument =
            parameter ? bound_to(parameter->getDepth(), parameter->getIndex(),
                                 clang::TemplateArgument::Integral)
                      : nullptr;
        return argument
                   ? sema.BuildExpressionFromNonTypeTemplateArgument(*argument, value.getExprLoc())
                         .get()
                   : nullptr;
    }

    bool substitute(const clang::TemplateArgumentLoc &written,
                    clang::TemplateArgumentListInfo &list) const {
        const clang::TemplateArgument &argument = written.getArgument();
        if (argument.getKind() == clang::TemplateArgument::Type) {
            clang::QualType type = substitute(argument.getAsType());
            if (!type.isNull())
                list.addArgument({type, context.getTrivialTypeSourceInfo(type)});
            return !type.isNull();
        }
        if (argument.getKind() == clang::TemplateArgument::Expression) {
            clang::Expr *value = substitute(*argument.getAsExpr());
            if (value)
                list.addArgument({value, value});
            return value != nullptr;
        }
        list.addArgument(written);
        return !argument.isInstantiationDependent();
    }

    // Nothing is deduced from empty braces.
    clang::Expr *stand_in_for(const clang::Expr &argument) const {
        clang::SourceLocation place = argument.getExprLoc();
        clang::QualType type = substitute(argument.getType());
        if (type.isNull() || type->isVoidType())
            return sema.BuildInitList(place, {}, place).get();
        return new (context) clang::OpaqueValueExpr(place, type, argument.getValueKind());
    }

    void follow(clang::Expr &callee, llvm::ArrayRef<clang::Expr *> arguments) {
        auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(callee.IgnoreParenImpCasts());
        if (!overloads)
            return;
        clang::TemplateArgumentListInfo given;
        for (const clang::TemplateArgumentLoc &written : overloads->template_arguments())
            if (!substitute(written, given))
                return;
        llvm::SmallVector<clang::Expr *> stand_ins;
        for (const clang::Expr *argument : arguments)
            stand_ins.push_back(stand_in_for(*argument));
        for (clang::NamedDecl *candidate : overloads->decls())
            if (auto *generic =
                    llvm::dyn_cast<clang::FunctionTemplateDecl>(candidate->getUnderlyingDecl()))
                deduce(*generic, given, stand_ins, callee.getExprLoc());
    }

    void deduce(clang::FunctionTemplateDecl &generic, clang::TemplateArgumentListInfo given,
                llvm::ArrayRef<clang::Expr *> arguments, clang::SourceLocation place) {
        clang::FunctionDecl *instance = nullptr;
        clang::sema::TemplateDeductionInfo deduction(place);
        if (generic.getDeclContext()->isDependentContext() ||
            sema.DeduceTemplateArguments(&generic, &given, arguments, instance, deduction, false,
                                         false, {}, {}, [](llvm::ArrayRef<clang::QualType>) {
                                             return false;
                                         }) != clang::TemplateDeductionResult::Success)
            return;
        if (instance->hasAttr<clang::CUDAGlobalAttr>())
            sema.MarkFunctionReferenced(place, instance);
        else
            pending.insert(instance);
    }
};
