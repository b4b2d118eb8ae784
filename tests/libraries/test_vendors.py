"""Each program links the real library that it includes, and no other."""

import pytest
from support import CUDA_WHEELS, HIP_NVIDIA


def program(header, call, before="int v = 0;"):
    return f"#include <{header}>\nint main() {{ {before} {call}; }}\n"


CUDA_SOURCES = {
    "blas.cpp": program("cublas_v2.h", "cublasCreate(&h)", "cublasHandle_t h;"),
    "rand.cpp": program(
        "curand.h", "curandCreateGenerator(&g, CURAND_RNG_PSEUDO_MTGP32)", "curandGenerator_t g;"
    ),
    "fft.cpp": program("cufft.h", "cufftCreate(&h)", "cufftHandle h;"),
    "sparse.cpp": program("cusparse.h", "cusparseCreate(&h)", "cusparseHandle_t h;"),
    "solver.cpp": program("cusolverDn.h", "cusolverDnCreate(&h)", "cusolverDnHandle_t h;"),
    "rtc.cpp": program("nvrtc.h", "return !nvrtcGetErrorString(NVRTC_SUCCESS)", ""),
    "driver.cpp": program("cuda.h", "return cuDriverGetVersion(&v)"),
    "plain.cpp": program("cuda_runtime.h", "(void)cudaGetDeviceCount(&v)"),
}
HOST_THRUST = program("thrust/pair.h", "return thrust::make_pair(0, 1).first", "")
SYSTEM = {"c", "m", "stdc++", "gcc_s", "amdhip64", "atomic"}


def vendor_libraries(project, names):
    return {name: project.needed(name) - SYSTEM for name in names}


@pytest.mark.cuda_wheels
def test_cuda_libraries_from_wheels(project):
    project.with_toolchain(CUDA_WHEELS).write(CUDA_SOURCES)
    project.write(
        {
            "lt.cpp": program("cublasLt.h", "cublasLtGetVersion()", ""),
            "dnn.cpp": program("cudnn.h", "return cudnnGetVersion() < 90000", ""),
            "marks.cpp": program("nvtx3/nvToolsExt.h", 'nvtxMarkA("here")', ""),
            "thrust.cpp": HOST_THRUST,
            "cub.cpp": program("cub/version.cuh", "return CUB_VERSION == 0", ""),
            "only_includes_driver.cpp": program("cuda.h", "return CUDA_VERSION == 0", ""),
        }
    ).build("cuda")
    expected = {
        "blas": {"cublas"},
        "lt": {"cublasLt"},
        "rand": {"curand"},
        "fft": {"cufft"},
        "sparse": {"cusparse"},
        "solver": {"cusolver"},
        "rtc": {"nvrtc"},
        "dnn": {"cudnn"},
        **{name: set() for name in ("plain", "marks", "thrust", "cub", "only_includes_driver")},
    }
    assert vendor_libraries(project, expected) == expected
    for name in ("rtc", "dnn", "solver", "marks", "thrust", "only_includes_driver"):
        project.output(name)

    # The wheels have no stub of the driver, and this machine may have no driver either.
    result = project.run(project.program("driver"), status=None)
    assert result.returncode == 0 or "cuDriverGetVersion: the CUDA driver API (libcuda.so.1)" in result.stderr


@pytest.mark.rocm_root
def test_rocm_libraries_through_translation_and_by_hand(project):
    project.beside_rocm_6().write(CUDA_SOURCES)
    project.write(
        {
            "hipgen.toml": 'classify.cuda = ["native_*"]  # so that the fast host compiler takes them',
            "native_blas.cpp": program("rocblas.h", "rocblas_initialize()", ""),
            "native_rand.cpp": program("rocrand/rocrand.h", "rocrand_get_version(&v)"),
            "thrust.cpp": HOST_THRUST,
            "cub.cpp": program("cub/version.cuh", "return 0", ""),
        }
    ).build("rocm")
    expected = {
        "blas": {"hipblas"},
        "rand": {"hiprand"},
        "fft": {"hipfft"},
        "sparse": {"hipsparse"},
        "solver": {"hipsolver"},
        "rtc": {"hiprtc"},
        "native_blas": {"rocblas"},
        "native_rand": {"rocrand"},
        **{name: set() for name in ("driver", "plain", "thrust", "cub")},
    }
    assert vendor_libraries(project, expected) == expected


@pytest.mark.hip_nvidia
def test_on_hips_nvidia_platform_thrust_is_cudas_and_amds_libraries_are_missing(project):
    project.with_toolchain(HIP_NVIDIA).write(
        {
            "hipgen.toml": "libraries.miopen.optional = true",
            "thrust.cpp": HOST_THRUST,
            "dnn.cpp": program("miopen/miopen.h", "miopenCreate(nullptr)", ""),
        }
    )
    said = project.build("hip-nvidia")
    assert "MIOpen: not found, so built without it" in said
    assert not project.program("dnn").exists()
    project.output("thrust")


@pytest.mark.rocm
def test_what_is_missing_is_reported_before_anything_compiles(project):
    project.write(
        {
            "gpu/blas.h": "#pragma once\n#include <cublas_v2.h>\n",
            "gpu/multiply.cu": '#include "blas.h"\n',
            "gpu/dnn.cu": "\n\n#include <cudnn.h>\n",
            "gpu/solve.hip": "#include <rocsolver/rocsolver.h>\n",
            "gpu/maybe.cu": "#ifdef WITH_FFT\n#include <cufft.h>\n#endif\n",
        }
    )
    said = project.build("rocm", "HIPGEN_WITHOUT=hipblas;rocblas;hipfft", status=1)
    assert "gpu/blas.h:2 needs hipBLAS, which was not found" in said
    assert "Remedy: apt install libhipblas-dev" in said
    assert "gpu/solve.hip:1 needs rocSOLVER, which was not found: it needs rocBLAS" in said
    assert "gpu/dnn.cu:3 needs cuDNN" in said and "_miopen" in said
    assert "needs hipFFT" not in said
    assert not list(project.root.glob("build/rocm/CMakeFiles/demo*/**/*.o"))
