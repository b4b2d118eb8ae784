// Texture fetches through an integer handle.
//
// They do not call HIP's functions, some of which ignore the level of a layered texture, give zero for a
// cube map's gradient, or gather the wrong channel.
#ifndef HIPGEN_TEXTURES_H
#define HIPGEN_TEXTURES_H

#include "texels.h"
#include "texture_geometry.h"

#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {
namespace image {

// Each function has the arguments of CUDA's function of the same name.
struct texture_object {
  __device__ explicit texture_object(hipgen_image_handle handle)
      : image((descriptor)(handle & ~software_bit)),
        sampler(image + HIP_SAMPLER_OBJECT_OFFSET_DWORD),
        filters_in_software(handle & software_bit) {}

  __device__ floats4 tex1Dfetch(int x) const { return __ockl_image_load_1Db(image, x); }
  __device__ floats4 tex1D(float x) const { return __ockl_image_sample_1D(image, sampler, x); }
  __device__ floats4 tex2D(float x, float y) const {
    return __ockl_image_sample_2D(image, sampler, floats2{x, y});
  }

  __device__ floats4 tex3D(float x, float y, float z) const {
    const auto sample = [this](float u, float v, float w) {
      return __ockl_image_sample_3D(image, sampler, floats4{u, v, w, 0});
    };
    if (!filters_in_software) return sample(x, y, z);
    const neighbours columns(x, scale(__ockl_image_width_3D(image))),
        rows(y, scale(__ockl_image_height_3D(image)));
    return neighbours(z, scale(__ockl_image_depth_3D(image))).blend([&](float w) {
      return rows.blend([&](float v) { return columns.blend([&](float u) { return sample(u, v, w); }); });
    });
  }

  __device__ floats4 tex1DLayered(float x, int layer) const {
    const auto sample = [&](float u) {
      return __ockl_image_sample_1Da(image, sampler, floats2{u, float(layer)});
    };
    return filters_in_software ? neighbours(x, scale(__ockl_image_width_1Da(image))).blend(sample)
                               : sample(x);
  }

  __device__ floats4 tex2DLayered(float x, float y, int layer) const {
    const auto sample = [&](float u, float v) {
      return __ockl_image_sample_2Da(image, sampler, floats4{u, v, float(layer), 0});
    };
    if (!filters_in_software) return sample(x, y);
    const neighbours columns(x, scale(__ockl_image_width_2Da(image))),
        rows(y, scale(__ockl_image_height_2Da(image)));
    return rows.blend([&](float v) { return columns.blend([&](float u) { return sample(u, v); }); });
  }

  // HIP makes no cube maps, so one is a layered array here, with a layer for each face.
  __device__ floats4 texCubemapLayered(float x, float y, float z, int layer) const {
    const cube_point point(x, y, z);
    return tex2DLayered(on_face(point.s), on_face(point.t), 6 * layer + point.face);
  }

  __device__ floats4 texCubemapLayeredLod(float x, float y, float z, int layer, float level) const {
    const cube_point point(x, y, z);
    return tex2DLayeredLod(on_face(point.s), on_face(point.t), 6 * layer + point.face, level);
  }

  __device__ floats4 texCubemapLayeredGrad(float x, float y, float z, int layer, float4 dx, float4 dy) const {
    const float move = fmaxf(move_on_face(x, y, z, dx), move_on_face(x, y, z, dy));
    return texCubemapLayeredLod(x, y, z, layer,
                                log2f(fmaxf(move * 0.5f * __ockl_image_width_2Da(image), 1.0f)));
  }

  __device__ floats4 texCubemap(float x, float y, float z) const { return texCubemapLayered(x, y, z, 0); }

  __device__ floats4 texCubemapLod(float x, float y, float z, float level) const {
    return texCubemapLayeredLod(x, y, z, 0, level);
  }

  __device__ floats4 texCubemapGrad(float x, float y, float z, float4 dx, float4 dy) const {
    return texCubemapLayeredGrad(x, y, z, 0, dx, dy);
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
    if (filters_in_software) return tex3D(x, y, z);
    return __ockl_image_sample_lod_3D(image, sampler, floats4{x, y, z, 0}, level);
  }

  __device__ floats4 tex1DLayeredLod(float x, int layer, float level) const {
    if (filters_in_software) return tex1DLayered(x, layer);
    return __ockl_image_sample_lod_1Da(image, sampler, floats2{x, float(layer)}, level);
  }

  __device__ floats4 tex2DLayeredLod(float x, float y, int layer, float level) const {
    if (filters_in_software) return tex2DLayered(x, y, layer);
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
    if (filters_in_software) return tex3D(x, y, z);
    return __ockl_image_sample_grad_3D(image, sampler, floats4{x, y, z, 0}, floats4{dx.x, dx.y, dx.z, 0},
                                       floats4{dy.x, dy.y, dy.z, 0});
  }

  __device__ floats4 tex1DLayeredGrad(float x, int layer, float dx, float dy) const {
    if (filters_in_software) return tex1DLayered(x, layer);
    return __ockl_image_sample_grad_1Da(image, sampler, floats2{x, float(layer)}, dx, dy);
  }

  __device__ floats4 tex2DLayeredGrad(float x, float y, int layer, float2 dx, float2 dy) const {
    if (filters_in_software) return tex2DLayered(x, y, layer);
    return __ockl_image_sample_grad_2Da(image, sampler, floats4{x, y, float(layer), 0}, floats2{dx.x, dx.y},
                                        floats2{dy.x, dy.y});
  }

 private:
  // Only gfx90a needs it, and only for arrays without mipmaps. Elsewhere the branches fold away.
#ifdef __gfx90a__
  static constexpr hipgen_image_handle software_bit = HIPGEN_FILTERS_IN_SOFTWARE;
#else
  static constexpr hipgen_image_handle software_bit = 0;
#endif

  // Bit 15 of a sampler is set if coordinates count texels.
  __device__ float scale(int texels) const { return sampler[0] >> 15 & 1 ? 1 : texels; }

  // The coordinate of a point on a face. At its edges the texture's address mode holds, as in CUDA.
  __device__ float on_face(float fraction) const {
    const int width = __ockl_image_width_2Da(image);
    return fraction * width / scale(width);
  }

  // How far the point on the cube's face moves when the direction changes by `step`. A face is 2 wide.
  __device__ static float move_on_face(float x, float y, float z, float4 step) {
    const bool on_x = fabsf(x) >= fabsf(y) && fabsf(x) >= fabsf(z), on_y = fabsf(y) >= fabsf(z);
    const float axis = on_x ? x : on_y ? y : z;
    const float outward = (on_x ? step.x : on_y ? step.y : step.z) / axis;
    return norm3df(step.x - x * outward, step.y - y * outward, step.z - z * outward) / fabsf(axis);
  }

  descriptor image, sampler;
  bool filters_in_software;
};

}  // namespace image
}  // namespace hipgen

// The form that returns the texel, and the form that stores it.
#define HIPGEN_FORMS(name, parameters, first, arguments)                                            \
  template <class T>                                                                                \
  __device__ __hip_img_chk__ inline T name(hipgen_image_handle handle, HIPGEN_SPREAD parameters) {  \
    first;                                                                                          \
    return hipgen::image::from_channels<T>(hipgen::image::texture_object(handle).name arguments);   \
  }                                                                                                 \
  template <class T>                                                                                \
  __device__ __hip_img_chk__ inline void name(T* texel, hipgen_image_handle handle,                 \
                                              HIPGEN_SPREAD parameters) {                           \
    first;                                                                                          \
    *texel = hipgen::image::from_channels<T>(hipgen::image::texture_object(handle).name arguments); \
  }

// ROCm has no sparse arrays, so every texel is resident.
#define HIPGEN_TEXTURE(name, parameters, arguments) \
  HIPGEN_FORMS(name, parameters, , arguments)       \
  HIPGEN_FORMS(name, (HIPGEN_SPREAD parameters, bool* is_resident), *is_resident = true, arguments)

HIPGEN_FORMS(tex2Dgather, (float x, float y, int channel = 0), , (x, y, channel))
HIPGEN_FORMS(tex2Dgather, (float x, float y, bool* is_resident, int channel = 0), *is_resident = true,
             (x, y, channel))
HIPGEN_TEXTURE(tex1Dfetch, (int x), (x))
HIPGEN_TEXTURE(tex1D, (float x), (x))
HIPGEN_TEXTURE(tex2D, (float x, float y), (x, y))
HIPGEN_TEXTURE(tex3D, (float x, float y, float z), (x, y, z))
HIPGEN_TEXTURE(tex1DLayered, (float x, int layer), (x, layer))
HIPGEN_TEXTURE(tex2DLayered, (float x, float y, int layer), (x, y, layer))
HIPGEN_TEXTURE(texCubemap, (float x, float y, float z), (x, y, z))
HIPGEN_TEXTURE(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer))
HIPGEN_TEXTURE(tex1DLod, (float x, float level), (x, level))
HIPGEN_TEXTURE(tex2DLod, (float x, float y, float level), (x, y, level))
HIPGEN_TEXTURE(tex3DLod, (float x, float y, float z, float level), (x, y, z, level))
HIPGEN_TEXTURE(tex1DLayeredLod, (float x, int layer, float level), (x, layer, level))
HIPGEN_TEXTURE(tex2DLayeredLod, (float x, float y, int layer, float level), (x, y, layer, level))
HIPGEN_TEXTURE(texCubemapLod, (float x, float y, float z, float level), (x, y, z, level))
HIPGEN_TEXTURE(texCubemapLayeredLod, (float x, float y, float z, int layer, float level),
               (x, y, z, layer, level))
HIPGEN_TEXTURE(tex1DGrad, (float x, float dx, float dy), (x, dx, dy))
HIPGEN_TEXTURE(tex2DGrad, (float x, float y, float2 dx, float2 dy), (x, y, dx, dy))
HIPGEN_TEXTURE(tex3DGrad, (float x, float y, float z, float4 dx, float4 dy), (x, y, z, dx, dy))
HIPGEN_TEXTURE(tex1DLayeredGrad, (float x, int layer, float dx, float dy), (x, layer, dx, dy))
HIPGEN_TEXTURE(tex2DLayeredGrad, (float x, float y, int layer, float2 dx, float2 dy), (x, y, layer, dx, dy))
HIPGEN_TEXTURE(texCubemapGrad, (float x, float y, float z, float4 dx, float4 dy), (x, y, z, dx, dy))
HIPGEN_TEXTURE(texCubemapLayeredGrad, (float x, float y, float z, int layer, float4 dx, float4 dy),
               (x, y, z, layer, dx, dy))
#undef HIPGEN_TEXTURE
#undef HIPGEN_FORMS

#endif
#endif
