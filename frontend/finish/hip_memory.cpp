// Brings HIP's ways with memory into the form that OpenCL's have, which the later stages know.
extern "C" {
#include "frontend/finish/steps.h"
#include "frontend/ir.h"
}

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using llvm::Function;
using llvm::GlobalVariable;

namespace {

Function *with_parameter(Function &function, llvm::Type *type) {
    llvm::SmallVector<llvm::Type *> types(function.getFunctionType()->params());
    types.push_back(type);
    Function *longer =
        Function::Create(llvm::FunctionType::get(function.getReturnType(), types, false),
                         function.getLinkage(), "", function.getParent());
    longer->copyAttributesFrom(&function);
    longer->takeName(&function);
    longer->setSubprogram(function.getSubprogram());
    longer->splice(longer->begin(), &function);
    for (llvm::Argument &argument : function.args())
        argument.replaceAllUsesWith(longer->getArg(argument.getArgNo()));
    function.replaceAllUsesWith(longer);
    function.eraseFromParent();
    return longer;
}

// Without its namespaces.
const char *plain_name(Arena *arena, llvm::StringRef symbol) {
    const char *name = demangled_name(arena, symbol.str().c_str());
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

} // namespace

void pass_dynamic_shared_memory(Module *module, ModuleKernel *kernel, const Target *) {
    Function *function = llvm::unwrap<Function>(kernel->function);
    llvm::SmallVector<llvm::Constant *> arrays;
    for (GlobalVariable &global : function->getParent()->globals())
        if (global.isDeclaration() && global.getAddressSpace() == ADDRESS_LOCAL)
            arrays.push_back(&global);
    llvm::convertUsersOfConstantsToInstructions(arrays, function);
    llvm::SmallVector<llvm::Use *> uses;
    for (llvm::Instruction &instruction : llvm::instructions(function))
        for (llvm::Use &operand : instruction.operands())
            if (llvm::is_contained(arrays, operand.get()))
                uses.push_back(&operand);
    if (uses.empty())
        return;

    // All such arrays start at one address.
    enum { ALIGNMENT = 16 };
    Argument argument = {};
    argument.name = plain_name(module->arena, uses.front()->get()->getName());
    argument.kind = ARGUMENT_LOCAL;
    argument.type = {SCALAR_OPAQUE, 1, 1};
    for (const SourceVariable &variable :
         llvm::ArrayRef(module->facts.variables.items, module->facts.variables.count))
        if (variable.storage == STORAGE_LOCAL && strcmp(variable.name, argument.name) == 0)
            argument.type = variable.type;
    ARRAY_PUSH(module->arena, &kernel->kernel.arguments, argument);
    function = with_parameter(*function, uses.front()->get()->getType());
    llvm::Argument *parameter = function->getArg(function->arg_size() - 1);
    parameter->addAttr(
        llvm::Attribute::getWithAlignment(function->getContext(), llvm::Align(ALIGNMENT)));
    for (llvm::Use *use : uses)
        use->set(parameter);
    kernel->function = llvm::wrap(function);
}

void copy_vectors_whole(Module *, ModuleKernel *kernel, const Target *) {
    enum { WORD_BYTES = 4, MOST_BYTES = 32 };
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(llvm::unwrap<Function>(kernel->function)))) {
        auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction);
        auto *length = copy ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
        uint64_t bytes = length ? length->getZExtValue() : 0;
        if (bytes == 0 || bytes > MOST_BYTES || bytes % WORD_BYTES != 0 || copy->isVolatile())
            continue;
        llvm::IRBuilder<> builder(copy);
        auto *type = llvm::FixedVectorType::get(builder.getInt32Ty(), bytes / WORD_BYTES);
        builder.CreateAlignedStore(builder.CreateAlignedLoad(type, copy->getRawSource(),
                                                             copy->getSourceAlign().valueOrOne()),
                                   copy->getRawDest(), copy->getDestAlign().valueOrOne());
        copy->eraseFromParent();
    }
}
