// Functions, blocks and branches. Each call is expanded in place. Phis and returned values pass
// through stack slots, which the optimiser promotes again.
#include "frontend/shader/spirv/emit.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_CALL_DEPTH = 200 };

typedef struct Call Call;

struct Label {
    const Call *call;
    const SpirvInstruction *instruction;
    LLVMBasicBlockRef block;
    LLVMValueRef terminator; // once it is translated; in another block if it has calls
    LLVMValueRef loop;       // the llvm.loop metadata, if it heads one
};

typedef struct {
    const SpirvInstruction *instruction;
    const Label *label;
    Value slots;
} Phi;

struct Call {
    const Call *caller;
    int depth;
    const SpirvInstruction *function;
    Label *label;               // being translated, or NULL between blocks
    ARRAY(uint32_t) loop_exits; // of the loops that are open
    ARRAY(Phi) phis;
    Value result_slots;
    LLVMBasicBlockRef continuation;
};

static Value expand(Translator *t, const Call *caller, uint32_t function_id);

static Value allocate_slots(Translator *t, const Type *type) {
    Value slots = spirv_zero_value(t, type);
    for (int i = 0; i < slots.count; i++)
        slots.parts[i] = spirv_allocate(t, LLVMTypeOf(slots.parts[i]));
    return slots;
}

static void fill_slots(Translator *t, Value slots, Value value) {
    if (spirv_check_value(t, value, slots.type))
        for (int i = 0; i < slots.count; i++)
            LLVMBuildStore(t->builder, value.parts[i], slots.parts[i]);
}

static Value read_slots(Translator *t, Value slots) {
    Value value = spirv_new_value(t, slots.count);
    for (int i = 0; i < slots.count; i++)
        value.parts[i] =
            LLVMBuildLoad2(t->builder, LLVMGetAllocatedType(slots.parts[i]), slots.parts[i], "");
    return value;
}

static Label *label_operand(Translator *t, const Call *call, int index) {
    uint32_t id = spirv_word(t, index);
    const Object *object = spirv_find(t, id, OBJECT_LABEL);
    if (object && object->label->call == call)
        return object->label;
    spirv_damaged(t, "uses %%%u, which is not a block of its function", id);
    return NULL;
}

static LLVMBasicBlockRef block_operand(Translator *t, const Call *call, int index) {
    const Label *label = label_operand(t, call, index);
    return label ? label->block : t->exit_block;
}

static void end_block(Call *call, LLVMValueRef terminator) {
    call->label->terminator = terminator;
    call->label = NULL;
}

static void begin_block(Translator *t, Call *call) {
    uint32_t id = t->instruction->result_id;
    const Object *object = spirv_find(t, id, OBJECT_LABEL);
    if (call->label || !object || object->label->instruction != t->instruction) {
        spirv_damaged(t, "starts a block that is out of place");
        return;
    }
    if (call->loop_exits.count && ARRAY_LAST(&call->loop_exits) == id) {
        call->loop_exits.count--;
        t->loop_depth--;
    }
    call->label = object->label;
    LLVMMoveBasicBlockAfter(call->label->block, LLVMGetInsertBlock(t->builder));
    LLVMPositionBuilderAtEnd(t->builder, call->label->block);
}

// A loop's metadata starts with itself; then come its place and any wish about unrolling.
static void begin_loop(Translator *t, Call *call) {
    uint32_t control = spirv_word(t, 2);
    const char *wish = control & SpvLoopControlUnrollMask       ? "llvm.loop.unroll.full"
                       : control & SpvLoopControlDontUnrollMask ? "llvm.loop.unroll.disable"
                                                                : NULL;
    LLVMMetadataRef itself = LLVMTemporaryMDNode(t->context, NULL, 0);
    LLVMMetadataRef items[] = {itself, LLVMGetCurrentDebugLocation2(t->builder), NULL};
    if (wish) {
        LLVMMetadataRef name = LLVMMDStringInContext2(t->context, wish, strlen(wish));
        items[2] = LLVMMDNodeInContext2(t->context, &name, 1);
    }
    LLVMMetadataRef loop = LLVMMDNodeInContext2(t->context, items, wish ? 3 : 2);
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    call->label->loop = LLVMMetadataAsValue(t->context, loop);
    ARRAY_PUSH(t->arena, &call->loop_exits, spirv_word(t, 0));
    t->loop_depth++;
}

static void mark_if_back_edge(Translator *t, LLVMValueRef branch, const Label *target) {
    if (target->loop)
        LLVMSetMetadata(branch,
                        LLVMGetMDKindIDInContext(t->context, "llvm.loop", sizeof "llvm.loop" - 1),
                        target->loop);
}

static void branch(Translator *t, Call *call, const Label *target) {
    if (!target)
        return;
    LLVMValueRef jump = LLVMBuildBr(t->builder, target->block);
    mark_if_back_edge(t, jump, target);
    end_block(call, jump);
}

static bool only_discards(const Label *label) {
    const SpirvInstruction *first = label->instruction + 1;
    while (first->opcode == SpvOpLine || first->opcode == SpvOpNoLine)
        first++;
    return first->opcode == SpvOpKill || first->opcode == SpvOpTerminateInvocation;
}

static void discard(Translator *t, LLVMValueRef condition) {
    if (t->kernel->stage != STAGE_PIXEL)
        spirv_fail(t, DIAGNOSTIC_ERROR, "only a pixel shader can discard");
    NEUTRAL(t, DISCARD, condition);
}

// `if (c) discard;` is one instruction and no branch, except in a loop that it may have to end.
static void branch_conditionally(Translator *t, Call *call) {
    LLVMValueRef condition = spirv_operand_as(t, 0, t->i1, 1).parts[0];
    const Label *if_true = label_operand(t, call, 1), *if_false = label_operand(t, call, 2);
    if (!if_true || !if_false)
        return;
    if (!t->loop_depth && only_discards(if_true)) {
        discard(t, condition);
        branch(t, call, if_false);
    } else if (!t->loop_depth && only_discards(if_false)) {
        discard(t, LLVMBuildNot(t->builder, condition, ""));
        branch(t, call, if_true);
    } else {
        LLVMValueRef jump = LLVMBuildCondBr(t->builder, condition, if_true->block, if_false->block);
        mark_if_back_edge(t, jump, if_true);
        mark_if_back_edge(t, jump, if_false);
        end_block(call, jump);
    }
}

static void branch_by_case(Translator *t, Call *call) {
    LLVMValueRef selector = spirv_operand_of_class(t, 0, CLASS_INTEGER).parts[0];
    int literal_words = width_bits(LLVMTypeOf(selector)) > 32 ? 2 : 1;
    LLVMValueRef jump = LLVMBuildSwitch(t->builder, selector, block_operand(t, call, 1), 0);
    for (int i = 2; i < t->instruction->count; i += literal_words + 1) {
        uint64_t literal = spirv_word(t, i);
        if (literal_words == 2)
            literal |= (uint64_t)spirv_word(t, i + 1) << 32;
        LLVMAddCase(jump, LLVMConstInt(LLVMTypeOf(selector), literal, false),
                    block_operand(t, call, i + literal_words));
    }
    end_block(call, jump);
}

static void begin_phi(Translator *t, Call *call) {
    Value slots = allocate_slots(t, spirv_result_type(t));
    ARRAY_PUSH(t->arena, &call->phis, (Phi){t->instruction, call->label, slots});
    spirv_define(t, read_slots(t, slots));
}

// An undefined value may be anything where paths join, but a loop starts from zero.
static void complete_phi(Translator *t, const Call *call, const Phi *phi) {
    t->instruction = phi->instruction;
    for (int i = 0; i < t->instruction->count && !t->failed; i += 2) {
        const Label *from = label_operand(t, call, i + 1);
        if (!from || !from->terminator)
            continue;
        Value value = spirv_operand(t, i);
        const Object *object = spirv_find(t, spirv_word(t, i), OBJECT_VALUE);
        if (object && object->is_undefined && !phi->label->loop) {
            value = spirv_zero_value(t, value.type);
            for (int part = 0; part < value.count; part++)
                value.parts[part] = LLVMGetPoison(LLVMTypeOf(value.parts[part]));
        }
        LLVMPositionBuilderBefore(t->builder, from->terminator);
        fill_slots(t, phi->slots, value);
    }
}

static void call_function(Translator *t, const Call *call) {
    const SpirvInstruction *site = t->instruction;
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(t->builder);
    Location location = t->location;
    Value result = expand(t, call, spirv_word(t, 0));
    t->instruction = site;
    t->location = location;
    LLVMSetCurrentDebugLocation2(t->builder, line);
    spirv_define(t, result);
}

static bool translate_control(Translator *t, Call *call) {
    switch (t->instruction->opcode) {
    case SpvOpNop:
    case SpvOpSelectionMerge:
        return true;
    case SpvOpLoopMerge:
        begin_loop(t, call);
        return true;
    case SpvOpPhi:
        begin_phi(t, call);
        return true;
    case SpvOpFunctionCall:
        call_function(t, call);
        return true;
    case SpvOpBranch:
        branch(t, call, label_operand(t, call, 0));
        return true;
    case SpvOpBranchConditional:
        branch_conditionally(t, call);
        return true;
    case SpvOpSwitch:
        branch_by_case(t, call);
        return true;
    case SpvOpReturnValue:
    case SpvOpReturn:
        if (t->instruction->count)
            fill_slots(t, call->result_slots, spirv_operand(t, 0));
        end_block(call, LLVMBuildBr(t->builder, call->continuation));
        return true;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        discard(t, LLVMConstAllOnes(t->i1));
        end_block(call, LLVMBuildBr(t->builder, t->exit_block));
        return true;
    case SpvOpDemoteToHelperInvocation:
        discard(t, LLVMConstAllOnes(t->i1));
        return true;
    case SpvOpUnreachable:
        end_block(call, LLVMBuildUnreachable(t->builder));
        return true;
    default:
        return false;
    }
}

// Shading languages let arithmetic be reordered, fused and approximated, but not what is `precise`.
// NaNs and infinities stay meaningful.
static LLVMFastMathFlags float_flags(const Translator *t) {
    if (spirv_is_decorated(t->spirv, t->instruction->result_id, NO_MEMBER,
                           SpvDecorationNoContraction))
        return LLVMFastMathApproxFunc;
    return LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal | LLVMFastMathAllowContract |
           LLVMFastMathNoSignedZeros |
           (t->options->request->as_written ? 0 : LLVMFastMathAllowReassoc);
}

static void translate_instruction(Translator *t, Call *call) {
    if (spirv_translate_line(t))
        return;
    if (t->instruction->opcode == SpvOpLabel) {
        begin_block(t, call);
        return;
    }
    if (!call->label) {
        // Parameters are bound already, and debug information may stand anywhere.
        if (t->instruction->opcode != SpvOpFunctionParameter &&
            t->instruction->opcode != SpvOpExtInst)
            spirv_damaged(t, "is outside a block");
        return;
    }
    t->float_flags = float_flags(t);
    if (!(spirv_translate_memory(t) || spirv_translate_composite(t) || translate_control(t, call) ||
          spirv_translate_arithmetic(t) || spirv_translate_matrix(t) ||
          spirv_translate_extended(t) || spirv_translate_image(t) ||
          spirv_translate_synchronization(t) || spirv_translate_wave(t)))
        spirv_unsupported_opcode(t, t->instruction->opcode);
}

// The current instruction is the call, whose operand 0 is the function.
static void bind_parameter(Translator *t, const SpirvInstruction *parameter, int index) {
    const Object *pointer = spirv_find(t, spirv_word(t, 1 + index), OBJECT_POINTER);
    spirv_bind(t, parameter->result_id,
               pointer ? *pointer
                       : (Object){.kind = OBJECT_VALUE, .value = spirv_operand(t, 1 + index)});
}

// Binds the function's parameters and labels, and returns its first label.
static const Label *open_function(Translator *t, const Call *call) {
    const SpirvInstruction *end = t->spirv->instructions.items + t->spirv->instructions.count;
    const Label *first = NULL;
    int parameters = 0;
    for (const SpirvInstruction *at = call->function; at < end && spirv_spend(t, 1); at++) {
        if (at->opcode == SpvOpFunctionEnd && first)
            return first;
        if (at->opcode == SpvOpFunctionEnd)
            break;
        if (at->opcode == SpvOpFunctionParameter)
            bind_parameter(t, at, parameters++);
        if (at->opcode == SpvOpLabel) {
            Label *label = ARENA_NEW(t->arena, Label);
            *label = (Label){.call = call,
                             .instruction = at,
                             .block = LLVMAppendBasicBlockInContext(t->context, t->function, "")};
            spirv_bind(t, at->result_id, (Object){.kind = OBJECT_LABEL, .label = label});
            first = first ? first : label;
        }
    }
    spirv_damaged(t, "names a function whose body is missing or cut short");
    return NULL;
}

static Call *begin_call(Translator *t, const Call *caller, uint32_t function_id) {
    Call *call = ARENA_NEW(t->arena, Call);
    *call = (Call){.caller = caller,
                   .depth = caller ? caller->depth + 1 : 0,
                   .function = spirv_definition(t->spirv, function_id)};
    if (!call->function || call->function->opcode != SpvOpFunction) {
        spirv_damaged(t, "uses %%%u, which is not a function", function_id);
        return NULL;
    }
    for (const Call *outer = caller; outer; outer = outer->caller)
        if (outer->function == call->function) {
            const char *name = spirv_name(t->spirv, function_id, NO_MEMBER);
            spirv_fail(t, DIAGNOSTIC_ERROR, "'%.*s' is recursive, which a shader can't be",
                       (int)strcspn(name, "("), name);
        }
    if (call->depth > MAX_CALL_DEPTH)
        spirv_fail(t, DIAGNOSTIC_LIMIT, "calls are nested over %d deep", MAX_CALL_DEPTH);
    call->result_slots = allocate_slots(t, spirv_type(t, call->function->type_id));
    return t->failed ? NULL : call;
}

static Value expand(Translator *t, const Call *caller, uint32_t function_id) {
    Call *call = begin_call(t, caller, function_id);
    const Label *first = call ? open_function(t, call) : NULL;
    if (!first)
        return spirv_new_value(t, 0);
    int loop_depth = t->loop_depth;
    call->continuation = LLVMAppendBasicBlockInContext(t->context, t->function, "");
    LLVMBuildBr(t->builder, first->block);
    for (const SpirvInstruction *at = call->function + 1;
         at->opcode != SpvOpFunctionEnd && !t->failed; at++) {
        t->instruction = at;
        translate_instruction(t, call);
    }
    if (call->label)
        spirv_damaged(t, "does not end its block");
    LLVMMoveBasicBlockAfter(call->continuation, LLVMGetInsertBlock(t->builder));
    for (int i = 0; i < call->phis.count; i++)
        complete_phi(t, call, &call->phis.items[i]);
    t->loop_depth = loop_depth;
    LLVMPositionBuilderAtEnd(t->builder, call->continuation);
    return read_slots(t, call->result_slots);
}

void spirv_expand_entry(Translator *t, uint32_t function_id) {
    t->exit_block = LLVMAppendBasicBlockInContext(t->context, t->function, "");
    expand(t, NULL, function_id);
    if (t->failed)
        return;
    LLVMBuildBr(t->builder, t->exit_block);
    LLVMMoveBasicBlockAfter(t->exit_block, LLVMGetInsertBlock(t->builder));
    LLVMPositionBuilderAtEnd(t->builder, t->exit_block);
}
