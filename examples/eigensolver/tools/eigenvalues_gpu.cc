// Prints the eigenvalues of a small matrix: from the GPU if there is one and a solver, else from the CPU.
#include <cuda_runtime.h>

#include <cstdio>

#include "eigensolver/jacobi.h"
#include "eigensolver/solver.h"

int main() {
  const char* missing = eigensolver::WhySolverIsMissing();
  std::printf("%s\n", missing ? missing : eigensolver::SolverVersion().c_str());

  int devices = 0;
  const bool on_gpu = !missing && cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
  const eigensolver::Batch matrix{3, {2, 1, 0, 1, 2, 0, 0, 0, 5}};
  std::printf("eigenvalues on the %s:", on_gpu ? "GPU" : "CPU");
  for (double value : on_gpu ? eigensolver::EigenvaluesOnGpu(matrix) : eigensolver::EigenvaluesOnCpu(matrix)) {
    std::printf(" %g", value);
  }
  std::printf("\n");
}
