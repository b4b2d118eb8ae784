"""`hipgen build` on toolchains and presets beyond the usual three."""

import os
import shutil

import pytest
from support import CUDA_WHEELS, HIP_NVIDIA, IN_ROCM_ROOT, REPOSITORY, hipgen, make_tree, run

# These calls need no GPU, so the program shows that the libraries load.
VERSIONS = """
#include <cublas_v2.h>
#include <cudnn.h>
#include <cstdio>
int main() {
  int major = 0;
  cublasGetProperty(MAJOR_VERSION, &major);
  std::printf("cuBLAS %d, cuDNN %zu\\n", major, cudnnGetVersion() / 10000);
}
"""
# A mount namespace in which the system's CUDA is empty and the wheels, named first, are read-only.
HIDE_CUDA = """
mount --bind "$1" "$1" && mount -o remount,bind,ro "$1" && shift
for folder in /usr/local/cuda*/ /opt/cuda/ /usr/lib/nvidia-cuda-toolkit/; do
  if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
done
if nvcc=$(command -v nvcc); then mount --bind /dev/null "$nvcc"; fi
if nvcc --version; then echo "nvcc is still there" >&2; exit 1; fi
exec "$@"
"""


@pytest.fixture
def tensorlib(scratch, tmp_path):
    source = REPOSITORY / "examples" / "tensorlib"
    return shutil.copytree(source, tmp_path / "tensorlib", ignore=shutil.ignore_patterns("build"))


@pytest.mark.cuda_wheels
def test_an_example_builds_from_wheels_alone(tensorlib):
    make_tree(tensorlib, {"tools/versions_cudnn.cc": VERSIONS})
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    hidden = [*unshare, "sh", "-ec", HIDE_CUDA, "sh", str(CUDA_WHEELS)]
    env = {"VIRTUAL_ENV": str(CUDA_WHEELS)}
    hipgen("build", "--backend", "cuda", "--test", cwd=tensorlib, prefix=hidden, env=env)

    (program,) = tensorlib.glob("build/cuda/bin/tools/versions*")
    assert run(program, cwd=tensorlib).stdout == "cuBLAS 13, cuDNN 9\n"


@pytest.mark.rocm_root
def test_an_example_builds_for_a_780m(tensorlib):
    hipgen("build", tensorlib, "--backend", "rocm", "--arch", "780M", cwd=REPOSITORY, prefix=IN_ROCM_ROOT)
    program = tensorlib / "build/rocm/bin/tests/operators_gpu_test"
    assert b"amdgcn-amd-amdhsa--gfx1103" in program.read_bytes()


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.cuda_wheels
def test_zluda_gets_ptx_alone_and_a_shared_runtime(scratch):
    source = "__global__ void fill(int* x) { *x = 7; }\nint main() { fill<<<1, 1>>>(0); }"
    make_tree(scratch.root, {"fill.cu": source})
    wheels = next(CUDA_WHEELS.glob("lib/*/site-packages/nvidia"))
    before = snapshot(wheels)
    # Uncompressed, PTX can be read in the program.
    env = {"VIRTUAL_ENV": str(CUDA_WHEELS), "CUDAFLAGS": "-Xfatbin=-compress=false"}
    hipgen("build", "--backend", "zluda", cwd=scratch.root, env=env)
    program = scratch.build / "zluda/bin/fill"
    assert b".target sm_80" in program.read_bytes()
    assert b".text._Z4fillPi" not in program.read_bytes(), "that section would be machine code"
    assert f"=> {wheels}/cu13/lib/libcudart.so.13" in run("ldd", program, cwd=scratch.root).stdout
    assert snapshot(wheels) == before


@pytest.mark.hip_nvidia
def test_hip_nvidia_with_cub_and_device_calls_across_files(scratch):
    source = """
        #include <cub/block/block_reduce.cuh>
        #include "../lib/seven.cuh"
        __global__ void sum(int* x) {
          __shared__ cub::BlockReduce<int, 64>::TempStorage storage;
          *x = cub::BlockReduce<int, 64>(storage).Sum(seven());
        }
        int main() { CubDebugExit(cudaFree(nullptr)); }
    """
    library = {
        "lib/seven.cuh": "__device__ int seven();",
        "lib/seven.cu": "__device__ int seven() { return 7; }",
    }
    make_tree(scratch.root, {"app/sum.cu": source, **library})
    env = {"CONDA_PREFIX": str(HIP_NVIDIA)}
    if nvcc := shutil.which("nvcc"):  # a newer one that is found first must give way
        env["CUDA_HOME"] = os.path.dirname(os.path.dirname(nvcc))
    hipgen("build", "--backend", "hip-nvidia", "--arch", "H100", cwd=scratch.root, env=env)
    program = scratch.build / "hip-nvidia/bin/app/sum"
    assert b"sm_90" in program.read_bytes()
    assert "libcuda.so" not in run("ldd", program, cwd=scratch.root).stdout, "it must start without a driver"
