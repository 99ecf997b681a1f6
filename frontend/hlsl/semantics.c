#include "frontend/hlsl/semantics.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INDEX = 1000 };

#define BETWEEN_STAGES (HLSL_VERTEX_OUTPUT | HLSL_PIXEL_INPUT)

static const HlslSystemValue system_values[] = {
    {"SV_DispatchThreadID", HLSL_COMPUTE_INPUT, SpvBuiltInGlobalInvocationId, HLSL_UINT, 3, false},
    {"SV_GroupID", HLSL_COMPUTE_INPUT, SpvBuiltInWorkgroupId, HLSL_UINT, 3, false},
    {"SV_GroupThreadID", HLSL_COMPUTE_INPUT, SpvBuiltInLocalInvocationId, HLSL_UINT, 3, false},
    {"SV_GroupIndex", HLSL_COMPUTE_INPUT, SpvBuiltInLocalInvocationIndex, HLSL_UINT, 1, false},
    {"SV_VertexID", HLSL_VERTEX_INPUT, SpvBuiltInVertexIndex, HLSL_UINT, 1, false},
    {"SV_InstanceID", HLSL_VERTEX_INPUT, SpvBuiltInInstanceIndex, HLSL_UINT, 1, false},
    {"SV_StartVertexLocation", HLSL_VERTEX_INPUT, SpvBuiltInBaseVertex, HLSL_INT, 1, false},
    {"SV_StartInstanceLocation", HLSL_VERTEX_INPUT, SpvBuiltInBaseInstance, HLSL_UINT, 1, false},
    {"SV_ViewID", HLSL_VERTEX_INPUT | HLSL_PIXEL_INPUT, SpvBuiltInViewIndex, HLSL_UINT, 1, false},
    {"SV_Position", HLSL_VERTEX_OUTPUT, SpvBuiltInPosition, HLSL_FLOAT, 4, false},
    {"SV_Position", HLSL_PIXEL_INPUT, SpvBuiltInFragCoord, HLSL_FLOAT, 4, false},
    {"SV_ClipDistance", BETWEEN_STAGES, SpvBuiltInClipDistance, HLSL_FLOAT, 0, false},
    {"SV_CullDistance", BETWEEN_STAGES, SpvBuiltInCullDistance, HLSL_FLOAT, 0, false},
    {"SV_RenderTargetArrayIndex", BETWEEN_STAGES, SpvBuiltInLayer, HLSL_UINT, 1, false},
    {"SV_ViewportArrayIndex", BETWEEN_STAGES, SpvBuiltInViewportIndex, HLSL_UINT, 1, false},
    {"SV_ShadingRate", HLSL_VERTEX_OUTPUT, SpvBuiltInPrimitiveShadingRateKHR, HLSL_UINT, 1, false},
    {"SV_ShadingRate", HLSL_PIXEL_INPUT, SpvBuiltInShadingRateKHR, HLSL_UINT, 1, false},
    {"SV_Barycentrics", HLSL_PIXEL_INPUT, SpvBuiltInBaryCoordKHR, HLSL_FLOAT, 3, false},
    {"SV_IsFrontFace", HLSL_PIXEL_INPUT, SpvBuiltInFrontFacing, HLSL_BOOL, 1, false},
    {"SV_PrimitiveID", HLSL_PIXEL_INPUT, SpvBuiltInPrimitiveId, HLSL_UINT, 1, false},
    {"SV_SampleIndex", HLSL_PIXEL_INPUT, SpvBuiltInSampleId, HLSL_UINT, 1, false},
    {"SV_Coverage", HLSL_PIXEL_INPUT | HLSL_PIXEL_OUTPUT, SpvBuiltInSampleMask, HLSL_UINT, 0,
     false},
    {"SV_Target", HLSL_PIXEL_OUTPUT, HLSL_RENDER_TARGET, HLSL_FLOAT, 4, false},
    {"SV_Depth", HLSL_PIXEL_OUTPUT, SpvBuiltInFragDepth, HLSL_FLOAT, 1, false},
    {"SV_DepthGreaterEqual", HLSL_PIXEL_OUTPUT, SpvBuiltInFragDepth, HLSL_FLOAT, 1, false},
    {"SV_DepthLessEqual", HLSL_PIXEL_OUTPUT, SpvBuiltInFragDepth, HLSL_FLOAT, 1, false},
    {"SV_StencilRef", HLSL_PIXEL_OUTPUT, SpvBuiltInFragStencilRefEXT, HLSL_UINT, 1, false},

    {"POSITION", HLSL_VERTEX_OUTPUT, SpvBuiltInPosition, HLSL_FLOAT, 4, true},
    {"PSIZE", HLSL_VERTEX_OUTPUT, SpvBuiltInPointSize, HLSL_FLOAT, 1, true},
    {"VPOS", HLSL_PIXEL_INPUT, SpvBuiltInFragCoord, HLSL_FLOAT, 4, true},
    {"VFACE", HLSL_PIXEL_INPUT, SpvBuiltInFrontFacing, HLSL_BOOL, 1, true},
    {"COLOR", HLSL_PIXEL_OUTPUT, HLSL_RENDER_TARGET, HLSL_FLOAT, 4, true},
    {"DEPTH", HLSL_PIXEL_OUTPUT, SpvBuiltInFragDepth, HLSL_FLOAT, 1, true},

    // Those of [[vk::builtin]]
    {"PointSize", HLSL_VERTEX_OUTPUT, SpvBuiltInPointSize, HLSL_FLOAT, 1, false},
    {"HelperInvocation", HLSL_PIXEL_INPUT, SpvBuiltInHelperInvocation, HLSL_BOOL, 1, false},
    {"BaseVertex", HLSL_VERTEX_INPUT, SpvBuiltInBaseVertex, HLSL_INT, 1, false},
    {"BaseInstance", HLSL_VERTEX_INPUT, SpvBuiltInBaseInstance, HLSL_UINT, 1, false},
    {"DrawIndex", HLSL_VERTEX_INPUT, SpvBuiltInDrawIndex, HLSL_UINT, 1, false},
    {"DeviceIndex", HLSL_COMPUTE_INPUT | HLSL_VERTEX_INPUT | HLSL_PIXEL_INPUT,
     SpvBuiltInDeviceIndex, HLSL_UINT, 1, false},
};

HlslPort hlsl_port(Stage stage, bool is_output) {
    if (stage == STAGE_COMPUTE)
        return is_output ? 0 : HLSL_COMPUTE_INPUT;
    if (stage == STAGE_VERTEX)
        return is_output ? HLSL_VERTEX_OUTPUT : HLSL_VERTEX_INPUT;
    return is_output ? HLSL_PIXEL_OUTPUT : HLSL_PIXEL_INPUT;
}

static size_t stem_length(const char *semantic) {
    size_t length = strlen(semantic);
    while (length && strchr("0123456789", semantic[length - 1]))
        length--;
    return length;
}

int hlsl_semantic_index(const char *semantic) {
    long index = semantic ? strtol(semantic + stem_length(semantic), NULL, 10) : 0;
    return index < MAX_INDEX ? (int)index : MAX_INDEX;
}

const HlslSystemValue *hlsl_system_value(const HlslAttributes *attributes, unsigned ports) {
    const char *name = attributes->builtin ? attributes->builtin : attributes->semantic;
    for (int i = 0; name && i < COUNT_OF(system_values); i++) {
        const HlslSystemValue *row = &system_values[i];
        bool is_for_vulkan = !row->is_old && strncmp(row->name, "SV_", strlen("SV_")) != 0;
        if (row->ports & ports && is_for_vulkan == (attributes->builtin != NULL) &&
            strlen(row->name) == stem_length(name) &&
            strncasecmp(row->name, name, stem_length(name)) == 0)
            return row;
    }
    return NULL;
}

static void gather(const HlslType *type, const HlslAttributes *attributes, HlslSemantics *found) {
    type = hlsl_without_arrays(type);
    for (int i = 0;
         type->kind == HLSL_STRUCT && type->count < MAX_INDEX && i < type->record->fields.count;
         i++) {
        const HlslField *field = &type->record->fields.items[i];
        if (field->type->count)
            gather(field->type, &field->attributes, found);
    }
    found->has_any |= attributes->semantic || attributes->builtin;
    const HlslSystemValue *value = hlsl_system_value(attributes, ~0U);
    if (!value)
        return;
    if (value->builtin == SpvBuiltInPosition)
        *(value->is_old ? &found->has_old_position : &found->has_position) = true;
    else if (value->is_old && value->ports == HLSL_PIXEL_OUTPUT)
        found->has_old_target = true;
    else if (!(value->ports & HLSL_VERTEX_OUTPUT) && value->builtin != SpvBuiltInViewIndex &&
             !attributes->builtin)
        found->ports |= value->ports;
}

HlslSemantics hlsl_semantics_of(const HlslType *type, const HlslAttributes *attributes) {
    HlslSemantics found = {0};
    gather(type, attributes, &found);
    return found;
}

HlslSemantics hlsl_function_semantics(const HlslFunction *function, bool of_outputs) {
    HlslSemantics found = {0};
    if (of_outputs)
        gather(function->result, &function->attributes, &found);
    for (int i = 0; i < function->parameters.count; i++) {
        const HlslVariable *parameter = function->parameters.items[i];
        if (of_outputs ? parameter->is_out : parameter->is_in && !parameter->is_uniform)
            gather(parameter->type, &parameter->attributes, &found);
    }
    return found;
}
