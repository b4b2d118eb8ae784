// Arithmetic with PTX's carry flag, which lasts from one `asm` statement to the next.
#ifndef HIPGEN_PTX_CARRY_H
#define HIPGEN_PTX_CARRY_H

#include "integers.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../warp/lanes.h"

namespace hipgen_ptx {

// A type of its own, so that the compiler knows that no other store changes the flag.
enum class carry_flag : _u8 { clear, set };

// AMD's GPUs have no thread-local variables, so each thread has a byte of shared memory. Where every reader
// of the flag is inlined after its writer, the compiler keeps the flag in a register and drops the array.
static HIPGEN_PTX_INLINE carry_flag& carry() {
  __shared__ carry_flag flags[1024];
  return flags[hipgen::warp::thread_in_block()];
}

static HIPGEN_PTX_INLINE bool op_carry() { return carry() == carry_flag::set; }

// NVIDIA's GPUs subtract by adding the complement, so after a subtraction the flag means "no borrow".
template <class T>
static HIPGEN_PTX_INLINE T op_add_and_carry(T a, T b, bool carried) {
  T partial, sum;
  const bool first = __builtin_add_overflow(a, b, &partial);
  const bool second = __builtin_add_overflow(partial, T(carried), &sum);
  carry() = carry_flag(first | second);
  return sum;
}

}  // namespace hipgen_ptx

#endif
#endif
