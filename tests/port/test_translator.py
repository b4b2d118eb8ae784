"""Names, includes and launches."""

import pytest

from hipgen.catalog.names import load_table
from hipgen.port.context import Destination
from hipgen.port.preludes import prelude
from hipgen.port.translator import Translator


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("cudaError_t e = ::cudaMalloc(&p, n);", "hipError_t e = ::hipMalloc(&p, n);"),
        ("#define FREE(p) \\\n  cudaFree(p)", "#define FREE(p) \\\n  hipFree(p)"),
        ("#include <cuda_runtime.h> // cudaFree", "#include <hip/hip_runtime.h> // cudaFree"),
        (' # include "cuda_runtime_api.h"', ' # include "hip/hip_runtime_api.h"'),
        ("#if __has_include(<cuda_fp16.h>)\n#endif", "#if __has_include(<hip/hip_fp16.h>)\n#endif"),
        ("thrust::cuda::par; thrust :: system::cuda::tag", "thrust::hip::par; thrust :: system::hip::tag"),
        ("namespace prim = cub; cub::Sum sum;", "namespace prim = hipcub; hipcub::Sum sum;"),
        ("typedef cub::WarpReduce<int> WarpReduce;", "typedef hipgen_cub::WarpReduce<int> WarpReduce;"),
        ("namespace p = cub; p::WarpScan<int> s;", "namespace p = hipcub; hipgen_cub::WarpScan<int> s;"),
        ("using namespace cub; WarpScan<int> s;", "using namespace hipcub; hipgen_cub::WarpScan<int> s;"),
        (
            "int3 a{1}, b, c = {x, y}; f(int2{1}, d{1});",
            "int3 a{1, 0, 0}, b, c = {x, y, 0}; f(int2{1, 0}, d{1});",
        ),
        (
            "float2 sums[N] = { 0.f }; float2 copy{other};",
            "float2 sums[N] = {  }; float2 copy{HIPGEN_BRACED(float2, 2, other)};",
        ),
        ("#define S(way) __shfl_##way##_sync", "#define S(way) hipgen_shfl_##way##_sync"),
        ("k<< <a, b>> >(x);", "k<<< a, b >>>(x);"),
        ("k < < < a, b >\n> > (x);", "k <<<   a, b \n >>> (x);"),
        ("k<<<f<g<h<int>> >(1), b>> >(x);", "k<<<f<g<h<int>> >(1), b >>>(x);"),
        ("__device__ __launch_bounds__(64) int f();", "__device__ HIPGEN_IGNORED(64) int f();"),
        ("__global__ __launch_bounds__(64, 2) void f();", "__global__ HIPGEN_LAUNCH_BOUNDS(64, 2) void f();"),
    ],
)
def test_rewritten(hipify, source, expected):
    assert hipify(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        '"cudaMalloc" R"x(cudaFree)" cudaFree)x" /* cudaFree */ // cudaFree \\\n cudaFree',
        "my_cudaMalloc(); cudaMalloc2(); cudaMallocé(); cudaMalloc$();",
        '#include "backend/cuda.h"\n#include <mine/cub/cudaMalloc.h>\n#include <cudnn.h>',
        "#error cudaMalloc needs cuda_runtime.h",
        "at::cuda::stream(); int cuda;",
        "friend O& operator<< <T>(O&, V<V<V<T>> >(x));",
        "vector<vector<vector<int>> >(3);",
        'asm("mov.u32 %0, %%smid; add.u32 %0, %0, 1;" : "=r"(r));',
    ],
)
def test_unchanged(hipify, source):
    assert hipify(source) == source


def test_a_header_of_the_tree_keeps_its_name(hipify):
    assert hipify('#include "cuda.h"', own_headers=frozenset({"cuda.h"})) == '#include "cuda.h"'


def test_marks_line_ends_and_encodings_survive(translator):
    source = b"\xef\xbb\xbf#include <cuda.h>\r\n// caf\xe9 \x93\r\ncudaFree(0);\rcudaFree(0);"
    expected = source.replace(b"cuda.h", b"hip/hip_runtime.h").replace(b"cudaFree", b"hipFree")
    assert translator.translate(source).text == expected


def test_a_users_mappings_come_before_the_layer(tmp_path):
    table = load_table(
        tmp_path,
        names={"__shfl_sync": "my_shuffle", "lib::cuda": "rocm_lib"},
        headers={"cuda_bf16.h": "my_bf16.h"},
    )
    translation = Translator(table).translate(b"#include <cuda_bf16.h>\n__shfl_sync(lib::\ncuda::x);")
    assert (translation.text, translation.topics) == (
        b"#include <my_bf16.h>\nmy_shuffle(rocm_lib\n::x);",
        frozenset(),
    )


def test_only_what_is_used_is_included(translator):
    topics = translator.translate(b"__global__ void f() { __trap(); /* __dp4a */ }").topics
    assert topics == {"language/intrinsics"}
    assert prelude([], device=False).count("#include") == 1
    assert "<hipgen/language/device_unit.h>" in prelude([], device=True)


def test_native_warps_are_set_before_any_header(tmp_path):
    topics = (
        Translator(load_table(tmp_path), Destination(native_warps=True)).translate(b"x = warpSize;").topics
    )
    text = prelude(topics, device=True)
    assert text.index("#define HIPGEN_NATIVE_WARPS") < text.index("#include")


def test_pasted_names_are_defined_in_the_prelude(translator):
    source = b"#define COPY(kind) cudaMemcpy ## kind\n#define MINE(x) custom##x\n"
    translation = translator.translate(source)
    text = prelude(translation.topics, device=False)
    assert translation.text == source
    assert "#define cudaMemcpyHostToDevice hipMemcpyHostToDevice\n" in text
    assert "cudaMalloc" not in text


@pytest.mark.parametrize(
    ("source", "topics"),
    [
        (b"#define GPU(name) CONCAT(cuda, name)", {"paste:cuda"}),
        (b"#define PREFIX cublas\n", {"paste:cublas"}),
        (b"#define SPACE at::cuda\nint f(bool cuda, int n);", set()),
    ],
)
def test_a_prefix_may_be_pasted_by_another_macro(translator, source, topics):
    translation = translator.translate(source)
    assert (translation.text, translation.topics) == (source, topics)
