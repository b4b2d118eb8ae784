// From here on a source sees NVRTC, and not HIP. So it takes CUDA's branches, as one vendor's code must.
#undef std
#undef INFINITY
#undef INT_MAX

#undef __HIP__
#undef __HIPCC__
#undef __HIPCC_RTC__
#undef __HIP_DEVICE_COMPILE__
#undef __HIP_PLATFORM_AMD__

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDA_RUNTIME_H__
#define __CUDA_ARCH__ HIPGEN_ASKED_ARCHITECTURE
#define __CUDA_ARCH_LIST__ HIPGEN_ASKED_ARCHITECTURE
#define __CUDACC_VER_MAJOR__ HIPGEN_CUDACC_VER_MAJOR
#define __CUDACC_VER_MINOR__ HIPGEN_CUDACC_VER_MINOR
#define __CUDACC_VER_BUILD__ HIPGEN_CUDACC_VER_BUILD
#define CUDART_VERSION HIPGEN_CUDA_VERSION
#define NULL __null

#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) \
  ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

namespace std {

#ifndef HIPGEN_OWN_MOVE
using hipgen_freestanding::forward;
using hipgen_freestanding::move;
#endif

#ifndef HIPGEN_OWN_LIST
template <class T>
class initializer_list {
  const T* first = nullptr;
  size_t count = 0;

 public:
  using value_type = T;
  using iterator = const T*;
  using const_iterator = const T*;
  constexpr initializer_list() = default;
  constexpr const T* begin() const { return first; }
  constexpr const T* end() const { return first + count; }
  constexpr size_t size() const { return count; }
};
#endif

}  // namespace std

#ifdef HIPGEN_RTC_LIBCUDACXX
namespace hipgen_std {}
namespace cuda {
namespace std {
using namespace ::hipgen_freestanding;
using namespace ::hipgen_std;
}  // namespace std
}  // namespace cuda
#endif
