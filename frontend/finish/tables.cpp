// A shader's table may be filled by code, as in `static const float w[2] = {f(0), f(1)}`. Once the
// optimiser has worked that out, the table moves from the thread's memory to constant memory.
extern "C" {
#include "frontend/finish/steps.h"
#include "frontend/ir.h"
}

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using llvm::AllocaInst, llvm::ArrayType, llvm::Constant, llvm::GetElementPtrInst, llvm::Instruction,
    llvm::LoadInst, llvm::StoreInst, llvm::Value;
using llvm::cast, llvm::dyn_cast, llvm::isa;

namespace {

class Table {
  public:
    Table(AllocaInst &array, ArrayType &type) : array(array), values(type.getNumElements()) {}

    // Whether each element is only ever given one value, a constant.
    bool gather(Value &pointer) {
        return llvm::all_of(pointer.users(), [&](llvm::User *user) {
            if (auto *store = dyn_cast<StoreInst>(user))
                return note(*store);
            return isa<LoadInst>(user) || (isa<GetElementPtrInst>(user) && gather(*user));
        });
    }

    void move() {
        auto *type = cast<ArrayType>(array.getAllocatedType());
        for (Constant *&value : values)
            value = value ? value : Constant::getNullValue(type->getElementType());
        auto *table = new llvm::GlobalVariable(
            *array.getModule(), type, true, llvm::GlobalValue::InternalLinkage,
            llvm::ConstantArray::get(type, values), "table", nullptr,
            llvm::GlobalValue::NotThreadLocal, ADDRESS_CONSTANT);
        table->setAlignment(array.getAlign());
        redirect(array, table);
    }

  private:
    AllocaInst &array;
    std::vector<Constant *> values;

    bool note(StoreInst &store) {
        const llvm::DataLayout &layout = array.getModule()->getDataLayout();
        llvm::Type *element = array.getAllocatedType()->getArrayElementType();
        auto *value = dyn_cast<Constant>(store.getValueOperand());
        llvm::APInt offset(layout.getIndexTypeSizeInBits(array.getType()), 0);
        if (!value || value->getType() != element ||
            store.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) !=
                &array)
            return false;
        uint64_t size = layout.getTypeAllocSize(element), index = offset.getZExtValue() / size;
        if (offset.getZExtValue() % size || index >= values.size() ||
            (values[index] && values[index] != value))
            return false;
        values[index] = value;
        return true;
    }

    static void redirect(Instruction &pointer, Value *replacement) {
        while (!pointer.use_empty()) {
            auto *user = cast<Instruction>(pointer.user_back());
            if (auto *step = dyn_cast<GetElementPtrInst>(user))
                redirect(*step, llvm::IRBuilder<>(step).CreateGEP(
                                    step->getSourceElementType(), replacement,
                                    llvm::SmallVector<Value *>(step->indices())));
            else if (isa<LoadInst>(user))
                user->setOperand(0, replacement);
            else
                user->eraseFromParent();
        }
        pointer.eraseFromParent();
    }
};

} // namespace

void move_constant_tables(Module *, ModuleKernel *kernel, const Target *) {
    if (!language_is_shader(kernel->kernel.language))
        return;
    llvm::SmallVector<AllocaInst *> arrays;
    for (Instruction &instruction : llvm::unwrap<llvm::Function>(kernel->function)->getEntryBlock())
        if (auto *array = dyn_cast<AllocaInst>(&instruction))
            arrays.push_back(array);
    for (AllocaInst *array : arrays)
        if (auto *type = dyn_cast<ArrayType>(array->getAllocatedType()))
            if (Table table(*array, *type); table.gather(*array))
                table.move();
}
