// A polynomial by Horner's rule. Each step needs the one before it.
//
//     kanalyze pack --bare samples/lessons/1-chain.cl

__kernel void chain(__global float *result, float a) {
    *result = (((a * 2.0f + 3.0f) * a + 5.0f) * a + 7.0f) * a + 9.0f;
}
