// Each float4 arrives in a register of its own. Both kernels do two independent multiply-adds, and
// differ only in the channels that they read.
//
//     kanalyze pack --bare samples/lessons/5-ports.cl

__kernel void one_channel(__global float2 *result, float4 a, float4 b, float4 c, float4 d) {
    *result = (float2)(a.x * b.x + 1.0f, c.x * d.x + 1.0f);
}

__kernel void two_channels(__global float2 *result, float4 a, float4 b, float4 c, float4 d) {
    *result = (float2)(a.x * b.x + 1.0f, c.y * d.y + 1.0f);
}
