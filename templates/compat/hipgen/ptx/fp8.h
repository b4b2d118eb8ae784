// PTX's cvt to and from pairs of 8-bit floats.
#ifndef HIPGEN_PTX_FP8_H
#define HIPGEN_PTX_FP8_H

#include "formats.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../math/fp8_conversions.h"

namespace hipgen_ptx {

constexpr __nv_fp8_interpretation_t _e4m3x2 = __NV_E4M3, _e5m2x2 = __NV_E5M2;

HIPGEN_PTX_INLINE _u32 op_to_fp8(__nv_fp8_interpretation_t kind, modifiers m, float high, float low) {
  return _u32(hipgen::fp8::encode(finished(m, high), __NV_SATFINITE, kind)) << 8 |
         hipgen::fp8::encode(finished(m, low), __NV_SATFINITE, kind);
}

HIPGEN_PTX_INLINE _u32 op_to_fp8(__nv_fp8_interpretation_t kind, modifiers m, _u32 halves) {
  return op_to_fp8(kind, m, widened(op_lane<_f16>(halves, 1)), widened(op_lane<_f16>(halves, 0)));
}

HIPGEN_PTX_INLINE _f16 op_from_fp8(__nv_fp8_interpretation_t kind, modifiers m, _u32 code) {
  return result<_f16>(m, hipgen::fp8::decode(_u8(code), kind));
}

}  // namespace hipgen_ptx

#endif
#endif
