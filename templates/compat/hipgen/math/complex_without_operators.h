/* Before ROCm 6, <hip/hip_complex.h> defines operators for float2 and double2 that CUDA leaves to
   the project. Included inside a namespace, it gives its types and functions without them. */
#ifndef HIPGEN_COMPLEX_OPERATORS_H
#define HIPGEN_COMPLEX_OPERATORS_H

#include "vector_operators.h"

#if defined(__cplusplus) && !defined(HIPGEN_ON_NVIDIA)
#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
#include <hip/hip_runtime.h>

#include <cmath>

namespace hipgen_complex {
#include <hip/hip_complex.h>
}

#define HIPGEN_BOTH_PRECISIONS(name) \
  using hipgen_complex::name;        \
  using hipgen_complex::name##f;
HIPGEN_BOTH_PRECISIONS(hipCreal)
HIPGEN_BOTH_PRECISIONS(hipCimag)
HIPGEN_BOTH_PRECISIONS(hipConj)
HIPGEN_BOTH_PRECISIONS(hipCsqabs)
HIPGEN_BOTH_PRECISIONS(hipCabs)
HIPGEN_BOTH_PRECISIONS(hipCadd)
HIPGEN_BOTH_PRECISIONS(hipCsub)
HIPGEN_BOTH_PRECISIONS(hipCmul)
HIPGEN_BOTH_PRECISIONS(hipCdiv)
HIPGEN_BOTH_PRECISIONS(hipCfma)
#undef HIPGEN_BOTH_PRECISIONS

using hipgen_complex::hipComplex;
using hipgen_complex::hipComplexDoubleToFloat;
using hipgen_complex::hipComplexFloatToDouble;
using hipgen_complex::hipDoubleComplex;
using hipgen_complex::hipFloatComplex;
using hipgen_complex::make_hipComplex;
using hipgen_complex::make_hipDoubleComplex;
using hipgen_complex::make_hipFloatComplex;
#endif

#endif
#endif
