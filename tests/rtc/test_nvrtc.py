"""Source that a program compiles while it runs, with the real hipRTC, and with NVIDIA's NVRTC beside it."""

import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from support import CUDA_WHEELS, HIP_NVIDIA, IN_ROCM_7_ROOT, IN_ROCM_ROOT, REPOSITORY, hipgen, make_tree, run

HERE = Path(__file__).parent
SOURCES = {path.stem: path.read_text() for path in sorted(HERE.glob("sources/*.cu"))}
KERNEL = 'extern "C" __global__ void kernel(float* x, int* n) {{ {} }}\n'
COMPILATION, INVALID_OPTION = 6, 5
WITH_HEADERS = {
    "src/main.cu": '#include "first.h"\n#include "beside.h"\n#include <path.h>\n#include "../odd/empty.h"\n'
    '#include "../src/beside.h"\nstatic_assert(FIRST + BESIDE + PATH + EARLY + ONE == 1111 + 1, "");\n',
    "in_memory": "#define FIRST 1\n",
    "nothing": "",
    "src/first.h": "#error those in memory come first\n",
    "src/beside.h": b"#pragma once\r\nconst int BESIDE = 10;\r\n",
    "src/path.h": "#error brackets do not search here\n",
    "my include/beside.h": "#error the includer's folder comes first\n",
    "my include/path.h": "#define PATH 100\n",
    "my include/early.h": "#define EARLY THOUSAND\n",
}
NAMES = """template <class T, char = 'a'> __global__ void one(T) {}
    __global__ void two(int) {}
    __global__ void two(float) {}
    namespace inner { __constant__ int table[4]; }
    static __constant__ int hidden[4];
    __device__ static int counter;"""

# The files, the arguments of compile.c, and what it prints.
AS_ON_NVIDIA = {
    **{name: ({"main.cu": text}, ["-arch=sm_75"], "0") for name, text in SOURCES.items()},
    "headers": (
        WITH_HEADERS,
        [
            *(
                "first.h=in_memory",
                "../odd/empty.h=nothing",
                "--include-path=my include",
                "-include",
                "early.h",
            ),
            *("-DTHOUSAND=1000", "-D", "ONE"),
        ],
        "0",
    ),
    "an include that a macro gives": (
        {"main.cu": '#define NAME "h.h"\n#include NAME\n', "h": KERNEL.format("*n = __vadd4(*n, 1);")},
        ["h.h=h"],
        "0",
    ),
    "name expressions": (
        {"main.cu": NAMES},
        [
            *("?one<int>", "?&one<float, '\"'>", "?one<int>", "?(void (*)(float))two"),
            *("?&inner::table", "?&hidden", "?&counter"),
        ],
        "0 _Z3oneIiLc97EEvT_ _Z3oneIfLc34EEvT_ _Z3oneIiLc97EEvT_ _Z3twof _ZN5inner5tableE hidden counter",
    ),
    "a wrong name expression": ({"main.cu": NAMES}, ["?three"], str(COMPILATION)),
    "functions are for the device by default": (
        {"main.cu": "int one() { return 1; }\n" + KERNEL.format("*n = one();")},
        ["-default-device", "?kernel"],
        "0 kernel",
    ),
    "options without a meaning on AMD": (
        {"main.cu": 'static_assert(__cplusplus >= 202002L, "");\n#ifndef __CUDACC_RDC__\n#error\n#endif'},
        ["--std=c++20", "-rdc=true", "-maxrregcount=32", "-Xptxas", "-O2", "--restrict", "-lineinfo", "-w"],
        "0",
    ),
    "an unknown option": ({"main.cu": ""}, ["--fast"], str(INVALID_OPTION)),
    "an option without its value": ({"main.cu": ""}, ["-ftz"], str(INVALID_OPTION)),
    "no standard library": ({"main.cu": "#include <stdio.h>"}, [], str(COMPILATION)),
}


class Result(NamedTuple):
    printed: str
    log: str
    stem: Path  # of the files that compile.c writes

    def code(self, suffix="cubin"):
        return Path(f"{self.stem}.{suffix}").read_bytes()


def compiled(program, folder, files, words):
    make_tree(folder, files)
    source = next(iter(files))
    printed = run(*program, source, *words, cwd=folder).stdout
    return Result(printed, (folder / f"{source}.log").read_text().rstrip("\0"), folder / source)


def cuda_toolkit():
    return next(CUDA_WHEELS.glob("lib/*/site-packages/nvidia/cu13"))


class Rocm(NamedTuple):
    prefix: tuple
    programs: Path


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(IN_ROCM_ROOT, marks=pytest.mark.rocm_root, id="6.4"),
        pytest.param(IN_ROCM_7_ROOT, marks=pytest.mark.rocm_7_root, id="7.2"),
    ],
)
def rocm(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for path in (HERE / "compile.c", HERE / "link.cpp", REPOSITORY / "tools/mock_hip.c"):
        shutil.copy(path, folder)
    build = """gcc -std=c99 -Wall -Wextra -Werror -pedantic compile.c -lnvrtc -o compile
        g++ -Wall -Wextra -Werror link.cpp -lnvrtc -lnvJitLink -lcuda -o link"""
    cache = {"HIPGEN_CACHE_DIR": str(folder / "cache")}
    hipgen("exec", "--", "sh", "-ec", build, cwd=folder, env=cache, prefix=request.param)
    shutil.rmtree(folder / "cache")
    mock = [
        "-shared",
        "-fPIC",
        "-D__HIP_PLATFORM_AMD__",
        '-DGPU="gfx942"',
        "mock_hip.c",
        "-o",
        "libamdhip64.so",
    ]
    run(*request.param, "gcc", *mock, cwd=folder)
    return Rocm(request.param, folder)


@pytest.fixture
def on_amd(rocm, tmp_path):
    def compile_source(files, *words, gpu="gfx90a", translator=""):
        files = {"main.cu": files} if isinstance(files, str) else files
        variables = ["PATH=/nowhere", f"HIPGEN_RTC_ARCH={gpu}", f"HIPGEN_TRANSLATOR={translator}"]
        return compiled([*rocm.prefix, "env", *variables, rocm.programs / "compile"], tmp_path, files, words)

    return compile_source


@pytest.fixture(scope="module")
def nvidia(tmp_path_factory):
    toolkit = cuda_toolkit()
    program = tmp_path_factory.mktemp("nvidia") / "compile"
    libraries = [f"{toolkit}/lib/libnvrtc.so.13", f"-Wl,--disable-new-dtags,-rpath,{toolkit}/lib"]
    run("gcc", HERE / "compile.c", f"-I{toolkit}/include", *libraries, "-o", program, cwd=program.parent)
    return program, [f"-I{toolkit}/include", f"-I{toolkit}/include/cccl"]


@pytest.mark.cuda_wheels
@pytest.mark.parametrize("name", AS_ON_NVIDIA)
def test_the_expectations_are_nvrtcs(nvidia, tmp_path, name):
    files, words, printed = AS_ON_NVIDIA[name]
    result = compiled([nvidia[0]], tmp_path, files, [*nvidia[1], *words])
    assert result.printed == printed, result.log


@pytest.mark.parametrize("name", AS_ON_NVIDIA)
def test_a_source_compiles_as_under_nvrtc(on_amd, name):
    files, words, printed = AS_ON_NVIDIA[name]
    result = on_amd(files, *words)
    assert result.printed == printed, result.log
    assert (result.log == "") == (b"amdhsa--gfx90a" in result.code()) == printed.startswith("0"), result.log


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100"])
def test_the_toolkits_headers_compile_for_other_gpus(on_amd, gpu):
    assert f"amdhsa--{gpu}".encode() in on_amd(SOURCES["toolkit_headers"], gpu=gpu).code()


def test_the_ptx_is_the_cubin_as_text(on_amd):
    result = on_amd(KERNEL.format(""), "-arch=compute_70")
    assert (
        result.code("ptx")
        == f"// hipgen module 1, bytes: {len(result.code())}\n{result.code().hex()}\0".encode()
    )
    assert result.code("ltoir") == b""


def test_a_warp_has_32_lanes(on_amd):
    source = (
        'static_assert(warpSize == 32 && sizeof(__ballot_sync(~0u, 1)) == 4 && __CUDA_ARCH__ == 800, "");'
    )
    assert on_amd(KERNEL.format(source), "-arch=sm_90a").printed == "0"


def test_floating_point_options_change_the_code(on_amd):
    def code(*words):
        return on_amd(KERNEL.format("x[0] = x[1] * x[2] + x[3] / x[4];"), *words).code()

    def size_of_kernel(*words):
        return re.search(rb"\.vgpr_count(.)", code(*words))[1]

    assert len({code(), code("--fmad=false"), code("-ftz=true"), code("--use_fast_math")}) == 4
    assert size_of_kernel("--use_fast_math") < size_of_kernel("--use_fast_math", "--prec-div=true")


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (
            "\n#include <cub/cub.cuh>",
            "main.cu:2:2: error: hipgen: code that is compiled at run time cannot use <cub/",
        ),
        ("#include <cuda/std/tuple>", "cannot use <cuda/std/tuple>"),
        ("#include <curand_kernel.h>", "cannot use <curand_kernel.h>"),
        (KERNEL.format("float4 v{1};"), "error: hipgen: on AMD, write out every member of this vector"),
        (
            KERNEL.format('\nasm volatile("bar.sync 0;");'),
            "main.cu:2: note: hipgen: inline PTX needs hipgen at run",
        ),
    ],
)
def test_what_needs_more_gets_a_line_in_the_log(on_amd, source, line):
    result = on_amd(source)
    assert result.printed == str(COMPILATION) and line in result.log


def test_without_a_gpu_the_log_says_how_to_name_one(on_amd):
    assert "HIPGEN_RTC_ARCH=gfx90a" in on_amd("", gpu="").log


def test_hipgen_translates_inline_ptx_where_it_is_named(on_amd, tmp_path):
    translator = tmp_path / "my hipgen"
    translator.write_text(f'#!/bin/sh\nPYTHONPATH={REPOSITORY} exec {sys.executable} -m hipgen "$@"\n')
    translator.chmod(0o755)
    files = {
        "main.cu": '#include "lane.h"\n'
        + KERNEL.format('asm("bfe.u32 %0, %1, 1, 2;" : "=r"(*n) : "r"(lane()));'),
        "lane.h": '__device__ int lane() { int n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); return n; }',
    }
    assert on_amd(files, translator=translator)[:2] == ("0", "")
    beyond = on_amd(KERNEL.format('asm volatile("wgmma.fence.sync.aligned;");'), translator=translator)
    assert "main.cu:1: note: hipgen: inline PTX could not be translated" in beyond.log
    assert "which HIPGEN_TRANSLATOR names, did not run" in on_amd(files, translator="/bin/true").log


def link(rocm, *words, status=0):
    mock = [f"LD_LIBRARY_PATH={rocm.programs}", "LD_PRELOAD=libamdhip64.so"]
    return run(*rocm.prefix, "env", *mock, "./link", *words, cwd=rocm.programs, status=status).stdout


def test_linked_code_loads_on_the_current_device(rocm):
    caller = "__device__ int other(int);\n" + KERNEL.format("*n = other(*n);")
    callee = "__device__ int other(int n) { return __shfl_sync(~0u, n, 1) + sinf(n); }"
    assert link(rocm, "-dlto", caller, callee) == "mock: launched kernel\n"
    assert link(rocm, "-rdc=true", KERNEL.format("")) == "mock: launched kernel\n"
    assert "a function is missing" in link(rocm, "-dlto", caller, status=1)
    assert "only if NVRTC compiled each with -dlto" in link(rocm, "-dc", KERNEL.format(""), callee, status=1)


@pytest.mark.cuda_wheels
@pytest.mark.hip_nvidia
def test_on_hips_nvidia_platform_the_calls_are_nvrtcs(tmp_path):
    make_tree(tmp_path, {"cuda/compile.c": (HERE / "compile.c").read_text()})
    hipgen("hipify", "cuda", "-o", "hip", cwd=tmp_path)
    support = "hip/.hipgen-mirror"
    folders = [f"{support}/include", HIP_NVIDIA / "include", cuda_toolkit() / "include"]
    flags = ["-D__HIP_PLATFORM_NVIDIA__", "-include", f"{support}/sources/compile.c.h", "-c", "hip/compile.c"]
    run("g++", *(f"-I{folder}" for folder in folders), *flags, cwd=tmp_path)
    needed = run("nm", "-u", "compile.o", cwd=tmp_path).stdout.split()
    assert {"nvrtcCompileProgram", "nvrtcGetCUBIN", "nvrtcGetPTX", "nvrtcGetLTOIR"} <= set(needed)
