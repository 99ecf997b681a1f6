kernel void products(global uint4 *p, global uint *sums) {
    uint4 v = p[get_global_id(0)];
    uint sum = mad24(v.x, v.y, sums[get_global_id(0)]);
    sums[get_global_id(0)] = mad24(v.w, v.x, mad24(v.z, v.w, mad24(v.y, v.z, sum)));
}

kernel void fused(global float4 *p, float a) {
    p[get_global_id(0)] = fma(p[get_global_id(0)], a, a);
}
