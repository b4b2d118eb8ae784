#include <cufft.h>
int main() {
  cufftHandle plan = -1;
  if (cufftPlan2d(&plan, 8, 8, CUFFT_C2C) != CUFFT_SUCCESS) return 2;
  const int stored = plan;
  return stored == -1 || cufftDestroy(stored) != CUFFT_SUCCESS;
}
