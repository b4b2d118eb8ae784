// Linear filtering of one channel, with the roundings of NVIDIA's texture unit.
//
// CUDA's guide says only that a weight has 8 bits after the point. The other rules were found by
// comparing with an H200, and the tests replay its results.
#ifndef HIPGEN_IMAGE_INTERPOLATION_H
#define HIPGEN_IMAGE_INTERPOLATION_H

#include "channels.h"

namespace hipgen {
namespace image {

// The texels around a point: four in each of one or two slices, with x changing fastest.
template <int slices>
struct corners {
  // The whole weight is split along z, then x, then y. Each split is rounded, so the sum stays whole.
  HIPGEN_EVERYWHERE corners(int x, int y, int z) {
    for (int slice = 0; slice < slices; ++slice) {
      const int share = slice ? z : whole_weight - z, right = (share * x + 128) >> 8, left = share - right;
      int* const weight = weights + 4 * slice;
      weight[2] = (left * y + 127) >> 8;
      weight[3] = (right * y + 128) >> 8;
      weight[0] = left - weight[2];
      weight[1] = right - weight[3];
    }
    for (int i = 0; i < 4 * slices; ++i) is_read[i] = (x || !(i & 1)) && (y || !(i & 2)) && (z || !(i & 4));
  }

  HIPGEN_EVERYWHERE float blend(const unsigned* bits, int kind, int bytes) const {
    if (kind == hipgen_unsigned_fraction || kind == hipgen_signed_fraction) {
      return blend_fractions(bits, kind == hipgen_signed_fraction, bytes);
    }
    float values[4 * slices];
    for (int i = 0; i < 4 * slices; ++i)
      values[i] = __builtin_bit_cast(float, converted(bits[i], kind, bytes));
    const int kept = bytes == 4 ? 27 : bytes == 2 ? 14 : 7;
    return blend_floats(values, kept, bytes == 4 ? 23 : 10, bytes == 4 ? -126 : -14);
  }

 private:
  // The result is a fraction of 16 bits, also for channels of 8.
  HIPGEN_EVERYWHERE float blend_fractions(const unsigned* bits, bool is_signed, int bytes) const {
    int sum = 0;
    for (int i = 0; i < 4 * slices; ++i) {
      sum += weights[i] * (is_signed ? sign_extended(bits[i], bytes) : int(bits[i]));
    }
    if (!is_signed) return fraction(((bytes == 1 ? sum * 257 : sum) + 128) >> 8, 65535);
    // For bytes this is close to sum * 32767 / (127 * 256).
    return fraction(bytes == 1 ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3) : (sum + 128) >> 8, 32767);
  }

  HIPGEN_EVERYWHERE static int larger(int first, int second) { return first > second ? first : second; }

  // The texels of a slice share the largest of their exponents, and keep `kept` bits after the point.
  // The result has the format's precision, and a tie is rounded away from zero.
  HIPGEN_EVERYWHERE float blend_floats(const float* values, int kept, int precision,
                                       int least_exponent) const {
    double sums[slices];
    int exponents[slices];
    for (int slice = 0; slice < slices; ++slice) {
      float used[4];
      exponents[slice] = least_exponent;
      for (int i = 0; i < 4; ++i) {
        // A texel whose weight was rounded to 0 counts only if it is not finite. A denormal one counts as 0.
        unsigned bits = bits_of_float(values[4 * slice + i]);
        const bool is_finite = (bits & 0x7f800000) != 0x7f800000;
        if (is_finite ? !weights[4 * slice + i] : !is_read[4 * slice + i]) bits = 0x80000000;
        used[i] = __builtin_bit_cast(float, bits & 0x7f800000 ? bits : bits & 0x80000000);
        exponents[slice] = larger(exponents[slice], int(bits >> 23 & 255) - 127);
      }
      sums[slice] = -0.0;
      for (int i = 0; i < 4; ++i) {
        const float aligned = __builtin_truncf(__builtin_ldexpf(used[i], kept - exponents[slice]));
        sums[slice] += double(aligned) * larger(weights[4 * slice + i], 1);
      }
    }
    int exponent = larger(exponents[0], exponents[slices - 1]);
    double sum = sums[0];
    if (slices == 2) {
      // Two slices are added with an exponent that moves in steps of four.
      exponent = ((exponent + 3) & ~3) - 3;
      sum = __builtin_floor(__builtin_ldexp(sums[0], exponents[0] - exponent)) +
            __builtin_floor(__builtin_ldexp(sums[slices - 1], exponents[slices - 1] - exponent));
    }
    return rounded(__builtin_ldexp(sum, exponent - kept - 8), precision, least_exponent);
  }

  HIPGEN_EVERYWHERE static float rounded(double value, int precision, int least_exponent) {
    const int exponent = int(__builtin_bit_cast(unsigned long long, value) >> 52 & 2047) - 1023;
    const int last_place = larger(exponent, least_exponent) - precision;
    const double places = exponent < -126 ? 0 : __builtin_ldexp(__builtin_fabs(value), -last_place);
    return float(__builtin_copysign(__builtin_ldexp(__builtin_floor(places + 0.5), last_place), value));
  }

  int weights[4 * slices];
  bool is_read[4 * slices];
};

}  // namespace image
}  // namespace hipgen

#endif
