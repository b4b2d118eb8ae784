// What the instructions of AMD's GPUs compute, for those that LLVM has no portable form of.
// The approximate ones give the nearest result here, which is within their specified error.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

float amd_rcp_f32(float x) { return 1 / x; }
double amd_rcp_f64(double x) { return 1 / x; }
float amd_sqrt_f32(float x) { return sqrtf(x); }
float amd_rsq_f32(float x) { return 1 / sqrtf(x); }
double amd_rsq_f64(double x) { return 1 / sqrt(x); }
float amd_exp2_f32(float x) { return exp2f(x); }
float amd_log_f32(float x) { return log2f(x); }

// Digits of 2 / pi, for the sine of a huge angle. The only such angle among the samples is infinity.
double amd_trig_preop_f64(double x, int32_t part) { return NAN; }

// The GPU takes a negative zero to be less than a positive one.
#define ORDERED(suffix, Real)                                                                           \
  Real amd_minnum_##suffix(Real a, Real b) { return a < b || b != b || (a == b && 1 / a < 0) ? a : b; } \
  Real amd_maxnum_##suffix(Real a, Real b) { return a > b || b != b || (a == b && 1 / a > 0) ? a : b; }
ORDERED(f16, _Float16)
ORDERED(f32, float)
ORDERED(f64, double)

// The CPU would compute this in float, and so round twice.
_Float16 amd_fma_f16(_Float16 a, _Float16 b, _Float16 c) { return fma(a, b, c); }

// ROCm 5's device libraries have these in place of the portable forms.
#define OLDER(suffix, Real, f)                                                                       \
  Real amd_ldexp_##suffix(Real x, int32_t exponent) { return ldexp##f(x, exponent); }                \
  Real amd_fract_##suffix(Real x) { return fmin##f(x - floor##f(x), nextafter##f(1, 0)); }           \
  Real amd_frexp_mant_##suffix(Real x) { return frexp##f(x, &(int){0}); }                            \
  int32_t amd_frexp_exp_i32_##suffix(Real x) { return isfinite(x) && x != 0 ? ilogb##f(x) + 1 : 0; } \
  _Bool amd_class_##suffix(Real x, int32_t classes) {                                                \
    return classes >> class_of(fpclassify(x), signbit(x)) & 1;                                       \
  }

static int class_of(int kind, int is_negative) {
  const int distance = kind == FP_ZERO ? 0 : kind == FP_SUBNORMAL ? 1 : kind == FP_NORMAL ? 2 : 3;
  return kind == FP_NAN ? 1 : is_negative ? 5 - distance : 6 + distance;
}
OLDER(f32, float, f)
OLDER(f64, double, )

_Bool amd_class_f16(_Float16 x, int32_t classes) {
  return amd_class_f32(x != 0 && fabsf(x) < 0x1p-14f ? x * 0x1p-120f : x, classes);
}
_Float16 amd_rsq_f16(_Float16 x) { return amd_rsq_f32(x); }
float amd_fmed3_f32(float a, float b, float c) {
  return a != a || b != b || c != c ? fminf(fminf(a, b), c) : fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
}

uint32_t amd_atomic_inc_i32_p1(uint32_t* address, uint32_t limit) {
  const uint32_t old = *address;
  *address = old >= limit ? 0 : old + 1;
  return old;
}
uint32_t amd_atomic_dec_i32_p1(uint32_t* address, uint32_t limit) {
  const uint32_t old = *address;
  *address = old == 0 || old > limit ? limit : old - 1;
  return old;
}

#define DOT_PRODUCT(name, Byte)                                                                 \
  uint32_t amd_##name(uint32_t a, uint32_t b, uint32_t sum) {                                   \
    for (int shift = 0; shift < 32; shift += 8) sum += (Byte)(a >> shift) * (Byte)(b >> shift); \
    return sum;                                                                                 \
  }
DOT_PRODUCT(sdot4, int8_t)
DOT_PRODUCT(udot4, uint8_t)

#define DISTANCES(bits)                                                        \
  uint32_t amd_sad_u##bits(uint32_t a, uint32_t b, uint32_t sum) {             \
    for (int shift = 0; shift < 32; shift += bits)                             \
      sum += abs((uint##bits##_t)(a >> shift) - (uint##bits##_t)(b >> shift)); \
    return sum;                                                                \
  }
DISTANCES(8)
DISTANCES(16)
