// Takes the place of <nv/target>: macros that choose statements by where they run. The device is an sm_80.
// Two of them are renamed, because rocThrust has narrower macros of the same names.
#ifndef HIPGEN_STD_TARGET_H
#define HIPGEN_STD_TARGET_H

#include "../platform.h"

#if defined(HIPGEN_ON_NVIDIA)

#include <nv/target>
#define HIPGEN_NV_IF_TARGET NV_IF_TARGET
#define HIPGEN_NV_ANY_TARGET NV_ANY_TARGET

#else

// A condition is 1 or 0, so that it can be pasted to the name of a macro.
#ifdef __HIP_DEVICE_COMPILE__
#define NV_IS_DEVICE 1
#define NV_IS_HOST 0
#else
#define NV_IS_DEVICE 0
#define NV_IS_HOST 1
#endif
#define HIPGEN_NV_ANY_TARGET 1
#define NV_NO_TARGET 0

#define NV_PROVIDES_SM_35 NV_IS_DEVICE
#define NV_PROVIDES_SM_37 NV_IS_DEVICE
#define NV_PROVIDES_SM_50 NV_IS_DEVICE
#define NV_PROVIDES_SM_52 NV_IS_DEVICE
#define NV_PROVIDES_SM_53 NV_IS_DEVICE
#define NV_PROVIDES_SM_60 NV_IS_DEVICE
#define NV_PROVIDES_SM_61 NV_IS_DEVICE
#define NV_PROVIDES_SM_62 NV_IS_DEVICE
#define NV_PROVIDES_SM_70 NV_IS_DEVICE
#define NV_PROVIDES_SM_72 NV_IS_DEVICE
#define NV_PROVIDES_SM_75 NV_IS_DEVICE
#define NV_PROVIDES_SM_80 NV_IS_DEVICE
#define NV_PROVIDES_SM_86 0
#define NV_PROVIDES_SM_87 0
#define NV_PROVIDES_SM_89 0
#define NV_PROVIDES_SM_90 0
#define NV_PROVIDES_SM_100 0
#define NV_PROVIDES_SM_101 0
#define NV_PROVIDES_SM_103 0
#define NV_PROVIDES_SM_110 0
#define NV_PROVIDES_SM_120 0

#define NV_IS_EXACTLY_SM_35 0
#define NV_IS_EXACTLY_SM_37 0
#define NV_IS_EXACTLY_SM_50 0
#define NV_IS_EXACTLY_SM_52 0
#define NV_IS_EXACTLY_SM_53 0
#define NV_IS_EXACTLY_SM_60 0
#define NV_IS_EXACTLY_SM_61 0
#define NV_IS_EXACTLY_SM_62 0
#define NV_IS_EXACTLY_SM_70 0
#define NV_IS_EXACTLY_SM_72 0
#define NV_IS_EXACTLY_SM_75 0
#define NV_IS_EXACTLY_SM_80 NV_IS_DEVICE
#define NV_IS_EXACTLY_SM_86 0
#define NV_IS_EXACTLY_SM_87 0
#define NV_IS_EXACTLY_SM_89 0
#define NV_IS_EXACTLY_SM_90 0
#define NV_IS_EXACTLY_SM_100 0
#define NV_IS_EXACTLY_SM_101 0
#define NV_IS_EXACTLY_SM_103 0
#define NV_IS_EXACTLY_SM_110 0
#define NV_IS_EXACTLY_SM_120 0
#define NV_HAS_FEATURE_SM_90a 0
#define NV_HAS_FEATURE_SM_100a 0

// The statements come in parentheses, which protect their commas, or else bare.
#define HIPGEN_NV_PASTE_NOW(first, ...) first##__VA_ARGS__
#define HIPGEN_NV_PASTE(first, ...) HIPGEN_NV_PASTE_NOW(first, __VA_ARGS__)
#define HIPGEN_NV_OPEN(...) HIPGEN_NV_OPEN __VA_ARGS__
#define HIPGEN_NV_DROP_HIPGEN_NV_OPEN
#define HIPGEN_NV_BLOCK(statements) {HIPGEN_NV_PASTE(HIPGEN_NV_DROP_, HIPGEN_NV_OPEN statements)}

#define HIPGEN_NV_CHOOSE_1(yes, no) yes
#define HIPGEN_NV_CHOOSE_0(yes, no) no
#define HIPGEN_NV_CHOOSE_NOW(condition) HIPGEN_NV_CHOOSE_##condition
#define HIPGEN_NV_CHOOSE(condition) HIPGEN_NV_CHOOSE_NOW(condition)

#define NV_IF_ELSE_TARGET(condition, yes, no) HIPGEN_NV_BLOCK(HIPGEN_NV_CHOOSE(condition)(yes, no))
#define HIPGEN_NV_IF(condition, yes, no, ...) NV_IF_ELSE_TARGET(condition, yes, no)
#define HIPGEN_NV_IF_TARGET(...) HIPGEN_NV_IF(__VA_ARGS__, (), ())

// The first whose condition holds, of up to eight pairs of a condition and its statements.
#define HIPGEN_NV_FIRST(a, A, b, B, c, C, d, D, e, E, f, F, g, G, h, H, ...)                                   \
  HIPGEN_NV_CHOOSE(a)(A, HIPGEN_NV_CHOOSE(b)(B, HIPGEN_NV_CHOOSE(c)(C, HIPGEN_NV_CHOOSE(d)(D,                  \
  HIPGEN_NV_CHOOSE(e)(E, HIPGEN_NV_CHOOSE(f)(F, HIPGEN_NV_CHOOSE(g)(G, HIPGEN_NV_CHOOSE(h)(H,                  \
  (static_assert(false, "hipgen reads only eight cases of NV_DISPATCH_TARGET");)))))))))
#define NV_DISPATCH_TARGET(...) \
  HIPGEN_NV_BLOCK(HIPGEN_NV_FIRST(__VA_ARGS__, 1, (), 0, , 0, , 0, , 0, , 0, , 0, , 0))

#endif
#endif
