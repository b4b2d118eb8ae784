// PTX's video instructions: on one value of each operand, or on all its halves or bytes.
#ifndef HIPGEN_PTX_VIDEO_H
#define HIPGEN_PTX_VIDEO_H

#include "integers.h"

#ifdef HIPGEN_AMD_COMPILER
namespace hipgen_ptx {

enum video_operation { _vadd, _vsub, _vabsdiff, _vmin, _vmax, _vavrg, _vset };

HIPGEN_PTX_INLINE _s64 video_result(video_operation operation, modifiers m, _s64 a, _s64 b) {
  switch (operation) {
    case _vadd: return a + b;
    case _vsub: return a - b;
    case _vabsdiff: return op_distance(a, b);
    case _vmin: return a < b ? a : b;
    case _vmax: return a > b ? a : b;
    case _vavrg: return (a + b + (a + b >= 0)) >> 1;
    default: return holds(m, a, b);
  }
}

// A source with a selector such as .b2 or .h0.
template <class T>
HIPGEN_PTX_INLINE T op_select(T x, _u32 index, _u32 bits) {
  return T(piece(x, index, bits));
}

template <class D>
HIPGEN_PTX_INLINE D op_video(video_operation operation, modifiers m, _s64 a, _s64 b, D c = 0) {
  const _s64 exact = video_result(operation, m, a, b);
  // NVIDIA's GPUs saturate an unsigned result only from below, although the manual says otherwise.
  const D result = m & _sat && (std::is_signed<D>::value || exact < 0) ? op_saturate<D>(exact) : D(exact);
  if (m & _add) return op_sum(0, result, c);
  return m & _min ? (result < c ? result : c) : m & _max ? (result > c ? result : c) : result;
}

template <int Lanes, class D, class A, class B>
HIPGEN_PTX_INLINE _u32 op_video_lanes(video_operation operation, modifiers m, A a, B b, _u32 c) {
  constexpr _u32 bits = 32 / Lanes;
  constexpr _s64 top = (1 << (bits - std::is_signed<D>::value)) - 1, bottom = std::is_signed<D>::value ? ~top : 0;
  _u32 result = m & _add ? c : 0;
  for (_u32 i = 0; i < Lanes; ++i) {
    _s64 lane = video_result(operation, m, _s32(piece(a, i, bits)), _s32(piece(b, i, bits)));
    if (m & _sat) lane = clamped(lane, bottom, top);
    result += m & _add ? _u32(lane) : (_u32(lane) & low_bits<_u32>(bits)) << i * bits;
  }
  return result;
}

}  // namespace hipgen_ptx

#endif
#endif
