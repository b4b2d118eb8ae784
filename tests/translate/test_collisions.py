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
            "CUdeviceptr a = 0, b; f(a + 4, s.b += n, c + 1, a++);",
            "hipDeviceptr_t a = 0, b; f(a + HIPGEN_BYTES + 4, s.b += HIPGEN_BYTES + n, c + 1, a++);",
        ),
        (
            "__device__ float atomicMin(float* p, float v) { return atomicMin(q, 1); }",
            "__device__ float HIPGEN_PREFERRED atomicMin(float* p, float v) { return atomicMin(q, 1); }",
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
    assert ("vector_operators" in translator.translate(source.encode()).topics) == needed
