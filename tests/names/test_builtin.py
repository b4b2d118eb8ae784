"""The table that ships with hipgen."""

import re

import pytest

from hipgen.catalog.names import Name, load_table
from hipgen.catalog.names.builtin import builtin_table

TABLE = builtin_table()


@pytest.mark.parametrize(
    ("cuda", "hip", "library"),
    [
        ("cudaMalloc", "hipMalloc", "cudart"),
        ("cudaDeviceProp", "hipDeviceProp_t", "cudart"),
        ("cudaMallocHost", "hipHostMalloc", "cudart"),
        ("cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount", "cudart"),
        ("cudaThreadSynchronize", "hipDeviceSynchronize", "cudart"),  # gone in CUDA 13
        ("cudaBindTexture", "hipBindTexture", "cudart"),  # gone in CUDA 12
        ("cudaGraphSetConditional", "", "cudart"),  # only kernels see it
        ("CUDA_R_16BF", "HIP_R_16BF", "cudart"),
        ("CUDART_PI_F", "HIP_PI_F", "cudart"),
        ("make_cuDoubleComplex", "make_hipDoubleComplex", "cudart"),
        ("cuCmulf", "hipCmulf", "cudart"),
        ("nv_bfloat16", "__hip_bfloat16", "cudart"),
        ("nv_half2", "__half2", "cudart"),
        ("__nv_fp8_e4m3", "__hip_fp8_e4m3", "cudart"),
        ("CUresult", "hipError_t", "cuda_driver"),
        ("CUDA_ERROR_INVALID_VALUE", "hipErrorInvalidValue", "cuda_driver"),
        ("CUstream_st", "ihipStream_t", "cuda_driver"),
        ("cuMemAlloc", "hipMalloc", "cuda_driver"),
        # Each of these has a namesake in HIP that means something else.
        ("cuLaunchKernel", "hipModuleLaunchKernel", "cuda_driver"),
        ("cuStreamCreate", "hipStreamCreateWithFlags", "cuda_driver"),
        ("cuGetErrorString", "hipDrvGetErrorString", "cuda_driver"),
        ("cuMemcpy2D", "hipMemcpyParam2D", "cuda_driver"),
        ("cuCtxSynchronize", "hipDeviceSynchronize", "cuda_driver"),
        ("cuMemcpy", "", "cuda_driver"),
        ("cublasDataType_t", "hipDataType", "cublas"),
        ("CUDART_VERSION", "", "cudart"),
        ("CUDA_VERSION", "", "cuda_driver"),
        ("cusparseScsr2gebsr_bufferSize", "", "cusparse"),
        ("nvrtcGetPTX", "hiprtcGetCode", "nvrtc"),
        ("cublasCgemm_v2", "hipblasCgemm", "cublas"),
        ("CUBLAS_GEMM_DEFAULT_TENSOR_OP", "HIPBLAS_GEMM_DEFAULT", "cublas"),
        ("cublasLtMatmul", "hipblasLtMatmul", "cublaslt"),
        ("curand_uniform", "hiprand_uniform", "curand"),
        ("CUFFT_INVERSE", "HIPFFT_BACKWARD", "cufft"),
        ("cusparseScsrmv", "hipsparseScsrmv", "cusparse"),  # gone in CUDA 11
        ("syevjInfo_t", "hipsolverSyevjInfo_t", "cusolver"),
        ("ncclAllReduce", "ncclAllReduce", "nccl"),
        ("nvtxRangeEnd", "roctxRangeStop", "nvtx"),
        ("cub", "hipcub", "cub"),
        ("CubDebug", "HipcubDebug", "cub"),
        ("thrust::cuda", "thrust::hip", "thrust"),
        ("cudnnConvolutionForward", "", "cudnn"),
    ],
)
def test_twin(cuda, hip, library):
    assert TABLE.names[cuda][:2] == (hip, library)


def test_a_name_knows_its_first_rocm_and_whether_it_is_compiled():
    assert TABLE.names["cudaMalloc"] == Name("hipMalloc", "cudart", "5.2", True)
    assert TABLE.names["cudaArrayGetInfo"] == Name("hipArrayGetInfo", "cudart", "5.7", True)
    assert TABLE.names["cudaLaunchKernelExC"] == Name("hipLaunchKernelExC", "cudart", "7.2", False)
    assert all(bool(name.hip) == bool(name.since) for name in TABLE.names.values())


@pytest.mark.parametrize(
    ("spelling", "twin"),
    [
        ("cuda_runtime.h", "hip/hip_runtime.h"),
        ("cublas_v2.h", "hipblas/hipblas.h"),
        ("cub/block/block_scan.cuh", "hipcub/hipcub.hpp"),
        ("thrust/iterator/zip_iterator.h", "thrust/iterator/zip_iterator.h"),
        ("thrust/system/cuda/execution_policy.h", "thrust/system/hip/execution_policy.h"),
        ("thrust/system/cuda/experimental/pinned_allocator.h", ""),
        ("cublas.h", ""),
        ("cudnn.h", ""),
        ("mma.h", ""),
        ("npp.h", ""),
        ("cuda/barrier", ""),
        ("cuda/std/atomic", ""),
        ("cuda/my_kernels.h", None),
        ("mine/cub/tree.h", None),
        ("cubes/cube.h", None),
        ("ATen/cuda/CUDAContext.h", None),
        ("vector", None),
        ("/", None),
        ("", None),
    ],
)
def test_header(spelling, twin):
    assert TABLE.header(spelling) == twin


def test_no_name_is_one_that_a_project_might_choose():
    vendor = re.compile(r"(?i:cu|nccl|nvtx|nvrtc|nv_)|Info(Host)?_t$|^libraryPropertyType")
    assert [name for name in TABLE.names if not vendor.search(name)] == []
    common = [
        "half",
        "dim3",
        "MAJOR_VERSION",
        "CUDA_CHECK",
        "cudaCheck",
        "USE_CUDA",
        "cuda",
        "current",
        "cube",
    ]
    assert [
        name for name in [*common, "HIP_CHECK", "hip"] if name in TABLE.names or name in TABLE.hip_names
    ] == []


def test_translating_twice_changes_nothing():
    for name in TABLE.names.values():
        assert TABLE.names.get(name.hip, name).hip == name.hip
    for twin in filter(None, TABLE.headers.values()):
        assert TABLE.header(twin) in (None, twin)


def test_hip_names_are_hips_alone():
    assert {"hipMalloc", "hipLaunchKernelGGL", "hipExtMallocWithFlags", "hipblasSgemm"} <= TABLE.hip_names
    assert TABLE.hip_names.isdisjoint(TABLE.names)


def test_cudnn_is_never_renamed():
    assert {name.hip for name in TABLE.names.values() if name.library == "cudnn"} == {""}


def test_the_settings_go_on_top_and_leave_the_built_in_table_alone(tmp_path):
    table = load_table(
        tmp_path, names={"cudaMalloc": "myMalloc"}, headers={"cudnn.h": "my/dnn.h", "a/": "b/"}
    )
    assert table.names["cudaMalloc"] == Name("myMalloc", "", "", False)
    assert (table.header("cudnn.h"), table.header("a/x.h")) == ("my/dnn.h", "b/x.h")
    assert load_table(tmp_path).names["cudaMalloc"].hip == "hipMalloc"


def test_the_fingerprint_follows_the_settings_but_not_their_order(tmp_path):
    settings = [{}, {"names": {"a": "b"}}, {"names": {"a": "c"}}, {"headers": {"a": "b"}}]
    assert len({load_table(tmp_path, **setting).fingerprint for setting in settings}) == len(settings)
    one, other = {"a": "b", "c": "d"}, {"c": "d", "a": "b"}
    assert load_table(tmp_path, names=one).fingerprint == load_table(tmp_path, names=other).fingerprint
