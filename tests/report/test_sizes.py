import pytest
from findings import expect
from trees import MAIN

from hipgen.cxx.expressions import evaluate
from hipgen.cxx.macros import UNDEFINED, Macro

OVER, LAUNCH = "// error shared-memory", "// warning shared-memory"
SHARED_MEMORY = {
    "at the limit": "__global__ void k() { __shared__ float a[128][128]; a[0][0] = 1; }",
    "over it": f"__global__ void k() {{ __shared__ float a[128][129]; a[0][0] = 1; }} {OVER}",
    "never touched": "__global__ void k() { __shared__ float a[1 << 20]; }",
    "arrays add up in a kernel, not across": f"""
        __global__ void k() {{ __shared__ double a[5000]; a[0] = 1; }}
        __global__ void l() {{
          __shared__ __align__(16) volatile unsigned long long a[5000];
          __shared__ float4 b[1000], c[1000]; {OVER}
          use(a, b, c);
        }}""",
    "constants of every kind": f"""
        #define SQUARE(x) ((x) * (x))
        typedef double real;
        enum {{ kOne = 1, kTwo = 2 }};
        static constexpr int kTile = 32 * kTwo;
        __global__ void k() {{ __shared__ real a[SQUARE(kTile)][kTwo + kOne]; use(a); }} {OVER}""",
    "a smaller tile on ROCm": """
        #ifdef __HIP_PLATFORM_AMD__
        constexpr int kTile = 64;
        #else
        constexpr int kTile = 256;
        #endif
        __global__ void k() { __shared__ float a[kTile * kTile]; use(a); }""",
    "template parameters hide constants": """
        constexpr int N = 1 << 20;
        using T = double;
        template <int N> __global__ void k() { __shared__ float a[N]; use(a); }
        template <class T> __global__ void l() { __shared__ T a[20000]; use(a); }
        void f() { k<1><<<1, 1>>>(); l<char><<<1, 1>>>(); }""",
    "opt-in and launch": f"""
        void f() {{
          size_t bytes = 24 * 1024 * sizeof(int);
          cudaFuncSetAttribute(k<1, 2>, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes); {LAUNCH}
          k<1, 2><<<dim3(1, 2), 1, bytes, stream>>>(); {LAUNCH}
          cudaLaunchKernel((void*)k, 1, 1, arguments, bytes, 0); {LAUNCH}
          k<1, 2><<<1, 1, 64 << 10>>>();
        }}""",
    "a launch alone": f"__global__ void k() {{}}\nvoid f() {{ k<<<1, 1, 100000>>>(); }} {LAUNCH}",
    "static and dynamic together": f"""
        __global__ void k() {{ __shared__ char a[40000]; extern __shared__ char b[]; use(a, b); }}
        void f() {{ k<<<1, 1, 40000>>>(); }} {LAUNCH}""",
    "a variable that changes": """
        void f(int most) {
          int bytes = 96 * 1024;
          if (bytes > most) bytes = most;
          cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes); // note shared-memory
        }""",
}


@pytest.mark.parametrize("name", SHARED_MEMORY)
def test_shared_memory(tmp_path, name):
    expect(tmp_path, SHARED_MEMORY[name])


def test_constants_come_from_headers_and_settings(tmp_path):
    main = '#include "a.h"\n__global__ void k() {\n'
    main += f"__shared__ int a[kRows * COLUMNS * DEPTH]; use(a); }} {OVER}\n"
    files = {"main.cu": main + MAIN, "a.h": "const int kRows = 100;\n#define COLUMNS 100\n"}
    made = expect(tmp_path, files, 'defines = ["DEPTH=2"]\n')
    assert made.findings[0].message == (
        "k declares 80,000 bytes of shared memory, and a block on gfx90a can have 64 KiB"
    )


@pytest.mark.parametrize(("arch", "mark"), [(["gfx950"], ""), (["gfx950", "780M"], OVER)])
def test_the_smallest_target_sets_the_limit(tmp_path, arch, mark):
    expect(tmp_path, f"__global__ void k() {{ __shared__ char a[100000]; use(a); }} {mark}", arch=arch)


MACROS = {"TWO": Macro("1 + 1"), "LOOP": Macro("LOOP"), "UNSEEN": None, "TWICE": Macro("x + x", ("x",))}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("TWO * 3", 4),
        ("010 + 0x10 + 0b10 + 1UL", 27),
        ("1 ? 2 : UNSEEN", 2),
        ("defined TWO && !defined(NOTHING)", 1),
        ("0 && UNSEEN", 0),
        ("UNSEEN || 1", 1),
        ("UNSEEN + 1", None),
        ("defined(UNSEEN)", None),
        ("__has_feature(x)", None),
        ("LOOP", 0),
        ("static_cast<size_t>(3) * int(2)", 6),
        ("1 / 0", None),
        ("1.5", None),
        ("(1", None),
        ("(" * 5000, None),
        ("TWICE(" * 40 + "1" + ")" * 40, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_expressions(expression, value):
    assert evaluate(expression, lambda name: MACROS.get(name, UNDEFINED), lambda _: 0) == value
