"""In these sources `@name` is the toolkit's and must be renamed; every other name must stay."""

import re

import pytest

from hipgen.cxx.source import Source

TWINS = {
    "warpSize": "hipgen_warp_size",
    "__shfl_sync": "hipgen_shfl_sync",
    "cudaError": "hipError_t",
    "CUstream_st": "ihipStream_t",
    "cub": "hipcub",
}


def both(marked):
    expected = re.sub(r"@(\w+)", lambda name: TWINS.get(name[1], name[1].replace("cuda", "hip")), marked)
    return marked.replace("@", ""), expected


def names(translator, text):
    return translator.own_names(Source(text.encode()))


@pytest.mark.parametrize(
    "marked",
    [
        # The project's own.
        "static int cudaFree(int n) { return n; } int x = cudaFree(1) + @cudaMalloc(0, 0);",
        "#define cudaMemcpyAsync(...) log()\nvoid f() { cudaMemcpyAsync(); }",
        "struct cudaDeviceProp { int n; }; cudaDeviceProp p;",
        "typedef struct { int n; } cudaExtent; cudaExtent e;",
        "using cudaStream_t = int; cudaStream_t s;",
        "enum Status { ok, cudaSuccess = 3 }; Status s = cudaSuccess;",
        "#ifndef MINE_H\n#define MINE_H\ntypedef int cudaError_t; cudaError_t e;\n#endif",
        # In a scope of its own.
        "namespace my { int cudaFree(void* p) { return ::@cudaFree(p); } int a = cudaFree(0); }"
        " int b = my::cudaFree(0) + @cudaFree(0);",
        "namespace a::my { int cudaFree(); } void f() { using namespace a::my; cudaFree(); }"
        " void g() { @cudaFree(0); }",
        "enum class E { cudaSuccess }; bool b = int(E::cudaSuccess) == @cudaSuccess;",
        "struct Pool { void cudaFree(); }; void Pool::cudaFree() { ::@cudaFree(0); }"
        " void f(Pool* p) { p->cudaFree(); @cudaFree(0); }",
        "void f() { @cudaError_t cudaError = g(); h(cudaError); } @cudaError g();",
        # Not definitions.
        "typedef struct @CUstream_st* @cudaStream_t; @cudaStream_t s;",
        'extern "C" @cudaError_t @cudaFree(void*); int x = @cudaFree(0);',
        "namespace @cub { template <> struct Traits<H> {}; } @cub::Sum s;",
        "void f() { CHECK @cudaFree(0); if (x) {} else @cudaFree(0); x && @cudaFree(0); }",
        "API @cudaError_t (*hook)(const @cudaStream_t, @cudaEvent_t);",
        "f(\n#if A\n other\n#else\n @cudaFree\n#endif\n);",
        "void f(IN @cudaStream_t, OUT @cudaEvent_t);",
        # Overloads join the twin.
        "template <class T> @cudaError_t @cudaFree(Box<T>& b) { return b.free(); } int x = @cudaFree(0);",
        "template <class T> int @cudaFree(Box<T>& b) { return @cudaFree(b.p); } int x = @cudaFree(0);",
        "__device__ V @__shfl_sync(unsigned m, V v, int l) { return v; } int x = @__shfl_sync(1, 2, 3);",
        # Stand-ins that ROCm may skip, and shims.
        "#ifndef USE_CUDA\ntypedef int @cudaError_t;\n#endif\n@cudaError_t e;",
        "#ifdef TRACE\n#define @cudaFree(p) traced(p)\n#endif\nint x = @cudaFree(0);",
        "#if OLD\n#define __shfl_sync(m, v, l) old(v, l)\n#endif\nint x = @__shfl_sync(1, 2, 3);",
        "#ifdef __HIP__\n#undef cudaMalloc\n#define cudaMalloc hipMalloc\n#endif\nint x = @cudaMalloc(0, 0);",
        "#if AMD\nconstexpr auto cudaSuccess = hipSuccess;\n#endif\nint x = @cudaSuccess;",
        "#define cudaFree musaFree\nint x = @cudaFree(0);",
        # The built-in, the device's property and the project's own.
        "int a = i * @warpSize; int b = f(i * @warpSize, i > @warpSize); int c[] = {i * @warpSize, 1};",
        "void f(P p) { int warpSize = p.warpSize; g(warpSize); } int h() { return @warpSize; }",
        "void f(int n, const int& warpSize) { g(warpSize); } int h() { return @warpSize; }",
        "void f(int warpSize); int h() { return @warpSize; }",
        "void f() { for (int warpSize = 1; warpSize < 9; ++warpSize) { g(warpSize); } g(@warpSize); }",
        "void f() { int n, warpSize; g(warpSize); }",
        "template <int warpSize, int n> int f() { return warpSize; } int h() { return @warpSize; }",
        "template <class T> struct alignas(8) S : B { int f() { return warpSize; } unsigned warpSize; };"
        " struct D : S<int> { int g() { return warpSize; } }; int h() { return @warpSize; }",
        "struct S { S(int n); int a, warpSize; }; S::S(int n) : warpSize(n) {} int h() { return @warpSize; }",
        "#define HALF (@warpSize / 2)\nint f(int @warpSize) { return HALF; }",
        # A branch written for HIP keeps HIP's meaning, where HIP has one.
        "#ifdef __HIP_PLATFORM_AMD__\nx = __shfl(warpSize, @cudaSuccess);\n#else\nx = @warpSize;\n#endif",
        "#if defined(A) || defined(__HIPCC__)\nx = @warpSize;\n#endif",
    ],
)
def test_within_a_file(hipify, marked):
    source, expected = both(marked)
    assert hipify(source) == expected


@pytest.mark.parametrize(
    ("header", "marked"),
    [
        ("inline int cudaFree(int) { return 0; }", "int x = cudaFree(1);"),
        ("#ifndef GPU\ninline int cudaFree(int) { return 0; }\n#endif", "int x = @cudaFree(0);"),
        ("inline void f(int warpSize) {}", "int x = @warpSize;"),
        (
            "class Grid { int warpSize; int f(); };",
            "int Grid::f() { return warpSize; } __global__ void k() { g(@warpSize); }",
        ),
    ],
)
def test_across_files(translator, hipify, header, marked):
    source, expected = both(marked)
    assert hipify(source, own_names=names(translator, header)[0]) == expected


def test_a_prototype_is_only_a_declaration(translator):
    assert names(translator, "int cudaFree(int); extern int cudaSuccess;") == (
        set(),
        {"cudaFree", "cudaSuccess"},
    )
