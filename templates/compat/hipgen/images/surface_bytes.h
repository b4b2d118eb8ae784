// CUDA reads and writes a surface as plain bytes. AMD's hardware converts each channel by the array's
// format, so a value is taken apart into channels here, and put together from them.
#ifndef HIPGEN_SURFACE_BYTES_H
#define HIPGEN_SURFACE_BYTES_H

#include "descriptors.h"

namespace hipgen {
namespace image {

unsigned holder(char (*)[1]);
unsigned long long holder(char (*)[2]);
unsigned __int128 holder(...);

// An unsigned integer that holds a T.
template <class T>
using bits_of = decltype(holder(static_cast<char (*)[(sizeof(T) + 3) / 4]>(nullptr)));

struct format {
  // The numbers of HSA's channel types and channel orders.
  enum { int8 = 8, int16, int32, uint8, uint16, uint32, float16, float32 };
  enum { order_rg = 3, order_rgba = 8 };

  HIPGEN_EVERYWHERE format(int type, int order)
      : type(type),
        channel_shift(type == int8 || type == uint8                        ? 0
                      : type == int16 || type == uint16 || type == float16 ? 1
                                                                           : 2),
        texel_shift(channel_shift + (order == order_rgba ? 2
                                     : order == order_rg ? 1
                                                         : 0)) {}

  // `bits` has the channel's bytes at its low end.
  HIPGEN_EVERYWHERE float to_channel(unsigned bits) const {
    if (type == float16) return float(__builtin_bit_cast(_Float16, static_cast<unsigned short>(bits)));
    const int unused = 32 - (8 << channel_shift);
    return __builtin_bit_cast(float,
                              type <= int32 ? int(bits << unused) >> unused : bits << unused >> unused);
  }

  HIPGEN_EVERYWHERE unsigned from_channel(float channel) const {
    if (type == float16) return __builtin_bit_cast(unsigned short, _Float16(channel));
    const int unused = 32 - (8 << channel_shift);
    return __builtin_bit_cast(unsigned, channel) << unused >> unused;
  }

  int type;
  int channel_shift, texel_shift;  // The sizes in bytes, as powers of two.
};

// A Row has `layout()`, `load(x)` and `store(x, channels)`, where x counts texels.
template <class T, class Row>
HIPGEN_EVERYWHERE T read_bytes(const Row& row, int offset) {
  const format layout = row.layout();
  const int size = sizeof(T), first = offset >> layout.texel_shift;
  bits_of<T> bits = 0;
  for (int texel = 0; texel << layout.texel_shift < size; ++texel) {
    const floats4 channels = row.load(first + texel);
    const int start = (first + texel) * (1 << layout.texel_shift) - offset;
    for (int i = 0; i < 4 && i << layout.channel_shift < 1 << layout.texel_shift; ++i) {
      const int place = start + (i << layout.channel_shift);
      const bits_of<T> channel = layout.from_channel(channels[i]);
      if (place >= 0 && place < size) bits |= channel << 8 * place;
      if (place < 0 && -place < 1 << layout.channel_shift) bits |= channel >> 8 * -place;
    }
  }
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class T, class Row>
HIPGEN_EVERYWHERE void write_bytes(const Row& row, int offset, const T& value) {
  const format layout = row.layout();
  const int size = sizeof(T);
  // The hardware writes whole texels, so a part of one would overwrite what other threads write.
  if (size < 1 << layout.texel_shift) __builtin_trap();
  bits_of<T> bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof value);
  for (int texel = 0; texel << layout.texel_shift < size; ++texel) {
    floats4 channels = 0;
    for (int i = 0; i < 4; ++i) {
      const int place = (texel << layout.texel_shift) + (i << layout.channel_shift);
      if (place < size) channels[i] = layout.to_channel(static_cast<unsigned>(bits >> 8 * place));
    }
    row.store((offset >> layout.texel_shift) + texel, channels);
  }
}

}  // namespace image
}  // namespace hipgen

#endif
