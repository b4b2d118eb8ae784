"""PyTorch's warp size and warp helpers agree with those of translated code."""

import shutil

import pytest
from findings import expect
from support import REPOSITORY, run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.context import Destination
from hipgen.port.translator import Translator

WARP_TESTS = REPOSITORY / "tests" / "warp"
HEAD = "#include <ATen/cuda/DeviceUtils.cuh>\n"
CALLS = """#include "call.h"
#include <hipgen/torch/reductions.h>
namespace cuda_utils = at::native::cuda_utils;
CALL(butterfly) {
  int value = thread;
  for (int by = C10_WARP_SIZE / 2; by > 0; by /= 2) value += WARP_SHFL_XOR(value, by);
  return value;
}
CALL(broadcast) { return WARP_SHFL(thread, 1); }
CALL(ballot) { return WARP_BALLOT(lane == warp); }
CALL(lanes_below) { return __builtin_popcount(at::cuda::getLaneMaskLt()) + at::cuda::getLaneId(); }
CALL(warp_sum) { const int sum = cuda_utils::WarpReduceSum(int(thread)); return lane ? 0 : sum; }
CALL(block_sum) {
  __shared__ int all[3];
  return cuda_utils::BlockReduceSum(int(thread), all) * (thread == 0);
}
CALL(block_max) {
  __shared__ int all[3];
  return cuda_utils::BlockReduceMax(int(thread), all) * (thread == 0);
}
"""
SUMS = [sum(range(first, first + 32)) for first in (0, 32, 64)]
EXPECTED = {
    "butterfly": [SUMS[thread // 32] for thread in range(96)],
    "broadcast": [thread // 32 * 32 + 1 for thread in range(96)],
    "ballot": [1 << thread // 32 for thread in range(96)],
    "lanes_below": [thread % 32 * 2 for thread in range(96)],
    "warp_sum": [0 if thread % 32 else SUMS[thread // 32] for thread in range(96)],
    "block_sum": [sum(SUMS)] + [0] * 95,
    "block_max": [95] + [0] * 95,
}


@pytest.fixture(scope="module")
def translate(tmp_path_factory):
    table = load_table(tmp_path_factory.mktemp("empty"), torch=True)
    translators = {native: Translator(table, Destination(native_warps=native)) for native in (False, True)}
    return lambda text, native=False: translators[native].translate(text.encode()).text.decode()


@pytest.mark.cxx
def test_the_helpers_give_cudas_values_on_simulated_waves(translate, tmp_path):
    shutil.copy(WARP_TESTS / "calls" / "call.h", tmp_path)
    (tmp_path / "calls.h").write_text(translate(CALLS))
    simulator = WARP_TESTS / "simulator"
    flags = ("-std=c++17", "-fno-omit-frame-pointer", "-D__HIP__", '-DCALLS="calls.h"')
    folders = ("-I.", f"-I{simulator}", f"-I{TEMPLATES / 'compat'}")
    run("c++", *flags, *folders, simulator / "main.cpp", simulator / "wave.cpp", cwd=tmp_path)
    for wave in (64, 32):
        found = {}
        for name, *runs in map(str.split, run("./a.out", wave, cwd=tmp_path).stdout.splitlines()):
            pairs = (each.partition("*") for each in runs)
            found[name] = [int(value, 16) for value, _, count in pairs for _ in range(int(count or 1))]
        assert found == EXPECTED


@pytest.mark.rocm
def test_the_helpers_compile_for_amd(translate, tmp_path):
    text = """#include <hipgen/torch/device.h>
#include <hipgen/torch/reductions.h>
__global__ void k(double* x) { *x = at::native::cuda_utils::BlockReduceMax(WARP_SHFL_UP(*x, 1), x); }
void launch(double* x) { k<<<at::cuda::warp_size(), at::cuda::getCurrentDeviceProperties()->warpSize>>>(x); }
"""
    (tmp_path / "k.hip").write_text(translate(text))
    flags = ("--offload-arch=gfx90a", "--cuda-device-only", "-std=c++17", f"-I{TEMPLATES / 'compat'}")
    run("hipcc", *flags, "-S", "k.hip", "-o", "k.s", cwd=tmp_path, env={"HIP_PLATFORM": "amd"})
    assert "ds_bpermute_b32" in (tmp_path / "k.s").read_text()


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("int n = at::cuda::warp_size();", ["warp_size"]),
        ("using at::native::cuda_utils::BlockReduceSum;\nint n = BlockReduceSum(1, s);", ["BlockReduceSum"]),
        (
            "#include <ATen/native/cuda/block_reduce.cuh>\nusing namespace at::native::cuda_utils;\n"
            "int n = WarpReduceSum<int>(1);",
            ["WarpReduceSum"],
        ),
        ("int n = cv::cuda::warp_size() + info.warp_size() + WarpReduceSum(1);", []),
        (
            "__device__ int WARP_SHFL_XOR(int v, int m) { return v; }\nint n = WARP_SHFL_XOR(1, 2);",
            [],
        ),
        ("#ifdef USE_ROCM\nint n = C10_WARP_SIZE + at::cuda::warp_size();\n#endif", []),
        ("#if defined(C10_WARP_SIZE)\n#endif", []),
    ],
    ids=["qualified", "using", "namespace", "others'", "the project's", "branch for HIP", "tested"],
)
def test_only_pytorchs_names_are_renamed(translate, text, renamed):
    expected = text.replace("native/cuda/", "native/hip/")
    for name in renamed:
        expected = expected.replace(name, f"hipgen_torch_{name}")
    assert translate(text) == expected == translate(expected)


def test_native_warps_keep_pytorchs_own(translate):
    text = "int n = WARP_BALLOT(C10_WARP_SIZE) + at::cuda::warp_size();"
    assert translate(text, native=True) == text


def test_both_widths_in_one_source_are_an_error(tmp_path):
    text = """__global__ void k(int* x) {
#ifdef USE_ROCM
  int width = C10_WARP_SIZE; // error mixed-warp-widths
#endif
  *x = WARP_SHFL_XOR(*x, width / 2);
}"""
    expect(tmp_path, HEAD + text)


def test_a_helper_without_a_twin_is_an_error(tmp_path):
    text = "__global__ void k(int* x) { inclusiveBinaryPrefixScan(x, 1, x); } // error mixed-warp-widths"
    expect(tmp_path, HEAD + text)
