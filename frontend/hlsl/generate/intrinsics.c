// Lowers the calls of intrinsics, as their rows say. Those on numbers alone are here.
#include "frontend/hlsl/intrinsics.h"

#include "frontend/hlsl/generate/generator.h"

#include <spirv/unified1/GLSL.std.450.h>

int hlsl_operand_in_role(const HlslOperands *call, HlslRole role) {
    for (int i = 0; i < call->count; i++)
        if (call->roles[i] == role)
            return i;
    return -1;
}

static HlslValue by_component(HlslGenerator *g, const HlslOperands *call) {
    uint32_t opcode = hlsl_opcode_for(call->row->opcodes, call->values[0].type->scalar);
    if (!opcode) // abs of what has no sign
        return call->values[0];
    bool is_glsl = call->row->lowering == HLSL_LOWER_GLSL;
    HlslValue result = hlsl_new_value(g, call->result);
    for (int i = 0; i < result.type->count; i++) {
        SpirvWords operands = is_glsl ? SPIRV_WORDS(g->w->glsl, opcode) : (SpirvWords){0};
        for (int k = 0; k < call->count; k++)
            operands = hlsl_extended(g, operands, call->values[k].ids[i]);
        result.ids[i] = writer_define(g->w, SECTION_CODE, is_glsl ? SpvOpExtInst : opcode,
                                      hlsl_scalar_id(g, result.type->scalar), operands);
    }
    return result;
}

static HlslValue on_whole_vectors(HlslGenerator *g, const HlslOperands *call) {
    if (call->row->detail == GLSLstd450Determinant && call->values[0].type->count == 1)
        return (HlslValue){call->result, call->values[0].ids};
    SpirvWords operands = SPIRV_WORDS(g->w->glsl, (uint32_t)call->row->detail);
    for (int k = 0; k < call->count; k++)
        operands = hlsl_extended(
            g, operands, hlsl_compose(g, call->values[k].type, HLSL_UNPACKED, call->values[k].ids));
    HlslValue result = hlsl_new_value(g, call->result);
    SpirvId whole = writer_define(g->w, SECTION_CODE, SpvOpExtInst,
                                  hlsl_type_id(g, call->result, HLSL_UNPACKED), operands);
    hlsl_scatter(g, result.type->scalar, whole, result.ids, result.type->count);
    return result;
}

// asuint(double, out low, out high)
static HlslValue split_doubles(HlslGenerator *g, const HlslOperands *call) {
    const HlslType *type = hlsl_with_scalar(g->arena, call->values[0].type, HLSL_UINT);
    HlslValue low = hlsl_new_value(g, type), high = hlsl_new_value(g, type);
    for (int i = 0; i < type->count; i++) {
        SpirvId words[2];
        hlsl_scatter(
            g, HLSL_UINT,
            COMPUTE(g->w, SpvOpBitcast, hlsl_vector_id(g, HLSL_UINT, 2), call->values[0].ids[i]),
            words, 2);
        low.ids[i] = words[0];
        high.ids[i] = words[1];
    }
    hlsl_store(g, &call->places[1], low);
    hlsl_store(g, &call->places[2], high);
    return hlsl_new_value(g, call->result);
}

static HlslValue reinterpret(HlslGenerator *g, const HlslOperands *call) {
    if (call->result->kind == HLSL_VOID)
        return split_doubles(g, call);
    const HlslValue *x = call->values;
    HlslValue result = hlsl_new_value(g, call->result);
    for (int i = 0; i < result.type->count; i++)
        result.ids[i] =
            call->count == 1
                ? hlsl_reinterpret(g, x[0].ids[i], x[0].type->scalar, result.type->scalar)
                : COMPUTE(g->w, SpvOpBitcast, hlsl_scalar_id(g, HLSL_DOUBLE),
                          hlsl_gather(g, HLSL_UINT, (SpirvId[]){x[0].ids[i], x[1].ids[i]}, 2));
    return result;
}

// SPIR-V converts halves in pairs. The other of the pair is 0.
static HlslValue half_bits(HlslGenerator *g, const HlslOperands *call) {
    HlslValue result = hlsl_new_value(g, call->result);
    for (int i = 0; i < result.type->count; i++) {
        SpirvId pair[] = {call->values[0].ids[i], hlsl_small(g, HLSL_FLOAT, 0)};
        if (result.type->scalar == HLSL_UINT)
            result.ids[i] = COMPUTE(g->w, SpvOpExtInst, hlsl_scalar_id(g, HLSL_UINT), g->w->glsl,
                                    GLSLstd450PackHalf2x16, hlsl_gather(g, HLSL_FLOAT, pair, 2));
        else
            hlsl_scatter(g, HLSL_FLOAT,
                         COMPUTE(g->w, SpvOpExtInst, hlsl_vector_id(g, HLSL_FLOAT, 2), g->w->glsl,
                                 GLSLstd450UnpackHalf2x16, pair[0]),
                         &result.ids[i], 1);
    }
    return result;
}

static HlslValue fold(HlslGenerator *g, const HlslOperands *call) {
    HlslValue x = call->values[0], result = hlsl_new_value(g, call->result);
    result.ids[0] = x.ids[0];
    for (int i = 1; i < x.type->count; i++)
        result.ids[0] = hlsl_operate(g, (HlslOperator)call->row->detail, x.type->scalar,
                                     result.ids[0], x.ids[i]);
    return result;
}

// mul and dot. A vector on the right is a column, whose components lie just as a row's do.
static HlslValue product(HlslGenerator *g, const HlslOperands *call) {
    HlslValue a = call->values[0], b = call->values[1], result = hlsl_new_value(g, call->result);
    HlslScalar scalar = result.type->scalar;
    int inner = a.type->columns, columns = b.type->count / inner;
    for (int i = 0; i < result.type->count; i++)
        for (int k = 0; k < inner; k++) {
            SpirvId term = hlsl_operate(g, HLSL_MULTIPLY, scalar, a.ids[i / columns * inner + k],
                                        b.ids[k * columns + i % columns]);
            result.ids[i] = k ? hlsl_operate(g, HLSL_ADD, scalar, result.ids[i], term) : term;
        }
    return result;
}

static HlslValue transpose(HlslGenerator *g, const HlslOperands *call) {
    HlslValue result = hlsl_new_value(g, call->result);
    int rows = result.type->rows, columns = result.type->columns;
    for (int i = 0; i < result.type->count; i++)
        result.ids[i] = call->values[0].ids[i % columns * rows + i / columns];
    return result;
}

static HlslValue mark_non_uniform(HlslGenerator *g, const HlslOperands *call) {
    HlslValue result = hlsl_new_value(g, call->result);
    for (int i = 0; i < result.type->count; i++) {
        result.ids[i] = COMPUTE(g->w, SpvOpCopyObject, hlsl_scalar_id(g, result.type->scalar),
                                call->values[0].ids[i]);
        DECORATE(g->w, result.ids[i], SpvDecorationNonUniform);
    }
    return result;
}

static HlslValue barrier(HlslGenerator *g, const HlslOperands *call) {
    int memory = call->row->detail;
    SpirvId scope = hlsl_uint(g, memory == SpvMemorySemanticsWorkgroupMemoryMask ? SpvScopeWorkgroup
                                                                                 : SpvScopeDevice);
    SpirvId semantics = hlsl_uint(g, memory | SpvMemorySemanticsAcquireReleaseMask);
    if (call->row->opcodes.on_floats == SpvOpControlBarrier)
        WRITE(g->w, SpvOpControlBarrier, hlsl_uint(g, SpvScopeWorkgroup), scope, semantics);
    else
        WRITE(g->w, SpvOpMemoryBarrier, scope, semantics);
    return hlsl_new_value(g, call->result);
}

static HlslValue lower(HlslGenerator *g, const HlslOperands *call) {
    switch (call->row->lowering) {
    case HLSL_LOWER_GEOMETRIC:
        return on_whole_vectors(g, call);
    case HLSL_LOWER_BITS:
        return reinterpret(g, call);
    case HLSL_LOWER_HALF:
        return half_bits(g, call);
    case HLSL_LOWER_FOLD:
        return fold(g, call);
    case HLSL_LOWER_PRODUCT:
        return product(g, call);
    case HLSL_LOWER_TRANSPOSE:
        return transpose(g, call);
    case HLSL_LOWER_NON_UNIFORM:
        return mark_non_uniform(g, call);
    case HLSL_LOWER_BARRIER:
        return barrier(g, call);
    case HLSL_LOWER_DERIVATIVE:
        return hlsl_lower_derivative(g, call);
    case HLSL_LOWER_BUILTIN:
        return hlsl_read_builtin(g, (SpvBuiltIn)call->row->detail, call->result);
    case HLSL_LOWER_WAVE:
    case HLSL_LOWER_SCAN:
        return hlsl_lower_wave(g, call);
    case HLSL_LOWER_ATOMIC:
        return hlsl_lower_atomic(g, call);
    case HLSL_LOWER_CORE:
    case HLSL_LOWER_GLSL:
        return by_component(g, call);
    default:
        return hlsl_is_resource(call->places[0].type, HLSL_STRUCTURED_BUFFER | HLSL_RAW_BUFFER)
                   ? hlsl_lower_buffer(g, call)
                   : hlsl_lower_texture(g, call);
    }
}

HlslValue hlsl_lower_intrinsic(HlslGenerator *g, const HlslExpression *expression) {
    int count = expression->operands.count;
    HlslOperands call = {expression->intrinsic,
                         expression->type,
                         count,
                         expression->roles,
                         ARENA_ARRAY(g->arena, HlslValue, count),
                         ARENA_ARRAY(g->arena, HlslPlace, count)};
    for (int i = 0; i < count; i++) {
        HlslRole role = call.roles[i];
        if (role == HLSL_ROLE_PLACE || role == HLSL_ROLE_RESULT || role == HLSL_ROLE_STATUS)
            call.places[i] = hlsl_place(g, hlsl_operand(expression, i));
        else
            call.values[i] = hlsl_evaluate(g, hlsl_operand(expression, i));
    }
    hlsl_locate(g, expression->token);
    HlslValue stand_in = hlsl_new_value(g, call.result);
    if (g->failed)
        return stand_in;
    HlslValue result = lower(g, &call);
    int status = hlsl_operand_in_role(&call, HLSL_ROLE_STATUS);
    if (status >= 0)
        hlsl_store(g, &call.places[status],
                   (HlslValue){hlsl_scalar(HLSL_UINT), &(SpirvId){hlsl_uint(g, true)}});
    return result;
}
