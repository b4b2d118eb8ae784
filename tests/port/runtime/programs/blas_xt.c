/* cuBLASXt on the host's memory. Each matrix has rows of padding, which must stay as they are. */
#include <cublasXt.h>
#include <stdlib.h>

#include "check.h"

enum { LD = 23, M = 17, N = 13, K = 21 };
static double a[LD][LD], b[LD][LD], c[LD][LD];
static const double two = 2, three = 3, half = 0.5;

#define FOR_ALL(i, j)          \
  for (int i = 0; i < LD; ++i) \
    for (int j = 0; j < LD; ++j)
#define BEFORE(i, j) (i - 2 * j)
/* The result is 2 * sum + `beta` * C within the region. */
#define EXPECT(region, count, term, beta)                                        \
  FOR_ALL(i, j) {                                                                \
    double sum = 0;                                                              \
    for (int l = 0; (region) && l < (count); ++l) sum += (term);                 \
    CHECK(c[j][i] == ((region) ? 2 * sum + beta * BEFORE(i, j) : BEFORE(i, j))); \
    c[j][i] = BEFORE(i, j);                                                      \
  }

int main(void) {
  cublasXtHandle_t handle;
  int device = 0, size = 0, count = 0;
  double packed[N * (N + 1) / 2];
  FOR_ALL(i, j) a[j][i] = (i * 7 + j) % 3 - 1, b[j][i] = (i + 3 * j) % 7, c[j][i] = BEFORE(i, j);
  SUCCEEDS(cublasXtCreate(&handle));
  SUCCEEDS(cublasXtDeviceSelect(handle, 1, &device));
  SUCCEEDS(cublasXtSetBlockDim(handle, 64));
  SUCCEEDS(cublasXtGetBlockDim(handle, &size));
  CHECK(size == 64);

  SUCCEEDS(cublasXtDgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &two, *a, LD, *b, LD, &three, *c, LD));
  EXPECT(i < M && j < N, K, a[i][l] * b[j][l], 3)
  SUCCEEDS(cublasXtDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, K, K, K, &two, *a, LD, *b, LD, &three, *c, LD));
  EXPECT(i < K && j < K, K, a[l][i] * b[l][j], 3)
  SUCCEEDS(cublasXtDsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, N, M, &two, *a, LD, &three, *c, LD));
  EXPECT(i < N && j <= i, M, a[i][l] * a[j][l], 3)

  FOR_ALL(j, i) if (j < N && i <= j) packed[count++] = a[j][i];
  SUCCEEDS(cublasXtDspmm(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, M, N, &two, packed, *b, LD,
                         &three, *c, LD));
  EXPECT(i < M && j < N, N, b[l][i] * (l <= j ? a[j][l] : a[l][j]), 3)

  SUCCEEDS(cublasXtDtrmm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, N,
                         M, &two, *a, LD, *b, LD, *c, LD));
  SUCCEEDS(cublasXtDtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, N,
                         M, &half, *a, LD, *c, LD));
  EXPECT(i < N && j < M, 1, b[j][i] / 2, 0)

  CHECK(cublasXtDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, *a, M - 1, *b, LD, &three, *c, LD) ==
        CUBLAS_STATUS_INVALID_VALUE);
  SUCCEEDS(cublasXtDestroy(handle));
  return failures;
}
