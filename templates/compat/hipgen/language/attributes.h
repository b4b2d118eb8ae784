/* CUDA's function and parameter attributes. */
#ifndef HIPGEN_ATTRIBUTES_H
#define HIPGEN_ATTRIBUTES_H

#include "../platform.h"

#define HIPGEN_IGNORED(...)
#define HIPGEN_HINT

#ifdef _WIN32
#define HIPGEN_CALLBACK __stdcall
#else
#define HIPGEN_CALLBACK
#endif

/* Clang names a static device variable for other files from the host's first use of it on. */
#if defined(HIPGEN_AMD_COMPILER) && defined(__CLANG_RDC__)
#define HIPGEN_USED_BY_HOST(name) \
  __attribute__((unused)) static inline const volatile void* hipgen_address_of_##name() { return &name; }
#else
#define HIPGEN_USED_BY_HOST(name)
#endif

#ifdef HIPGEN_AMD_COMPILER

namespace hipgen {

constexpr int bound_threads(int threads, int = 0, int = 0) { return threads ? threads : 1024; }

/* HIP's second bound counts waves per SIMD unit, where CUDA's counts blocks per multiprocessor.
   A multiprocessor is taken to be four SIMD units, each of which holds at least eight waves. */
#if defined(__GFX8__) || defined(__GFX9__)
constexpr int lanes_of_a_multiprocessor = 4 * 64;
#else
constexpr int lanes_of_a_multiprocessor = 4 * 32;
#endif

constexpr int within_wave_limits(int waves) { return waves < 1 ? 1 : waves > 8 ? 8 : waves; }

constexpr int bound_waves(int threads, int blocks = 0, int = 0) {
  return within_wave_limits((threads * blocks + lanes_of_a_multiprocessor - 1) / lanes_of_a_multiprocessor);
}

} /* namespace hipgen */

#define HIPGEN_LAUNCH_BOUNDS(...)                                                      \
  __attribute__((amdgpu_flat_work_group_size(1, ::hipgen::bound_threads(__VA_ARGS__)), \
                 amdgpu_waves_per_eu(::hipgen::bound_waves(__VA_ARGS__))))
#define HIPGEN_MAXNREG(registers)
#define HIPGEN_GRID_CONSTANT

#elif defined(__CUDACC__)

#define HIPGEN_LAUNCH_BOUNDS(...) __launch_bounds__(__VA_ARGS__)
#define HIPGEN_MAXNREG(registers) __maxnreg__(registers)
#define HIPGEN_GRID_CONSTANT __grid_constant__

#else

/* CUDA's headers give this to host compilers too, and HIP's do not. */
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define HIPGEN_LAUNCH_BOUNDS(...)
#define HIPGEN_MAXNREG(registers)
#define HIPGEN_GRID_CONSTANT

#endif

#endif
