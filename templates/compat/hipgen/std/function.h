// Takes the place of <nvfunctional>: a std::function for both the host and the device.
#ifndef HIPGEN_STD_FUNCTION_H
#define HIPGEN_STD_FUNCTION_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA) && defined(__CUDACC__)
#include <nvfunctional>
#elif defined(__cplusplus)

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace nvstd {

template <class Signature>
class function;

template <class Result, class... Arguments>
class function<Result(Arguments...)> {
  template <class Target, class Gives = decltype(std::declval<Target&>()(std::declval<Arguments>()...))>
  using if_callable = typename std::enable_if<!std::is_same<Target, function>::value &&
                                              (std::is_void<Result>::value ||
                                               std::is_convertible<Gives, Result>::value)>::type;

 public:
  typedef Result result_type;

  HIPGEN_EVERYWHERE function() noexcept {}
  HIPGEN_EVERYWHERE function(std::nullptr_t) noexcept {}
  HIPGEN_EVERYWHERE function(const function& other) { copy(other); }
  template <class Target, class = if_callable<Target> >
  HIPGEN_EVERYWHERE function(Target target) {
    if (!is_null(target)) hold(target);
  }
  HIPGEN_EVERYWHERE ~function() { *this = nullptr; }

  HIPGEN_EVERYWHERE function& operator=(function other) {
    *this = nullptr;
    copy(other);
    return *this;
  }
  HIPGEN_EVERYWHERE function& operator=(std::nullptr_t) {
    if (invoke) manage(*this, nullptr);
    invoke = nullptr;
    return *this;
  }
  HIPGEN_EVERYWHERE void swap(function& other) {
    const function first = *this;
    *this = other;
    other = first;
  }

  HIPGEN_EVERYWHERE explicit operator bool() const noexcept { return invoke; }
  HIPGEN_EVERYWHERE Result operator()(Arguments... arguments) const {
    return invoke(target, static_cast<Arguments&&>(arguments)...);
  }

  friend HIPGEN_EVERYWHERE void swap(function& a, function& b) { a.swap(b); }
  friend HIPGEN_EVERYWHERE bool operator==(const function& f, std::nullptr_t) noexcept { return !f; }
  friend HIPGEN_EVERYWHERE bool operator==(std::nullptr_t, const function& f) noexcept { return !f; }
  friend HIPGEN_EVERYWHERE bool operator!=(const function& f, std::nullptr_t) noexcept { return bool(f); }
  friend HIPGEN_EVERYWHERE bool operator!=(std::nullptr_t, const function& f) noexcept { return bool(f); }

 private:
  template <class Target>
  HIPGEN_EVERYWHERE static bool is_null(const Target&) {
    return false;
  }
  template <class Target>
  HIPGEN_EVERYWHERE static bool is_null(Target* pointer) {
    return !pointer;
  }
  template <class Other>
  HIPGEN_EVERYWHERE static bool is_null(const function<Other>& other) {
    return !other;
  }

  // The device's heap is slow, so a small target lives in the object.
  template <class Target>
  HIPGEN_EVERYWHERE void hold(const Target& given) {
    const bool fits = sizeof(Target) <= sizeof(room) && alignof(Target) <= alignof(void*);
    target = ::new (fits ? static_cast<void*>(room) : ::operator new(sizeof(Target))) Target(given);
    invoke = invoke_as<Target>;
    manage = manage_as<Target>;
  }

  template <class Target>
  HIPGEN_EVERYWHERE static Result invoke_as(void* target, Arguments&&... arguments) {
    return static_cast<Result>((*static_cast<Target*>(target))(static_cast<Arguments&&>(arguments)...));
  }

  // Copies the owner's target to another function, or destroys it if there is none.
  template <class Target>
  HIPGEN_EVERYWHERE static void manage_as(const function& owner, function* other) {
    Target* target = static_cast<Target*>(owner.target);
    if (other) return other->hold(*target);
    target->~Target();
    if (owner.target != owner.room) ::operator delete(owner.target);
  }

  HIPGEN_EVERYWHERE void copy(const function& other) {
    if (other) other.manage(other, this);
  }

  Result (*invoke)(void*, Arguments&&...) = nullptr;
  void (*manage)(const function&, function*);
  void* target;
  void* room[3];
};

}  // namespace nvstd

#endif
#endif
