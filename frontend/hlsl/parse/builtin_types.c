// The types that need no declaration. Each is made when its name is first met.
#include "frontend/hlsl/parse/parser.h"
#include "support/text.h"

// With -enable-16bit-types, the kinds that otherwise have 32 bits are the narrow ones.
static const struct {
    const char *name;
    HlslScalar scalar, narrow;
} scalar_names[] = {
    {"bool", HLSL_BOOL, HLSL_BOOL},
    {"int", HLSL_INT, HLSL_INT},
    {"uint", HLSL_UINT, HLSL_UINT},
    {"float", HLSL_FLOAT, HLSL_FLOAT},
    {"double", HLSL_DOUBLE, HLSL_DOUBLE},
    {"half", HLSL_HALF, HLSL_FLOAT16},
    {"min16float", HLSL_MIN16FLOAT, HLSL_FLOAT16},
    {"min10float", HLSL_MIN16FLOAT, HLSL_FLOAT16},
    {"min16int", HLSL_MIN16INT, HLSL_INT16},
    {"min12int", HLSL_MIN16INT, HLSL_INT16},
    {"min16uint", HLSL_MIN16UINT, HLSL_UINT16},
    {"int16_t", HLSL_INT16, HLSL_INT16},
    {"uint16_t", HLSL_UINT16, HLSL_UINT16},
    {"float16_t", HLSL_FLOAT16, HLSL_FLOAT16},
    {"int32_t", HLSL_INT, HLSL_INT},
    {"uint32_t", HLSL_UINT, HLSL_UINT},
    {"float32_t", HLSL_FLOAT, HLSL_FLOAT},
    {"int64_t", HLSL_INT64, HLSL_INT64},
    {"uint64_t", HLSL_UINT64, HLSL_UINT64},
    {"float64_t", HLSL_DOUBLE, HLSL_DOUBLE},
    {"int8_t4_packed", HLSL_UINT, HLSL_UINT},
    {"uint8_t4_packed", HLSL_UINT, HLSL_UINT},
    {"dword", HLSL_UINT, HLSL_UINT},
    {"DWORD", HLSL_UINT, HLSL_UINT},
    {"FLOAT", HLSL_FLOAT, HLSL_FLOAT},
};

static const HlslResource resources[] = {
    {"Texture1D", HLSL_TEXTURE, SHAPE_1D, false},
    {"Texture2D", HLSL_TEXTURE, SHAPE_2D, false},
    {"Texture3D", HLSL_TEXTURE, SHAPE_3D, false},
    {"TextureCube", HLSL_TEXTURE, SHAPE_CUBE, false},
    {"Texture1DArray", HLSL_TEXTURE, SHAPE_1D_ARRAY, false},
    {"Texture2DArray", HLSL_TEXTURE, SHAPE_2D_ARRAY, false},
    {"TextureCubeArray", HLSL_TEXTURE, SHAPE_CUBE_ARRAY, false},
    {"Texture2DMS", HLSL_MULTISAMPLED, SHAPE_2D_MULTISAMPLE, false},
    {"Texture2DMSArray", HLSL_MULTISAMPLED, SHAPE_2D_MULTISAMPLE_ARRAY, false},
    {"Buffer", HLSL_TEXEL_BUFFER, SHAPE_BUFFER, false},
    {"RWBuffer", HLSL_STORAGE_IMAGE, SHAPE_BUFFER, true},
    {"RWTexture1D", HLSL_STORAGE_IMAGE, SHAPE_1D, true},
    {"RWTexture2D", HLSL_STORAGE_IMAGE, SHAPE_2D, true},
    {"RWTexture3D", HLSL_STORAGE_IMAGE, SHAPE_3D, true},
    {"RWTexture1DArray", HLSL_STORAGE_IMAGE, SHAPE_1D_ARRAY, true},
    {"RWTexture2DArray", HLSL_STORAGE_IMAGE, SHAPE_2D_ARRAY, true},
    {"SubpassInput", HLSL_SUBPASS_INPUT, SHAPE_2D, false},
    {"SubpassInputMS", HLSL_SUBPASS_INPUT, SHAPE_2D_MULTISAMPLE, false},
    {"sampler1D", HLSL_COMBINED_SAMPLER, SHAPE_1D, false},
    {"sampler2D", HLSL_COMBINED_SAMPLER, SHAPE_2D, false},
    {"sampler3D", HLSL_COMBINED_SAMPLER, SHAPE_3D, false},
    {"samplerCUBE", HLSL_COMBINED_SAMPLER, SHAPE_CUBE, false},
    {"SamplerState", HLSL_SAMPLER, SHAPE_BUFFER, false},
    {"SamplerComparisonState", HLSL_SAMPLER, SHAPE_BUFFER, false},
    {"StructuredBuffer", HLSL_STRUCTURED_BUFFER, SHAPE_BUFFER, false},
    {"RWStructuredBuffer", HLSL_STRUCTURED_BUFFER, SHAPE_BUFFER, true},
    {"AppendStructuredBuffer", HLSL_STRUCTURED_BUFFER, SHAPE_BUFFER, true},
    {"ConsumeStructuredBuffer", HLSL_STRUCTURED_BUFFER, SHAPE_BUFFER, true},
    {"ByteAddressBuffer", HLSL_RAW_BUFFER, SHAPE_BUFFER, false},
    {"RWByteAddressBuffer", HLSL_RAW_BUFFER, SHAPE_BUFFER, true},
};

// fxc takes its oldest names in any case.
static const char *const synonyms[][2] = {
    {"vector Vector VECTOR", "float4"},
    {"matrix Matrix MATRIX", "float4x4"},
    {"sampler Sampler SAMPLER", "SamplerState"},
    {"texture Texture TEXTURE texture2D", "Texture2D"},
    {"texture1D", "Texture1D"},
    {"texture3D", "Texture3D"},
    {"textureCUBE TextureCUBE", "TextureCube"},
};

static const struct {
    const char *names, *feature;
} opaque_types[] = {
    {"ConstantBuffer TextureBuffer", "a constant buffer without its type"},
    {"string String STRING", "a string"},
    {"PointStream LineStream TriangleStream", "geometry shading"},
    {"InputPatch OutputPatch", "tessellation"},
    {"RaytracingAccelerationStructure RayQuery "
     "RAY_FLAG COMMITTED_STATUS CANDIDATE_TYPE GlobalRootSignature LocalRootSignature "
     "TriangleHitGroup ProceduralPrimitiveHitGroup RaytracingShaderConfig RaytracingPipelineConfig "
     "RaytracingPipelineConfig1 SubobjectToExportsAssociation StateObjectConfig",
     "ray tracing"},
    {"FeedbackTexture2D FeedbackTexture2DArray", "sampler feedback"},
    {"RWTexture2DMS RWTexture2DMSArray", "writing to a multisampled texture"},
    {"DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords "
     "RWGroupNodeInputRecords ThreadNodeInputRecord RWThreadNodeInputRecord EmptyNodeInput "
     "NodeOutput NodeOutputArray EmptyNodeOutput EmptyNodeOutputArray ThreadNodeOutputRecords "
     "GroupNodeOutputRecords",
     "a work graph"},
};

const char *hlsl_builtin_structs(void) {
    return "struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };"
           "struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };";
}

static bool is_order(char digit) {
    return digit >= '1' && digit <= '0' + HLSL_MAX_ORDER;
}

static const HlslType *numeric_type(HlslParser *p, const char *name) {
    for (int i = 0; i < COUNT_OF(scalar_names); i++) {
        if (name[0] != scalar_names[i].name[0] || !starts_with(name, scalar_names[i].name))
            continue;
        HlslScalar scalar =
            p->options->has_16_bit_types ? scalar_names[i].narrow : scalar_names[i].scalar;
        const char *size = name + strlen(scalar_names[i].name);
        if (!size[0])
            return hlsl_scalar(scalar);
        if (is_order(size[0]) && !size[1])
            return hlsl_vector(p->arena, scalar, size[0] - '0');
        if (is_order(size[0]) && size[1] == 'x' && is_order(size[2]) && !size[3])
            return hlsl_matrix(p->arena, scalar, size[0] - '0', size[2] - '0');
    }
    return NULL;
}

// The order that a rasterizer-ordered view keeps costs no instruction of the shader's own.
static const HlslType *resource_type(HlslParser *p, const char *name) {
    static const char ordered[] = "RasterizerOrdered";
    if (starts_with(name, ordered))
        name = arena_printf(p->arena, "RW%s", name + strlen(ordered));
    for (int i = 0; i < COUNT_OF(resources); i++)
        if (strcmp(name, resources[i].name) == 0)
            return hlsl_resource(p->arena, &resources[i],
                                 resources[i].kind == HLSL_RAW_BUFFER
                                     ? hlsl_scalar(HLSL_UINT)
                                     : hlsl_vector(p->arena, HLSL_FLOAT, 4));
    return NULL;
}

const HlslType *hlsl_builtin_type(HlslParser *p, const char *name) {
    const HlslType *type = strcmp(name, "void") == 0 ? hlsl_void() : numeric_type(p, name);
    if (!type)
        type = resource_type(p, name);
    if (type)
        return type;
    HlslToken word = {.text = name};
    for (int i = 0; i < COUNT_OF(synonyms); i++)
        if (hlsl_is_any(&word, synonyms[i][0]))
            return hlsl_builtin_type(p, synonyms[i][1]);
    for (int i = 0; i < COUNT_OF(opaque_types); i++)
        if (hlsl_is_any(&word, opaque_types[i].names)) {
            HlslType opaque = {HLSL_OPAQUE, .name = name, .feature = opaque_types[i].feature};
            return arena_copy(p->arena, &opaque, sizeof opaque);
        }
    return NULL;
}

static const HlslType *sized_type(HlslParser *p, const HlslToken *name, const HlslType *builtin,
                                  HlslTemplateArguments arguments) {
    int sizes[] = {HLSL_MAX_ORDER, HLSL_MAX_ORDER}, most = builtin->kind == HLSL_MATRIX ? 3 : 2;
    const HlslType *element = arguments.items[0].type;
    bool is_sound = element->kind == HLSL_SCALAR && arguments.count <= most;
    for (int i = 1; is_sound && i < arguments.count; i++) {
        int64_t size = arguments.items[i].value;
        is_sound = !arguments.items[i].type && size >= 1 && size <= HLSL_MAX_ORDER;
        sizes[i - 1] = (int)size;
    }
    if (!is_sound)
        return hlsl_error(p, name, "'%s' takes a scalar type, and sizes from 1 to 4", name->text)
            ->type;
    return builtin->kind == HLSL_MATRIX ? hlsl_matrix(p->arena, element->scalar, sizes[0], sizes[1])
                                        : hlsl_vector(p->arena, element->scalar, sizes[0]);
}

static bool can_hold(const HlslResource *resource, const HlslType *element) {
    if (resource->kind == HLSL_STRUCTURED_BUFFER)
        return element->has_data && !element->has_resources;
    return hlsl_is_numeric(element) &&
           element->count <= (hlsl_scalar_bits(element->scalar) == 64 ? 2 : HLSL_MAX_ORDER);
}

const HlslType *hlsl_parse_builtin_arguments(HlslParser *p, const HlslToken *name,
                                             const HlslType *builtin) {
    bool is_constant_buffer = hlsl_is_any(name, opaque_types[0].names);
    if (builtin->kind == HLSL_OPAQUE && !is_constant_buffer) {
        p->at.token = hlsl_after_angles(p->at.token);
        return builtin;
    }
    HlslTemplateArguments arguments = hlsl_parse_template_arguments(p);
    if (!arguments.count || p->failed)
        return builtin;
    const HlslType *element = arguments.items[0].type;
    if (!element)
        return hlsl_error(p, name, "the first argument of '%s' must be a type", name->text)->type;
    if (hlsl_is_numeric(builtin))
        return sized_type(p, name, builtin, arguments);
    if (is_constant_buffer ? element->kind != HLSL_STRUCT : !can_hold(builtin->resource, element))
        return hlsl_error(p, name, "a %s can't hold '%s'", name->text,
                          hlsl_type_name(p->arena, element))
            ->type;
    if (!is_constant_buffer)
        return hlsl_resource(p->arena, builtin->resource, element);
    HlslType *buffer = arena_copy(p->arena, element, sizeof *element);
    buffer->is_constant_buffer = true;
    return buffer;
}
