// PTX's loads, stores, atomics and fences, and the addresses that they take.
#ifndef HIPGEN_PTX_MEMORY_H
#define HIPGEN_PTX_MEMORY_H

#include "floats.h"

#ifdef HIPGEN_AMD_COMPILER
#include "../language/address_spaces.h"

namespace hipgen_ptx {

// The low 32 bits of a generic pointer to shared or local memory are its offset there, as on NVIDIA's GPUs.
HIPGEN_PTX_INLINE void* op_generic(_u64 address) { return reinterpret_cast<void*>(address); }
HIPGEN_PTX_INLINE void* op_global(_u64 address) { return __cvta_global_to_generic(address); }
HIPGEN_PTX_INLINE void* op_shared(_u64 address) { return __cvta_shared_to_generic(_u32(address)); }
HIPGEN_PTX_INLINE void* op_local(_u64 address) { return __cvta_local_to_generic(_u32(address)); }

constexpr modifiers _acq_rel = _acquire | _release, _volatile = _relaxed | _sys;

// With one of these, the other threads within the scope see an access.
constexpr modifiers strong = _relaxed | _acq_rel;

// Code passes the nearest cache in order to see other blocks' writes, so these hints keep that effect.
constexpr modifiers _cg = _relaxed | _gpu, _cv = _volatile, _wt = _volatile;

#define HIPGEN_FENCE(order)                      \
  (m & _cta   ? __builtin_amdgcn_fence(order, "workgroup") \
   : m & _sys ? __builtin_amdgcn_fence(order, "")          \
              : __builtin_amdgcn_fence(order, "agent"))
HIPGEN_PTX_INLINE void op_fence(modifiers m) {
  if (m & _sc) return HIPGEN_FENCE(__ATOMIC_SEQ_CST);
  if ((m & _acq_rel) == _acq_rel) return HIPGEN_FENCE(__ATOMIC_ACQ_REL);
  if (m & _acquire) HIPGEN_FENCE(__ATOMIC_ACQUIRE);
  if (m & _release) HIPGEN_FENCE(__ATOMIC_RELEASE);
}
#undef HIPGEN_FENCE

// Gives the relaxed access within its lifetime the order that `m` asks for.
struct ordered {
  modifiers m;
  HIPGEN_PTX_INLINE explicit ordered(modifiers given) : m(given) { op_fence(m & ~_acquire); }
  HIPGEN_PTX_INLINE ~ordered() { op_fence(m & ~_release); }
};

#define HIPGEN_IN_SCOPE(builtin, ...)                                                \
  (m & _cta   ? builtin(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) \
   : m & _sys ? builtin(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM)    \
              : builtin(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT))

// No atomic access is wider than 8 bytes. A volatile one passes the caches too, and stays one instruction.
template <class T, bool IsWide = (sizeof(T) > 8)>
struct access {
  using word = bits_of<T>;
  static HIPGEN_PTX_INLINE word load(modifiers m, const void* from) {
    return HIPGEN_IN_SCOPE(__hip_atomic_load, static_cast<const word*>(from));
  }
  static HIPGEN_PTX_INLINE void store(modifiers m, void* to, word value) {
    HIPGEN_IN_SCOPE(__hip_atomic_store, static_cast<word*>(to), value);
  }
};

template <class T>
struct access<T, true> {
  typedef _u32 word __attribute__((vector_size(sizeof(T))));
  static HIPGEN_PTX_INLINE word load(modifiers, const void* from) {
    return *static_cast<const volatile word*>(from);
  }
  static HIPGEN_PTX_INLINE void store(modifiers, void* to, word value) {
    *static_cast<volatile word*>(to) = value;
  }
};

// PTX requires every access to be aligned to its size.
template <class T>
HIPGEN_PTX_INLINE T op_load(modifiers m, const void* from) {
  const ordered order(m);
  if (m & strong) return __builtin_bit_cast(T, access<T>::load(m, from));
  T value;
  __builtin_memcpy(&value, __builtin_assume_aligned(from, sizeof(T)), sizeof(T));
  return value;
}

template <class T>
HIPGEN_PTX_INLINE void op_store(modifiers m, void* to, T value) {
  const ordered order(m);
  if (m & strong) return access<T>::store(m, to, __builtin_bit_cast(typename access<T>::word, value));
  __builtin_memcpy(__builtin_assume_aligned(to, sizeof(T)), &value, sizeof(T));
}

#define HIPGEN_ATOMIC(name, builtin)                                  \
  template <class T>                                                  \
  HIPGEN_PTX_INLINE T name(modifiers m, void* address, T value) {     \
    const ordered order(m);                                           \
    return HIPGEN_IN_SCOPE(builtin, static_cast<T*>(address), value); \
  }
HIPGEN_ATOMIC(op_atomic_add, __hip_atomic_fetch_add)
HIPGEN_ATOMIC(op_atomic_and, __hip_atomic_fetch_and)
HIPGEN_ATOMIC(op_atomic_or, __hip_atomic_fetch_or)
HIPGEN_ATOMIC(op_atomic_xor, __hip_atomic_fetch_xor)
HIPGEN_ATOMIC(op_atomic_min, __hip_atomic_fetch_min)
HIPGEN_ATOMIC(op_atomic_max, __hip_atomic_fetch_max)
HIPGEN_ATOMIC(op_atomic_exch, __hip_atomic_exchange)
#undef HIPGEN_ATOMIC

template <class T>
HIPGEN_PTX_INLINE T op_atomic_cas(modifiers m, void* address, T expected, T value) {
  const ordered order(m);
  HIPGEN_IN_SCOPE(__hip_atomic_compare_exchange_strong, static_cast<T*>(address), &expected, value,
                  __ATOMIC_RELAXED);
  return expected;
}
#undef HIPGEN_IN_SCOPE

template <class T, class Change>
HIPGEN_PTX_INLINE T update(modifiers m, void* address, Change change) {
  const ordered order(m);
  for (bits_of<T> old = access<T>::load(m, address);;) {
    const bits_of<T> seen = op_atomic_cas(m & ~_acq_rel, address, old, op_bits(change(op_as<T>(old))));
    if (seen == old) return op_as<T>(old);
    old = seen;
  }
}

HIPGEN_PTX_INLINE _u32 op_atomic_inc(modifiers m, void* address, _u32 limit) {
  return update<_u32>(m, address, [=](_u32 old) { return old >= limit ? 0 : old + 1; });
}

HIPGEN_PTX_INLINE _u32 op_atomic_dec(modifiers m, void* address, _u32 limit) {
  return update<_u32>(m, address, [=](_u32 old) { return old == 0 || old > limit ? limit : old - 1; });
}

// In global memory, NVIDIA's GPUs flush subnormal floats.
template <class T>
HIPGEN_PTX_INLINE T op_atomic_add_real(modifiers m, void* address, T value) {
  const modifiers flush = sizeof(T) == 4 && !__isShared(address) ? _ftz : 0;
  return update<T>(m, address, [=](T old) { return op_add(flush, old, value); });
}

template <class T>
HIPGEN_PTX_INLINE _u32 op_atomic_add_pair(modifiers m, void* address, _u32 pair) {
  return update<_u32>(m, address, [=](_u32 old) {
    return op_join<T>(op_add(0, op_lane<T>(old, 0), op_lane<T>(pair, 0)),
                      op_add(0, op_lane<T>(old, 1), op_lane<T>(pair, 1)));
  });
}

template <class Chunk>
HIPGEN_PTX_INLINE void copy_or_clear(void* to, const void* from, bool is_read) {
  op_store(0, to, is_read ? op_load<Chunk>(0, from) : Chunk());
}

// cp.async copies at once, so there is never anything to wait for. Bytes beyond `read` become zero.
HIPGEN_PTX_INLINE void op_copy(void* to, const void* from, _u32 size, _u32 read) {
  if (read != 0 && read < size) {
    for (_u32 at = 0; at < size; ++at) {
      copy_or_clear<_u8>(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, at < read);
    }
  } else if (size == 16) {
    copy_or_clear<op_vector<_u32, 4>>(to, from, read != 0);
  } else if (size == 8) {
    copy_or_clear<_u64>(to, from, read != 0);
  } else {
    copy_or_clear<_u32>(to, from, read != 0);
  }
}

}  // namespace hipgen_ptx

#endif
#endif
