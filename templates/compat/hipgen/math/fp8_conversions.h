// Conversions to and from NVIDIA's two formats of 8 bits, E4M3 and E5M2.
#ifndef HIPGEN_FP8_CONVERSIONS_H
#define HIPGEN_FP8_CONVERSIONS_H

#include "bfloat16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace hipgen {
namespace fp8 {

template <class To, class From>
HIPGEN_EVERYWHERE To with_bits_of(From from) {
  static_assert(sizeof(To) == sizeof(From), "only the type changes");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

HIPGEN_EVERYWHERE float decode(__nv_fp8_storage_t code, __nv_fp8_interpretation_t format) {
  // E5M2 is the upper byte of a half. One bit further down, E4M3 is a half that is 256 times too small.
  const bool is_e4m3 = format == __NV_E4M3;
  const unsigned bits = is_e4m3 ? (code & 0x80u) << 8 | (code & 0x7fu) << 7 : code << 8u;
  const float value = __half2float(with_bits_of<__half>(static_cast<unsigned short>(bits)));
  return !is_e4m3 ? value : (code & 0x7f) == 0x7f ? __builtin_nanf("") : 256 * value;
}

HIPGEN_EVERYWHERE __nv_fp8_storage_t encode(float x, __nv_saturation_t saturation,
                                            __nv_fp8_interpretation_t format) {
  const bool is_e4m3 = format == __NV_E4M3;
  const unsigned dropped = is_e4m3 ? 20 : 21, bias = is_e4m3 ? 7 : 15, largest = is_e4m3 ? 0x7e : 0x7b;
  const unsigned bits = with_bits_of<unsigned>(x), magnitude = bits & 0x7fffffffu;
  if (magnitude > 0x7f800000u) return 0x7f;

  // A float of this size has steps as large as the format's subnormal numbers, so adding to it rounds.
  const unsigned rounder = (127 - bias + 1 + dropped) << 23;
  const unsigned subnormal =
      with_bits_of<unsigned>(with_bits_of<float>(magnitude) + with_bits_of<float>(rounder)) - rounder;
  const unsigned nearly_half = (1u << (dropped - 1)) - 1, is_odd = magnitude >> dropped & 1;
  const unsigned normal = (magnitude - ((127 - bias) << 23) + nearly_half + is_odd) >> dropped;
  const unsigned code = magnitude < (127 - bias + 1) << 23 ? subnormal : normal;

  // The code after the largest is E5M2's infinity and E4M3's NaN.
  const unsigned limit = saturation == __NV_SATFINITE ? largest : largest + 1;
  return static_cast<__nv_fp8_storage_t>((bits >> 24 & 0x80) | (code < limit ? code : limit));
}

// A float that rounds to the same 8 bits as the argument.
HIPGEN_EVERYWHERE float as_float(float x) { return x; }
HIPGEN_EVERYWHERE float as_float(double x) { return float_rounded_to_odd(x); }
HIPGEN_EVERYWHERE float as_float(__half_raw x) { return __half2float(with_bits_of<__half>(x)); }
HIPGEN_EVERYWHERE float as_float(__hip_bfloat16_raw x) { return with_bits_of<float>(unsigned(x.x) << 16); }

template <class One, class Two>
HIPGEN_EVERYWHERE __nv_fp8x2_storage_t encode_two(const Two& pair, __nv_saturation_t saturation,
                                                  __nv_fp8_interpretation_t format) {
  One members[2];
  __builtin_memcpy(static_cast<void*>(members), static_cast<const void*>(&pair), sizeof members);
  const unsigned low = encode(as_float(members[0]), saturation, format);
  return static_cast<__nv_fp8x2_storage_t>(low | encode(as_float(members[1]), saturation, format) << 8u);
}

}  // namespace fp8
}  // namespace hipgen

#define HIPGEN_TO_FP8(name, One, Two)                                                                     \
  HIPGEN_EVERYWHERE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(One x, __nv_saturation_t saturation,      \
                                                                __nv_fp8_interpretation_t format) {       \
    return hipgen::fp8::encode(hipgen::fp8::as_float(x), saturation, format);                             \
  }                                                                                                       \
  HIPGEN_EVERYWHERE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Two x, __nv_saturation_t saturation, \
                                                                     __nv_fp8_interpretation_t format) {  \
    return hipgen::fp8::encode_two<One>(x, saturation, format);                                           \
  }
HIPGEN_TO_FP8(float, float, float2)
HIPGEN_TO_FP8(double, double, double2)
HIPGEN_TO_FP8(halfraw, __half_raw, __half2_raw)
HIPGEN_TO_FP8(bfloat16raw, __hip_bfloat16_raw, __hip_bfloat162_raw)
#undef HIPGEN_TO_FP8

HIPGEN_EVERYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                     __nv_fp8_interpretation_t format) {
  return hipgen::fp8::with_bits_of<__half_raw>(__float2half(hipgen::fp8::decode(code, format)));
}

HIPGEN_EVERYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes,
                                                         __nv_fp8_interpretation_t format) {
  const unsigned low = __nv_cvt_fp8_to_halfraw(codes & 0xff, format).x;
  const unsigned high = __nv_cvt_fp8_to_halfraw(codes >> 8, format).x;
  return hipgen::fp8::with_bits_of<__half2_raw>(low | high << 16);
}

#endif
