// <hip/hip_runtime.h>. The rest of it is there before it is asked for.
#if defined(HIP_TEMPLATE_KERNEL_LAUNCH) && defined(hipLaunchKernelGGL)
#undef hipLaunchKernelGGL
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, size_t shared, hipStream_t stream,
                        Arguments... arguments);
#endif
