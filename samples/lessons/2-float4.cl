// The same polynomial for four values at once: four chains that don't wait for each other.
//
//     kanalyze pack --bare samples/lessons/2-float4.cl

__kernel void chains(__global float4 *result, float4 v) {
    *result = (((v * 2.0f + 3.0f) * v + 5.0f) * v + 7.0f) * v + 9.0f;
}
