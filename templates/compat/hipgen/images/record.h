/* What the host tells kernels about a texture or surface that is done in software. For C and C++. */
#ifndef HIPGEN_IMAGE_RECORD_H
#define HIPGEN_IMAGE_RECORD_H

#include "handles.h"

/* How a fetch turns the bits of a channel into a value. */
enum hipgen_channel_kind {
  hipgen_unsigned_integer,
  hipgen_signed_integer,
  hipgen_floating_point,
  hipgen_unsigned_fraction,
  hipgen_signed_fraction,
  hipgen_srgb_fraction
};

/* The numbers are CUDA's. */
enum hipgen_address_mode { hipgen_wrap, hipgen_clamp, hipgen_mirror, hipgen_border };

struct hipgen_image_axis {
  int texels;
  int address_mode;
  int fraction_bits; /* How many a normalized coordinate keeps, or 0 if coordinates count texels. */
};

struct hipgen_image_record {
  char* texels;
  unsigned long long row_bytes, slice_bytes;
  struct hipgen_image_axis x, y, z; /* Layers and the faces of cube maps are counted along z. */
  int channel_kind, channel_bytes, channels;
  int last_channel_kind; /* The last of several channels of an sRGB texel is its opacity, which is linear. */
  int is_filtered;
  unsigned border[4]; /* Each has the bits that a channel would have in memory. */
};

#endif
