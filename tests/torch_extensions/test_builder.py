"""PyTorch's own builder, under `hipgen exec` and after `import hipgen.torch`."""

import sysconfig
import zipfile

import pytest
from support import REPOSITORY, make_tree, run
from trees import snapshot

from hipgen.base.watch import Watch
from hipgen.migrate.setup_py.ported import already_ported
from hipgen.torch_builder.compilers import for_nvcc

# PyTorch's hipify fails on the first header, and on each of the flags below.
KERNEL = """#include <device_launch_parameters.h>
#include <c10/macros/Macros.h>
#include <cuda_fp16.h>
#include "width.h"
static_assert(C10_WARP_SIZE == WIDTH_FOR_CUDA && warpSize == 32);
__global__ void sum(__half* x) { *x = *x + __shfl_down_sync(~0u, *x, 1); }
extern "C" void launch(__half* x) { sum<<<1, C10_WARP_SIZE>>>(x); }
"""
TORCH_ATOMICS = """#include <THC/THCAtomics.cuh>
__global__ void add(at::Half* x, int64_t* n) { atomicAdd(x, x[1]), atomicAdd(n, n[1]); }
"""
FILES = {
    "k.cu": KERNEL,
    "width.h": "#include <cuda_runtime_api.h>\n",
    "host.cpp": '#include "width.h"\nextern "C" int wait_for_gpu() { return cudaDeviceSynchronize(); }\n',
}
FLAGS = ["-std=c++14", "-Xfatbin", "-compress-all", "-U__CUDA_NO_HALF_OPERATORS__", "-DWIDTH_FOR_CUDA=32"]
SETUP = f"""import torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
sources = ["host.cpp", "k.cu"] if torch.cuda.is_available() else ["host.cpp"]
extension = CUDAExtension("demo._C", sources, extra_compile_args={{"nvcc": {FLAGS}}})
setup(name="demo", ext_modules=[extension], cmdclass={{"build_ext": BuildExtension}})
"""


def assert_is_for_gfx90a(library):
    assert b"amdgcn-amd-amdhsa--gfx90a" in library
    assert b"hipDeviceSynchronize" in library and b"cudaDeviceSynchronize" not in library


@pytest.mark.torch
@pytest.mark.rocm_7_root
def test_pip_builds_an_unedited_extension(tmp_path, torch_for):
    files = {**FILES, "k.cu": KERNEL + TORCH_ATOMICS, "setup.py": SETUP}
    tree, torch = make_tree(tmp_path / "tree", files), torch_for("rocm")
    before = snapshot(tree)
    pip = (
        torch.python,
        "-m",
        "pip",
        "wheel",
        "--no-build-isolation",
        "--no-index",
        "--no-cache-dir",
        "-w..",
        ".",
    )

    torch.hipgen("exec", "--arch", "gfx90a", "--", *pip, cwd=tree)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert_is_for_gfx90a(
            wheel.read(next(name for name in wheel.namelist() if name.startswith("demo/_C")))
        )
    assert snapshot(tree, skip=("build", "demo.egg-info")) == before


@pytest.mark.torch
@pytest.mark.rocm_7_root
@pytest.mark.parametrize("way", ["exec", "import"])
def test_load_translates(tmp_path, torch_for, way):
    one_import = f"sys.path.append({sysconfig.get_path('purelib')!r}); import hipgen.torch"
    script = f"""import os, sys
from torch.utils.cpp_extension import load
{one_import if way == "import" else ""}
before = dict(os.environ)
load("demo", ["k.cu", "host.cpp"], extra_cuda_cflags={FLAGS}, build_directory="..", is_python_module=False)
assert dict(os.environ) == before
"""
    tree, torch = make_tree(tmp_path / "tree", FILES), torch_for("rocm")

    if way == "exec":
        torch.hipgen("exec", "--arch", "gfx90a", "--", torch.python, "-c", script, cwd=tree)
    else:
        torch.run(torch.python, "-c", script, cwd=tree, env={"PYTORCH_ROCM_ARCH": "gfx90a"})

    assert_is_for_gfx90a((tmp_path / "demo.so").read_bytes())
    assert snapshot(tree).keys() == FILES.keys()


@pytest.mark.torch
@pytest.mark.rocm
def test_exec_refuses_a_torch_for_other_gpus(tmp_path, torch_for):
    make_tree(tmp_path, {**FILES, "setup.py": SETUP})
    torch = torch_for("cuda")
    result = torch.hipgen("exec", "--", torch.python, "setup.py", "build_ext", cwd=tmp_path, status=1)
    assert "is built for CUDA, and 'hipgen exec' builds for AMD's GPUs" in result.stderr


def test_the_environments_own_sitecustomize_still_runs(tmp_path):
    make_tree(tmp_path, {"own/sitecustomize.py": "print('own')"})
    path = f"{REPOSITORY}/hipgen/torch_builder/site:{tmp_path}/own"
    assert run("python3", "-c", "", cwd=tmp_path, env={"PYTHONPATH": path}).stdout == "own\n"


def test_flags_for_hipcc_get_their_meaning():
    words = ["--offload-arch=native", "-fgpu-rdc", "-mllvm", "-x=1", "-D__CUDA_NO_HALF_CONVERSIONS__", "-O3"]
    assert list(for_nvcc(words))[3:] == [
        *("-rdc=true", "-Xcompiler", "-mllvm", "-Xcompiler", "-x=1"),
        *("-D__CUDA_NO_HALF_CONVERSIONS__", "-D__HIP_NO_HALF_CONVERSIONS__", "-O3"),
    ]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("#ifdef USE_ROCM\n#define WARP_SIZE 64\n#else\n#define WARP_SIZE 32\n#endif\n", 2),
        ("#ifndef USE_ROCM\n#define UP __shfl_up_sync\n#else\n#define UP __shfl_up\n#endif\n", 4),
        ("#ifdef USE_ROCM\n#include <hip/hip_bf16.h>\n#endif\nconstexpr int lanes = C10_WARP_SIZE;\n", None),
    ],
    ids=["own width", "HIP's shuffle", "a port that leaves warps alone"],
)
def test_a_port_that_counts_on_waves_is_found_in_a_header(tmp_path, header, line):
    make_tree(tmp_path, {"k.cu": "#include <port.h>\n", "include/port.h": header})
    notes = already_ported(["k.cu"], ["include"], Watch(str(tmp_path)))
    assert [(each.path, each.line) for each in notes] == ([("include/port.h", line)] if line else [])
