#pragma once

#include "eigensolver/batch.h"

namespace eigensolver {

constexpr int kGramOrder = 16;

// For each matrix A of that order, A times its transpose, from inputs rounded to half precision.
// The eigenvalues of the result are the squares of A's singular values.
Batch GramOnTensorCores(const Batch& batch);

}  // namespace eigensolver
