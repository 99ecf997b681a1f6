// A HIP file is parsed whole, with whatever errors its host code has without its headers. Code is
// then generated for each kernel that is sound, with all that it reaches, and for nothing else.
//
// The parts are headers because each file that includes Clang's is slow to build.
#include "frontend/clang/kernels.h"
#include "frontend/clang/session.h"
#include "frontend/clang/syntax_facts.h"
#include "frontend/hip/error_reporter.h"
#include "frontend/hip/terascale.h"

#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/IR/Module.h>

namespace {

class HipAction final : public clang::ASTFrontendAction {
  public:
    BlankedTokens to_blank; // if this is not empty afterwards, another attempt is due

    HipAction(ClangJob &job, Module &module, const BlankedTokens &blanked)
        : job(job), module(module), blanked(blanked) {}

    void observe(clang::Token &token) {
        tokens->observe(token);
    }

  private:
    ClangJob &job;
    Module &module;
    const BlankedTokens &blanked;
    clang::LangASMap address_spaces = {};
    std::optional<ErrorLog> log;
    std::optional<TokenLog> tokens;
    MissingHeaders missing_own, missing_libraries;

    struct Consumer final : clang::ASTConsumer {
        HipAction &action;
        explicit Consumer(HipAction &action) : action(action) {}

        // A use of an invalid variable has no type, and stays in the tree.
        bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
            auto *variable = llvm::dyn_cast<clang::VarDecl>(*group.begin());
            if (variable && variable->getIdentifier() && variable->getName() == UNKNOWN_ARGUMENT)
                variable->setInvalidDecl();
            return true;
        }

        void HandleTranslationUnit(clang::ASTContext &context) override {
            action.finish(context);
        }
    };

    bool BeginInvocation(clang::CompilerInstance &compiler) override {
        if (!compiler.getTarget().getTriple().isAMDGCN())
            TeraScaleTarget::widen_longs(compiler.getTarget());
        return true;
    }

    bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
        if (!compiler.getTarget().getTriple().isAMDGCN())
            TeraScaleTarget::use_generic_pointers(compiler.getTarget(), address_spaces);
        clang::Preprocessor &preprocessor = compiler.getPreprocessor();
        compiler.getDiagnostics().setClient(
            &log.emplace(job, compiler, compiler.getDiagnosticClient()), false);
        preprocessor.addPPCallbacks(
            std::make_unique<HeaderHooks>(job, preprocessor, tokens.emplace(preprocessor, blanked),
                                          missing_own, missing_libraries));
        return true;
    }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                          llvm::StringRef) override {
        return std::make_unique<Consumer>(*this);
    }

    BlankedTokens find_failed_arguments(const FunctionList &functions) const {
        llvm::DenseSet<clang::SourceLocation> errors;
        for (const LoggedError &error : log->errors)
            if (error.is_in_host_function && !error.instance)
                errors.insert(error.where);
        llvm::DenseSet<const clang::IdentifierInfo *> templates;
        for (const clang::FunctionDecl *function : functions)
            if (function->getDescribedFunctionTemplate())
                templates.insert(function->getIdentifier());
        return tokens->failed_arguments(errors,
                                        [&](auto *name) { return templates.contains(name); });
    }

    // False if the file has to be parsed again first.
    bool recover_launches(const FunctionList &functions) {
        auto is_kernel_template = [](const clang::FunctionDecl *function) {
            return KernelList::is_kernel_definition(*function) && function->isDependentContext();
        };
        if (log->errors.empty() || llvm::none_of(functions, is_kernel_template))
            return true;
        if (blanked.empty())
            to_blank = find_failed_arguments(functions);
        if (!to_blank.empty())
            return false;
        clang::Sema &sema = getCompilerInstance().getSema();
        sema.TUScope = sema.getCurScope(); // which the end of the file has closed
        LaunchRecovery(sema).recover(functions);
        return true;
    }

    void finish(clang::ASTContext &context) {
        if (diagnostics_failed(job.reader->diagnostics) ||
            !recover_launches(user_functions(job, context)))
            return;
        FunctionList functions = user_functions(job, context);
        KernelList list(functions);
        const char *wanted = job.reader->request->kernel;
        std::vector<HipKernel> kernels = wanted ? list.named(wanted, context) : list.kernels;
        ErrorReporter reporter(job, context.getSourceManager(), *log, missing_own,
                               missing_libraries);
        // The generator finds a few errors itself, and then yields nothing.
        for (size_t known = log->errors.size();
             !generate(context, kernels, reporter) && log->errors.size() > known;)
            known = log->errors.size();
        reporter.report_the_rest(functions, *tokens, Blame(job, context, *log, *tokens));
        module.lacks_kernel = kernels.empty() && !diagnostics_failed(job.reader->diagnostics);
        if (module.lacks_kernel)
            reporter.report_no_kernel(list);
        else if (!wanted)
            for (const clang::FunctionDecl *generic : list.unused_templates)
                reporter.report_unused_template(*generic, DIAGNOSTIC_NOTE);
    }

    bool generate(clang::ASTContext &context, llvm::ArrayRef<HipKernel> kernels,
                  ErrorReporter &reporter) {
        Blame blame(job, context, *log, *tokens);
        llvm::SetVector<clang::Decl *> declarations;
        std::vector<NamedKernel> sound;
        module.kernels.count = 0;
        for (const HipKernel &kernel : kernels) {
            DeviceCode code(blame, *kernel.function);
            ModuleKernel listed = {};
            listed.kernel =
                describe_kernel(job, module.arena, *kernel.function, kernel.name, code.is_sound());
            if (code.is_sound()) {
                declarations.insert(code.declarations.begin(), code.declarations.end());
                sound.push_back({kernel.function, listed.kernel.name});
            } else {
                listed.diagnostics = reporter.kernel_errors(code, blame);
            }
            ARRAY_PUSH(module.arena, &module.kernels, listed);
        }
        size_t known = log->errors.size();
        bool generated = emit(context, declarations.getArrayRef(), sound);
        if (generated)
            record_syntax_facts(job, sound);
        else if (!is_blamed(context, sound))
            for (const LoggedError &error : llvm::drop_begin(log->errors, known))
                diagnose(job.reader->diagnostics, error.diagnostic.kind, error.diagnostic.location,
                         "%s", error.diagnostic.message);
        return generated || diagnostics_failed(job.reader->diagnostics);
    }

    bool is_blamed(const clang::ASTContext &context, llvm::ArrayRef<NamedKernel> kernels) {
        Blame blame(job, context, *log, *tokens);
        return llvm::any_of(kernels, [&](const NamedKernel &kernel) {
            return !DeviceCode(blame, *const_cast<clang::FunctionDecl *>(kernel.function))
                        .is_sound();
        });
    }

    // With an engine of its own, the generator doesn't learn of the parser's errors.
    bool emit(clang::ASTContext &context, llvm::ArrayRef<clang::Decl *> declarations,
              llvm::ArrayRef<NamedKernel> kernels) {
        clang::CompilerInstance &compiler = getCompilerInstance();
        clang::DiagnosticsEngine engine(compiler.getDiagnostics().getDiagnosticIDs(),
                                        &compiler.getDiagnosticOpts(), &*log, false);
        engine.setSourceManager(&context.getSourceManager());
        engine.SetArgToStringFn(&clang::FormatASTNodeDiagnosticArgument, &context);
        std::unique_ptr<clang::CodeGenerator> generator(
            clang::CreateLLVMCodeGen(engine, "", &compiler.getVirtualFileSystem(),
                                     compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                     compiler.getCodeGenOpts(), *llvm::unwrap(module.context)));
        generator->Initialize(context);
        for (clang::Decl *declaration : declarations)
            prepare_for_generation(*declaration);
        for (clang::Decl *declaration : declarations)
            if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(declaration))
                generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
        for (const NamedKernel &kernel : kernels)
            generator->GetAddrOfGlobal(kernel.function, false);
        generator->HandleTranslationUnit(context);
        if (!generator->GetModule())
            return false;
        const NamedKernel *next = kernels.begin();
        for (ModuleKernel &listed :
             llvm::MutableArrayRef(module.kernels.items, module.kernels.count))
            if (listed.diagnostics.count == 0)
                listed.function = llvm::wrap(generator->GetModule()->getFunction(
                    generator->GetMangledName(next++->function)));
        delete llvm::unwrap(module.ir);
        module.ir = llvm::wrap(generator->ReleaseModule());
        return true;
    }

    // Everything is inlined, and a function of ours is charged to the line that calls it.
    void prepare_for_generation(clang::Decl &declaration) {
        declaration.dropAttrs<clang::NoInlineAttr, clang::OptimizeNoneAttr>();
        clang::ASTContext &context = declaration.getASTContext();
        if (llvm::isa<clang::FunctionDecl>(declaration) &&
            !locate_in_user_file(job, context.getSourceManager(), declaration.getLocation()).file)
            declaration.addAttr(clang::NoDebugAttr::CreateImplicit(context));
    }
};

} // namespace

bool hip_compile_kernels(ClangJob *job, Module *module) {
    BlankedTokens blanked;
    for (;;) {
        HipAction action(*job, *module, blanked);
        bool compiled =
            run_clang(*job, action, [&](clang::Token &token) { action.observe(token); });
        if (action.to_blank.empty())
            return compiled;
        blanked = std::move(action.to_blank);
    }
}
