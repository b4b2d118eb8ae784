"""`rocm.renames` and `rocm.moved_headers`."""

import pytest
from trees import KERNEL, load

from hipgen.base.errors import InputError
from hipgen.mirror.translations import Translations

SETTINGS = """[rocm]
moved_headers = { "/hip/" = "/", "c10/hip/HIP" = "c10/cuda/CUDA" }
[[rocm.renames]]
parts = { CUDA = "HIP", Cuda = "Hip", CUDAStream = "Queue" }
keep = ["CUDA_ASSERT"]
"""
FILES = {
    "hipgen.toml": SETTINGS,
    "c10/cuda/CUDAGuard.h": "#include <cuda_runtime.h>\nstruct CUDAGuard;\n",
    "ops/hip/real.h": "",
    "ops/real.h": "",
}


def translated(root, path, text):
    made = load(root, {**FILES, path: text})
    return Translations(made).translate(path, text.encode())[0].decode()


def test_only_the_projects_names_in_code_are_renamed(tmp_path):
    kept = '#include "c10/cuda/CUDAGuard.h"\n// CUDAGuard\nauto text = "CUDAGuard"; CUDA_ASSERT(__CUDA_X);\n'
    text = "#define ON_CUDA(x) x##CudaOp\nCUDAStream s = HasCudaGPU(cudaFree);\n"
    expected = "#define ON_HIP(x) x##HipOp\nQueue s = HasHipGPU(hipFree);\n"
    assert translated(tmp_path, "k.cu", kept + text + KERNEL) == kept + expected + KERNEL


def test_a_file_for_the_cpu_keeps_its_names(tmp_path):
    text = "enum Device { CPU, CUDA, HIP };\n"
    assert translated(tmp_path, "device.h", text) == text


def test_a_moved_header_is_included_from_its_place_unless_it_is_really_there(tmp_path):
    text = '#include <hip/hip_runtime.h>\n#include "ops/hip/real.h"\n#include <c10/hip/HIPGuard.h>\n'
    assert translated(tmp_path, "ops/a.hip", text) == text.replace("c10/hip/HIP", "c10/cuda/CUDA")


@pytest.mark.parametrize(
    "settings", ['[[rocm.renames]]\nparts = { "a.*" = "b" }', '[rocm]\nmoved_headers = { "" = "b" }']
)
def test_a_part_that_is_no_plain_text_is_refused(tmp_path, settings):
    with pytest.raises(InputError, match="cannot turn"):
        load(tmp_path, {"hipgen.toml": settings})
