// Reads hipRTC's built-in header, so that it leaves a source the names that NVRTC leaves it.
//
// NVRTC has next to no standard library, so sources define `uint64_t` and `std::is_same` themselves, and
// often
// `__half` too. So those names stand for others while hipRTC's header and the layer are read.
#define __HIPCC_RTC__ 1
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)

#ifdef HIPGEN_RTC_HALF
#define HIP_INCLUDE_HIP_HIP_FP16_H
#else
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H
#endif
#ifdef HIPGEN_RTC_COMPLEX
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H
#else
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COMPLEX_H
#endif
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COOPERATIVE_GROUPS_HELPER_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COOPERATIVE_GROUPS_H
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __HIP_NO_HALF_OPERATORS__ 1
#endif
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __HIP_NO_HALF_CONVERSIONS__ 1
#endif

#pragma clang system_header
#include "freestanding.h"

#define std hipgen_freestanding
#include "../math/vector_operators.h"
#undef std

#define std hipgen_of_hiprtc
#define int32_t hipgen_int32_t
#define int64_t hipgen_int64_t
#define uint32_t hipgen_uint32_t
#define uint64_t hipgen_uint64_t
#define uchar hipgen_uchar
#define ushort hipgen_ushort
#define uint hipgen_uint
#define ulong hipgen_ulong
#define ullong hipgen_ullong
#include <hiprtc_runtime.h>
#undef std
#undef int32_t
#undef int64_t
#undef uint32_t
#undef uint64_t
#undef uchar
#undef ushort
#undef uint
#undef ulong
#undef ullong

#define std hipgen_freestanding
#define INFINITY __builtin_inff()
#define INT_MAX __INT_MAX__
#include "../language/device_unit.h"
#include "../version.h"
