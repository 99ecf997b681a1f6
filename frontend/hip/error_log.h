// Clang's errors, kept until it is known which of them concern device code.
#pragma once

#include "frontend/clang/collector.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Sema/Sema.h>
#include <deque>

struct LoggedError {
    clang::SourceLocation where;
    Diagnostic diagnostic;
    const clang::Decl *instance; // that was being instantiated: other instances may be sound
    bool is_in_host_function;
    bool is_fundamental; // the preprocessor's or a static_assert's: it may concern all the file
};

inline bool runs_on_device(const clang::Decl &declaration) {
    return declaration.hasAttr<clang::CUDADeviceAttr>() ||
           declaration.hasAttr<clang::CUDAGlobalAttr>();
}

class ErrorLog final : public clang::DiagnosticConsumer {
  public:
    std::deque<LoggedError> errors;

    // `limits` gets what ends the compile.
    ErrorLog(ClangJob &job, const clang::CompilerInstance &compiler,
             clang::DiagnosticConsumer &limits)
        : job(job), compiler(compiler), limits(limits) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &diagnostic) override {
        unsigned id = diagnostic.getID();
        if (level == clang::DiagnosticsEngine::Fatal || id == clang::diag::err_pp_include_too_deep)
            limits.HandleDiagnostic(level, diagnostic);
        else if (level == clang::DiagnosticsEngine::Error)
            add(diagnostic);
        else if (id == clang::diag::note_ovl_candidate_bad_target && !errors.empty())
            explain_host_callee(errors.back().diagnostic);
    }

  private:
    ClangJob &job;
    const clang::CompilerInstance &compiler;
    clang::DiagnosticConsumer &limits;

    void explain_host_callee(Diagnostic &diagnostic) const {
        if (llvm::StringRef(diagnostic.message).ends_with("'"))
            diagnostic.message = arena_printf(
                job.reader->arena, "%s: it is not declared __device__", diagnostic.message);
    }

    // An error in a template of ours is shown where the user's code asked for it.
    Location shown_place(clang::SourceLocation where) const {
        Location location = locate(job, compiler.getSourceManager(), where);
        if (compiler.hasSema())
            for (const auto &step : llvm::reverse(compiler.getSema().CodeSynthesisContexts))
                if (!location.line)
                    location = locate(job, compiler.getSourceManager(), step.PointOfInstantiation);
        return location;
    }

    void add(const clang::Diagnostic &diagnostic) {
        unsigned id = diagnostic.getID();
        LoggedError error = {};
        error.where = diagnostic.getLocation();
        error.diagnostic = describe_error(job.reader->arena, diagnostic, shown_place(error.where));
        const clang::DeclContext *context =
            compiler.hasSema() ? compiler.getSema().CurContext : nullptr;
        if (context && compiler.getSema().inTemplateInstantiation())
            error.instance = clang::Decl::castFromDeclContext(context);
        const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(context);
        while (function && clang::isLambdaCallOperator(function))
            function = llvm::dyn_cast<clang::FunctionDecl>(function->getParent()->getParent());
        error.is_in_host_function = function && !runs_on_device(*function);
        error.is_fundamental =
            !error.instance && !function &&
            ((id >= clang::diag::DIAG_START_LEX && id < clang::diag::DIAG_START_PARSE) ||
             id == clang::diag::err_static_assert_failed ||
             id == clang::diag::err_static_assert_requirement_failed);
        errors.push_back(error);
    }
};
