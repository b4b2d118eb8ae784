/* The runtime's and the driver's ways to name the format of a texel. For C and C++. */
#ifndef HIPGEN_IMAGE_FORMATS_H
#define HIPGEN_IMAGE_FORMATS_H

#include <hip/hip_runtime_api.h>

static __inline__ int hipgen_channel_count(struct hipChannelFormatDesc format) {
  return (format.x != 0) + (format.y != 0) + (format.z != 0) + (format.w != 0);
}

static __inline__ size_t hipgen_texel_bytes(struct hipChannelFormatDesc format) {
  return (size_t)(format.x + format.y + format.z + format.w) / 8;
}

/* A texel has one, two or four channels of one size. */
static __inline__ int hipgen_is_texel_format(struct hipChannelFormatDesc format) {
  const int is_integer = format.f == hipChannelFormatKindSigned || format.f == hipChannelFormatKindUnsigned;
  if (!is_integer && format.f != hipChannelFormatKindFloat) return 0;
  if (format.x != 32 && format.x != 16 && !(format.x == 8 && is_integer)) return 0;
  return (!format.y || format.y == format.x) && format.z == format.w && (!format.z || format.z == format.y);
}

static __inline__ struct hipChannelFormatDesc hipgen_channel_format(enum hipChannelFormatKind kind, int bits,
                                                                    unsigned channels) {
  struct hipChannelFormatDesc format;
  format.f = channels >= 1 && channels <= 4 ? kind : hipChannelFormatKindNone;
  format.x = bits;
  format.y = channels > 1 ? bits : 0;
  format.z = channels > 2 ? bits : 0;
  format.w = channels > 3 ? bits : 0;
  return format;
}

/* The driver's numbers for 8, 16 and 32 bits follow each other. */
static __inline__ struct hipChannelFormatDesc hipgen_runtime_format(enum hipArray_Format format,
                                                                    unsigned channels) {
  if (format >= HIP_AD_FORMAT_UNSIGNED_INT8 && format <= HIP_AD_FORMAT_UNSIGNED_INT32) {
    return hipgen_channel_format(hipChannelFormatKindUnsigned, 8 << (format - HIP_AD_FORMAT_UNSIGNED_INT8),
                                 channels);
  }
  if (format >= HIP_AD_FORMAT_SIGNED_INT8 && format <= HIP_AD_FORMAT_SIGNED_INT32) {
    return hipgen_channel_format(hipChannelFormatKindSigned, 8 << (format - HIP_AD_FORMAT_SIGNED_INT8),
                                 channels);
  }
  return hipgen_channel_format(hipChannelFormatKindFloat,
                               format == HIP_AD_FORMAT_HALF    ? 16
                               : format == HIP_AD_FORMAT_FLOAT ? 32
                                                               : 0,
                               channels);
}

static __inline__ enum hipArray_Format hipgen_driver_format(struct hipChannelFormatDesc format) {
  const int first =
      format.f == hipChannelFormatKindSigned ? HIP_AD_FORMAT_SIGNED_INT8 : HIP_AD_FORMAT_UNSIGNED_INT8;
  if (format.f != hipChannelFormatKindFloat) return (enum hipArray_Format)(first + format.x / 16);
  return format.x == 16 ? HIP_AD_FORMAT_HALF : HIP_AD_FORMAT_FLOAT;
}

/* A view's formats come in threes, for one, two and four channels. The compressed ones after them, and the
   first, which means no format, give one that is not valid. */
static __inline__ struct hipChannelFormatDesc hipgen_view_format(enum hipResourceViewFormat format) {
  const int type = ((int)format - 1) / 3;
  const unsigned channels = format > hipResViewFormatNone && type < 8 ? 1u << ((int)format - 1) % 3 : 0;
  if (type >= 6) return hipgen_channel_format(hipChannelFormatKindFloat, type == 6 ? 16 : 32, channels);
  return hipgen_channel_format(type % 2 ? hipChannelFormatKindSigned : hipChannelFormatKindUnsigned,
                               8 << type / 2, channels);
}

#endif
