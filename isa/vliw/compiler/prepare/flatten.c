// Turns cheap branches into selects. A branch costs up to three clause switches of some 40 cycles,
// and nothing can be packed across it, so a short arm is better run by every thread.
#include "isa/vliw/compiler/prepare/prepare.h"

#include "frontend/ir.h"
#include "support/numbers.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

// In slots. Both arms together may take about as long as the clause switches that they save.
enum { MAX_FLATTENED_COST = 32, TOO_DEAR = 1000 };

typedef struct {
    LLVMValueRef function;
    const Kernel *kernel;
    LLVMBuilderRef builder;
} Flattener;

static bool reads_a_constant_buffer(const Flattener *flattener, LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(pointer); i++)
            if (!LLVMIsAConstantInt(LLVMGetOperand(pointer, i)))
                return false;
    for (int i = 0; i < flattener->kernel->arguments.count; i++)
        if (LLVMGetParam(flattener->function, (unsigned)i) == pointer)
            return flattener->kernel->arguments.items[i].kind == ARGUMENT_UNIFORMS ||
                   flattener->kernel->arguments.items[i].kind == ARGUMENT_VALUE;
    return false;
}

static int call_cost(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    unsigned speculatable = LLVMGetEnumAttributeKindForName("speculatable", strlen("speculatable"));
    if (!name || !LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex,
                                              speculatable))
        return TOO_DEAR;
    static const char *const in_t_slot[] = {"llvm.sqrt", "llvm.exp", "llvm.log", "llvm.sin",
                                            "llvm.cos",  "llvm.pow", "ka.rsqrt", "llvm.ldexp"};
    for (int i = 0; i < COUNT_OF(in_t_slot); i++)
        if (starts_with(name, in_t_slot[i]))
            return LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMDoubleTypeKind ? TOO_DEAR : 4;
    return starts_with(name, "llvm.fabs") ? 0 : 1;
}

static int element_cost(const Flattener *flattener, LLVMValueRef instruction, bool is_wide) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMFNeg:
    case LLVMTrunc:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return 0;
    case LLVMExtractElement:
    case LLVMInsertElement: {
        unsigned index = (unsigned)LLVMGetNumOperands(instruction) - 1;
        return LLVMIsAConstant(LLVMGetOperand(instruction, index)) ? 0 : 8;
    }
    case LLVMLoad:
        return reads_a_constant_buffer(flattener, instruction) ? 0 : TOO_DEAR;
    case LLVMCall:
        return call_cost(instruction);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? 6 : TOO_DEAR;
    case LLVMFDiv:
    case LLVMFRem:
        return is_wide ? TOO_DEAR : 4;
    case LLVMMul:
        return 3;
    case LLVMGetElementPtr:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
        return 1;
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ? 1 : TOO_DEAR;
    }
}

static int instruction_cost(const Flattener *flattener, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    int elements = 1;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        elements = (int)LLVMGetVectorSize(type);
        type = LLVMGetElementType(type);
    }
    bool is_wide = LLVMGetTypeKind(type) == LLVMDoubleTypeKind ||
                   (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 32);
    return element_cost(flattener, instruction, is_wide) * elements * (is_wide ? 3 : 1);
}

static bool has_one_predecessor(LLVMBasicBlockRef block) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use);
}

static int arm_cost(const Flattener *flattener, LLVMBasicBlockRef arm) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(arm);
    if (!has_one_predecessor(arm) || !LLVMIsABranchInst(terminator))
        return TOO_DEAR;
    int cost = 0;
    FOR_EACH_INSTRUCTION (instruction, arm) {
        if (instruction == terminator || cost > MAX_FLATTENED_COST)
            break;
        cost += instruction_cost(flattener, instruction);
    }
    return cost;
}

static void build_before(const Flattener *flattener, LLVMValueRef instruction,
                         LLVMValueRef located) {
    LLVMPositionBuilderBefore(flattener->builder, instruction);
    LLVMSetCurrentDebugLocation2(flattener->builder,
                                 located ? LLVMInstructionGetDebugLoc(located) : NULL);
}

static void move_before(const Flattener *flattener, LLVMValueRef instruction, LLVMValueRef place) {
    build_before(flattener, place, NULL);
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(flattener->builder, instruction);
}

static void hoist(const Flattener *flattener, LLVMBasicBlockRef arm, LLVMValueRef branch) {
    FOR_EACH_INSTRUCTION (instruction, arm) {
        if (LLVMIsAPHINode(instruction))
            ir_replace(instruction, LLVMGetIncomingValue(instruction, 0));
        else if (!LLVMIsATerminatorInst(instruction))
            move_before(flattener, instruction, branch);
    }
}

// Makes each phi of `join` take one value from the branch's block, where it took one from each way.
static void merge_ways(const Flattener *flattener, LLVMValueRef branch, LLVMBasicBlockRef join,
                       const LLVMBasicBlockRef ways[2]) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(branch);
    FOR_EACH_INSTRUCTION (phi, join) {
        if (!LLVMIsAPHINode(phi))
            break;
        build_before(flattener, phi, phi);
        LLVMValueRef merged = LLVMBuildPhi(flattener->builder, LLVMTypeOf(phi), ""),
                     values[2] = {0};
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(phi, i);
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            if (from == ways[0] || from == ways[1])
                values[from == ways[1]] = value;
            else
                LLVMAddIncoming(merged, &value, &from, 1);
        }
        build_before(flattener, branch, branch);
        LLVMValueRef chosen = values[0] == values[1]
                                  ? values[0]
                                  : LLVMBuildSelect(flattener->builder, LLVMGetCondition(branch),
                                                    values[0], values[1], "");
        LLVMAddIncoming(merged, &chosen, &head, 1);
        ir_replace(phi, merged);
    }
}

// Ends the branch's block as the emptied `successor` ends, and drops that.
static void absorb(const Flattener *flattener, LLVMValueRef branch, LLVMBasicBlockRef successor) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(branch);
    // This also renames it in the phis that follow.
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(successor), LLVMBasicBlockAsValue(head));
    move_before(flattener, LLVMGetBasicBlockTerminator(successor), branch);
    LLVMInstructionEraseFromParent(branch);
    LLVMDeleteBasicBlock(successor);
}

// After `arm` has been hoisted, control goes on through it only if both branches say so.
static void combine_conditions(const Flattener *flattener, LLVMValueRef branch, unsigned side,
                               LLVMValueRef inner) {
    LLVMBuilderRef builder = flattener->builder;
    build_before(flattener, branch, inner);
    bool joins_if_true = LLVMGetSuccessor(inner, 0) == LLVMGetSuccessor(branch, 1 - side);
    LLVMValueRef outer = LLVMGetCondition(branch), condition = LLVMGetCondition(inner);
    LLVMValueRef joins = LLVMConstInt(LLVMTypeOf(outer), joins_if_true, false);
    LLVMSetCondition(inner, side == 0 ? LLVMBuildSelect(builder, outer, condition, joins, "")
                                      : LLVMBuildSelect(builder, outer, joins, condition, ""));
}

// An arm that leads to the other successor, at once or by a branch of its own.
static bool flatten_one_arm(const Flattener *flattener, LLVMValueRef branch, unsigned side) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(branch);
    LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, side),
                      join = LLVMGetSuccessor(branch, 1 - side);
    LLVMValueRef inner = LLVMGetBasicBlockTerminator(arm);
    int ways_to_join = 0;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(inner); i++)
        ways_to_join += LLVMGetSuccessor(inner, i) == join;
    if (ways_to_join != 1 || arm == head || arm_cost(flattener, arm) > MAX_FLATTENED_COST)
        return false;
    hoist(flattener, arm, branch);
    merge_ways(flattener, branch, join,
               (LLVMBasicBlockRef[]){side ? head : arm, side ? arm : head});
    if (LLVMIsConditional(inner))
        combine_conditions(flattener, branch, side, inner);
    absorb(flattener, branch, arm);
    return true;
}

static bool flatten_both_arms(const Flattener *flattener, LLVMValueRef branch) {
    LLVMBasicBlockRef arms[2] = {LLVMGetSuccessor(branch, 0), LLVMGetSuccessor(branch, 1)};
    LLVMValueRef ends[2] = {LLVMGetBasicBlockTerminator(arms[0]),
                            LLVMGetBasicBlockTerminator(arms[1])};
    if (LLVMGetNumSuccessors(ends[0]) != 1 || LLVMGetNumSuccessors(ends[1]) != 1 ||
        LLVMGetSuccessor(ends[0], 0) != LLVMGetSuccessor(ends[1], 0) ||
        arm_cost(flattener, arms[0]) + arm_cost(flattener, arms[1]) > MAX_FLATTENED_COST)
        return false;
    hoist(flattener, arms[0], branch);
    hoist(flattener, arms[1], branch);
    merge_ways(flattener, branch, LLVMGetSuccessor(ends[0], 0), arms);
    absorb(flattener, branch, arms[0]);
    LLVMDeleteBasicBlock(arms[1]);
    return true;
}

static bool flatten_block(const Flattener *flattener, LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch))
        return false;
    if (LLVMIsConditional(branch))
        return flatten_one_arm(flattener, branch, 0) || flatten_one_arm(flattener, branch, 1) ||
               flatten_both_arms(flattener, branch);
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, 0);
    if (next == block || !has_one_predecessor(next))
        return false;
    hoist(flattener, next, branch);
    absorb(flattener, branch, next);
    return true;
}

bool prepare_flatten_branches(LLVMValueRef function, const Kernel *kernel) {
    Flattener flattener = {function, kernel,
                           LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function)))};
    int rounds = 0;
    for (bool changed = true; changed; rounds++) {
        changed = false;
        FOR_EACH_BLOCK (block, function)
            while (flatten_block(&flattener, block))
                changed = true;
    }
    LLVMDisposeBuilder(flattener.builder);
    return rounds > 1;
}
