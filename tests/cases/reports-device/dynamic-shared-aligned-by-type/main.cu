template <class T>
__global__ void first(T* x) {
  extern __shared__ __align__(sizeof(T)) unsigned char memory[];
  T* sums = reinterpret_cast<T*>(memory);
  sums[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  *x = sums[0];
}
template __global__ void first(double*);
int main() {}
