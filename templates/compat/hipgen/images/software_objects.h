/* Makes the record of a texture or surface in software from CUDA's descriptions. For C and C++. */
#ifndef HIPGEN_IMAGE_SOFTWARE_OBJECTS_H
#define HIPGEN_IMAGE_SOFTWARE_OBJECTS_H

#include "arrays.h"
#include "record.h"

/* It lies in device memory. Kernels read the record, and the host's queries copy the rest back. */
struct hipgen_software_object {
  struct hipgen_image_record record;
  struct hipResourceDesc resource;
  struct hipTextureDesc sampling;
  struct hipResourceViewDesc view;
};

static __inline__ void hipgen_set_texels(struct hipgen_image_record* record, void* texels, size_t row_bytes,
                                         size_t width, size_t rows, size_t slices) {
  record->texels = (char*)texels;
  record->row_bytes = row_bytes;
  record->slice_bytes = row_bytes * rows;
  record->x.texels = (int)width;
  record->y.texels = (int)rows;
  record->z.texels = (int)slices;
}

/* A view may choose layers, and another format for texels of the same size. */
static __inline__ int hipgen_apply_view(struct hipgen_image_record* record,
                                        struct hipChannelFormatDesc* format, const struct hipgen_array* array,
                                        const struct hipResourceViewDesc* view) {
  if (view->format != hipResViewFormatNone) *format = hipgen_view_format(view->format);
  if (hipgen_texel_bytes(*format) != hipgen_texel_bytes(array->format)) return 0;
  if (array->flags & hipArrayLayered) {
    if (view->firstLayer > view->lastLayer || view->lastLayer >= array->slices) return 0;
    if (array->flags & hipArrayCubemap) return view->firstLayer == 0;
    record->texels += view->firstLayer * record->slice_bytes;
    record->z.texels = (int)(view->lastLayer - view->firstLayer + 1);
  }
  return 1;
}

/* Finds the texels and their format. Gives 0 if the resource is not valid. */
static __inline__ int hipgen_locate_texels(struct hipgen_image_record* record,
                                           struct hipChannelFormatDesc* format,
                                           const struct hipResourceDesc* resource,
                                           const struct hipResourceViewDesc* view) {
  if (resource->resType == hipResourceTypeArray) {
    const struct hipgen_array* const array = hipgen_software_array(resource->res.array.array);
    *format = array->format;
    hipgen_set_texels(record, array->texels, array->row_bytes, array->extent.width, array->rows,
                      array->slices);
    return (!view || hipgen_apply_view(record, format, array, view)) && hipgen_is_texel_format(*format);
  }
  if (resource->resType == hipResourceTypeLinear) {
    size_t width;
    *format = resource->res.linear.desc;
    if (!hipgen_is_texel_format(*format)) return 0;
    width = resource->res.linear.sizeInBytes / hipgen_texel_bytes(*format);
    hipgen_set_texels(record, resource->res.linear.devPtr, 0, width, 1, 1);
    return record->texels && width <= 0x7fffffff;
  }
  *format = resource->res.pitch2D.desc;
  hipgen_set_texels(record, resource->res.pitch2D.devPtr, resource->res.pitch2D.pitchInBytes,
                    resource->res.pitch2D.width, resource->res.pitch2D.height, 1);
  return record->texels && hipgen_is_texel_format(*format) && resource->res.pitch2D.height &&
         hipgen_is_array_shape(make_hipExtent(resource->res.pitch2D.width, resource->res.pitch2D.height, 0),
                               0) &&
         resource->res.pitch2D.width * hipgen_texel_bytes(*format) <= record->row_bytes;
}

/* Gives -1 for what CUDA refuses: only small integers can be normalized, and only floats can be filtered. */
static __inline__ int hipgen_kind_of_channels(struct hipChannelFormatDesc format,
                                              const struct hipTextureDesc* sampling) {
  const int is_signed = format.f == hipChannelFormatKindSigned;
  if (sampling->readMode == hipReadModeNormalizedFloat) {
    if (format.f == hipChannelFormatKindFloat || format.x == 32) return -1;
    if (is_signed) return hipgen_signed_fraction;
    return sampling->sRGB && format.x == 8 ? hipgen_srgb_fraction : hipgen_unsigned_fraction;
  }
  if (format.f == hipChannelFormatKindFloat) return hipgen_floating_point;
  if (sampling->filterMode == hipFilterModeLinear) return -1;
  return is_signed ? hipgen_signed_integer : hipgen_unsigned_integer;
}

/* A float as a half, rounded towards zero. */
static __inline__ unsigned hipgen_truncated_half(unsigned bits) {
  const unsigned sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
  const int exponent = (int)(magnitude >> 23) - 127;
  if (exponent == 128) return sign | (magnitude == 0x7f800000 ? 0x7c00 : 0x7fff);
  if (exponent > 15) return sign | 0x7bff;
  if (exponent >= -14) return sign | (magnitude - (112u << 23)) >> 13;
  return sign | (exponent < -24 ? 0 : ((magnitude & 0x7fffff) | 0x800000) >> (-1 - exponent));
}

/* The curve has the power 2.4. Comparing a fifth power with a twelfth spares a C program the math library. */
static __inline__ unsigned hipgen_nearest_srgb(double color) {
  unsigned byte;
  for (byte = 0; byte < 255; ++byte) {
    const double halfway = (byte + 0.5) / 255, base = (halfway + 0.055) / 1.055, cube = base * base * base;
    const double fifth_power = color * color * color * color * color;
    if (!(halfway <= 0.04045 ? color > halfway / 12.92 : fifth_power > cube * cube * cube * cube)) break;
  }
  return byte;
}

/* NVIDIA's hardware keeps the border in the texture's own format. For integers it takes the float's bits. */
static __inline__ unsigned hipgen_border_bits(float color, int kind, int bytes) {
  const unsigned mask = 0xffffffffu >> (32 - 8 * bytes);
  const float least = kind == hipgen_signed_fraction ? -1.0f : 0.0f;
  const int precision = 8 * bytes - (kind == hipgen_signed_fraction);
  unsigned long long fixed;
  unsigned bits;
  __builtin_memcpy(&bits, &color, sizeof bits);
  if (kind == hipgen_floating_point && bytes == 2) return hipgen_truncated_half(bits);
  if (kind <= hipgen_floating_point) return bits & mask;
  if (kind == hipgen_srgb_fraction) return hipgen_nearest_srgb(color);
  /* The color is first cut to fixed point, with four bits more than the channel has. */
  color = color > 1 ? 1 : color >= least ? color : color < least ? least : 0;
  fixed = (unsigned long long)((color < 0 ? -color : color) * (float)(16 << precision));
  bits = (unsigned)((fixed * ((1u << precision) - 1) + (8u << precision) - 1) >> (precision + 4));
  return (color < 0 ? 0 - bits : bits) & mask;
}

static __inline__ void hipgen_set_addressing(struct hipgen_image_record* record,
                                             const struct hipTextureDesc* sampling,
                                             const struct hipgen_array* array) {
  struct hipgen_image_axis* const axes[3] = {&record->x, &record->y, &record->z};
  const unsigned flags = array ? array->flags : 0;
  const int is_normalized = sampling->normalizedCoords || flags & hipArrayCubemap;
  /* A normalized coordinate keeps more bits in a large texture. The depth counts twice, and is all that
     counts for z. */
  const int depth = flags & (hipArrayLayered | hipArrayCubemap) ? 0 : 2 * record->z.texels;
  const int side = record->x.texels > record->y.texels ? record->x.texels : record->y.texels;
  int i;
  for (i = 0; i < 3; ++i) {
    const int longest = i < 2 && side > depth ? side : depth;
    /* Coordinates that count texels cannot wrap or mirror. */
    const int mode = sampling->addressMode[i];
    axes[i]->address_mode = is_normalized || mode == hipgen_border ? mode : hipgen_clamp;
    axes[i]->fraction_bits = !is_normalized ? 0 : longest <= 1 << 13 ? 21 : longest <= 1 << 16 ? 22 : 23;
  }
  /* Unlike a single row, a layer of one row has no border above it. */
  if (flags & hipArrayLayered && !array->extent.height) record->y.address_mode = hipgen_clamp;
}

static __inline__ hipError_t hipgen_make_software_object(hipgen_image_handle* handle,
                                                         const struct hipResourceDesc* resource,
                                                         const struct hipTextureDesc* sampling,
                                                         const struct hipResourceViewDesc* view) {
  const struct hipgen_array* const array =
      resource->resType == hipResourceTypeArray ? hipgen_software_array(resource->res.array.array) : NULL;
  struct hipgen_software_object object;
  struct hipgen_image_record* const record = &object.record;
  struct hipChannelFormatDesc format;
  void* memory = NULL;
  hipError_t status;
  int i;
  __builtin_memset(&object, 0, sizeof object);
  object.resource = *resource;
  object.sampling = *sampling;
  if (view) object.view = *view;
  if (!hipgen_locate_texels(record, &format, resource, view)) return hipgen_invalid_value();
  record->channel_kind = hipgen_kind_of_channels(format, sampling);
  if (record->channel_kind < 0) return hipgen_invalid_value();
  record->channel_bytes = format.x / 8;
  record->channels = hipgen_channel_count(format);
  record->last_channel_kind = record->channel_kind == hipgen_srgb_fraction && record->channels > 1
                                  ? hipgen_unsigned_fraction
                                  : record->channel_kind;
  record->is_filtered = sampling->filterMode == hipFilterModeLinear;
  hipgen_set_addressing(record, sampling, array);
  for (i = 0; i < 4; ++i) {
    const int kind = i == record->channels - 1 ? record->last_channel_kind : record->channel_kind;
    record->border[i] = hipgen_border_bits(sampling->borderColor[i], kind, record->channel_bytes);
  }

  status = hipMalloc(&memory, sizeof object);
  if (status != hipSuccess) return status;
  status = hipMemcpy(memory, &object, sizeof object, hipMemcpyHostToDevice);
  if (status == hipSuccess) {
    *handle = (size_t)memory + HIPGEN_IN_SOFTWARE;
    return status;
  }
  return hipFree(memory) == hipSuccess ? status : hipGetLastError();
}

static __inline__ char* hipgen_software_object_at(hipgen_image_handle handle) {
  return (char*)(size_t)(handle - HIPGEN_IN_SOFTWARE);
}

#define HIPGEN_READ_BACK(result, handle, member)                                                           \
  hipMemcpy(result,                                                                                        \
            hipgen_software_object_at(handle) + __builtin_offsetof(struct hipgen_software_object, member), \
            sizeof *result, hipMemcpyDeviceToHost)

#endif
