#version 450
// RUN: kanalyze %s --gpu hd7970 --format isa | FileCheck %s --check-prefix GCN1
// RUN: kanalyze %s --gpu rx7900xtx --format isa | FileCheck %s --check-prefix RDNA3
// RUN: kanalyze %s --gpu hd7970,mi250x | FileCheck %s --check-prefix CDNA

// GCN1-DAG: v_interp_p1_f32
// GCN1-DAG: v_interp_mov_f32
// GCN1-DAG: ds_swizzle_b32 {{.*}}QUAD_PERM,1,1,3,3
// GCN1-DAG: v_cubeid_f32
// GCN1-DAG: image_sample v
// GCN1-DAG: image_sample_c_lz_o v
// GCN1-DAG: exp mrt0 {{.*}}, {{v[0-9]+}} compr{{$}}
// GCN1-DAG: exp mrt1 v{{[0-9]+}}, off, off, off done vm

// RDNA3-DAG: lds_param_load
// RDNA3-DAG: v_interp_p10_f32
// RDNA3-DAG: quad_perm:[1,1,3,3]
// RDNA3-DAG: exp mrt0 v{{[0-9]+}}, v{{[0-9]+}}, off, off{{$}}

// CDNA: CDNA has no graphics stages
layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(location = 0) in vec3 direction;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 colour;
layout(location = 1) out uint tag;

void main() {
    if (dFdx(direction.x) > 1)
        discard;
    colour = texture(sky, direction) * textureLodOffset(shadow, direction, 0, ivec2(1, 2));
    tag = material;
}
