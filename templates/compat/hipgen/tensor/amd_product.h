// A product on AMD's matrix instructions: the operands move from NVIDIA's layout to AMD's, and the sums move
// back.
//
// A sum does not depend on the order of its terms, so any order of a line's elements serves if both operands
// have it. That lets whole words move. The order of the columns is chosen so that no exchange leaves a lane
// unused.
#ifndef HIPGEN_TENSOR_AMD_PRODUCT_H
#define HIPGEN_TENSOR_AMD_PRODUCT_H

#include "amd_instructions.h"

#if defined(HIPGEN_MFMA) || defined(HIPGEN_WMMA)

namespace hipgen {
namespace tensor {

// Every lane offers two words, and fetches the one numbered `wanted` from each of the lanes `first` and
// `first + stride`. `place` is 0 in a lane that others read as the former, and 1 in one that they read as the
// latter. A lane can send one word in an exchange, so the two lanes send theirs in opposite orders.
template <class T>
HIPGEN_WARP_INLINE registers<2, T> fetch_from_two(T zero, T one, bool place, bool wanted, unsigned first,
                                                  unsigned stride) {
  const T early = warp::read_wave_lane(place ? one : zero, first + stride * wanted);
  const T late = warp::read_wave_lane(place ? zero : one, first + stride * !wanted);
  return {{wanted ? late : early, wanted ? early : late}};
}

// Which of two tiles' 16 lines a lane must give to the instruction.
struct line {
  bool tile;
  unsigned quad;
};

HIPGEN_WARP_INLINE line row_of_lane() { return {(lane() & 8) != 0, lane() % 8}; }

// A lane of NVIDIA's layout needs four columns of a row, and they must come from consecutive registers.
HIPGEN_WARP_INLINE line column_of_lane() {
  const unsigned number = lane() % 16;
#if defined(HIPGEN_WMMA) && HIPGEN_WMMA == 11
  const unsigned position = number % 2 * 8 + number / 2;  // The halves of the wave hold even and odd lines.
#else
  const unsigned position = number;
#endif
  return {(position & 2) != 0, position / 4 * 2 + position % 2};
}

#ifdef HIPGEN_MFMA

// Each quarter of the wave gives one word of a step. The instruction runs once for each of the wave's two
// warps.
template <class Instruction, class Sum>
struct amd_tiles {
  registers<2, registers<Instruction::steps>> rows = {}, columns = {};
  typename vector_type<Sum, 4>::type sums[2] = {};

  HIPGEN_WARP_INLINE static bool side() { return warp::wave_lane() >= 32; }

  template <class Operand>
  HIPGEN_WARP_INLINE static void load(Operand& operand, int step, unsigned zero, unsigned one, line wanted) {
    const auto words =
        fetch_from_two(zero, one, side(), wanted.tile, 4 * wanted.quad + warp::wave_lane() / 16, 32);
    HIPGEN_FOR_EACH(each, 2) operand[each][step] = words[each];
  }

  HIPGEN_WARP_INLINE void multiply() {
    HIPGEN_FOR_EACH(each, 2) sums[each] = Instruction::multiply(columns[each], rows[each], sums[each]);
  }

  HIPGEN_WARP_INLINE registers<2, Sum> column(int index) const {
    return fetch_from_two<Sum>(sums[0][index], sums[1][index], lane() & 8, side(),
                               quad() + 16 * lane_in_quad(), 8);
  }
};

#else

// On gfx11 both halves of the wave give all four words of a step. On gfx12 each half gives two.
template <class Instruction, class Sum>
struct amd_tiles {
  static constexpr int pairs = HIPGEN_WMMA == 11 ? 2 : 1;
  registers<2 * pairs * Instruction::steps> rows = {}, columns = {};
  typename vector_type<Sum, 8>::type sums = {};

  HIPGEN_WARP_INLINE static bool side() { return lane() % 2; }

  template <class Operand>
  HIPGEN_WARP_INLINE static void load(Operand& operand, int step, unsigned zero, unsigned one, line wanted) {
    HIPGEN_FOR_EACH(pair, pairs) {
      const unsigned first = 4 * wanted.quad + 2 * (pairs == 2 ? pair : lane() / 16);
      const auto words = fetch_from_two(zero, one, side(), wanted.tile, first, 1);
      HIPGEN_FOR_EACH(each, 2) operand[2 * (pairs * step + pair) + each] = words[each];
    }
  }

  HIPGEN_WARP_INLINE void multiply() { sums = Instruction::multiply(columns, rows, sums); }

  HIPGEN_WARP_INLINE registers<2, Sum> column(int index) const {
    return fetch_from_two<Sum>(sums[index], sums[4 + index], lane() & 8, side(),
                               quad() + lane_in_quad() / 2 * 16, 8);
  }
};

#endif

// The instructions read and write every lane, also those that are masked off. One warp of a wave may have
// ended, or be in another branch with values of its own in the same registers.
HIPGEN_WARP_INLINE bool can_use_amd_instructions() {
#ifdef HIPGEN_MFMA
  return ::__ballot(1) == ~0ull;
#else
  return true;
#endif
}

// An operand of a single tile is given twice, and a product that is too shallow is padded with zeros.
template <class Instruction, class Tiling, class Left, class Right, class Sum>
HIPGEN_WARP_INLINE void amd_product(const Left& left, const Right& right,
                                    registers<Tiling::sums, Sum>& sums) {
  constexpr int second_row = Tiling::rows > 1, second_column = Tiling::columns > 1,
                depth = Instruction::steps;
  HIPGEN_FOR_EACH(pair, (Tiling::rows + 1) / 2) {
    amd_tiles<Instruction, Sum> tiles;
    HIPGEN_FOR_EACH(step, Tiling::steps) {
      tiles.load(tiles.rows, step % depth, left[Tiling::left(2 * pair, step)],
                 left[Tiling::left(2 * pair + second_row, step)], row_of_lane());
      tiles.load(tiles.columns, step % depth, right[Tiling::right(0, step)],
                 right[Tiling::right(second_column, step)], column_of_lane());
      if ((step + 1) % depth == 0 || step + 1 == Tiling::steps) tiles.multiply();
    }
    HIPGEN_FOR_EACH(index, 2 * Tiling::columns) {
      const registers<2, Sum> of_rows = tiles.column(index);
      HIPGEN_FOR_EACH(row, 1 + second_row)
        sums[Tiling::sum(2 * pair + row, index / 2, index % 2)] = of_rows[row];
    }
  }
}

}  // namespace tensor
}  // namespace hipgen

#endif
#endif
