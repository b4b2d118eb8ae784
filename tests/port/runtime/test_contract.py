"""Translated host calls keep CUDA's contract. The programs give the same results on an NVIDIA GPU."""

import re
import shutil
from pathlib import Path

import pytest
from support import CUDA_WHEELS, IN_ROCM_7_ROOT, IN_ROCM_ROOT, ROCM_7_ROOT, make_tree, run

from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.rules import load_rules
from hipgen.port.checks.differences import differences
from hipgen.port.preludes import prelude

PROGRAMS = Path(__file__).parent / "programs"
ROCM_5 = pytest.param((), id="distribution", marks=pytest.mark.rocm)
ROCM_6 = pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root)
ROCM_7 = pytest.param(IN_ROCM_7_ROOT, id="7.2", marks=pytest.mark.rocm_7_root)
on_rocm_6 = pytest.mark.parametrize("rocm", [ROCM_6])


@on_rocm_6
def test_runtime_and_driver_calls(run_translated, simulated_hip):
    assert run_translated(PROGRAMS / "contract.cpp", simulated_hip) == "capability 8.0\n"


@on_rocm_6
def test_the_sparse_solvers_that_hipsolver_lacks(run_translated, simulated_hip):
    assert run_translated(PROGRAMS / "sparse_solvers.cpp", simulated_hip, "-lhipsparse") == ""


@on_rocm_6
def test_cublasxt_takes_the_hosts_matrices(run_translated, tmp_path):
    shutil.copy(PROGRAMS / "simulated_blas.c", tmp_path)
    assert run_translated(PROGRAMS / "blas_xt.c", "simulated_blas.c", language="c") == ""


@on_rocm_6
def test_the_default_generator_gives_curands_numbers(run_translated):
    printed = run_translated(PROGRAMS / "xorwow.cu", "-std=c++17", language="hip")
    assert printed == (PROGRAMS / "xorwow.txt").read_text()


@pytest.mark.cuda_wheels
def test_the_recorded_numbers_are_curands(tmp_path):
    (include,) = CUDA_WHEELS.glob("lib/python*/site-packages/nvidia/cu*/include/curand.h")
    run("nvcc", "-w", f"-I{include.parent}", PROGRAMS / "xorwow.cu", cwd=tmp_path)
    assert run("./a.out", cwd=tmp_path).stdout == (PROGRAMS / "xorwow.txt").read_text()


@pytest.mark.parametrize("rocm", [ROCM_7])
def test_hipblaslt_takes_the_hints_of_cublaslt(run_translated):
    assert run_translated(PROGRAMS / "matmul_lt.cpp", "-lhipblaslt", "-lhipblas", "-lamdhip64") == ""


@pytest.mark.parametrize("rocm", [ROCM_5])
def test_nvml_reads_the_drivers_files(run_translated, tmp_path):
    common = {"mem_info_vram_total": f"{8 << 30}\n", "mem_info_vram_used": f"{1 << 30}\n"}
    devices = {
        "0001:03:00.0": {
            "product_name": "AMD Instinct MI300X\n",
            "gpu_busy_percent": "97\n",
            "hwmon/hwmon12/temp2_input": "61000\n",
            "hwmon/hwmon12/power1_input": "512000000\n",
            "hwmon/hwmon12/freq1_input": "2100000000\n",
        },
        "0000:c1:00.0": {
            "device": "0x744c\n",
            "gpu_busy_percent": "3\n",
            "hwmon/hwmon0/temp1_input": "40000\n",
            "hwmon/hwmon0/power1_average": "17000000\n",
            "hwmon/hwmon0/freq1_input": "26000000\n",
        },
    }
    driver = make_tree(tmp_path / "sys/bus/pci/drivers/amdgpu", {"bind": "", "new_id": ""})
    for address, files in devices.items():
        make_tree(driver / address, {**common, **files})
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", '-DHIPGEN_SYSFS="sys"']
    assert run_translated(PROGRAMS / "monitoring.c", *flags, language="c").splitlines() == [
        "0000:c1:00.0 AMD GPU 744c: 7168 MiB free, 3%, 40 C, 17000 mW, 26 MHz",
        "0001:03:00.0 AMD Instinct MI300X: 7168 MiB free, 97%, 61 C, 512000 mW, 2100 MHz",
    ]


@pytest.mark.parametrize("rocm", [ROCM_5, ROCM_6, ROCM_7])
@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize(
    "defines", [[], ["-DHIP_API_PER_THREAD_DEFAULT_STREAM"]], ids=["legacy", "per-thread"]
)
def test_the_hosts_headers_compile_without_warnings(compile_translated, language, defines):
    for_the_host = re.compile("runtime|images|sparse|libraries/[^c]")
    topics = {rule.topic for rule in load_rules().values() if for_the_host.match(rule.topic)}
    text = prelude(topics, device=False).encode()
    result = compile_translated(text, "-fsyntax-only", "-Wall", "-Wextra", *defines, language=language)
    assert not re.search(r"hipgen/[\w/.]+\.h:\d+:\d+: warning", result.stderr), result.stderr


@pytest.mark.parametrize("rocm", [ROCM_6, ROCM_7])
def test_a_c_file_includes_the_toolkits_headers(compile_translated):
    headers = (
        "cuda cuda_runtime cuda_gl_interop cuComplex cublasXt cufft cufftXt curand cusparse cusolverDn nvml"
    )
    source = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in headers.split())
    source += """#include <sched.h>
        typedef struct { unsigned short bits; } half;
        int f(cudaDeviceProp* device, cufftHandle plan) {
          cpu_set_t processors;
          CPU_ZERO(&processors);
          return cudaGetDeviceProperties(device, 0) + cufftXtExec(plan, 0, 0, CUFFT_FORWARD);
        }"""
    flags = ["-fsyntax-only", "-std=c99", "-Werror=implicit-function-declaration"]
    assert "redefined" not in compile_translated(source.encode(), *flags, language="c").stderr


@on_rocm_6
def test_half_ported_code_may_mix_both_vendors_handles(compile_translated):
    source = b"""
        #include <cufft.h>
        void f(cudaTextureObject_t texture, hipTextureObject_t other, cufftHandle plan,
               cudaResourceDesc* resource) {
          hipCreateTextureObject(&texture, resource, nullptr, nullptr), hipDestroyTextureObject(texture);
          cudaCreateTextureObject(&other, resource, nullptr, nullptr), cudaDestroyTextureObject(other);
          hipfftPlan1d(&plan, 8, HIPFFT_C2C, 1), hipfftExecC2C(plan, nullptr, nullptr, 1), cufftDestroy(plan);
        }"""
    compile_translated(source, "-fsyntax-only", language="c++")


@pytest.mark.rocm_7_root
def test_each_library_function_that_only_returns_an_error_has_a_finding(tmp_path):
    """Such a function is a few bytes long: it loads a status that is not 0, and returns."""
    stubs = set()
    for name in ("hipblas", "hipfft", "hiprand", "hipsolver", "hipsparse"):
        (library,) = ROCM_7_ROOT.glob(f"usr/lib/*/lib{name}.so")
        code = library.read_bytes()
        for start, size, symbol in re.findall(
            r"(\w+) (\w+) T (\w+)", run("nm", "-DS", library, cwd=tmp_path).stdout
        ):
            body = code[int(start, 16) :][: int(size, 16)] if int(size, 16) < 16 else b""
            stubs |= {symbol} if re.search(rb"\xb8[^\0]\0\0\0\xc3$", body) else set()
    names = {name.encode() for name, row in builtin_table().names.items() if row.hip in stubs}
    assert b"cusolverRfBatchSolve" in names
    assert names - differences().keys() == set()


def test_lanes_that_return_early_leave_one_barrier_for_the_rest(compile_translated):
    """A wave arrives at a barrier as a whole, so half of it may have returned, as a warp may in CUDA."""
    source = b"""
        __global__ void rows(float* x, int count) {
          __shared__ float shared[64];
          if (threadIdx.y >= count) return;
          shared[threadIdx.x] = x[threadIdx.y];
          __syncthreads();
          x[threadIdx.x] = shared[threadIdx.y];
        }"""
    assembly = compile_translated(source, "-S", "--cuda-device-only", "-o", "-").stdout
    assert re.findall(r"\bs_(?:and_saveexec|barrier|endpgm)", assembly) == [
        "s_and_saveexec",
        "s_barrier",
        "s_endpgm",
    ]


@pytest.mark.parametrize("rocm", [ROCM_5])
@pytest.mark.parametrize("language", ["c++", "hip"])
def test_a_shared_header_may_name_the_runtime_for_nvcc_alone(compile_translated, language):
    source = b"""
        #ifdef __CUDACC__
        inline void* allocate(size_t size) { void* p; cudaMallocManaged(&p, size); return p; }
        #else
        struct float3 { float x, y, z; };
        struct dim3 {};
        #endif"""
    compile_translated(source, "-fsyntax-only", language=language)
