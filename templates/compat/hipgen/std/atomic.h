// Takes the place of <cuda/atomic> and <cuda/std/atomic>.
#ifndef HIPGEN_STD_ATOMIC_H
#define HIPGEN_STD_ATOMIC_H

#include "standard_library.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/atomic>

namespace hipgen_std = ::cuda::std;

#elif defined(__cplusplus)

#include <atomic>

#include "atomic_operations.h"

namespace hipgen {

template <std::size_t Size>
struct atomic_bits {
  static_assert(Size <= 8, "AMD GPUs have no atomic operation on more than 8 bytes");
  using type = typename std::conditional<
      Size <= 2, typename std::conditional<Size == 1, unsigned char, unsigned short>::type,
      typename std::conditional<Size <= 4, unsigned, unsigned long long>::type>::type;
};

// The value of an atomic, and the pointer of an atomic_ref. Only the latter can change its value when it is
// const.
template <class T>
struct atomic_value {
  atomic_value() = default;
  constexpr atomic_value(T value) : value_(value) {}
  atomic_value(const atomic_value&) = delete;
  HIPGEN_EVERYWHERE void* address() const volatile { return const_cast<T*>(&value_); }

 private:
  alignas(sizeof(typename atomic_bits<sizeof(T)>::type)) mutable T value_;
};

template <class T>
struct atomic_pointer {
  constexpr explicit atomic_pointer(T& value) : pointer_(&value) {}
  HIPGEN_EVERYWHERE void* address() const volatile {
    return const_cast<typename std::remove_cv<T>::type*>(pointer_);
  }

 private:
  static_assert(sizeof(T) == sizeof(typename atomic_bits<sizeof(T)>::type),
                "the size must be a power of two");
  T* pointer_;
};

// The members of both. Those that make no sense for `T` fail to compile when they are used.
template <class T, hipgen_extensions::thread_scope Scope, class Place>
class atomic_members : protected Place {
  using bits = typename atomic_bits<sizeof(T)>::type;
  using order = std::memory_order;
  using on = atomically<Scope>;
  static constexpr order strict = std::memory_order_seq_cst;
  // Where an update has no instruction, it is a loop of compare-and-swap. GPUs update only whole words, and
  // PCIe, which may lead to the memory of a system-wide atomic, has only exchanges and additions.
  static constexpr bool is_narrow = sizeof(bits) < 4;
  static constexpr bool has_all_updates = !is_narrow && Scope != hipgen_extensions::thread_scope_system;
  using has_extremes = std::integral_constant<bool, std::is_integral<T>::value && has_all_updates>;

 public:
  using value_type = T;
  using difference_type = typename std::conditional<std::is_pointer<T>::value, std::ptrdiff_t, T>::type;
  static constexpr bool is_always_lock_free = true;
  static constexpr std::size_t required_alignment = sizeof(bits);
  using Place::Place;

#define HIPGEN_MEMBER(result, ...) HIPGEN_EVERYWHERE result __VA_ARGS__ const volatile noexcept
  HIPGEN_MEMBER(bool, is_lock_free()) { return true; }
  HIPGEN_MEMBER(T, load(order how = strict)) { return from_bits(on::load(cell(), int(how))); }
  HIPGEN_MEMBER(, operator T()) { return load(); }
  HIPGEN_MEMBER(void, store(T value, order how = strict)) { on::store(cell(), to_bits(value), int(how)); }
  HIPGEN_MEMBER(T, exchange(T value, order how = strict)) {
    if (is_narrow) return update(how, [value](T) { return value; });
    return from_bits(on::exchange(cell(), to_bits(value), int(how)));
  }

  HIPGEN_MEMBER(bool, compare_exchange_strong(T& expected, T value, order success, order failure)) {
    bits found = to_bits(expected);
    if (on::compare_exchange(cell(), found, to_bits(value), int(success), int(failure))) return true;
    expected = from_bits(found);
    return false;
  }
  HIPGEN_MEMBER(bool, compare_exchange_strong(T& expected, T value, order how = strict)) {
    return compare_exchange_strong(expected, value, how, without_release(how));
  }
  HIPGEN_MEMBER(bool, compare_exchange_weak(T& expected, T value, order success, order failure)) {
    return compare_exchange_strong(expected, value, success, failure);
  }
  HIPGEN_MEMBER(bool, compare_exchange_weak(T& expected, T value, order how = strict)) {
    return compare_exchange_strong(expected, value, how);
  }

  HIPGEN_MEMBER(void, wait(T old, order how = strict)) {
    while (on::load(cell(), int(how)) == to_bits(old)) pause();
  }
  HIPGEN_MEMBER(void, notify_one()) {}
  HIPGEN_MEMBER(void, notify_all()) {}

  HIPGEN_MEMBER(T, fetch_add(difference_type value, order how = strict)) { return add(value, how, T()); }
  HIPGEN_MEMBER(T, fetch_sub(difference_type value, order how = strict)) {
    return add(negated(value), how, T());
  }

#define HIPGEN_BITWISE(name, operation)                                                          \
  HIPGEN_MEMBER(T, name(T value, order how = strict)) {                                          \
    if (!has_all_updates) return update(how, [value](T old) { return T(old operation value); }); \
    return T(on::name(cell(), bits(value), int(how)));                                           \
  }
  HIPGEN_BITWISE(fetch_and, &)
  HIPGEN_BITWISE(fetch_or, |)
  HIPGEN_BITWISE(fetch_xor, ^)
#undef HIPGEN_BITWISE
  HIPGEN_MEMBER(T, fetch_min(T value, order how = strict)) {
    return extreme<false>(value, how, has_extremes());
  }
  HIPGEN_MEMBER(T, fetch_max(T value, order how = strict)) {
    return extreme<true>(value, how, has_extremes());
  }

  HIPGEN_MEMBER(T, operator+=(difference_type value)) { return sum(fetch_add(value), value); }
  HIPGEN_MEMBER(T, operator-=(difference_type value)) { return *this += negated(value); }
  HIPGEN_MEMBER(T, operator&=(T value)) { return fetch_and(value) & value; }
  HIPGEN_MEMBER(T, operator|=(T value)) { return fetch_or(value) | value; }
  HIPGEN_MEMBER(T, operator^=(T value)) { return fetch_xor(value) ^ value; }
  HIPGEN_MEMBER(T, operator++()) { return *this += 1; }
  HIPGEN_MEMBER(T, operator--()) { return *this -= 1; }
  HIPGEN_MEMBER(T, operator++(int)) { return fetch_add(1); }
  HIPGEN_MEMBER(T, operator--(int)) { return fetch_sub(1); }

 private:
  template <class U>
  using if_integer = typename std::enable_if<std::is_integral<U>::value, int>::type;
  template <class U>
  using unless_integer = typename std::enable_if<!std::is_integral<U>::value, int>::type;

  HIPGEN_MEMBER(bits*, cell()) { return static_cast<bits*>(this->address()); }

  HIPGEN_EVERYWHERE static bits to_bits(const T& value) {
    bits result = 0;
    __builtin_memcpy(&result, static_cast<const void*>(&value), sizeof value);
    return result;
  }

  // `T` may have no default constructor.
  HIPGEN_EVERYWHERE static T from_bits(bits value) {
    union either {
      constexpr either() : none() {}
      char none;
      T result;
    } converted;
    __builtin_memcpy(static_cast<void*>(&converted.result), &value, sizeof(T));
    return converted.result;
  }

  HIPGEN_EVERYWHERE static order without_release(order how) {
    if (how == std::memory_order_acq_rel) return std::memory_order_acquire;
    return how == std::memory_order_release ? std::memory_order_relaxed : how;
  }

  // Signed atomics wrap around, which plain signed arithmetic does not.
  template <class U, if_integer<U> = 0>
  HIPGEN_EVERYWHERE static U negated(U value) {
    return U(0ull - value);
  }
  template <class U, unless_integer<U> = 0>
  HIPGEN_EVERYWHERE static U negated(U value) {
    return -value;
  }
  template <class U, if_integer<U> = 0>
  HIPGEN_EVERYWHERE static U sum(U a, difference_type b) {
    return U(0ull + a + b);
  }
  template <class U, unless_integer<U> = 0>
  HIPGEN_EVERYWHERE static U sum(U a, difference_type b) {
    return a + b;
  }

  template <class Change>
  HIPGEN_MEMBER(T, update(order how, Change change)) {
    T old = load(std::memory_order_relaxed);
    while (!compare_exchange_strong(old, change(old), how, std::memory_order_relaxed)) {
    }
    return old;
  }

  template <class U, if_integer<U> = 0>
  HIPGEN_MEMBER(T, add(difference_type value, order how, U)) {
    if (is_narrow) return update(how, [value](T old) { return sum(old, value); });
    return T(on::fetch_add(cell(), bits(value), int(how)));
  }
  template <class U, unless_integer<U> = 0>
  HIPGEN_MEMBER(T, add(difference_type value, order how, U)) {
    return update(how, [value](T old) { return sum(old, value); });
  }

  template <bool Largest, class HasExtremes>
  HIPGEN_MEMBER(T, extreme(T value, order how, HasExtremes)) {
    return update(how, [value](T old) { return (Largest ? old < value : value < old) ? value : old; });
  }
#ifdef __HIP_DEVICE_COMPILE__
  template <bool Largest>
  HIPGEN_MEMBER(T, extreme(T value, order how, std::true_type)) {
    T* typed = static_cast<T*>(this->address());
    return Largest ? on::fetch_max(typed, value, int(how)) : on::fetch_min(typed, value, int(how));
  }
#endif
#undef HIPGEN_MEMBER
};

}  // namespace hipgen

namespace hipgen_extensions {

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : ::hipgen::atomic_members<T, Scope, ::hipgen::atomic_value<T> > {
  atomic() = default;
  constexpr atomic(T value) noexcept : atomic::atomic_members(value) {}
  atomic& operator=(const atomic&) = delete;
  HIPGEN_EVERYWHERE T operator=(T value) noexcept { return this->store(value), value; }
  HIPGEN_EVERYWHERE T operator=(T value) volatile noexcept { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref
    : ::hipgen::atomic_members<typename ::std::remove_cv<T>::type, Scope, ::hipgen::atomic_pointer<T> > {
  constexpr explicit atomic_ref(T& value) : atomic_ref::atomic_members(value) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  HIPGEN_EVERYWHERE typename atomic_ref::value_type operator=(
      typename atomic_ref::value_type value) const noexcept {
    return this->store(value), value;
  }
};

HIPGEN_EVERYWHERE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
#ifdef __HIP_DEVICE_COMPILE__
  // The builtin takes only constants.
#define HIPGEN_FENCE(extent)                                                         \
  order == memory_order_release   ? __builtin_amdgcn_fence(__ATOMIC_RELEASE, extent) \
  : order == memory_order_acquire ? __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, extent) \
  : order == memory_order_acq_rel ? __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, extent) \
                                  : __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, extent)
  if (order == memory_order_relaxed) return;
  if (scope == thread_scope_system) return HIPGEN_FENCE("");
  if (scope == thread_scope_device) return HIPGEN_FENCE("agent");
  return HIPGEN_FENCE("workgroup");
#undef HIPGEN_FENCE
#else
  (void)scope;
  __atomic_thread_fence(int(order));
#endif
}

HIPGEN_EVERYWHERE void atomic_signal_fence(memory_order) { asm volatile("" ::: "memory"); }

}  // namespace hipgen_extensions

namespace hipgen_std {

using ::hipgen_extensions::atomic;
using ::hipgen_extensions::atomic_ref;
using ::hipgen_extensions::atomic_signal_fence;
using ::hipgen_extensions::atomic_thread_fence;

using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_size_t = atomic<std::size_t>;
using atomic_int32_t = atomic<std::int32_t>;
using atomic_uint32_t = atomic<std::uint32_t>;
using atomic_int64_t = atomic<std::int64_t>;
using atomic_uint64_t = atomic<std::uint64_t>;

// The functions in the style of C. The `_explicit` ones only have more arguments.
#define HIPGEN_FREE_FUNCTION(name, member)                                              \
  template <class Atomic, class... Arguments>                                           \
  HIPGEN_EVERYWHERE auto name(Atomic* cell, Arguments... arguments)                     \
      -> decltype(cell->member(arguments...)) {                                         \
    return cell->member(arguments...);                                                  \
  }
#define HIPGEN_FREE_FUNCTIONS(member) \
  HIPGEN_FREE_FUNCTION(atomic_##member, member) HIPGEN_FREE_FUNCTION(atomic_##member##_explicit, member)
HIPGEN_FREE_FUNCTIONS(load)
HIPGEN_FREE_FUNCTIONS(store)
HIPGEN_FREE_FUNCTIONS(exchange)
HIPGEN_FREE_FUNCTIONS(fetch_add)
HIPGEN_FREE_FUNCTIONS(fetch_sub)
HIPGEN_FREE_FUNCTIONS(fetch_and)
HIPGEN_FREE_FUNCTIONS(fetch_or)
HIPGEN_FREE_FUNCTIONS(fetch_xor)
#undef HIPGEN_FREE_FUNCTIONS
#undef HIPGEN_FREE_FUNCTION

class atomic_flag {
  using order = std::memory_order;

 public:
  atomic_flag() = default;
  constexpr atomic_flag(bool is_set) : cell_(is_set) {}
  HIPGEN_EVERYWHERE bool test(order how = std::memory_order_seq_cst) const volatile {
    return cell_.load(how);
  }
  HIPGEN_EVERYWHERE bool test_and_set(order how = std::memory_order_seq_cst) volatile {
    return cell_.exchange(1, how);
  }
  HIPGEN_EVERYWHERE void clear(order how = std::memory_order_seq_cst) volatile { cell_.store(0, how); }
  HIPGEN_EVERYWHERE void wait(bool old, order how = std::memory_order_seq_cst) const volatile {
    cell_.wait(old, how);
  }
  HIPGEN_EVERYWHERE void notify_one() volatile {}
  HIPGEN_EVERYWHERE void notify_all() volatile {}

 private:
  atomic<unsigned> cell_;
};

}  // namespace hipgen_std

#endif
#endif
