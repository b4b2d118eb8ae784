"""Which branch of an `#if` is taken, as the real preprocessor sees the translated text."""

import pytest
from support import run

from hipgen.base.resources import TEMPLATES

PTX = 'asm("mma.sync;");'
PURE_PTX = 'asm("vshr.u32.u32.u32.clamp %0.h0, %1, %2, 0;" : "=r"(r) : "r"(x), "r"(n));'
ATOMIC_PTX = 'asm volatile("atom.cluster.add.u32 %0, [%1], %2;" : "=r"(r) : "l"(p), "r"(n));'
HIP_HOST = ["-D__HIP__", "-D__HIPCC__"]
HIP_DEVICE = [*HIP_HOST, "-D__HIP_DEVICE_COMPILE__"]


@pytest.fixture
def taken(hipify, tmp_path):
    def preprocess(source, flags=HIP_DEVICE):
        (tmp_path / "unit").write_text(hipify(source.replace("|", "\n").replace("\n\n", "||")) + "\n")
        version = TEMPLATES / "compat/hipgen/version.h"
        return run(
            "c++", "-E", "-P", "-xc++", "-include", version, *flags, "unit", cwd=tmp_path
        ).stdout.strip()

    return preprocess


@pytest.mark.cxx
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if __CUDA_ARCH__ >= 700|new|#else|old|#endif", "new"),
        ("#if CUDA_VERSION >= 11000 && __CUDACC_VER_MAJOR__ > 10|new|#else|old|#endif", "new"),
        ("#ifdef __NVCC__|gpu|#endif", "gpu"),
        # A branch for HIP is still the one taken.
        ("#if defined(__CUDACC__)|cuda|#elif defined(__HIPCC__)|hip|#endif", "hip"),
        ("#if __CUDA_ARCH__ > 300|cuda|#elif __HIP_DEVICE_COMPILE__|hip|#endif", "hip"),
        ("#ifdef __CUDACC__|cuda|#else|  #ifdef __HIP__|hip|  #endif|#endif", "hip"),
        ("#if defined(__CUDACC__) && !defined(__HIPCC__)|cuda|#else|hip|#endif", "hip"),
        ("#if defined(__CUDACC__)|cuda|#elif defined(USE_ROCM)|hip|#endif", "cuda"),
        # The newest branch that can be ported.
        (f"#if __CUDA_ARCH__ >= 800|{PTX}|#elif __CUDA_ARCH__ >= 600|mid|#else|old|#endif", "mid"),
        (f"#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 700|old|#else|{PTX}|#endif", "old"),
        ("#if __CUDA_ARCH__ >= 700|__isConstant(p);|#else|old|#endif", "old"),
        (f"#if __CUDA_ARCH__ >= 700|#if FAST|{PTX}|#endif|#else|old|#endif", "old"),
        (f"#if __CUDA_ARCH__ >= 700|#ifndef __HIP__|{PTX}|#endif|new|#else|old|#endif", "new"),
        ("#if __CUDA_ARCH__ >= 700|#include <cuda/ptx>|#endif|rest", "rest"),
        (f"#if __CUDA_ARCH__ >= 700|__device__ void helper() {{ {PTX} }}|#endif|rest", "rest"),
        (f"#ifdef __NVCC__|{PTX}|#else|plain|#endif", "plain"),
        (f"#ifdef __CUDA_ARCH__|{PURE_PTX}|#else|r = x >> n;|#endif", "r = x >> n;"),
        # No branch that would silently do less.
        ("#if CUDART_VERSION >= 12030|cudaGraphConditionalHandle h;|#endif", "cudaGraphConditionalHandle h;"),
        (f"#if __CUDA_ARCH__ >= 700|{PTX}|#endif", PTX),
        (f"#if __CUDA_ARCH__ >= 700|{PTX}|#else|(void)x; return 0;|#endif", PTX),
        (f"#if __CUDA_ARCH__ >= 700|{PTX}|#else|assert(false);|#endif", PTX),
        (f"#ifdef __CUDA_ARCH__|{PURE_PTX}|#else|r = other;|#endif", PURE_PTX),
        (f"#ifdef __CUDA_ARCH__|{ATOMIC_PTX}|#else|r = *p += n;|#endif", ATOMIC_PTX),
        (f"#ifdef __CUDA_ARCH__|{PTX}|#else|on_the_host();|#endif", PTX),
    ],
)
def test_on_the_device(taken, source, expected):
    assert taken(source) == expected


@pytest.mark.cxx
def test_on_the_host(taken):
    source = "#ifdef __CUDA_ARCH__|device|#elif defined(__CUDACC__)|host pass|#else|host compiler|#endif"
    assert taken(source, HIP_HOST) == "host pass"
    assert taken(source, []) == "host compiler"
    assert taken("#ifdef CUDART_VERSION|included|#else|not included|#endif", []) == "not included"
