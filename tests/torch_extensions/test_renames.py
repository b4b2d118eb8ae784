"""Trees like Caffe2's, whose hand-written HIP expects other names and headers than their CUDA code has."""

import sys

import pytest
from support import make_tree, run
from trees import KERNEL, MAIN, load

from hipgen.base.errors import InputError
from hipgen.mirror import Mirror, Request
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


def test_an_excluded_header_is_renamed_like_the_files_that_include_it(tmp_path):
    files = {"hipgen.toml": 'exclude = ["vendor/"]\n' + SETTINGS, "k.cu": '#include "vendor/pool_gpu.h"\n'}
    made = load(tmp_path, {**files, "vendor/pool_gpu.h": "struct CUDAPool;\n"})
    assert Translations(made).translate("vendor/pool_gpu.h", b"struct CUDAPool;\n")[0] == b"struct HIPPool;\n"


def mirrored(root, mapping, files):
    settings = f'name = "demo"\n[rocm.header_mappings]\n"dnn/handle.h" = "{mapping}"\n'
    made = load(root, {"hipgen.toml": settings, "k.cu": '#include "dnn/handle.h"\n' + KERNEL, **files})
    return Mirror(Translations(made), Request.of_plan(made)).files()


@pytest.mark.parametrize("original", [{"dnn/handle.h": ""}, {}])
def test_a_header_may_be_mapped_to_one_of_the_tree(tmp_path, original):
    files = mirrored(tmp_path, "dnn/hip/handle.h", {**original, "dnn/hip/handle.h": "struct Handle;\n"})
    assert b'#include "dnn/hip/handle.h"' in files["k.cu"]
    assert b"struct Handle;" in files["dnn/hip/handle.h"]


def test_a_header_of_the_tree_stays_if_it_is_mapped_to_no_file(tmp_path):
    assert b'#include "dnn/handle.h"' in mirrored(tmp_path, "dnn/gone.h", {"dnn/handle.h": ""})["k.cu"]


@pytest.mark.rocm
def test_hand_written_hip_links_a_function_by_its_new_name(tmp_path):
    files = {
        "hipgen.toml": 'name = "demo"\n' + SETTINGS,
        "core/count_gpu.h": "int CountCudaDevices();\n",
        "core/count_gpu.cc": '#include "core/count_gpu.h"\nint CountCudaDevices() { return 0; }\n',
        "core/other_gpu.cc": "int other() { return 0; }\n",
        "tools/list_hip.cc": '#include "core/hip/count_gpu.h"\nint main() { return CountHipDevices(); }\n',
    }
    make_tree(tmp_path, files)
    run(sys.executable, "-m", "hipgen", "build", "--backend", "rocm", "--arch", "gfx90a", cwd=tmp_path)
    run(tmp_path / "build/rocm/bin/tools/list_hip", cwd=tmp_path)


def test_pytorchs_own_sources_do_not_link_an_installed_pytorch(tmp_path):
    files = {
        "c10/cuda/CUDAStream.h": "",
        "a.cc": "#ifndef MOBILE\n#include <ATen/Generated.h>\n#endif\n" + MAIN,
    }
    made = load(tmp_path / "own", files)
    assert not made.plan.needs("cpu") and not made.scan.diagnostics
    assert list(load(tmp_path / "user", {"a.cc": files["a.cc"]}).plan.needs("cpu")) == ["torch"]
