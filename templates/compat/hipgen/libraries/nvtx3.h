// Takes the place of <nvtx3/nvtx3.hpp>. Of an event's attributes ROCTX keeps the text.
#ifndef HIPGEN_NVTX3_H
#define HIPGEN_NVTX3_H

#include <string>

#include "nvtx.h"

namespace nvtx3 {

struct domain {
  struct global {};
};

struct rgb {
  constexpr rgb(uint8_t, uint8_t, uint8_t) {}
};

struct argb : rgb {
  constexpr argb(uint8_t, uint8_t red, uint8_t green, uint8_t blue) : rgb(red, green, blue) {}
};

struct color {
  constexpr color(uint32_t) {}
  constexpr color(rgb) {}
};

struct category {
  constexpr explicit category(uint32_t) {}
};

struct payload {
  template <class Number>
  constexpr explicit payload(Number) {}
};

struct message {
  message(const char* text) : text(text) {}
  message(const std::string& text) : text(text) {}
  std::string text;
};

template <class Domain = domain::global>
struct registered_string_in : message {
  using message::message;

  template <class Named>
  static const registered_string_in& get() {
    static const registered_string_in registered(Named::message);
    return registered;
  }
};

struct event_attributes {
  event_attributes() = default;
  template <class... Others>
  explicit event_attributes(const message& said, const Others&...) : text(said.text) {}
#define HIPGEN_DROPPED(Attribute) \
  template <class... Others>      \
  explicit event_attributes(const Attribute&, const Others&... others) : event_attributes(others...) {}
  HIPGEN_DROPPED(color)
  HIPGEN_DROPPED(category)
  HIPGEN_DROPPED(payload)
#undef HIPGEN_DROPPED

  std::string text;
};

template <class Domain = domain::global>
struct scoped_range_in {
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&... attributes) {
    roctxRangePushA(event_attributes(attributes...).text.c_str());
  }
  scoped_range_in(const scoped_range_in&) = delete;
  scoped_range_in& operator=(const scoped_range_in&) = delete;
  ~scoped_range_in() { roctxRangePop(); }
};

struct range_handle {
  roctx_range_id_t id;
};

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&... attributes) {
  return {roctxRangeStartA(event_attributes(attributes...).text.c_str())};
}

template <class Domain = domain::global>
void end_range_in(range_handle range) {
  roctxRangeStop(range.id);
}

template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes&... attributes) {
  roctxMarkA(event_attributes(attributes...).text.c_str());
}

using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;

template <class... Attributes>
range_handle start_range(const Attributes&... attributes) {
  return start_range_in(attributes...);
}

inline void end_range(range_handle range) { end_range_in(range); }

template <class... Attributes>
void mark(const Attributes&... attributes) {
  mark_in(attributes...);
}

}  // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(Domain) const ::nvtx3::scoped_range_in<Domain> hipgen_function_range(__func__);
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)

#endif
