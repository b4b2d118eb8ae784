// Makes threadIdx.x and its kind plain unsigned values on ROCm 5, as in CUDA and from ROCm 6 on.
//
// There they are empty objects that convert, which printf prints as garbage and templates such as
// min refuse. Their class template is specialised here, before HIP defines it.
#ifndef HIPGEN_COORDINATES_H
#define HIPGEN_COORDINATES_H

#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR == 5
#include <hip/amd_detail/amd_hip_common.h>
// After that, which tells the vector types which compiler reads them.
#include <hip/hip_runtime_api.h>

template <typename F>
struct __HIP_Coordinates;

namespace hipgen {

template <class Read>
struct coordinates {
  // HIP declares operators for these.
  struct __X {};
  struct __Y {};
  struct __Z {};

  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;
  __device__ static unsigned get_x() { return Read()(0); }
  __device__ static unsigned get_y() { return Read()(1); }
  __device__ static unsigned get_z() { return Read()(2); }

  __device__ operator dim3() const { return dim3(get_x(), get_y(), get_z()); }
  __device__ operator uint3() const { return make_uint3(get_x(), get_y(), get_z()); }
};

}  // namespace hipgen

#define HIPGEN_COORDINATES(Read) \
  struct Read;                   \
  template <>                    \
  struct __HIP_Coordinates<Read> : hipgen::coordinates<Read> {};
HIPGEN_COORDINATES(__HIP_ThreadIdx)
HIPGEN_COORDINATES(__HIP_BlockIdx)
HIPGEN_COORDINATES(__HIP_BlockDim)
HIPGEN_COORDINATES(__HIP_GridDim)
#undef HIPGEN_COORDINATES

#endif
#endif
