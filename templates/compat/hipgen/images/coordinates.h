// Which texels a coordinate stands for. NVIDIA's texture unit works in fixed point, and so does this.
#ifndef HIPGEN_IMAGE_COORDINATES_H
#define HIPGEN_IMAGE_COORDINATES_H

#include "../platform.h"
#include "record.h"

namespace hipgen {
namespace image {

constexpr int outside = -1;  // The index of a texel of the border.
constexpr int whole_weight = 256;

HIPGEN_EVERYWHERE unsigned bits_of_float(float value) { return __builtin_bit_cast(unsigned, value); }

HIPGEN_EVERYWHERE int inside(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

HIPGEN_EVERYWHERE float within(float value, float limit) {
  return __builtin_fminf(__builtin_fmaxf(value, -limit), limit);
}

// The coordinate in 512ths of a texel, rounded down.
HIPGEN_EVERYWHERE int fixed_point(const hipgen_image_axis& axis, float coordinate) {
  // NaN and denormal numbers count as 0. Looking at the bits works with fast math too.
  const unsigned magnitude = bits_of_float(coordinate) & 0x7fffffff;
  if (magnitude < 0x00800000 || magnitude > 0x7f800000) coordinate = 0;
  const int bits = axis.fraction_bits;
  if (!bits) return int(__builtin_floorf(within(coordinate, axis.texels + 1) * 512));

  const bool repeats = axis.address_mode == hipgen_wrap || axis.address_mode == hipgen_mirror;
  coordinate = within(coordinate, repeats ? 1 << 24 : 2);
  if (repeats) coordinate -= 2 * __builtin_truncf(coordinate * 0.5f);
  int fraction = int(__builtin_floorf(coordinate * (1 << bits)));
  if (repeats) fraction &= ((axis.address_mode == hipgen_mirror ? 2 : 1) << bits) - 1;
  return int(static_cast<long long>(fraction) * axis.texels >> (bits - 9));
}

// In the modes that repeat, `index` is at most one texel away from the first period.
HIPGEN_EVERYWHERE int addressed(const hipgen_image_axis& axis, int index) {
  const int count = axis.texels;
  if (axis.address_mode == hipgen_border) return index >= 0 && index < count ? index : outside;
  if (axis.address_mode == hipgen_wrap) return index < 0 ? count - 1 : index < count ? index : 0;
  if (axis.address_mode == hipgen_mirror && index >= count) index = 2 * count - 1 - index;
  return inside(index, count);
}

HIPGEN_EVERYWHERE int nearest(const hipgen_image_axis& axis, float coordinate) {
  return addressed(axis, fixed_point(axis, coordinate) >> 9);
}

// The two texels that a coordinate lies between.
struct neighbours {
  HIPGEN_EVERYWHERE neighbours(const hipgen_image_axis& axis, float coordinate) {
    const int position = ((fixed_point(axis, coordinate) + 1) >> 1) - whole_weight / 2;
    index[0] = addressed(axis, position >> 8);
    index[1] = addressed(axis, (position >> 8) + 1);
    const bool is_clamped = axis.address_mode == hipgen_clamp && index[0] == index[1];
    weight = is_clamped ? 0 : position & (whole_weight - 1);
  }

  HIPGEN_EVERYWHERE explicit neighbours(int layer) : index{layer, layer}, weight(0) {}

  int index[2];
  int weight;  // That of the second texel.
};

// Where a direction meets a cube map. `s` and `t` run from 0 to 1 on the face.
struct cube_point {
  HIPGEN_EVERYWHERE cube_point(float x, float y, float z) {
    const float along_x = __builtin_fabsf(x), along_y = __builtin_fabsf(y), along_z = __builtin_fabsf(z);
    const bool on_z = along_z >= along_x && along_z >= along_y, on_y = !on_z && along_y >= along_x;
    const float axis = on_z ? z : on_y ? y : x, sign = axis < 0 ? -1.0f : 1.0f;
    const float scale = axis == 0 ? 1 : 1 / __builtin_fabsf(axis);
    face = (on_z ? 4 : on_y ? 2 : 0) + (axis < 0);
    s = on_face((on_z ? sign * x : on_y ? x : -sign * z) * scale);
    t = on_face((on_y ? sign * z : -y) * scale);
  }

  // Rounding down, not to the nearest float, is what the fixed point after it expects.
  HIPGEN_EVERYWHERE static float on_face(float offset) {
    return __builtin_floorf(offset * (1 << 22)) / (1 << 23) + 0.5f;
  }

  int face;
  float s, t;
};

}  // namespace image
}  // namespace hipgen

#endif
