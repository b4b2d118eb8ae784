// The element types of matrix products, and how the registers of a warp hold a matrix.
//
// The layout is NVIDIA's. A warp is eight quads of four lanes. A *tile* is eight lines of an operand, rows of
// the left one or columns of the right one, and each quad holds one line. A *step* is one word in each lane
// of the quad. Of the 8 x 8 sums of two tiles, a quad holds one row, and each of its lanes two neighbouring
// columns.
#ifndef HIPGEN_TENSOR_ELEMENTS_H
#define HIPGEN_TENSOR_ELEMENTS_H

#include "../warp/lanes.h"

namespace hipgen {
namespace tensor {

// Matrices belong to 32 lanes, also where a warp is set to span the wave.
HIPGEN_WARP_INLINE unsigned lane() { return warp::wave_lane() % 32; }
HIPGEN_WARP_INLINE unsigned quad() { return lane() / 4; }
HIPGEN_WARP_INLINE unsigned lane_in_quad() { return lane() % 4; }

template <class T>
HIPGEN_WARP_INLINE T read_lane(const T& value, unsigned source) {
  return warp::read_wave_lane(value, (warp::wave_lane() & 32) | source);
}

template <int Count, class Word = unsigned>
struct registers {
  Word word[Count];
  HIPGEN_WARP_INLINE Word& operator[](int index) { return word[index]; }
  HIPGEN_WARP_INLINE const Word& operator[](int index) const { return word[index]; }
};

template <class To, class From>
HIPGEN_WARP_INLINE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

enum options : unsigned { satfinite = 1, and_popc = 2, a_col = 4, b_row = 8 };

// Each element type has `get(word, index)`, and those that sums can have also have `put(word, index, sum)`.
template <int Bits, class Sum, class Word = unsigned>
struct element {
  using sum = Sum;
  using word = Word;
  static constexpr int bits = Bits, per_word = 8 * sizeof(Word) / Bits;
};

template <int Bits, class Extended>
struct integer : element<Bits, int> {
  HIPGEN_WARP_INLINE static int get(unsigned word, int index) {
    return int(Extended(word << (32 - Bits * (index + 1))) >> (32 - Bits));
  }
};

struct s8 : integer<8, int> {};
struct u8 : integer<8, unsigned> {};
struct s4 : integer<4, int> {};
struct u4 : integer<4, unsigned> {};
struct b1 : element<1, int> {};

struct s32 : integer<32, int> {
  HIPGEN_WARP_INLINE static void put(unsigned& word, int, int sum) { word = sum; }
};

struct f16 : element<16, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int index) {
    return same_bits<_Float16>(static_cast<unsigned short>(word >> 16 * index));
  }
  HIPGEN_WARP_INLINE static void put(unsigned& word, int index, float sum) {
    word |= unsigned(same_bits<unsigned short>(_Float16(sum))) << 16 * index;
  }
};

struct bf16 : element<16, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int index) {
    return same_bits<float>(word >> 16 * index << 16);
  }
};

// A float of which the last 13 bits are ignored.
struct tf32 : element<32, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int) { return same_bits<float>(word & 0xffffe000u); }
};

struct f32 : element<32, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int) { return same_bits<float>(word); }
  HIPGEN_WARP_INLINE static void put(unsigned& word, int, float sum) { word = same_bits<unsigned>(sum); }
};

struct f64 : element<64, double, unsigned long long> {
  HIPGEN_WARP_INLINE static double get(word bits, int) { return same_bits<double>(bits); }
  HIPGEN_WARP_INLINE static void put(word& bits, int, double sum) { bits = same_bits<word>(sum); }
};

// The upper byte of a half.
struct e5m2 : element<8, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int index) {
    return f16::get(word >> 8 * index << 8, 0);
  }
};

// It has one exponent bit fewer than a half, no infinity, and one NaN of each sign.
struct e4m3 : element<8, float> {
  HIPGEN_WARP_INLINE static float get(unsigned word, int index) {
    const unsigned byte = word >> 8 * index, magnitude = byte & 0x7f;
    return magnitude == 0x7f ? __builtin_nanf("") : 256 * f16::get((byte & 0x80) << 8 | magnitude << 7, 0);
  }
};

// A product of `Rows` tiles by `Columns` tiles, `Steps` deep, and the order of its registers.
template <int Rows, int Columns, int Steps>
struct tiling {
  static constexpr int rows = Rows, columns = Columns, steps = Steps;
  static constexpr int left_words = Rows * Steps, right_words = Columns * Steps, sums = 2 * Rows * Columns;

  HIPGEN_WARP_INLINE static constexpr int left(int row, int step) {
    return Rows == 1 ? step : (row / 2 * Steps + step) * 2 + row % 2;
  }
  HIPGEN_WARP_INLINE static constexpr int right(int column, int step) { return column * Steps + step; }
  HIPGEN_WARP_INLINE static constexpr int sum(int row, int column, int neighbour) {
    return (column * Rows + row) * 2 + neighbour;
  }
};

}  // namespace tensor
}  // namespace hipgen

// Registers cannot be indexed at run time, so a loop over them that stayed a loop would move them to scratch
// memory.
#define HIPGEN_FOR_EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); ++index)

#endif
