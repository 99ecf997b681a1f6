// C adds from left to right, which makes a chain. Floats may be added in another order only if the
// build options allow it.
//
//     kanalyze pack --bare samples/lessons/3-sum.cl --as-written
//     kanalyze pack --bare samples/lessons/3-sum.cl -cl-fast-relaxed-math

__kernel void sum(__global float *result, float4 a, float2 b) {
    *result = a.x + a.y + a.z + a.w + b.x + b.y;
}
