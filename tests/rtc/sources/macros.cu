#if !defined(__CUDACC__) || !defined(__CUDACC_RTC__) || CUDART_VERSION < 12000 || __CUDACC_VER_MAJOR__ < 12
#error "NVRTC defines these"
#endif
#if defined(__NVCC__) || defined(CUDA_VERSION) || defined(__CUDA_FP16_H__) || defined(INT_MAX)
#error "NVRTC does not define these"
#endif
#if defined(__HIPCC__) || defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_DEVICE_COMPILE__)
#error "a source would take HIP's branches"
#endif
static_assert(__CUDA_ARCH__ == 750 && __cplusplus == 201703L, "as asked, and NVRTC's default");

#define SHUFFLE(kind) __shfl_##kind##_sync
extern "C" __global__ void __launch_bounds__(256, 2) kernel(int* out) {
  extern __shared__ int shared[];
  shared[0] = SHUFFLE(xor)(0xffffffff, *out, 1);
  __syncwarp();
  *out = shared[1] + __popc(__ballot_sync(__activemask(), *out)) + warpSize + __vadd4(1, *out) + min(1u, *out);
}
