kernel void products(global uint4 *p, global uint *sums) {
    uint4 v = p[get_global_id(0)];
    uint sum = mad24(v.x, v.y, sums[get_global_id(0)]);
    sums[get_global_id(0)] = mad24(v.w, v.x, mad24(v.z, v.w, mad24(v.y, v.z, sum)));
}

kernel void fused(global float4 *p, float a) {
    p[get_global_id(0)] = fma(p[get_global_id(0)], a, a);
}

kernel void scalars(global float *restrict to, global const float *from) {
    size_t i = 2 * get_global_id(0);
    to[i] = from[i] * from[i] + from[i];
    to[i + 1] = from[i + 1] * from[i + 1] + from[i + 1];
}

kernel void total(global int *sum, global const int *terms) {
    atomic_add(sum, terms[get_global_id(0)]);
}

kernel void logarithms(global float *p) {
    float x = p[get_global_id(0)];
    p[get_global_id(0)] = log(x) + exp2(x);
}
