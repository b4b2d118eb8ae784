// The vendor's solver: cuSOLVER in solver_gpu.cc, and rocSOLVER in hip/solver_hip.cc.
#pragma once

#include <string>

#include "eigensolver/batch.h"

namespace eigensolver {

// Null if the solver can be used.
const char* WhySolverIsMissing();

std::string SolverVersion();

// As EigenvaluesOnCpu. Throws std::runtime_error on failure.
std::vector<double> EigenvaluesOnGpu(const Batch& batch);

}  // namespace eigensolver
