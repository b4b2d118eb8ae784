// Fetches by AMD's texture hardware.
//
// They do not call HIP's functions, some of which ignore the level of a layered texture or gather the
// wrong channel.
#ifndef HIPGEN_HARDWARE_TEXTURES_H
#define HIPGEN_HARDWARE_TEXTURES_H

#include "descriptors.h"

namespace hipgen {
namespace image {

// Each function has the arguments of CUDA's function of the same name.
struct hardware_texture {
  __device__ explicit hardware_texture(hipgen_image_handle handle)
      : image((descriptor)handle), sampler(image + HIP_SAMPLER_OBJECT_OFFSET_DWORD) {}

  __device__ floats4 tex1D(float x) const { return __ockl_image_sample_1D(image, sampler, x); }

  __device__ floats4 tex2D(float x, float y) const {
    return __ockl_image_sample_2D(image, sampler, floats2{x, y});
  }

  __device__ floats4 tex3D(float x, float y, float z) const {
    return __ockl_image_sample_3D(image, sampler, floats4{x, y, z, 0});
  }

  __device__ floats4 tex1DLayered(float x, int layer) const {
    return __ockl_image_sample_1Da(image, sampler, floats2{x, float(layer)});
  }

  __device__ floats4 tex2DLayered(float x, float y, int layer) const {
    return __ockl_image_sample_2Da(image, sampler, floats4{x, y, float(layer), 0});
  }

  __device__ floats4 tex2Dgather(float x, float y, int channel) const {
    if (channel == 1) return __ockl_image_gather4g_2D(image, sampler, floats2{x, y});
    if (channel == 2) return __ockl_image_gather4b_2D(image, sampler, floats2{x, y});
    if (channel == 3) return __ockl_image_gather4a_2D(image, sampler, floats2{x, y});
    return __ockl_image_gather4r_2D(image, sampler, floats2{x, y});
  }

  __device__ floats4 tex1DLod(float x, float level) const {
    return __ockl_image_sample_lod_1D(image, sampler, x, level);
  }

  __device__ floats4 tex2DLod(float x, float y, float level) const {
    return __ockl_image_sample_lod_2D(image, sampler, floats2{x, y}, level);
  }

  __device__ floats4 tex3DLod(float x, float y, float z, float level) const {
    return __ockl_image_sample_lod_3D(image, sampler, floats4{x, y, z, 0}, level);
  }

  __device__ floats4 tex1DLayeredLod(float x, int layer, float level) const {
    return __ockl_image_sample_lod_1Da(image, sampler, floats2{x, float(layer)}, level);
  }

  __device__ floats4 tex2DLayeredLod(float x, float y, int layer, float level) const {
    return __ockl_image_sample_lod_2Da(image, sampler, floats4{x, y, float(layer), 0}, level);
  }

  __device__ floats4 tex1DGrad(float x, float dx, float dy) const {
    return __ockl_image_sample_grad_1D(image, sampler, x, dx, dy);
  }

  __device__ floats4 tex2DGrad(float x, float y, float2 dx, float2 dy) const {
    return __ockl_image_sample_grad_2D(image, sampler, floats2{x, y}, floats2{dx.x, dx.y},
                                       floats2{dy.x, dy.y});
  }

  __device__ floats4 tex3DGrad(float x, float y, float z, float4 dx, float4 dy) const {
    return __ockl_image_sample_grad_3D(image, sampler, floats4{x, y, z, 0}, floats4{dx.x, dx.y, dx.z, 0},
                                       floats4{dy.x, dy.y, dy.z, 0});
  }

  __device__ floats4 tex1DLayeredGrad(float x, int layer, float dx, float dy) const {
    return __ockl_image_sample_grad_1Da(image, sampler, floats2{x, float(layer)}, dx, dy);
  }

  __device__ floats4 tex2DLayeredGrad(float x, float y, int layer, float2 dx, float2 dy) const {
    return __ockl_image_sample_grad_2Da(image, sampler, floats4{x, y, float(layer), 0}, floats2{dx.x, dx.y},
                                        floats2{dy.x, dy.y});
  }

  descriptor image, sampler;
};

}  // namespace image
}  // namespace hipgen

#endif
