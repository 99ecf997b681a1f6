// saxpy.cl as a whole HIP program. The host code is passed over, but for the launch, which shows
// that the template is used for floats.
//
//     kanalyze samples/saxpy.hip --global 16777216 --local 256 --arg count=16777216
#include <hip/hip_runtime.h>

#include <vector>

template <typename T> __global__ void saxpy(T *y, const T *x, T a, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] = a * x[i] + y[i];
}

int main() {
    const unsigned count = 1 << 24, group = 256;
    const size_t bytes = count * sizeof(float);
    std::vector<float> values(count, 1.0f);
    float *x, *y;
    if (hipMalloc(&x, bytes) != hipSuccess || hipMalloc(&y, bytes) != hipSuccess)
        return 1;
    hipMemcpy(x, values.data(), bytes, hipMemcpyHostToDevice);
    hipMemcpy(y, values.data(), bytes, hipMemcpyHostToDevice);
    saxpy<<<count / group, group>>>(y, x, 2.0f, count);
    hipMemcpy(values.data(), y, bytes, hipMemcpyDeviceToHost);
    return values[0] == 3.0f ? 0 : 1;
}
