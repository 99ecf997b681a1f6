#version 450
// RUN: kanalyze %s --gpu hd7970 --format isa | FileCheck %s --check-prefix GCN1
// RUN: kanalyze %s --gpu vega64 --format isa | FileCheck %s --check-prefix DPP
// RUN: kanalyze %s --gpu rx6800xt --format isa \
// RUN:   | FileCheck %s --check-prefix DPP --implicit-check-not 'v_readlane_b32 {{.*}}, 32'
// RUN: kanalyze %s --gpu rx7900xtx --wave 64 --format isa \
// RUN:   | FileCheck %s --check-prefixes DPP,HALVES

// GCN1-DAG: ds_swizzle_b32 {{.*}}REVERSE,32
// GCN1-DAG: v_readlane_b32 {{.*}}, 63
// DPP-DAG: row_mirror
// DPP-DAG: row_shr:8
// DPP-DAG: ds_bpermute_b32
// HALVES-DAG: v_permlane64_b32
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uvec3 values[]; };

void main() {
    uvec3 v = values[gl_GlobalInvocationID.x];
    values[gl_GlobalInvocationID.x] =
        uvec3(subgroupAdd(v.x), subgroupExclusiveMax(v.y), subgroupShuffle(v.z, v.x));
}
