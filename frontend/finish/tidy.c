// The last touches to an optimised kernel.
#include "frontend/finish/steps.h"
#include "frontend/ir.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef build_square_root(LLVMBuilderRef builder, LLVMModuleRef ir, LLVMValueRef x) {
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef root = LLVMGetIntrinsicDeclaration(
        ir, LLVMLookupIntrinsicID("llvm.sqrt", strlen("llvm.sqrt")), &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(root), root, &x, 1, "");
}

static bool is_hint(const char *intrinsic) {
    return starts_with(intrinsic, "llvm.lifetime.") || starts_with(intrinsic, "llvm.assume") ||
           starts_with(intrinsic, "llvm.experimental.noalias.");
}

static void lower_intrinsic(const Module *module, const Target *target, LLVMBuilderRef builder,
                            LLVMValueRef call, const char *name) {
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    LLVMTypeRef type = LLVMTypeOf(call), half = LLVMHalfTypeInContext(module->context);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    bool is_vliw = arch_is_vliw(target->arch);
    if (starts_with(name, "llvm.convert.from.fp16."))
        ir_replace(call, LLVMBuildFPExt(builder, LLVMBuildBitCast(builder, x, half, ""), type, ""));
    else if (starts_with(name, "llvm.convert.to.fp16."))
        ir_replace(call,
                   LLVMBuildBitCast(builder, LLVMBuildFPTrunc(builder, x, half, ""), type, ""));
    else if (is_vliw && strcmp(name, "llvm.amdgcn.rsq.f64") == 0)
        ir_replace(call, LLVMBuildFDiv(builder, LLVMConstReal(type, 1),
                                       build_square_root(builder, module->ir, x), ""));
    else if (is_vliw && is_hint(name))
        LLVMInstructionEraseFromParent(call);
}

static LLVMMetadataRef line_of(LLVMValueRef instruction) {
    LLVMMetadataRef place = instruction ? LLVMInstructionGetDebugLoc(instruction) : NULL;
    return place && LLVMDILocationGetLine(place) ? place : NULL;
}

static LLVMMetadataRef line_of_a_user(LLVMValueRef instruction) {
    FOR_EACH_USE (use, instruction) {
        if (line_of(LLVMGetUser(use)))
            return line_of(LLVMGetUser(use));
    }
    return NULL;
}

// The optimiser takes the line from what it moves or merges. Such an instruction is charged to a
// user of its result, or else to what comes before it.
static void restore_lines(const Module *module, const ModuleKernel *kernel) {
    LLVMMetadataRef scope = LLVMGetSubprogram(kernel->function);
    if (!scope)
        return;
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(kernel->function); block;
         block = LLVMGetPreviousBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
             instruction = LLVMGetPreviousInstruction(instruction))
            if (!line_of(instruction) && line_of_a_user(instruction))
                LLVMInstructionSetDebugLoc(instruction, line_of_a_user(instruction));
    LLVMMetadataRef previous = LLVMDIBuilderCreateDebugLocation(
        module->context, LLVMDISubprogramGetLine(scope), 0, scope, NULL);
    FOR_EACH_BLOCK (block, kernel->function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (line_of(instruction))
                previous = line_of(instruction);
            else
                LLVMInstructionSetDebugLoc(instruction, previous);
        }
    }
}

static bool has_attribute(LLVMValueRef function, int parameter, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind) != NULL;
}

static bool is_never_written(LLVMValueRef function, int parameter) {
    return has_attribute(function, parameter, "readonly") ||
           has_attribute(function, parameter, "readnone");
}

// A buffer that is never written is read-only if it is `restrict`, or all the written ones are.
static void find_read_only_buffers(ModuleKernel *kernel) {
    Argument *arguments = kernel->kernel.arguments.items;
    int count = kernel->kernel.arguments.count;
    bool writes_may_alias = false;
    for (int i = 0; i < count; i++)
        writes_may_alias |= arguments[i].kind == ARGUMENT_BUFFER && !arguments[i].read_only &&
                            !is_never_written(kernel->function, i) &&
                            !has_attribute(kernel->function, i, "noalias");
    for (int i = 0; i < count; i++)
        if (arguments[i].kind == ARGUMENT_BUFFER && is_never_written(kernel->function, i))
            arguments[i].read_only |=
                !writes_may_alias || has_attribute(kernel->function, i, "noalias");
}

void tidy_kernel(Module *module, ModuleKernel *kernel, const Target *target) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
    FOR_EACH_BLOCK (block, kernel->function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAIntrinsicInst(instruction))
                lower_intrinsic(module, target, builder, instruction, ir_callee_name(instruction));
        }
    }
    LLVMDisposeBuilder(builder);
    restore_lines(module, kernel);
    find_read_only_buffers(kernel);
}

void relax_divisions(Module *module, ModuleKernel *kernel, const Target *target) {
    (void)module;
    (void)target;
    FOR_EACH_BLOCK (block, kernel->function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
                ir_is_made_of(instruction, LLVMFloatTypeKind))
                ir_set_accuracy(instruction, 2.5);
        }
    }
}
