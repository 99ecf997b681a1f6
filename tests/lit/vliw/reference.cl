// The work of AMD's reference listing, which takes 29 bundles and 3 GPRs. LLVM's R600 target needs
// 31 bundles and 7 GPRs on VLIW5, and 35 bundles on VLIW4.
// REQUIRES: shared
// RUN: kanalyze %s -I %shared/reference -cl-fast-relaxed-math --gpu hd5870,hd6970 | FileCheck %s
// CHECK: HD 5870 VLIW5 {{2[0-9]}} bundles {{[0-9]+}}% {{[1-3]}} {{[A-Za-z]}}
// CHECK: HD 6970 VLIW4 {{2[0-9]}} bundles {{[0-9]+}}% {{[1-3]}} {{[A-Za-z]}}
#define fmod(x, y) ((x) - (y) * trunc((x) / (y)))
#include "hsv.hlsl"

kernel void cube(global float4 *texels) {
    uint3 at = (uint3)(get_group_id(0) * 64 + get_local_id(0), get_group_id(1), get_group_id(2));
    float3 colour = hsv2rgb(rgb2hsv(convert_float3(at) * (1.0f / 255)));
    texels[at.x + 256 * (at.y + 256 * at.z)] = (float4)(colour, 1);
}
