// Takes the place of <cuda_fp8.h>, under CUDA's own names.
//
// HIP's types cannot serve: they came with ROCm 6.3, and kernels for MI300 get only those of another
// encoding. These hold the same bytes as on NVIDIA's GPUs, whatever the target.
#ifndef HIPGEN_FP8_H
#define HIPGEN_FP8_H

#include "bfloat16.h"

#ifdef HIPGEN_ON_NVIDIA
#include <cuda_fp8.h>
#elif defined(__cplusplus)
#include "fp8_conversions.h"

#define HIPGEN_FP8_CONVERSION explicit HIPGEN_EVERYWHERE

#define HIPGEN_FP8_INTEGER(One, Integer)                               \
  HIPGEN_FP8_CONVERSION One(Integer x) : One(static_cast<float>(x)) {} \
  HIPGEN_FP8_TO_INTEGER(Integer)
#define HIPGEN_FP8_TO_INTEGER(Integer)                                               \
  HIPGEN_FP8_CONVERSION operator Integer() const {                                   \
    return hipgen::conversion::to_integer<Integer>(value(), hipgen::conversion::rz); \
  }

#define HIPGEN_FP8_ONE(One, format)                                                               \
  struct One {                                                                                    \
    __nv_fp8_storage_t __x;                                                                       \
    One() = default;                                                                              \
    HIPGEN_FP8_CONVERSION One(float x) : __x(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, format)) {} \
    HIPGEN_FP8_CONVERSION One(double x) : One(hipgen::fp8::as_float(x)) {}                        \
    HIPGEN_FP8_CONVERSION One(__half x) : One(__half2float(x)) {}                                 \
    HIPGEN_FP8_CONVERSION One(__hip_bfloat16 x) : One(__bfloat162float(x)) {}                     \
    HIPGEN_FP8_CONVERSION operator float() const { return value(); }                              \
    HIPGEN_FP8_CONVERSION operator double() const { return value(); }                             \
    HIPGEN_FP8_CONVERSION operator __half() const { return __float2half(value()); }               \
    HIPGEN_FP8_CONVERSION operator __hip_bfloat16() const { return __float2bfloat16(value()); }   \
    HIPGEN_FP8_CONVERSION operator bool() const { return (__x & 0x7f) != 0; }                     \
    HIPGEN_FP8_TO_INTEGER(char)                                                                   \
    HIPGEN_FP8_TO_INTEGER(signed char)                                                            \
    HIPGEN_FP8_TO_INTEGER(unsigned char)                                                          \
    HIPGEN_FP8_INTEGER(One, short)                                                                \
    HIPGEN_FP8_INTEGER(One, unsigned short)                                                       \
    HIPGEN_FP8_INTEGER(One, int)                                                                  \
    HIPGEN_FP8_INTEGER(One, unsigned)                                                             \
    HIPGEN_FP8_INTEGER(One, long)                                                                 \
    HIPGEN_FP8_INTEGER(One, unsigned long)                                                        \
    HIPGEN_FP8_INTEGER(One, long long)                                                            \
    HIPGEN_FP8_INTEGER(One, unsigned long long)                                                   \
                                                                                                  \
   private:                                                                                       \
    HIPGEN_EVERYWHERE float value() const { return hipgen::fp8::decode(__x, format); }            \
  };

#define HIPGEN_FP8_TWO(Two, format)                                                                       \
  struct Two {                                                                                            \
    __nv_fp8x2_storage_t __x;                                                                             \
    Two() = default;                                                                                      \
    HIPGEN_FP8_CONVERSION Two(float2 x) : __x(encode<float>(x)) {}                                        \
    HIPGEN_FP8_CONVERSION Two(double2 x) : __x(encode<double>(x)) {}                                      \
    HIPGEN_FP8_CONVERSION Two(__half2 x) : __x(encode<__half_raw>(x)) {}                                  \
    HIPGEN_FP8_CONVERSION Two(__hip_bfloat162 x) : __x(encode<__hip_bfloat16_raw>(x)) {}                  \
    HIPGEN_FP8_CONVERSION operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }    \
    HIPGEN_FP8_CONVERSION operator float2() const {                                                       \
      return make_float2(hipgen::fp8::decode(__x & 0xff, format), hipgen::fp8::decode(__x >> 8, format)); \
    }                                                                                                     \
                                                                                                          \
   private:                                                                                               \
    template <class Member, class Pair>                                                                   \
    static HIPGEN_EVERYWHERE __nv_fp8x2_storage_t encode(const Pair& pair) {                              \
      return hipgen::fp8::encode_two<Member>(pair, __NV_SATFINITE, format);                               \
    }                                                                                                     \
  };

#define HIPGEN_FP8_FOUR(Four, Two, format)                                                               \
  struct Four {                                                                                          \
    __nv_fp8x4_storage_t __x;                                                                            \
    Four() = default;                                                                                    \
    HIPGEN_FP8_CONVERSION Four(__half2 low, __half2 high) : __x(join(low, high)) {}                      \
    HIPGEN_FP8_CONVERSION Four(__hip_bfloat162 low, __hip_bfloat162 high) : __x(join(low, high)) {}      \
    HIPGEN_FP8_CONVERSION Four(float4 x) : __x(join(make_float2(x.x, x.y), make_float2(x.z, x.w))) {}    \
    HIPGEN_FP8_CONVERSION Four(double4 x) : __x(join(make_double2(x.x, x.y), make_double2(x.z, x.w))) {} \
    HIPGEN_FP8_CONVERSION operator float4() const { return make_float4(at(0), at(1), at(2), at(3)); }    \
                                                                                                         \
   private:                                                                                              \
    template <class Pair>                                                                                \
    static HIPGEN_EVERYWHERE __nv_fp8x4_storage_t join(const Pair& low, const Pair& high) {              \
      return Two(low).__x | static_cast<__nv_fp8x4_storage_t>(Two(high).__x) << 16;                      \
    }                                                                                                    \
    HIPGEN_EVERYWHERE float at(int index) const {                                                        \
      return hipgen::fp8::decode(__x >> 8 * index & 0xff, format);                                       \
    }                                                                                                    \
  };

#define HIPGEN_FP8_TYPES(name, format)      \
  HIPGEN_FP8_ONE(__nv_fp8_##name, format)   \
  HIPGEN_FP8_TWO(__nv_fp8x2_##name, format) \
  HIPGEN_FP8_FOUR(__nv_fp8x4_##name, __nv_fp8x2_##name, format)
HIPGEN_FP8_TYPES(e4m3, __NV_E4M3)
HIPGEN_FP8_TYPES(e5m2, __NV_E5M2)

#undef HIPGEN_FP8_TYPES
#undef HIPGEN_FP8_FOUR
#undef HIPGEN_FP8_TWO
#undef HIPGEN_FP8_ONE
#undef HIPGEN_FP8_TO_INTEGER
#undef HIPGEN_FP8_INTEGER
#undef HIPGEN_FP8_CONVERSION

#endif
#endif
