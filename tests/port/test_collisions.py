"""What is distinct in CUDA and the same in HIP. test_layer.py compiles the results."""

import pytest


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "void ok(CUresult r); void ok(cudaError_t e);",
            "void ok(HIPGEN_DRIVER_STATUS r); void ok(hipError_t e);",
        ),
        ("void a(CUresult r); void b(cudaError_t e);", "void a(hipError_t r); void b(hipError_t e);"),
        ("case CUFFT_LICENSE_ERROR: case CUFFT_SUCCESS:", "case HIPGEN_NEVER(0): case HIPFFT_SUCCESS:"),
        ("{ case cudaSuccess: case CUDA_SUCCESS: }", "{ case hipSuccess: case HIPGEN_NEVER(1): }"),
        ("{ case cudaSuccess: } { case CUDA_SUCCESS: }", "{ case hipSuccess: } { case hipSuccess: }"),
        (
            "if (s == CUFFT_LICENSE_ERROR) return CUFFT_LICENSE_ERROR;",
            "if (s == HIPGEN_NEVER(0)) return CUFFT_LICENSE_ERROR;",
        ),
        (
            "CUdeviceptr a = 0, b; f(a + 4, b += n, c + 1, a++);",
            "hipDeviceptr_t a = 0, b; f(a + HIPGEN_BYTES + 4, b += HIPGEN_BYTES + n, c + 1, a++);",
        ),
        (
            "__device__ float atomicMin(float* p, float v) { return atomicMin(q, 1); }",
            "__device__ float HIPGEN_PREFERRED atomicMin(float* p, float v) { return atomicMin(q, 1); }",
        ),
        (
            "CUdeviceptr a = n; size_t u = a; f(a - 4, (a % 8), a->x, static_cast<CUdeviceptr>(u));",
            "hipDeviceptr_t a = (hipDeviceptr_t)(n); size_t u = HIPGEN_INTEGER_OF(a); "
            "f(a - HIPGEN_BYTES - 4, (HIPGEN_INTEGER_OF(a) % 8), a->x, "
            "HIPGEN_ADDRESS_CAST<hipDeviceptr_t>(u));",
        ),
        (
            "template <class T> __device__ T max(T a, T b); __device__ int2 max(int2 a, int2 b);",
            "template <class T> __device__ T HIPGEN_PREFERRED max(T a, T b); "
            "__device__ int2 max(int2 a, int2 b);",
        ),
        ("DEVICE float atomicMax(float*, float);", "DEVICE float HIPGEN_PREFERRED atomicMax(float*, float);"),
        ("#define VOTE(kind) __##kind##_sync", "#define VOTE(kind) hipgen_##kind##_sync"),
        (
            "template <class T> struct A { HD T& get(int = 0); T host(); __device__ ~A(); }; "
            "template <class T> T& A<T>::get(int i) {} T A<T>::host() {} A<T>::~A() {} T get(int) {}",
            "template <class T> struct A { HD T& get(int = 0); T host(); __device__ ~A(); }; "
            "template <class T> HD T& A<T>::get(int i) {} T A<T>::host() {} __device__ A<T>::~A() {} "
            "T get(int) {}",
        ),
        (
            "__device__ int f(int x); int f(int x) {} int f(Host h) {}",
            "__device__ int f(int x); __device__ int f(int x) {} int f(Host h) {}",
        ),
        ("#pragma once\nnamespace prims = cub;", "#pragma once\nnamespace prims = hipgen_hipcub;"),
        ("x ? a : int2{1};", "x ? a : int2{1, 0};"),
        ("struct cublasContext; struct cublasContext* h;", "struct hipgen_undefined; void* h;"),
        ("struct float2 a; struct float2 { float x, y; };", "float2 a; struct float2 { float x, y; };"),
        ("k<<<{a, b}, f(1, {2})>>>({3});", "k<<<dim3{a, b}, f(1, {2})>>>({3});"),
        (
            "__device__ curandStateMRG32k3a all[N][2]; "
            "extern __shared__ curandStateMRG32k3a some[]; curandStateMRG32k3a one;",
            "__device__ HIPGEN_STORAGE(hiprandStateMRG32k3a, all, [N][2]); "
            "extern __shared__ hiprandStateMRG32k3a some[]; hiprandStateMRG32k3a one;",
        ),
        (
            "__device__ void f() {\n#pragma unroll\nx = 1;\n#pragma unroll 2\nEACH(i) {}",
            "__device__ void f() {\n#pragma hipgen_unroll\nx = 1;\n#pragma unroll 2\nEACH(i) {}",
        ),
        (
            "float3 a{f(x, y)}, b = {x, y[0]};",
            "float3 a{HIPGEN_BRACED(float3, 3, f(x, y))}, b = {x, y[0], 0};",
        ),
        ("int4 a = {.y = 1, .z = 2};", "int4 a = {0, 1, 2, 0};"),
        (
            "int2 a[] = {1, 2, 3}, b[] = {{1}, {2, 3}};",
            "int2 a[] = {{1, 2}, {3, 0}}, b[] = {{1, 0}, {2, 3}};",
        ),
        (
            "int2 f(int2* a) { a[1] = {0}; v = {0}; return {0}; }",
            "int2 f(int2* a) { a[1] = {}; v = {0}; return {}; }",
        ),
        (
            "auto f() -> int2 { BODY(x) } int3 a{g<1, 2>()};",
            "auto f() -> int2 { BODY(x) } int3 a{g<1, 2>()};",
        ),
    ],
)
def test_rewritten(hipify, source, expected):
    assert hipify(source) == expected


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ("float3 operator+(float3 a, float3 b);", True),
        ("typedef float2 Complex; void operator*=(Complex& a, Complex b);", True),
        ("struct F { float3 operator()(float3 a); operator float3() const; };", False),
        ("Big operator+(Big a, Big b);", False),
    ],
)
def test_vector_operators_are_noticed(translator, source, needed):
    assert ("math/vector_operators" in translator.translate(source.encode()).topics) == needed


@pytest.mark.parametrize(
    "source",
    [
        "namespace gpu { __device__ int f(int x); } namespace cpu { int f(int x) {} }",
        "#if GPU\n__device__ int f(int x);\n#else\nint f(int x) {}\n#endif",
    ],
)
def test_another_function_of_the_name_stays_on_the_host(hipify, source):
    assert hipify(source) == source
