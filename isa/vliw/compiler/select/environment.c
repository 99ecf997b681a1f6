// The neutral operations but for images: a thread's position, barriers, a shader's inputs and
// outputs, and the arithmetic that LLVM has no name for.
#include "isa/vliw/compiler/select/selector.h"

#include "isa/vliw/compiler/graph/known_bits.h"

enum { THREAD_GPR = 0, GROUP_GPR = 1, POSITION_GPR = 1, FACE_GPR = 2, FIRST_ATTRIBUTE_GPR = 1 };

// The front ends promise as much.
enum { GROUP_ID_BITS = 24 };

static Word select_local_id(Selector *selector, int dimension) {
    int size = selector->program->kernel->required_local[dimension];
    if (size == 1)
        return word_int(0);
    Word id = builder_input(selector->builder, THREAD_GPR, dimension);
    int width = 32 - __builtin_clz((unsigned)(size ? size : MAX_GROUP_THREADS) - 1);
    known_bits_limit(selector->builder->graph, id, width, false);
    return id;
}

static Word select_position(Selector *selector, Neutral operation, int dimension) {
    switch (operation) {
    case NEUTRAL_LOCAL_ID:
        return select_local_id(selector, dimension);
    case NEUTRAL_GROUP_ID: {
        Word id = builder_input(selector->builder, GROUP_GPR, dimension);
        known_bits_limit(selector->builder->graph, id, GROUP_ID_BITS, false);
        return id;
    }
    case NEUTRAL_LOCAL_SIZE:
        return word_uniform(0, 4 * VLIW_CB0_LOCAL_SIZE + dimension);
    case NEUTRAL_GROUP_COUNT:
        return word_uniform(0, 4 * VLIW_CB0_GROUP_COUNT + dimension);
    case NEUTRAL_GLOBAL_SIZE:
        return word_uniform(0, 4 * VLIW_CB0_GLOBAL_SIZE + dimension);
    default:
        return word_uniform(0, 4 * VLIW_CB0_GLOBAL_OFFSET + dimension);
    }
}

// A group of one wavefront runs in step, so there its barrier only has to keep accesses in order.
static void select_barrier(Selector *selector) {
    const int *size = selector->program->kernel->required_local;
    selector->epoch++;
    if (size[0] && size[0] * size[1] * size[2] <= selector->program->target.wave_size)
        return;
    Operation *barrier = builder_append(selector->builder, KIND_ALU, 0, 0);
    barrier->opcode = VLIW_GROUP_BARRIER;
    barrier->memory = (MemoryEffect){.spaces = MEMORY_GLOBAL | MEMORY_LOCAL, .writes = true};
}

static Word select_input(Selector *selector, LLVMValueRef call) {
    OpBuilder *builder = selector->builder;
    const Kernel *kernel = selector->program->kernel;
    int location = ir_constant_operand(call, 0), component = ir_constant_operand(call, 1);
    if (kernel->stage == STAGE_VERTEX) {
        int index = 0;
        while (index < kernel->inputs.count && kernel->inputs.items[index].location != location)
            index++;
        return builder_input(builder, FIRST_ATTRIBUTE_GPR + index, component);
    }
    Word parameter = {.kind = WORD_PARAM, .id = 4 * (uint32_t)location};
    if (ir_constant_operand(call, 2) == INTERPOLATE_FLAT) {
        parameter.id += (uint32_t)component;
        return alu1(builder, VLIW_INTERP_LOAD_P0, parameter);
    }
    Word words[8];
    for (int lane = 0; lane < 4; lane++) {
        words[2 * lane] = builder_input(builder, THREAD_GPR, 1 - lane % 2);
        words[2 * lane + 1] = parameter;
        parameter.id++;
    }
    VliwOpcode opcode = component < 2 ? VLIW_INTERP_XY : VLIW_INTERP_ZW;
    return word_value(builder_lanes(builder, opcode, 4, words)->results[component]);
}

static Word select_system_value(Selector *selector, NeutralSystem which) {
    if (which <= SYSTEM_POSITION_W)
        return builder_input(selector->builder, POSITION_GPR, (int)which - SYSTEM_POSITION_X);
    if (which <= SYSTEM_PRIMITIVE_ID)
        return builder_input(selector->builder, FACE_GPR, (int)which - SYSTEM_FRONT_FACING);
    return builder_input(selector->builder, THREAD_GPR, which == SYSTEM_VERTEX_ID ? 0 : 3);
}

static void select_output(Selector *selector, LLVMValueRef call) {
    Numbers value = selector_operand(selector, call, 3);
    Operation *op = selector_write(selector, call, CF_EXPORT, 1);
    op->write->export_.kind = (OutputKind)ir_constant_operand(call, 0);
    op->write->export_.location = ir_constant_operand(call, 1);
    for (int i = 0; i < 4; i++)
        if (ir_constant_operand(call, 2) >> i & 1)
            op->words[i] = value.items[i].low;
}

static void select_discard(Selector *selector, Word mask) {
    OpBuilder *builder = selector->builder;
    bool inverted;
    Operation *kill = builder_test(builder, mask, true, &inverted);
    kill->memory = (MemoryEffect){.spaces = MEMORY_GLOBAL, .writes = true};
    ARRAY_PUSH(selector->arena, &builder->graph->blocks.items[builder->block].ops, kill);
}

static Word select_derivative(Selector *selector, LLVMValueRef call) {
    Word value = selector_word(selector, call, 1);
    VliwFetch fetch = {.opcode = ir_constant_operand(call, 0) ? FETCH_GET_GRADIENTS_V
                                                              : FETCH_GET_GRADIENTS_H};
    Operation *op = selector_fetch(selector, call, fetch, 1);
    op->words[0] = value;
    return word_value(op->results[0]);
}

static Word select_signed_multiply(OpBuilder *builder, Word a, Word b) {
    if (vliw_op_slots(VLIW_MUL_INT24, builder->graph->target) != SLOTS_ABSENT)
        return alu2(builder, VLIW_MUL_INT24, a, b);
    // The language leaves operands beyond 24 bits to the implementation.
    return alu2(builder, VLIW_MULLO_INT, a, b);
}

static Word select_arithmetic(Selector *selector, LLVMValueRef call, Neutral operation) {
    static const VliwOpcode opcodes[] = {
        [NEUTRAL_RSQRT] = VLIW_RSQ_IEEE,     [NEUTRAL_FRACT] = VLIW_FRACT,
        [NEUTRAL_MUL_U24] = VLIW_MUL_UINT24, [NEUTRAL_BFE_U32] = VLIW_BFE_UINT,
        [NEUTRAL_BFE_I32] = VLIW_BFE_INT,
    };
    Word words[3] = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < 3; i++)
        words[i] = selector_word(selector, call, i);
    if (operation == NEUTRAL_MUL_I24)
        return select_signed_multiply(selector->builder, words[0], words[1]);
    return alu3(selector->builder, opcodes[operation], words[0], words[1], words[2]);
}

static Word select_word(Selector *selector, LLVMValueRef call, Neutral operation) {
    switch (operation) {
    case NEUTRAL_LOCAL_ID:
    case NEUTRAL_GROUP_ID:
    case NEUTRAL_LOCAL_SIZE:
    case NEUTRAL_GROUP_COUNT:
    case NEUTRAL_GLOBAL_SIZE:
    case NEUTRAL_GLOBAL_OFFSET:
        return select_position(selector, operation, ir_constant_operand(call, 0));
    case NEUTRAL_WORK_DIMENSIONS:
        return word_uniform(0, 4 * VLIW_CB0_GLOBAL_SIZE + 3);
    case NEUTRAL_BUFFER_BYTES:
        return word_uniform(
            1, 4 * selector->program->bindings[ir_constant_operand(call, 0)].constant + 1);
    case NEUTRAL_RSQRT:
    case NEUTRAL_FRACT:
    case NEUTRAL_MUL_U24:
    case NEUTRAL_MUL_I24:
    case NEUTRAL_BFE_U32:
    case NEUTRAL_BFE_I32:
        return select_arithmetic(selector, call, operation);
    case NEUTRAL_INPUT:
        return select_input(selector, call);
    case NEUTRAL_SYSTEM:
        return select_system_value(selector, (NeutralSystem)ir_constant_operand(call, 0));
    case NEUTRAL_DERIVATIVE:
        return select_derivative(selector, call);
    default:
        selector_fail(selector, DIAGNOSTIC_UNSUPPORTED, "wave operations need GCN or later");
        return (Word){0};
    }
}

Numbers select_neutral(Selector *selector, LLVMValueRef call, Neutral operation) {
    if (neutral_uses_image(operation))
        return select_image_operation(selector, call, operation);
    switch (operation) {
    case NEUTRAL_BARRIER:
        select_barrier(selector);
        break;
    case NEUTRAL_FENCE:
        selector->epoch++;
        break;
    case NEUTRAL_OUTPUT:
        select_output(selector, call);
        break;
    case NEUTRAL_DISCARD:
        select_discard(selector, selector_word(selector, call, 0));
        break;
    default:
        return selector_words(selector, (Word[]){select_word(selector, call, operation)}, 1);
    }
    return (Numbers){0};
}
