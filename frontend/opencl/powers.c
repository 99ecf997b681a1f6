#include "frontend/opencl/powers.h"

#include "frontend/ir.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

// 0 unless it is a constant, the same in every component.
static double literal_exponent(LLVMValueRef value) {
    if (LLVMIsAConstantDataVector(value)) {
        LLVMValueRef first = LLVMGetAggregateElement(value, 0);
        for (unsigned i = 1; i < LLVMGetVectorSize(LLVMTypeOf(value)); i++)
            if (LLVMGetAggregateElement(value, i) != first)
                return 0;
        value = first;
    }
    LLVMBool is_inexact;
    if (LLVMIsAConstantFP(value))
        return LLVMConstRealGetDouble(value, &is_inexact);
    return LLVMIsAConstantInt(value) ? (double)LLVMConstIntGetSExtValue(value) : 0;
}

static bool is_power(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    return name && LLVMIsDeclaration(LLVMGetCalledValue(call)) &&
           (starts_with(name, "_Z3pow") || starts_with(name, "_Z4pown"));
}

static void simplify_power(LLVMBuilderRef builder, LLVMValueRef call) {
    LLVMValueRef base = LLVMGetOperand(call, 0), exponent = LLVMGetOperand(call, 1);
    double power = literal_exponent(exponent);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    if (power == 1)
        ir_replace(call, base);
    else if (power == 2)
        ir_replace(call, LLVMBuildFMul(builder, base, base, ""));
    else if (power == -1)
        ir_replace(call, LLVMBuildFDiv(builder, LLVMConstReal(LLVMTypeOf(base), 1), base, ""));
}

void simplify_powers(LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTRUCTION (instruction, block) {
                if (is_power(instruction))
                    simplify_power(builder, instruction);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
