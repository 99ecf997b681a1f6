__global__ void repeat(float *p) {
    float x = p[threadIdx.x];
#pragma unroll
    for (int i = 0; i < 8191; i++)
        x = x * x + i;
    p[threadIdx.x] = x;
}
