// A polynomial by Horner's rule. Each step needs the one before it.
//
//     kanalyze pack --bare samples/lessons/1-chain.cl

__kernel void chain(__global float *result, float x) {
    *result = (((x * 2.0f + 3.0f) * x + 5.0f) * x + 7.0f) * x + 9.0f;
}
