// Takes the place of <cuda/stream_ref>.
#ifndef HIPGEN_STD_STREAM_REF_H
#define HIPGEN_STD_STREAM_REF_H

#include "extensions.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)
#include <cuda/stream_ref>
#elif defined(__cplusplus)

#include <hip/hip_runtime_api.h>

#include <stdexcept>
#include <string>

namespace hipgen_extensions {

struct cuda_error : ::std::runtime_error {
  cuda_error(hipError_t status, const char* message)
      : runtime_error(::std::string(hipGetErrorName(status)) + ": " + message) {}
};

class stream_ref {
 public:
  using value_type = hipStream_t;

  stream_ref() = default;
  constexpr stream_ref(hipStream_t given) noexcept : stream(given) {}
  stream_ref(int) = delete;
  stream_ref(::std::nullptr_t) = delete;

  constexpr hipStream_t get() const noexcept { return stream; }
  void wait() const { require(hipStreamSynchronize(stream), "cannot wait for the stream"); }
  void sync() const { wait(); }
  bool ready() const {
    const hipError_t status = hipStreamQuery(stream);
    if (status != hipErrorNotReady) require(status, "cannot query the stream");
    return status == hipSuccess;
  }

  friend constexpr bool operator==(stream_ref a, stream_ref b) noexcept { return a.stream == b.stream; }
  friend constexpr bool operator!=(stream_ref a, stream_ref b) noexcept { return a.stream != b.stream; }

 private:
  static void require(hipError_t status, const char* message) {
    if (status == hipSuccess) return;
    (void)hipGetLastError();
#ifdef __cpp_exceptions
    throw cuda_error(status, message);
#else
    ::std::abort();
#endif
  }

  hipStream_t stream = nullptr;
};

}  // namespace hipgen_extensions

#endif
#endif
