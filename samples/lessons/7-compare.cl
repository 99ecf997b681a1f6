// A long chain of multiply-adds, once and four times over. Compare the column "ALU alone".
//
//     kanalyze samples/lessons/7-compare.cl --gpu hd5870,hd7870

#define STEPS 100

__kernel void one_chain(__global float *values) {
    float x = values[get_global_id(0)];
#pragma unroll
    for (int i = 0; i < STEPS; i++)
        x = mad(x, x, -1.0f);
    values[get_global_id(0)] = x;
}

__kernel void four_chains(__global float4 *values) {
    float4 v = values[get_global_id(0)];
#pragma unroll
    for (int i = 0; i < STEPS; i++)
        v = mad(v, v, -1.0f);
    values[get_global_id(0)] = v;
}
