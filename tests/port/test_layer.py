"""The compatibility headers, on real compilers."""

import re
from pathlib import Path

import pytest
from support import HIP_NVIDIA, IN_ROCM_ROOT, run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.rules import load_rules
from hipgen.port import vendors
from hipgen.port.preludes import prelude

PROGRAMS = Path(__file__).parent / "programs"
HEADERS = TEMPLATES / "compat" / "hipgen"


def program(name):
    return (PROGRAMS / name).read_bytes()


@pytest.mark.cuda
@pytest.mark.parametrize("name", ["kernels.cu", "host.cpp", "host.c", "vector_operators.cpp"])
def test_the_programs_are_valid_cuda(name, tmp_path):
    run("nvcc", "-arch=sm_80", "-w", "-c", PROGRAMS / name, cwd=tmp_path)


def test_device_code_compiles(compile_translated):
    compile_translated(program("kernels.cu"), "-c")


@pytest.mark.parametrize(("name", "language"), [("host.cpp", "c++"), ("host.cpp", "hip"), ("host.c", "c")])
def test_host_code_compiles(compile_translated, name, language):
    source = program(name)
    if language == "hip":
        source = source.replace(b"#error", b"//")
    compile_translated(source, "-c", "-std=c++17", "-Werror=unused-result", language=language)


@pytest.mark.rocm_root
@pytest.mark.parametrize("rocm", [IN_ROCM_ROOT], ids=["6.4"])
def test_library_calls_compile(compile_translated):
    compile_translated(program("libraries.cpp"), "-fsyntax-only", language="c++")
    compile_translated(program("blas_legacy.cpp"), "-lhipblas", "-lamdhip64", language="c++")
    header = b"#pragma once\n#include <cub/cub.cuh>\nnamespace prims = cub;\n"
    elsewhere = b"""
        namespace other = prims;
        static_assert(std::is_same<other::WarpScan<int>, hipgen_cub::WarpScan<int>>::value, "");
        other::Sum from_hipcub;"""
    compile_translated(header + elsewhere, "-fsyntax-only", "--cuda-device-only", "-std=c++17")
    compile_translated(program("generators.cu"), "-c", "--cuda-device-only")


@pytest.mark.rocm_root
@pytest.mark.parametrize("rocm", [IN_ROCM_ROOT], ids=["6.4"])
def test_ranges_reach_roctx(compile_translated, rocm, tmp_path):
    compile_translated(program("ranges.cpp"), "-lroctx64", "-o", "program", language="c++")
    run("./program", cwd=tmp_path, prefix=rocm)
    compile_translated(b"#include <nvToolsExt.h>", "-fsyntax-only", "-Wall", "-Werror", language="c")


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("vector_operators.cpp", "c++"),
        ("vector_operators.cpp", "hip"),
        ("values.cu", "hip"),
        ("rounding.cu", "hip"),
    ],
)
def test_values_on_the_host(compile_translated, rocm, tmp_path, name, language):
    compile_translated(program(name), "-std=c++17", "-o", "program", language=language)
    run("./program", cwd=tmp_path, prefix=rocm)


def test_rounded_operations_are_not_fused(compile_translated):
    source = b"""
        __global__ void apart(float* x) { x[0] = __fadd_rn(__fmul_rn(x[1], x[2]), x[3]); }
        __global__ void plain(float* x) { x[0] = x[1] * x[2] + x[3]; }"""
    assembly = compile_translated(source, "-S", "--cuda-device-only", "-o", "-").stdout
    assert len(re.findall(r"\bv_fmac?_f32", assembly)) == len(re.findall(r"\bv_mul_f32", assembly)) == 1


def test_launch_bounds_count_waves(compile_translated):
    source = b"__global__ void __launch_bounds__(256, 4) sixteen_waves_on_four_units() {}"
    code = compile_translated(source, "-S", "-emit-llvm", "--cuda-device-only", "-o", "-").stdout
    assert '"amdgpu-flat-work-group-size"="1,256"' in code
    assert re.search(r'"amdgpu-waves-per-eu"="4[,"]', code)


def test_what_would_mean_something_else_does_not_compile(compile_translated):
    source = b"""
        __global__ void edge(float* out) {
          *out = __isConstant(out);
        }"""
    result = compile_translated(source, "-fsyntax-only", "--cuda-device-only", status=1)
    assert "undeclared identifier '__isConstant'" in result.stderr


def test_a_host_file_may_keep_its_stand_ins_for_the_toolkit(compile_translated):
    source = b"""
        #ifdef __CUDACC__
        #include <cuda_fp16.h>
        __global__ void __launch_bounds__(64) step(float* out) { *out = min(__ldcs(out), rsqrtf(warpSize)); }
        #else
        typedef int cudaError_t;
        struct half {};
        struct float2 { float x, y; };
        #endif
        inline float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
        cudaError_t status = CUDART_VERSION;"""
    compile_translated(source, "-fsyntax-only", language="c++")


@pytest.mark.parametrize("language", ["c", "c++", "hip"])
def test_all_topics_compile_together_without_warnings(compile_translated, language):
    topics = {rule.topic for rule in load_rules().values()} - {""}
    topics |= {"address", "driver_status", "own_overloads", "ptx", "status", "storage"}
    topics |= {"vector_bindings", "vector_braces", "vector_members", "vector_types"}
    lines = prelude({topic for topic in topics if not re.match("warp|groups", topic)}, device=False)
    result = compile_translated(lines.encode(), "-fsyntax-only", "-Wall", "-Wextra", language=language)
    assert not re.search(r"hipgen/[\w/.]+\.h:\d+:\d+: warning", result.stderr), result.stderr


@pytest.mark.hip_nvidia
def test_the_host_compiler_reads_every_topic_on_hips_nvidia_platform(tmp_path):
    """HIP declares some calls there for nvcc alone. This toolchain lacks NVRTC, which tests/rtc covers."""
    topics = {rule.topic for rule in load_rules().values() if not rule.topic.startswith("rtc/")} - {""}
    (tmp_path / "host.cpp").write_text(prelude(topics, device=False))
    folders = [HEADERS.parent, HIP_NVIDIA / "include", HIP_NVIDIA / "targets/x86_64-linux/include"]
    flags = ["-std=c++17", "-fsyntax-only", "-w", "-D__HIP_PLATFORM_NVIDIA__"]
    run("g++", *flags, *(f"-I{folder}" for folder in folders), "host.cpp", cwd=tmp_path)


def test_every_topic_has_its_header():
    topics = {rule.topic for rule in load_rules().values()} - {""}
    assert [topic for topic in topics if not (HEADERS / f"{topic}.h").is_file()] == []


def test_the_header_and_the_translator_agree_on_the_versions():
    header = (HEADERS / "version.h").read_text()
    assert f"#define HIPGEN_CUDA_ARCH {vendors.ARCHITECTURE}\n" in header
    assert f"#define HIPGEN_CUDA_VERSION {vendors.VERSION}\n" in header


@pytest.mark.rocm_root
@pytest.mark.parametrize("rocm", [IN_ROCM_ROOT], ids=["6.4"])
@pytest.mark.parametrize(
    ("gpu", "instructions"),
    [
        ("gfx900", ["v_sad_u8", "_dpp"]),
        ("gfx942", ["v_dot4", "atomic_pk_add_f16", "atomic_pk_add_bf16"]),
        ("gfx1030", ["v_dot4", "_dpp"]),
        ("gfx1201", ["v_dot4_i32_iu8", "v_dot4_u32_u8"]),
    ],
)
def test_each_gpu_gets_its_own_instructions(compile_translated, gpu, instructions):
    source = b"""
        #include <cuda_fp8.h>
        __global__ void k(int* x, unsigned* y, half2* h, __nv_bfloat162* b, __nv_fp8_e4m3* e) {
          x[0] = __reduce_add_sync(~0u, __dp4a(x[threadIdx.x], x[2], x[3]));
          y[0] = __dp4a(y[threadIdx.x], y[2], __vsadu4(y[3], y[threadIdx.x]));
          atomicAdd(h, h[1]), atomicAdd(b, b[1]), *e = __nv_fp8_e4m3(float(e[1]) * 2);
        }"""
    only = ("--no-offload-arch=gfx90a", f"--offload-arch={gpu}", "--cuda-device-only")
    assembly = compile_translated(source, *only, "-S", "-o", "-").stdout
    assert [each for each in instructions if each not in assembly] == []
