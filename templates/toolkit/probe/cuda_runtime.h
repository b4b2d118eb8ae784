// For the program with which CMake asks for the present GPU. `hipgen exec --arch` chooses the real one,
// so `native` always finds the compute capability that translated code is compiled for.
enum cudaError_t { cudaSuccess };

struct cudaDeviceProp {
  int major = 8, minor = 0;
};

inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp*, int) { return cudaSuccess; }
