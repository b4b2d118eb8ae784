// The part of the standard library that the layer needs, and that a source gets as cuda::std. A machine that
// only runs programs has no headers of C++'s, and NVRTC gives a source none either.
#ifndef HIPGEN_RTC_FREESTANDING_H
#define HIPGEN_RTC_FREESTANDING_H

namespace hipgen_freestanding {

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using nullptr_t = decltype(nullptr);
using intptr_t = __INTPTR_TYPE__;
using uintptr_t = __UINTPTR_TYPE__;
#define HIPGEN_INTEGERS(bits)                 \
  using int##bits##_t = __INT##bits##_TYPE__; \
  using uint##bits##_t = __UINT##bits##_TYPE__;
HIPGEN_INTEGERS(8)
HIPGEN_INTEGERS(16)
HIPGEN_INTEGERS(32)
HIPGEN_INTEGERS(64)
#undef HIPGEN_INTEGERS

enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_consume = __ATOMIC_CONSUME,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST
};

template <class T, T constant>
struct integral_constant {
  static constexpr T value = constant;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const { return constant; }
  constexpr T operator()() const { return constant; }
};
template <class T, T constant>
constexpr T integral_constant<T, constant>::value;

template <bool constant>
using bool_constant = integral_constant<bool, constant>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class...>
using void_t = void;

template <bool, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> {
  using type = T;
};
template <bool condition, class T = void>
using enable_if_t = typename enable_if<condition, T>::type;

template <bool, class T, class Otherwise>
struct conditional : enable_if<true, T> {};
template <class T, class Otherwise>
struct conditional<false, T, Otherwise> : enable_if<true, Otherwise> {};
template <bool condition, class T, class Otherwise>
using conditional_t = typename conditional<condition, T, Otherwise>::type;

// Clang has each of these built in, under the same name after two underscores.
#define HIPGEN_PROPERTY(name)                          \
  template <class T>                                   \
  struct is_##name : bool_constant<__is_##name(T)> {}; \
  template <class T>                                   \
  constexpr bool is_##name##_v = is_##name<T>::value;
#define HIPGEN_RELATION(name)                             \
  template <class T, class U>                             \
  struct is_##name : bool_constant<__is_##name(T, U)> {}; \
  template <class T, class U>                             \
  constexpr bool is_##name##_v = is_##name<T, U>::value;
#define HIPGEN_CHANGE(name, built_in)            \
  template <class T>                             \
  struct name : enable_if<true, built_in(T)> {}; \
  template <class T>                             \
  using name##_t = typename name<T>::type;
HIPGEN_PROPERTY(void)
HIPGEN_PROPERTY(integral)
HIPGEN_PROPERTY(floating_point)
HIPGEN_PROPERTY(arithmetic)
HIPGEN_PROPERTY(signed)
HIPGEN_PROPERTY(unsigned)
HIPGEN_PROPERTY(scalar)
HIPGEN_PROPERTY(fundamental)
HIPGEN_PROPERTY(pointer)
HIPGEN_PROPERTY(reference)
HIPGEN_PROPERTY(lvalue_reference)
HIPGEN_PROPERTY(rvalue_reference)
HIPGEN_PROPERTY(array)
HIPGEN_PROPERTY(enum)
HIPGEN_PROPERTY(class)
HIPGEN_PROPERTY(union)
HIPGEN_PROPERTY(function)
HIPGEN_PROPERTY(const)
HIPGEN_PROPERTY(volatile)
HIPGEN_PROPERTY(empty)
HIPGEN_PROPERTY(standard_layout)
HIPGEN_PROPERTY(trivially_copyable)
HIPGEN_PROPERTY(trivially_destructible)
HIPGEN_RELATION(same)
HIPGEN_RELATION(convertible)
HIPGEN_RELATION(base_of)
HIPGEN_RELATION(assignable)
HIPGEN_CHANGE(remove_cv, __remove_cv)
HIPGEN_CHANGE(remove_const, __remove_const)
HIPGEN_CHANGE(remove_volatile, __remove_volatile)
HIPGEN_CHANGE(remove_cvref, __remove_cvref)
HIPGEN_CHANGE(remove_pointer, __remove_pointer)
HIPGEN_CHANGE(remove_extent, __remove_extent)
HIPGEN_CHANGE(add_pointer, __add_pointer)
HIPGEN_CHANGE(add_lvalue_reference, __add_lvalue_reference)
HIPGEN_CHANGE(add_rvalue_reference, __add_rvalue_reference)
HIPGEN_CHANGE(make_signed, __make_signed)
HIPGEN_CHANGE(make_unsigned, __make_unsigned)
HIPGEN_CHANGE(decay, __decay)
HIPGEN_CHANGE(underlying_type, __underlying_type)
HIPGEN_CHANGE(remove_reference, __remove_reference_t)
#undef HIPGEN_CHANGE
#undef HIPGEN_RELATION
#undef HIPGEN_PROPERTY

template <class T>
__attribute__((host, device)) T&& declval();

template <class T>
constexpr remove_reference_t<T>&& move(T&& value) {
  return static_cast<remove_reference_t<T>&&>(value);
}

template <class T>
constexpr T&& forward(remove_reference_t<T>& value) {
  return static_cast<T&&>(value);
}

template <class T>
constexpr T&& forward(remove_reference_t<T>&& value) {
  return static_cast<T&&>(value);
}

template <class T>
constexpr void swap(T& one, T& other) {
  T first = static_cast<T&&>(one);
  one = static_cast<T&&>(other);
  other = static_cast<T&&>(first);
}

template <class T, class... Others>
struct common_type : decay<T> {};
template <class T, class U, class... Others>
struct common_type<T, U, Others...> : common_type<decltype(true ? declval<T>() : declval<U>()), Others...> {};
template <class... Types>
using common_type_t = typename common_type<Types...>::type;

template <class T, bool = __is_integral(T)>
struct numeric_limits {
  static constexpr bool is_specialized = false;
};

template <class T>
struct numeric_limits<T, true> {
  static constexpr bool is_specialized = true, is_integer = true, is_signed = __is_signed(T);
  static constexpr bool has_infinity = false, has_quiet_NaN = false;
  static constexpr int digits = __is_same(const T, const bool) ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr T max() { return T(((T(1) << (digits - 1)) - 1) * 2 + 1); }
  static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T infinity() { return 0; }
  static constexpr T quiet_NaN() { return 0; }
};

#define HIPGEN_LIMITS(T, PREFIX)                                                       \
  template <>                                                                          \
  struct numeric_limits<T> {                                                           \
    static constexpr bool is_specialized = true, is_integer = false, is_signed = true; \
    static constexpr bool has_infinity = true, has_quiet_NaN = true;                   \
    static constexpr int digits = PREFIX##_MANT_DIG__;                                 \
    static constexpr T max() { return PREFIX##_MAX__; }                                \
    static constexpr T min() { return PREFIX##_MIN__; }                                \
    static constexpr T lowest() { return -max(); }                                     \
    static constexpr T epsilon() { return PREFIX##_EPSILON__; }                        \
    static constexpr T denorm_min() { return PREFIX##_DENORM_MIN__; }                  \
    static constexpr T infinity() { return __builtin_inff(); }                         \
    static constexpr T quiet_NaN() { return __builtin_nanf(""); }                      \
  };
HIPGEN_LIMITS(float, __FLT)
HIPGEN_LIMITS(double, __DBL)
#undef HIPGEN_LIMITS

}  // namespace hipgen_freestanding

#endif
