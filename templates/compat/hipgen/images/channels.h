// The value that a fetch gives for the bits of one channel, and the texel types that CUDA's functions return.
#ifndef HIPGEN_IMAGE_CHANNELS_H
#define HIPGEN_IMAGE_CHANNELS_H

#include "coordinates.h"

namespace hipgen {
namespace image {

// A fetch gives 32 bits for each channel, which hold an integer or a float as the texture's format says.
template <int count>
struct fetched {
  unsigned bits[count];
};

template <class T, bool is_vector = __is_class(T)>
struct channel_of {
  using type = T;
};

template <class T>
struct channel_of<T, true> {
  using type = typename T::value_type;
};

template <class T>
struct texel_type {
  using channel = typename channel_of<T>::type;
  static constexpr int channels = sizeof(T) / sizeof(channel);
  static_assert(sizeof(channel) <= 4 && channels != 3, "a texel has 1, 2 or 4 channels of at most 32 bits");

  HIPGEN_EVERYWHERE static T from(const fetched<channels>& result) {
    channel values[channels];
    for (int i = 0; i < channels; ++i) {
      const bool is_float = channel(0.5f) != channel(0.0f);
      values[i] =
          is_float ? channel(__builtin_bit_cast(float, result.bits[i])) : channel(int(result.bits[i]));
    }
    T texel;
    __builtin_memcpy(static_cast<void*>(&texel), values, sizeof texel);
    return texel;
  }
};

HIPGEN_EVERYWHERE int sign_extended(unsigned bits, int bytes) {
  return int(bits << (32 - 8 * bytes)) >> (32 - 8 * bytes);
}

HIPGEN_EVERYWHERE float from_half(unsigned bits) {
  return float(__builtin_bit_cast(_Float16, static_cast<unsigned short>(bits)));
}

// `numerator / denominator`, correctly rounded for integers of 16 bits, whatever the flags for math are.
HIPGEN_EVERYWHERE float fraction(int numerator, int denominator) {
  return numerator < -denominator ? -1.0f : float(numerator * (1.0 / denominator));
}

HIPGEN_EVERYWHERE float from_srgb(unsigned byte) {
  // These are the values of NVIDIA's texture unit, which are up to 0.004 away from the standard's curve.
  static constexpr unsigned short linear[256] = {
      0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,
      78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,   169,   180,   190,   201,
      213,   224,   236,   250,   262,   276,   290,   304,   318,   332,   348,   364,   380,   396,   412,
      430,   448,   466,   484,   504,   524,   544,   564,   584,   604,   624,   648,   672,   692,   716,
      740,   764,   788,   816,   840,   864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,
      1152,  1184,  1216,  1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,
      1672,  1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,  2272,
      2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,  2912,  2976,  3024,
      3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,  3664,  3712,  3776,  3840,  3904,
      3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,  4512,  4576,  4640,  4704,  4768,  4864,  4928,
      4992,  5056,  5152,  5216,  5280,  5376,  5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,
      6176,  6240,  6336,  6400,  6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,
      7488,  7584,  7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
      8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240, 10304, 10432,
      10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712, 11840, 11968, 12096, 12224,
      12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376, 13504, 13632, 13760, 13888, 14016, 14144,
      14272, 14400, 14528, 14656, 14848, 14976, 15104, 15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256,
      16384};
  return linear[byte] * (1.0f / 16384);
}

HIPGEN_EVERYWHERE unsigned converted(unsigned bits, int kind, int bytes) {
  if (bytes == 4 || kind == hipgen_unsigned_integer) return bits;
  if (kind == hipgen_signed_integer) return sign_extended(bits, bytes);
  if (kind == hipgen_floating_point) return bits_of_float(from_half(bits));
  if (kind == hipgen_srgb_fraction) return bits_of_float(from_srgb(bits));
  if (kind == hipgen_unsigned_fraction) return bits_of_float(fraction(bytes == 1 ? bits * 257 : bits, 65535));
  return bits_of_float(bytes == 1 ? fraction(sign_extended(bits, 1), 127)
                                  : fraction(sign_extended(bits, 2), 32767));
}

}  // namespace image
}  // namespace hipgen

// Takes the parentheses from a list that is an argument of a macro.
#define HIPGEN_SPREAD(...) __VA_ARGS__

#endif
