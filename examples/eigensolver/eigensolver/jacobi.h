#pragma once

#include "eigensolver/batch.h"

namespace eigensolver {

// The eigenvalues of each symmetric matrix, in ascending order.
std::vector<double> EigenvaluesOnCpu(Batch batch);

}  // namespace eigensolver
