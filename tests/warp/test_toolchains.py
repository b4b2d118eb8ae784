"""The layer under the real HIP compilers, nvcc and the host compiler."""

import re

import pytest
from support import IN_ROCM_ROOT, run

on_each_rocm = pytest.mark.parametrize(
    "prefix",
    [
        pytest.param((), marks=pytest.mark.rocm, id="distribution"),
        pytest.param(IN_ROCM_ROOT, marks=pytest.mark.rocm_root, id="6.4"),
    ],
)


def hipcc(folder, prefix, *arguments, architecture="gfx90a"):
    return run(
        *("hipcc", f"--offload-arch={architecture}", "--cuda-device-only", "-I.", "-include", "prelude.h"),
        *("-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-unused-command-line-argument", "-Werror"),
        *arguments,
        cwd=folder,
        prefix=prefix,
        env={"HIP_PLATFORM": "amd"},
    )


@pytest.mark.parametrize(
    ("prefix", "architecture", "standard"),
    [
        pytest.param((), "gfx1030", "c++11", marks=pytest.mark.rocm, id="distribution-gfx1030"),
        pytest.param(IN_ROCM_ROOT, "gfx90a", "c++20", marks=pytest.mark.rocm_root, id="6.4-gfx90a"),
    ],
)
def test_the_recorded_calls_compile_to_amd_code(translated, prefix, architecture, standard):
    folder = translated({"main.cu": '#include <cuda_fp16.h>\n#include "all.cuh"\n'})
    topics = (
        "-include",
        "hipgen/warp/intrinsics.h",
        "-include",
        "hipgen/warp/cub.h",
        "-include",
        "hipgen/ptx/replacement.h",
        "-include",
        "hipgen/ptx/warp.h",
    )

    hipcc(
        folder,
        prefix,
        *topics,
        f"-std={standard}",
        "-O1",
        "-S",
        "main.cu",
        "-o",
        "main.s",
        architecture=architecture,
    )

    assert "ds_bpermute_b32" in (folder / "main.s").read_text()


AGGREGATED_INCREMENT = """
__global__ void take_slots(int* counter, int* slots) {
  int first;
  if (threadIdx.x % warpSize == 0) first = atomicAdd(counter, warpSize);
  slots[threadIdx.x] = __shfl_sync(0xffffffff, first, 0);
}
"""


@on_each_rocm
def test_lanes_may_shuffle_a_variable_that_only_the_source_set(translated, prefix):
    folder = translated({"main.cu": AGGREGATED_INCREMENT})

    hipcc(folder, prefix, "-O2", "-S", "-emit-llvm", "main.cu", "-o", "main.ll")

    # The compiler has not dropped the `if`, which would make every lane add.
    assert re.search(r"br i1 .*atomicrmw", (folder / "main.ll").read_text(), re.DOTALL)


CUDA_SIDE = """
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <algorithm>

__device__ inline float2 __shfl_xor_sync(unsigned mask, float2 pair, int flipped) {
  return make_float2(__shfl_xor_sync(mask, pair.x, flipped), __shfl_xor_sync(mask, pair.y, flipped));
}

template <class T>
__device__ void exchange(T* values) {
  static_assert(sizeof(__shfl_xor_sync(~0u, *values, 1)) == sizeof(T), "");
  *values = __shfl_xor_sync(~0u, *values, 1);
}

__global__ void cuda_kernel(half* a, half2* b, __nv_bfloat16* c, __nv_bfloat162* d, float2* e, int* f) {
  static_assert(sizeof(__ballot(1)) == 4, "");
  static_assert(warpSize == 32, "");
  using namespace cooperative_groups;
  __shared__ experimental::block_tile_memory<4, 256> memory;
  sync(experimental::tiled_partition<64>(experimental::this_thread_block(memory)));
  exchange(a), exchange(b), exchange(c), exchange(d), exchange(e);
  *f = ::__shfl_sync(~0u, *f, 0) + (&warpSize != f);
}
"""

HIP_SIDE = """
#include <hip/hip_cooperative_groups.h>
#include "cuda_side.cuh"

__global__ void hip_kernel(int* value) {
  static_assert(sizeof(__ballot(1)) == 8, "");
  static_assert(warpSize == 64, "");
  auto wave = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  *value = wave.shfl_down(*value, 32);
}
"""


@on_each_rocm
def test_hand_written_hip_keeps_its_wave_beside_translated_code(translated, prefix):
    folder = translated({"cuda_side.cuh": CUDA_SIDE})
    (folder / "main.hip").write_text(HIP_SIDE)

    hipcc(folder, prefix, "-std=c++17", "-Wno-error", "-fsyntax-only", "main.hip")


@on_each_rocm
@pytest.mark.parametrize(("architecture", "wave"), [("gfx90a", 64), ("gfx1030", 32)])
def test_native_warps_are_as_wide_as_the_targets_wave(translated, prefix, architecture, wave):
    source = f'__global__ void kernel() {{ static_assert(warpSize == {wave}, ""); }}\n'
    folder = translated({"main.cu": source}, native_warps=True)

    hipcc(folder, prefix, "-fsyntax-only", "main.cu", architecture=architecture)


CUB_ITEMS = """
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_reduce.cuh>

struct Ascending {
  __device__ bool operator()(int left, int right) const { return left < right; }
};

using Load = cub::WarpLoad<int, 4, cub::WARP_LOAD_TRANSPOSE>;
using Sort = cub::WarpMergeSort<int, 4>;
using Exchange = cub::WarpExchange<int, 4>;
using Store = cub::WarpStore<int, 4>;

static_assert(std::is_same<Load, cub::WarpLoad<int, 4, cub::WARP_LOAD_TRANSPOSE, 32>>::value, "");
static_assert(std::is_same<Sort, cub::WarpMergeSort<int, 4, 32>>::value, "");
static_assert(std::is_same<Exchange, cub::WarpExchange<int, 4, 32>>::value, "");
static_assert(std::is_same<Store, cub::WarpStore<int, 4, cub::WARP_STORE_DIRECT, 32>>::value, "");
static_assert(CUB_PTX_WARP_THREADS == 1 << CUB_LOG_WARP_THREADS(0) && CUB_WARP_THREADS(0) == 32, "");

__global__ void sort(int* data) {
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Exchange::TempStorage exchange;
    Store::TempStorage store;
    cub::WarpReduce<int>::TempStorage reduce;
  } storage;
  int items[4];
  Load(storage.load).Load(data, items);
  Sort(storage.sort).Sort(items, Ascending());
  Exchange(storage.exchange).BlockedToStriped(items, items);
  items[0] = cub::WarpReduce<int>(storage.reduce).Reduce(items[0], cub::Max());
  Store(storage.store).Store(data, items);
}
"""


@pytest.mark.rocm_root
def test_hipcubs_warp_primitives_default_to_32_lanes(translated):
    folder = translated({"main.cu": CUB_ITEMS})

    hipcc(folder, IN_ROCM_ROOT, "-std=c++17", "-Wno-error", "-fsyntax-only", "main.cu")


QUERIES = """
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  cudaDeviceProp properties;
  int from_runtime = 0, from_driver = 0, other = 0, failed = 64;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess ||
      cudaDeviceGetAttribute(&from_runtime, cudaDevAttrWarpSize, 0) != cudaSuccess ||
      cuDeviceGetAttribute(&from_driver, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0) != CUDA_SUCCESS ||
      cudaDeviceGetAttribute(&other, cudaDevAttrMultiProcessorCount, 0) != cudaSuccess ||
      cudaDeviceGetAttribute(&failed, cudaDevAttrWarpSize, 7) != cudaErrorInvalidDevice) {
    return 1;
  }
  printf("%d %d %d %d %d", properties.warpSize, from_runtime, from_driver, other, failed);
  return 0;
}
"""

# Takes the runtime's place, since no AMD GPU is at hand: device 0 has 64 of everything.
ONE_WIDE_DEVICE = """
#include <hip/hip_runtime_api.h>

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  properties->warpSize = 64;
  return device == 0 ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  (void)attribute;
  if (device != 0) return hipErrorInvalidDevice;
  *value = 64;
  return hipSuccess;
}
"""


@on_each_rocm
@pytest.mark.parametrize(
    ("compiler", "native_warps", "printed"),
    [("gcc", False, "32 32 32 64 64"), ("g++", False, "32 32 32 64 64"), ("gcc", True, "64 64 64 64 64")],
)
def test_host_code_reads_the_warp_size_that_kernels_see(translated, prefix, compiler, native_warps, printed):
    folder = translated({"main.c": QUERIES}, native_warps=native_warps)
    (folder / "device.c").write_text(ONE_WIDE_DEVICE)
    every_topic = ["warp/intrinsics", "warp/cub_items", "groups/scan", "groups/memcpy_async"]

    run(
        *(compiler, "-D__HIP_PLATFORM_AMD__", "-I.", "-include", "host_prelude.h"),
        *(f"-includehipgen/{topic}.h" for topic in every_topic),
        *("main.c", "device.c", "-o", "query"),
        cwd=folder,
        prefix=prefix,
    )

    assert run("./query", cwd=folder, prefix=prefix).stdout == printed


FORWARDED = """
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>

__global__ void kernel(unsigned* out) {
  auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  out[0] = __shfl_sync(__activemask(), out[1], warpSize - 1) + __ballot(out[2]) +
           cooperative_groups::inclusive_scan(tile, out[3]) + hipgen::lanemask_lt();
}
"""


@pytest.mark.cuda
def test_nvcc_gets_cudas_own_intrinsics(translated):
    folder = translated({"main.cu": FORWARDED})

    run(
        "nvcc", "-ptx", "-I.", "-include", "hipgen/warp/intrinsics.h", "main.cu", "-o", "main.ptx", cwd=folder
    )

    ptx = (folder / "main.ptx").read_text()
    assert all(each in ptx for each in ("shfl.sync.idx", "shfl.sync.up", "vote.sync.ballot", "%lanemask_lt"))
