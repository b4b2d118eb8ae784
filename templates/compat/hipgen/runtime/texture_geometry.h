// The parts of texture sampling that the layer does in software. They hold on any GPU, so that a test can
// compare them with NVIDIA's hardware.
#ifndef HIPGEN_TEXTURE_GEOMETRY_H
#define HIPGEN_TEXTURE_GEOMETRY_H

#include "../platform.h"

#ifdef __cplusplus
#include <math.h>

namespace hipgen {
namespace image {

// The two texels that a coordinate lies between, as the coordinates of their centres.
struct neighbours {
  // `scale` is the number of texels in one unit of the coordinate.
  HIPGEN_EVERYWHERE neighbours(float coordinate, float scale) {
    const float position = coordinate * scale - 0.5f, first = floorf(position);
    low = (first + 0.5f) / scale;
    high = (first + 1.5f) / scale;
    weight = rintf((position - first) * 256) / 256;  // NVIDIA's hardware keeps 8 bits of it.
  }

  // `sample` takes a coordinate, and gives the nearest texel. So the texture's own address mode holds.
  template <class Sample>
  HIPGEN_EVERYWHERE auto blend(Sample sample) const -> decltype(sample(0.0f)) {
    return weight == 0 ? sample(low) : sample(low) * (1 - weight) + sample(high) * weight;
  }

  float low, high, weight;
};

// Where a direction meets a cube map. `s` and `t` run from 0 to 1 on the face.
struct cube_point {
  HIPGEN_EVERYWHERE cube_point(float x, float y, float z) {
    const bool on_z = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y), on_y = !on_z && fabsf(y) >= fabsf(x);
    const float axis = on_z ? z : on_y ? y : x, sign = axis < 0 ? -1.0f : 1.0f;
    face = (on_z ? 4 : on_y ? 2 : 0) + (axis < 0);
    s = ((on_z ? sign * x : on_y ? x : -sign * z) / fabsf(axis) + 1) / 2;
    t = ((on_y ? sign * z : -y) / fabsf(axis) + 1) / 2;
  }

  int face;
  float s, t;
};

}  // namespace image
}  // namespace hipgen

#endif
#endif
