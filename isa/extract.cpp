// LLVM's C interface can only clone a whole module.
#include "isa/extract.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace {

// Declares each global in the new module when the copy first refers to it.
class GlobalCopier final : public ValueMaterializer {
  public:
    explicit GlobalCopier(Module &into) : module(into) {}

    Value *materialize(Value *value) override {
        if (auto *function = dyn_cast<Function>(value)) {
            Function *copy =
                Function::Create(function->getFunctionType(), Function::ExternalLinkage,
                                 function->getName(), module);
            copy->setAttributes(function->getAttributes());
            copy->setCallingConv(function->getCallingConv());
            return copy;
        }
        auto *variable = dyn_cast<GlobalVariable>(value);
        if (!variable)
            return nullptr;
        auto *copy =
            new GlobalVariable(module, variable->getValueType(), variable->isConstant(),
                               variable->getLinkage(), nullptr, variable->getName(), nullptr,
                               GlobalValue::NotThreadLocal, variable->getAddressSpace());
        copy->copyAttributesFrom(variable);
        if (variable->hasInitializer())
            uninitialised.emplace_back(copy, variable->getInitializer());
        return copy;
    }

    // An initialiser may name further globals.
    void initialise(ValueMapper &mapper) {
        while (!uninitialised.empty()) {
            auto [copy, initialiser] = uninitialised.pop_back_val();
            copy->setInitializer(mapper.mapConstant(*initialiser));
        }
    }

  private:
    Module &module;
    SmallVector<std::pair<GlobalVariable *, Constant *>> uninitialised;
};

Module *empty_module_like(const Module &source) {
    auto *module = new Module(source.getName(), source.getContext());
    module->setDataLayout(source.getDataLayout());
    module->setTargetTriple(source.getTargetTriple());
    module->setNewDbgInfoFormatFlag(source.IsNewDbgInfoFormat);
    for (const NamedMDNode &list : source.named_metadata())
        if (list.getName().starts_with("llvm."))
            for (const MDNode *node : list.operands())
                module->getOrInsertNamedMetadata(list.getName())
                    ->addOperand(const_cast<MDNode *>(node));
    return module;
}

} // namespace

LLVMValueRef isa_extract_kernel(LLVMValueRef function) {
    Function &source = *unwrap<Function>(function);
    GlobalCopier globals(*empty_module_like(*source.getParent()));
    ValueToValueMapTy copies;
    ValueMapper mapper(copies, RF_NoModuleLevelChanges, nullptr, &globals);

    auto *copy = cast<Function>(mapper.mapValue(source));
    copy->setSubprogram(source.getSubprogram());
    for (Argument &argument : source.args()) {
        copy->getArg(argument.getArgNo())->setName(argument.getName());
        copies[&argument] = copy->getArg(argument.getArgNo());
    }
    for (BasicBlock &block : source) {
        BasicBlock *block_copy = BasicBlock::Create(source.getContext(), block.getName(), copy);
        copies[&block] = block_copy;
        for (Instruction &instruction : block) {
            Instruction *instruction_copy = instruction.clone();
            instruction_copy->insertInto(block_copy, block_copy->end());
            copies[&instruction] = instruction_copy;
        }
    }
    for (BasicBlock &block : *copy)
        for (Instruction &instruction : block)
            mapper.remapInstruction(instruction);
    globals.initialise(mapper);
    return wrap(copy);
}
