// The intrinsics that read other lanes: of the wave, or of the quad.
#include "frontend/hlsl/generate/generator.h"
#include "frontend/hlsl/intrinsics.h"

enum { BALLOT_WORDS = 4 };

static SpirvId wave_scope(HlslGenerator *g) {
    return hlsl_uint(g, SpvScopeSubgroup);
}

static SpirvId ballot(HlslGenerator *g, SpirvId condition) {
    return COMPUTE(g->w, SpvOpGroupNonUniformBallot, hlsl_vector_id(g, HLSL_UINT, BALLOT_WORDS),
                   wave_scope(g), condition);
}

// The scope, a scan's kind, the component, and then a lane, a direction or a partition.
static SpirvWords operands_for(HlslGenerator *g, const HlslOperands *call, SpvOp opcode,
                               int component) {
    SpirvWords operands = hlsl_extended(g, (SpirvWords){0}, wave_scope(g));
    if (call->row->lowering == HLSL_LOWER_SCAN)
        ARRAY_PUSH(g->arena, &operands, (uint32_t)call->row->detail);
    if (call->count > 0) {
        SpirvId value = call->values[0].ids[component];
        ARRAY_PUSH(g->arena, &operands,
                   opcode == SpvOpGroupNonUniformBallotBitCount ? ballot(g, value) : value);
    }
    if (call->count > 1)
        ARRAY_PUSH(g->arena, &operands,
                   hlsl_gather(g, HLSL_UINT, call->values[1].ids, call->values[1].type->count));
    if (opcode == SpvOpGroupNonUniformQuadSwap)
        ARRAY_PUSH(g->arena, &operands, hlsl_uint(g, call->row->detail));
    return operands;
}

HlslValue hlsl_lower_wave(HlslGenerator *g, const HlslOperands *call) {
    HlslValue result = hlsl_new_value(g, call->result);
    SpvOp opcode = hlsl_opcode_for(call->row->opcodes, result.type->scalar);
    if (opcode == SpvOpGroupNonUniformBallot) {
        hlsl_scatter(g, HLSL_UINT, ballot(g, call->values[0].ids[0]), result.ids, BALLOT_WORDS);
        return result;
    }
    for (int i = 0; i < result.type->count; i++)
        result.ids[i] =
            writer_define(g->w, SECTION_CODE, opcode,
                          hlsl_scalar_id(g, hlsl_component_type(result.type, i)->scalar),
                          operands_for(g, call, opcode, i));
    return result;
}

// In a compute shader, each four lanes count as a quad of pixels.
static SpirvId slope_in_quad(HlslGenerator *g, SpirvId value, int axis) {
    SpirvId lane =
        hlsl_read_builtin(g, SpvBuiltInSubgroupLocalInvocationId, hlsl_scalar(HLSL_UINT)).ids[0];
    SpirvId side = hlsl_operate(g, HLSL_BIT_AND, HLSL_UINT, lane, hlsl_uint(g, 1 << axis));
    SpirvId other = COMPUTE(g->w, SpvOpGroupNonUniformQuadSwap, hlsl_scalar_id(g, HLSL_FLOAT),
                            wave_scope(g), value, hlsl_uint(g, axis));
    SpirvId rise = hlsl_operate(g, HLSL_SUBTRACT, HLSL_FLOAT, value, other);
    SpirvId is_second = hlsl_convert_scalar(g, side, HLSL_UINT, HLSL_BOOL);
    return hlsl_select(g, HLSL_FLOAT, is_second, rise,
                       hlsl_operate(g, HLSL_NEGATE, HLSL_FLOAT, rise, 0));
}

HlslValue hlsl_lower_derivative(HlslGenerator *g, const HlslOperands *call) {
    if (g->stage == STAGE_VERTEX)
        hlsl_fail(g, DIAGNOSTIC_ERROR, "a vertex shader has no derivatives");
    HlslValue result = hlsl_new_value(g, call->result);
    for (int i = 0; i < result.type->count; i++)
        result.ids[i] = g->stage == STAGE_PIXEL
                            ? COMPUTE(g->w, call->row->opcodes.on_floats,
                                      hlsl_scalar_id(g, HLSL_FLOAT), call->values[0].ids[i])
                            : slope_in_quad(g, call->values[0].ids[i], call->row->detail);
    return result;
}
