#include <cufft.h>
int main() {
  cufftHandle plan;
  size_t size;
  if (cufftCreate(&plan) || cufftSetAutoAllocation(plan, 0) || cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &size)) return 2;
  return size == 0 && cufftSetWorkArea(plan, nullptr) != CUFFT_SUCCESS;
}
