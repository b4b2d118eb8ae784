// Textures and surfaces that are read from plain memory.
// The functions work on the host too, where the tests compare them with values recorded on an NVIDIA GPU.
#ifndef HIPGEN_IMAGE_SOFTWARE_H
#define HIPGEN_IMAGE_SOFTWARE_H

#include "interpolation.h"

// A kernel may fetch in hundreds of places, so the long code exists once. Where there is texture hardware,
// that is all of the sampling, which is seldom needed there. Elsewhere it is only the filter.
#if __HIP_NO_IMAGE_SUPPORT
#define HIPGEN_SAMPLER HIPGEN_EVERYWHERE
#define HIPGEN_FILTER __attribute__((noinline)) HIPGEN_EVERYWHERE
#else
#define HIPGEN_SAMPLER __attribute__((noinline)) HIPGEN_EVERYWHERE
#define HIPGEN_FILTER HIPGEN_EVERYWHERE
#endif

namespace hipgen {
namespace image {

HIPGEN_EVERYWHERE const hipgen_image_record& record_of(hipgen_image_handle handle) {
#ifdef __HIP_DEVICE_COMPILE__
  // As constant memory, the record is read once for a whole wave, and outside loops.
  using constant = const hipgen_image_record __attribute__((address_space(4)));
  return *(const hipgen_image_record*)(constant*)(handle - HIPGEN_IN_SOFTWARE);
#else
  return *reinterpret_cast<const hipgen_image_record*>(handle - HIPGEN_IN_SOFTWARE);
#endif
}

template <class T>
HIPGEN_EVERYWHERE T loaded(const char* address) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

HIPGEN_EVERYWHERE char* row_at(const hipgen_image_record& image, unsigned y, unsigned z) {
  return image.texels + y * image.row_bytes + z * image.slice_bytes;
}

HIPGEN_EVERYWHERE unsigned stored_bits(const hipgen_image_record& image, const char* texel, int channel) {
  if (image.channel_bytes == 4) return loaded<unsigned>(texel + 4 * channel);
  if (image.channel_bytes == 2) return loaded<unsigned short>(texel + 2 * channel);
  return loaded<unsigned char>(texel + channel);
}

HIPGEN_EVERYWHERE int kind_of_channel(const hipgen_image_record& image, int channel) {
  return channel == image.channels - 1 ? image.last_channel_kind : image.channel_kind;
}

// A place in the border has the address of the first texel, so that loads need no branch.
struct place {
  HIPGEN_EVERYWHERE place() {}
  HIPGEN_EVERYWHERE place(const hipgen_image_record& image, int x, int y, int z)
      : is_border((x | y | z) < 0) {
    const unsigned offset = x * image.channels * image.channel_bytes;
    texel = is_border ? image.texels : row_at(image, y, z) + offset;
  }

  HIPGEN_EVERYWHERE unsigned bits(const hipgen_image_record& image, int channel) const {
    const unsigned stored = stored_bits(image, texel, channel);
    return is_border ? image.border[channel] : stored;
  }

  // A channel that the texture lacks is 0.
  HIPGEN_EVERYWHERE unsigned value(const hipgen_image_record& image, int channel) const {
    if (channel >= image.channels) return 0;
    return converted(bits(image, channel), kind_of_channel(image, channel), image.channel_bytes);
  }

  // A gathered float has passed through the filter, with the whole weight.
  HIPGEN_EVERYWHERE unsigned gathered(const hipgen_image_record& image, int channel) const {
    if (channel >= image.channels || image.channel_kind <= hipgen_signed_integer)
      return value(image, channel);
    const unsigned alone[4] = {bits(image, channel)};
    return bits_of_float(
        corners<1>(0, 0, 0).blend(alone, kind_of_channel(image, channel), image.channel_bytes));
  }

  const char* texel;
  bool is_border;
};

// Whether a T is just the bytes of a texel.
template <class T>
HIPGEN_EVERYWHERE bool is_stored_as(const hipgen_image_record& image) {
  constexpr int bytes = sizeof(typename texel_type<T>::channel);
  return image.channel_bytes == bytes && image.channels == texel_type<T>::channels &&
         (bytes == 4 || image.channel_kind <= hipgen_signed_integer);
}

template <class T>
HIPGEN_EVERYWHERE T read_texel(const hipgen_image_record& image, const place& where) {
  if (is_stored_as<T>(image) && !where.is_border) return loaded<T>(where.texel);
  fetched<texel_type<T>::channels> result;
  for (int i = 0; i < texel_type<T>::channels; ++i) result.bits[i] = where.value(image, i);
  return texel_type<T>::from(result);
}

// With one slice, z is not looked at. With two, the layer is not.
template <int channels, int slices>
HIPGEN_FILTER fetched<channels> filtered(hipgen_image_handle handle, float x, float y, float z, int layer) {
  const hipgen_image_record& image = record_of(handle);
  const neighbours columns(image.x, x), rows(image.y, y);
  const neighbours planes = slices == 2 ? neighbours(image.z, z) : neighbours(layer);
  const corners<slices> around(columns.weight, rows.weight, planes.weight);
  place places[4 * slices];
  for (int i = 0; i < 4 * slices; ++i) {
    places[i] = place(image, columns.index[i & 1], rows.index[i >> 1 & 1], planes.index[i >> 2]);
  }
  fetched<channels> result = {};
  for (int channel = 0; channel < channels && channel < image.channels; ++channel) {
    unsigned bits[4 * slices];
    for (int i = 0; i < 4 * slices; ++i) bits[i] = places[i].bits(image, channel);
    const float value = around.blend(bits, kind_of_channel(image, channel), image.channel_bytes);
    // A constant index keeps the result in registers.
    for (int i = 0; i < channels; ++i) result.bits[i] = i == channel ? bits_of_float(value) : result.bits[i];
  }
  return result;
}

template <class T, int slices>
HIPGEN_SAMPLER T sampled(hipgen_image_handle handle, float x, float y, float z, int layer) {
  const hipgen_image_record& image = record_of(handle);
  if (image.is_filtered) {
    return texel_type<T>::from(filtered<texel_type<T>::channels, slices>(handle, x, y, z, layer));
  }
  const int plane = slices == 2 ? nearest(image.z, z) : layer;
  return read_texel<T>(image, place(image, nearest(image.x, x), nearest(image.y, y), plane));
}

// A negative layer counts as a large one.
HIPGEN_EVERYWHERE int existing_layer(unsigned layer, unsigned layers) {
  return layer < layers ? layer : layers - 1;
}

// The same for a surface, whose boundary mode then decides.
HIPGEN_EVERYWHERE int surface_layer(int layer) { return layer < 0 ? 0x7fffffff : layer; }

// The address of `size` bytes of a surface, or null if they are outside it.
HIPGEN_EVERYWHERE char* surface_bytes(hipgen_image_handle handle, int size, int x, int y, int z,
                                      bool clamps) {
  const hipgen_image_record& image = record_of(handle);
  const int places = int(image.row_bytes) / size;
  if (clamps) {
    x = x < 0 ? 0 : x / size < places ? x : (places - 1) * size;
    y = inside(y, image.y.texels);
    z = inside(z, image.z.texels);
  }
  const bool is_inside = (x | y | z) >= 0 && x / size < places && y < image.y.texels && z < image.z.texels;
  return is_inside ? row_at(image, y, z) + x : nullptr;
}

template <class T>
HIPGEN_EVERYWHERE T read_surface(hipgen_image_handle handle, int x, int y, int z, bool clamps) {
  const char zeros[sizeof(T)] = {};
  const char* const bytes = surface_bytes(handle, sizeof(T), x, y, z, clamps);
  if (!bytes) return loaded<T>(zeros);
  return loaded<T>(bytes);
}

template <class T>
HIPGEN_EVERYWHERE void write_surface(const T& value, hipgen_image_handle handle, int x, int y, int z,
                                     bool clamps) {
  char* const bytes = surface_bytes(handle, sizeof(T), x, y, z, clamps);
  if (bytes) __builtin_memcpy(bytes, static_cast<const void*>(&value), sizeof value);
}

// Each function has the arguments of CUDA's function of the same name.
namespace software {

template <class T>
HIPGEN_EVERYWHERE T tex1Dfetch(hipgen_image_handle handle, int x) {
  const hipgen_image_record& image = record_of(handle);
  if (unsigned(x) >= unsigned(image.x.texels)) return texel_type<T>::from({});
  place where;
  where.texel =
      image.texels + static_cast<unsigned long long>(x) * unsigned(image.channels * image.channel_bytes);
  where.is_border = false;
  return read_texel<T>(image, where);
}

template <class T>
HIPGEN_EVERYWHERE T tex2D(hipgen_image_handle handle, float x, float y) {
  return sampled<T, 1>(handle, x, y, 0, 0);
}

// This is at the upper edge of the only row. So where y has a border, the filter takes half of that.
template <class T>
HIPGEN_EVERYWHERE T tex1D(hipgen_image_handle handle, float x) {
  return sampled<T, 1>(handle, x, 0, 0, 0);
}

template <class T>
HIPGEN_EVERYWHERE T tex3D(hipgen_image_handle handle, float x, float y, float z) {
  return sampled<T, 2>(handle, x, y, z, 0);
}

template <class T>
HIPGEN_EVERYWHERE T tex2DLayered(hipgen_image_handle handle, float x, float y, int layer) {
  return sampled<T, 1>(handle, x, y, 0, existing_layer(layer, record_of(handle).z.texels));
}

template <class T>
HIPGEN_EVERYWHERE T tex1DLayered(hipgen_image_handle handle, float x, int layer) {
  return software::tex2DLayered<T>(handle, x, 0, layer);
}

template <class T>
HIPGEN_EVERYWHERE T texCubemapLayered(hipgen_image_handle handle, float x, float y, float z, int layer) {
  const cube_point point(x, y, z);
  const int cube = existing_layer(layer, record_of(handle).z.texels / 6);
  return sampled<T, 1>(handle, point.s, point.t, 0, 6 * cube + point.face);
}

template <class T>
HIPGEN_EVERYWHERE T texCubemap(hipgen_image_handle handle, float x, float y, float z) {
  return software::texCubemapLayered<T>(handle, x, y, z, 0);
}

template <class T>
HIPGEN_SAMPLER T tex2Dgather(hipgen_image_handle handle, float x, float y, int channel) {
  const hipgen_image_record& image = record_of(handle);
  const neighbours columns(image.x, x), rows(image.y, y);
  fetched<texel_type<T>::channels> result;
  for (int i = 0; i < texel_type<T>::channels; ++i) {
    const place corner(image, columns.index[i == 1 || i == 2], rows.index[i < 2], 0);
    result.bits[i] = corner.gathered(image, channel & 3);
  }
  return texel_type<T>::from(result);
}

}  // namespace software
}  // namespace image
}  // namespace hipgen

#undef HIPGEN_SAMPLER
#undef HIPGEN_FILTER

#endif
