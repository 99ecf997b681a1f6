// Runs pipelines of LLVM's passes and of ours.
#pragma once

#include <llvm/Passes/PassBuilder.h>

class PassRunner {
  public:
    explicit PassRunner(llvm::TargetMachine *machine = nullptr) : builder(machine) {
        builder.registerModuleAnalyses(modules);
        builder.registerCGSCCAnalyses(call_graphs);
        builder.registerFunctionAnalyses(functions);
        builder.registerLoopAnalyses(loops);
        builder.crossRegisterProxies(loops, functions, call_graphs, modules);
    }

    // Gives a name to what `add` puts in a pipeline.
    template <typename Manager>
    void define(llvm::StringRef name, const std::function<void(Manager &)> &add) {
        builder.registerPipelineParsingCallback(
            [=](llvm::StringRef found, Manager &passes,
                llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
                if (found == name)
                    add(passes);
                return found == name;
            });
    }

    void run(llvm::Function &function, llvm::StringRef pipeline) {
        llvm::FunctionPassManager passes;
        llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
        passes.run(function, functions);
        functions.clear();
    }

    void run(llvm::Module &module, llvm::StringRef pipeline) {
        llvm::ModulePassManager passes;
        llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
        passes.run(module, modules);
    }

  private:
    llvm::PassBuilder builder;
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graphs;
    llvm::ModuleAnalysisManager modules;
};
