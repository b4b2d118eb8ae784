// Hands PTX's operands to the tensor-core functions.
#ifndef HIPGEN_PTX_TENSOR_H
#define HIPGEN_PTX_TENSOR_H

#include "registers.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../tensor/instructions.h"

namespace hipgen_ptx {

namespace tensor = hipgen::tensor;

using _of_f16 = tensor::f16;
using _of_bf16 = tensor::bf16;
using _of_tf32 = tensor::tf32;
using _of_f32 = tensor::f32;
using _of_f64 = tensor::f64;
using _of_s32 = tensor::s32;
using _of_s8 = tensor::s8;
using _of_u8 = tensor::u8;
using _of_s4 = tensor::s4;
using _of_u4 = tensor::u4;
using _of_b1 = tensor::b1;
using _of_e4m3 = tensor::e4m3;
using _of_e5m2 = tensor::e5m2;
constexpr unsigned _with_satfinite = tensor::satfinite, _with_and_popc = tensor::and_popc;
constexpr unsigned _with_a_col = tensor::a_col, _with_b_row = tensor::b_row;

template <class Word, int Count>
HIPGEN_PTX_INLINE tensor::registers<Count, Word> registers_of(op_vector<Word, Count> vector) {
  return __builtin_bit_cast(tensor::registers<Count, Word>, vector);
}

template <class Result, int M, int N, int K, class D, class A, class B, class C, unsigned Options, class... Vectors>
HIPGEN_PTX_INLINE Result op_mma(Vectors... operands) {
  return op_unpack<Result>(tensor::mma<M, N, K, D, A, B, C, Options>(registers_of(operands)...));
}

template <int Count, bool IsTransposed>
HIPGEN_PTX_INLINE op_vector<_u32, Count> op_load_matrices(const void* row) {
  return op_unpack<op_vector<_u32, Count>>(tensor::ldmatrix<Count, IsTransposed>(row));
}

template <int Count, bool IsTransposed>
HIPGEN_PTX_INLINE void op_store_matrices(void* row, op_vector<_u32, Count> words) {
  tensor::stmatrix<Count, IsTransposed>(row, registers_of(words));
}

HIPGEN_PTX_INLINE _u32 op_transpose(_u32 word) { return tensor::movmatrix(word); }

}  // namespace hipgen_ptx

#endif
#endif
