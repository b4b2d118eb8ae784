// PTX's types, and how values get into and out of its registers. A register is an unsigned integer that
// holds bits, and each instruction reads them as the type that it names.
//
// Translated code names these where the user's macros apply. So a type or modifier has an underscore in place
// of PTX's dot, and a function that the records in hipgen/data/ptx call starts with op_.
#ifndef HIPGEN_PTX_REGISTERS_H
#define HIPGEN_PTX_REGISTERS_H

#include "../platform.h"

#ifdef HIPGEN_AMD_COMPILER
#include <hip/hip_runtime.h>

#include <type_traits>

// Modifiers are constant arguments, so inlining leaves only the code of one form.
#ifdef __OPTIMIZE__
#define HIPGEN_PTX_INLINE __device__ inline __attribute__((always_inline))
#else
#define HIPGEN_PTX_INLINE __device__ inline
#endif

namespace hipgen_ptx {

using _pred = bool;
using _u8 = unsigned char;
using _u16 = unsigned short;
using _u32 = unsigned;
using _u64 = unsigned long long;
using _s8 = signed char;
using _s16 = short;
using _s32 = int;
using _s64 = long long;
using _f32 = float;
using _f64 = double;
struct _f16 {
  _u16 bits;
};
struct _bf16 {
  _u16 bits;
};

using modifiers = _u64;
#define HIPGEN_FOUR(first, a, b, c, d) \
  constexpr modifiers a = 1ull << (first), b = 2 * a, c = 4 * a, d = 8 * a
HIPGEN_FOUR(0, _rz, _rm, _rp, _rna);
HIPGEN_FOUR(4, _rni, _rzi, _rmi, _rpi);
HIPGEN_FOUR(8, _sat, _satfinite, _relu, _NaN);
HIPGEN_FOUR(12, _xorsign, _approx, _lo, _hi);
HIPGEN_FOUR(16, _lt, _eq, _gt, _nan);
HIPGEN_FOUR(20, _and, _or, _xor, _add);
HIPGEN_FOUR(24, _min, _max, _clamp, _shiftamt);
HIPGEN_FOUR(28, _relaxed, _acquire, _release, _sc);
HIPGEN_FOUR(32, _cta, _gpu, _sys, _ftz);
HIPGEN_FOUR(36, _up, _down, _bfly, _idx);
#undef HIPGEN_FOUR

// A comparison is the set of outcomes for which it holds.
constexpr modifiers _le = _lt | _eq, _ge = _gt | _eq, _ne = _lt | _gt, _num = _le | _gt;
constexpr modifiers _ltu = _lt | _nan, _leu = _le | _nan, _equ = _eq | _nan;
constexpr modifiers _gtu = _gt | _nan, _geu = _ge | _nan, _neu = _ne | _nan;

template <class T>
using bits_of = typename std::conditional<
    sizeof(T) == 8, _u64,
    typename std::conditional<sizeof(T) == 4, _u32,
                              typename std::conditional<sizeof(T) == 2, _u16, _u8>::type>::type>::type;

template <class T>
constexpr unsigned width() {
  return 8 * sizeof(T);
}

// A register may be wider than the type. Its low bits count.
template <class T, class Register>
HIPGEN_PTX_INLINE T op_as(Register bits) {
  return __builtin_bit_cast(T, static_cast<bits_of<T>>(bits));
}

template <class T>
HIPGEN_PTX_INLINE bits_of<T> op_bits(T value) {
  return __builtin_bit_cast(bits_of<T>, value);
}

template <class T, class Register, class Value>
HIPGEN_PTX_INLINE void op_set(Register& target, Value value) {
  using Word = bits_of<T>;
  const Word bits = op_bits(static_cast<T>(value));
  const bool extends_sign = std::is_integral<T>::value && std::is_signed<T>::value;
  target = extends_sign ? Register(typename std::make_signed<Word>::type(bits)) : Register(bits);
}

// The operands of the `asm` statement, which may be pointers or enumerations.
template <class T, class Value>
HIPGEN_PTX_INLINE bits_of<T> op_input(Value value) {
  return op_bits((T)value);
}

template <class T, class Target>
HIPGEN_PTX_INLINE void op_output(Target& target, bits_of<T> bits) {
  target = (typename std::remove_cv<Target>::type)op_as<T>(bits);
}

// nvcc prints an "n" operand as a signed number of its size.
template <class Value>
HIPGEN_PTX_INLINE _u64 op_constant(Value value) {
  return sizeof(Value) == 4 ? _u64(_s32(value)) : _u64(value);
}

HIPGEN_PTX_INLINE void op_clobber() { __asm__ __volatile__("" ::: "memory"); }

// An empty statement hides a value from the optimiser.
template <class Register>
HIPGEN_PTX_INLINE void op_hide(Register& bits) {
#ifdef __HIP_DEVICE_COMPILE__
  __asm__ __volatile__("" : "+v"(bits));
#else
  (void)bits;
#endif
}

// An operand in braces.
template <class T, int Count>
struct op_vector {
  T at[Count];
};

template <int Index, class T, int Count>
HIPGEN_PTX_INLINE T op_element(const op_vector<T, Count>& vector) {
  return vector.at[Index];
}

// A destination such as `d|p`.
template <class T>
struct flagged {
  T value;
  bool flag;
};

template <class T>
HIPGEN_PTX_INLINE T op_value(flagged<T> result) {
  return result.value;
}

template <class T>
HIPGEN_PTX_INLINE bool op_flag(flagged<T> result) {
  return result.flag;
}

template <class T>
HIPGEN_PTX_INLINE flagged<T> op_flagged(T value, bool flag) {
  return {value, flag};
}

// The halves of a packed type go through a vector, from which the compiler makes packed instructions.
typedef _u16 two_halves __attribute__((vector_size(4)));

template <class T>
HIPGEN_PTX_INLINE T op_lane(_u32 packed, int lane) {
  return op_as<T>(__builtin_bit_cast(two_halves, packed)[lane]);
}

template <class T, class Value>
HIPGEN_PTX_INLINE _u32 op_join(Value low, Value high) {
  const two_halves both = {op_bits(static_cast<T>(low)), op_bits(static_cast<T>(high))};
  return __builtin_bit_cast(_u32, both);
}

template <class Whole, class Part, int Count>
HIPGEN_PTX_INLINE Whole op_pack(op_vector<Part, Count> parts) {
  return __builtin_bit_cast(Whole, parts);
}

template <class Parts, class Whole>
HIPGEN_PTX_INLINE Parts op_unpack(Whole whole) {
  return __builtin_bit_cast(Parts, whole);
}

template <class T>
HIPGEN_PTX_INLINE bool holds(modifiers m, T a, T b) {
  return ((m & _lt) && a < b) || ((m & _eq) && a == b) || ((m & _gt) && a > b) ||
         ((m & _nan) && (a != a || b != b));
}

HIPGEN_PTX_INLINE bool op_combine(modifiers m, bool a, bool b) {
  return m & _and ? a && b : m & _or ? a || b : m & _xor ? a != b : a;
}

// The two results of setp: the comparison and its opposite, each combined with `other`.
HIPGEN_PTX_INLINE flagged<bool> op_predicates(modifiers m, bool outcome, bool other = false) {
  return {op_combine(m, outcome, other), op_combine(m, !outcome, other)};
}

// What set writes: one for a floating-point type, and all ones for an integer.
template <class T>
HIPGEN_PTX_INLINE T op_truth(bool outcome) {
  const _u64 one = std::is_same<T, _f16>::value ? 0x3c00 : sizeof(T) == 2 ? 0x3f80 : 0x3f800000;
  return op_as<T>(!outcome ? 0 : std::is_integral<T>::value ? ~0ull : one);
}

template <class T>
HIPGEN_PTX_INLINE T clamped(T x, T lowest, T highest) {
  return x < lowest ? lowest : x > highest ? highest : x;
}

template <class T>
constexpr T highest() {
  return T(~0ull >> (64 - width<T>() + std::is_signed<T>::value));
}

template <class T, class From>
HIPGEN_PTX_INLINE T op_saturate(From x) {
  const T lowest = T(~highest<T>());
  if (x > 0) return _u64(x) > _u64(highest<T>()) ? highest<T>() : T(x);
  return _s64(x) < _s64(lowest) ? lowest : T(x);
}

#define HIPGEN_AXES(name, of)                                                  \
  HIPGEN_PTX_INLINE _u32 name(int axis) {                                      \
    return axis == 0 ? _u32(of.x) : axis == 1 ? _u32(of.y) : _u32(of.z);       \
  }
HIPGEN_AXES(op_tid, threadIdx)
HIPGEN_AXES(op_ntid, blockDim)
HIPGEN_AXES(op_ctaid, blockIdx)
HIPGEN_AXES(op_nctaid, gridDim)
#undef HIPGEN_AXES

HIPGEN_PTX_INLINE _s64 op_clock() { return clock64(); }
HIPGEN_PTX_INLINE void op_trap() { __builtin_trap(); }

// hipgen/port/ptx/texts.py computes the same. Halving keeps the recursion shallow.
constexpr _u64 mixed(_u64 hash) { return (hash ^ hash >> 29) * 0x9e3779b97f4a7c15ull; }
constexpr _u64 text_hash(const char* text, _u64 first, _u64 count) {
  return count == 1 ? _u8(text[first]) + 1
                    : mixed(mixed(text_hash(text, first, count / 2)) +
                            text_hash(text, first + count / 2, count - count / 2));
}

}  // namespace hipgen_ptx

#endif
#endif
