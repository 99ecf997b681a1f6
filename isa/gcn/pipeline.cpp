#include "isa/gcn/pipeline.h"

#include "isa/gcn/bridge.h"
#include "isa/gcn/repeated_m0.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

// The passes are made afresh each time, though that takes as long as a small kernel does: the one
// that places waits remembers blocks by address, and would treat a kernel according to those before
// it.
char *pipeline_run(Arena *arena, LLVMTargetMachineRef handle, LLVMModuleRef module,
                   const char *last_pass) {
    bridge_set_option("stop-after", last_pass);
    auto &machine = *static_cast<LLVMTargetMachine *>(reinterpret_cast<TargetMachine *>(handle));
    SmallString<0> text;
    raw_svector_ostream stream(text);
    legacy::PassManager passes;
    auto *information = new MachineModuleInfoWrapperPass(&machine);
    TargetPassConfig *configuration = machine.createPassConfig(passes);
    configuration->setDisableVerify(true);
    // It follows variables for a debugger, and spends a tenth of the time on finding none.
    configuration->disablePass(&LiveDebugValuesID);
    const PassInfo *selector =
        PassRegistry::getPassRegistry()->getPassInfo(StringRef("amdgpu-isel"));
    configuration->insertPass(selector->getTypeInfo(), new DropRepeatedM0());
    passes.add(configuration);
    passes.add(information);
    if (configuration->addISelPasses())
        report_fatal_error("no instruction selector");
    configuration->addMachinePasses();
    configuration->setInitialized();
    if (*last_pass)
        passes.add(createPrintMIRPass(stream));
    else if (machine.addAsmPrinter(passes, stream, nullptr, CodeGenFileType::AssemblyFile,
                                   information->getMMI().getContext()))
        report_fatal_error("no assembly printer");
    passes.add(createFreeMachineFunctionPass());
    unwrap(module)->setDataLayout(machine.createDataLayout());
    passes.run(*unwrap(module));
    return arena_strndup(arena, text.data(), text.size());
}
