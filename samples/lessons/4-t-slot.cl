// Four independent square roots, each with some simple arithmetic after it.
//
//     kanalyze pack --bare samples/lessons/4-t-slot.cl --arch vliw5,vliw4

__kernel void roots(__global float4 *result, float4 v) {
    *result = native_sqrt(v) * v + 1.0f;
}
