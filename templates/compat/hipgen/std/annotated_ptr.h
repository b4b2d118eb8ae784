// Takes the place of <cuda/annotated_ptr>. Its properties are hints for NVIDIA's L2 cache, and are dropped.
#ifndef HIPGEN_STD_ANNOTATED_PTR_H
#define HIPGEN_STD_ANNOTATED_PTR_H

#include "barrier.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)
#include <cuda/annotated_ptr>
#elif defined(__cplusplus)

#include <cstddef>
#include <type_traits>

namespace hipgen_extensions {

struct access_property {
  struct shared {};
  struct global {};
  struct normal {};
  struct persisting {};
  struct streaming {};

  constexpr access_property() {}
  constexpr access_property(global) {}
  template <class... Rest>
  constexpr access_property(normal, Rest...) {}
  template <class... Rest>
  constexpr access_property(persisting, Rest...) {}
  template <class... Rest>
  constexpr access_property(streaming, Rest...) {}
  template <class... Properties>
  constexpr access_property(const volatile void*, ::std::size_t, ::std::size_t, Properties...) {}
};

template <class T, class Property>
constexpr T* associate_access_property(T* pointer, Property) {
  return pointer;
}

template <class Shape, class Property>
HIPGEN_EVERYWHERE void apply_access_property(const volatile void*, Shape, Property) noexcept {}

// It leaves the memory's contents open, so they may stay.
HIPGEN_EVERYWHERE void discard_memory(volatile void*, ::std::size_t) noexcept {}

template <class T, class Property>
class annotated_ptr {
 public:
  using value_type = T;
  using size_type = ::std::size_t;
  using reference = T&;
  using pointer = T*;
  using const_pointer = const T*;
  using difference_type = ::std::ptrdiff_t;

  constexpr annotated_ptr() noexcept {}
  constexpr explicit annotated_ptr(T* given) : address(given) {}
  constexpr annotated_ptr(T* given, access_property) : address(given) {}
  template <class U, class Other,
            class = typename ::std::enable_if< ::std::is_convertible<U*, T*>::value>::type>
  constexpr annotated_ptr(const annotated_ptr<U, Other>& other) : address(other.get()) {}

  constexpr T* get() const noexcept { return address; }
  constexpr T* operator->() const { return address; }
  constexpr T& operator*() const { return *address; }
  constexpr T& operator[](difference_type index) const { return address[index]; }
  constexpr difference_type operator-(annotated_ptr other) const { return address - other.address; }
  constexpr explicit operator bool() const noexcept { return address; }

 private:
  T* address = nullptr;
};

}  // namespace hipgen_extensions

#endif
#endif
