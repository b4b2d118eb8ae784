"""The hipify-torch layer: against the real one in PyTorch, and small packages in the other layouts.

HIPGEN_TEST_TORCH names a folder that holds torch/utils/hipify, if torch is not installed.
"""

import importlib.util
import os
import sys
from pathlib import Path

import pytest
from support import make_tree, run

from hipgen.base.errors import InputError
from hipgen.catalog.names import Name, layer_files, load_table, torch_warps
from hipgen.catalog.names.builtin import builtin_table

INSTALLED = importlib.util.find_spec("torch")
TORCH_FOLDER = os.environ.get("HIPGEN_TEST_TORCH") or (INSTALLED and Path(INSTALLED.origin).parent.parent)
MAPPINGS = "cuda_to_hip_mappings.py"
MUST_NOT_RUN = "raise AssertionError('this file was run')"
VERSION_1 = """
from .constants import API_C10, HIP_UNSUPPORTED
print("Warning: no hipconfig")
OWN = {
    "cuda::Guard": ("hip::Guard", API_C10),
    "cudaMalloc": ("hipMaloc", API_C10),
    "cudaGone": ("hipGone", API_C10, HIP_UNSUPPORTED),
    "define BLOCKS 200": ("define BLOCKS 64", API_C10),
}
CAFFE2_SPECIFIC_MAPPINGS = {"CUDA": ("HIP", API_C10)}
CUDA_TO_HIP_MAPPINGS = [OWN, CAFFE2_SPECIFIC_MAPPINGS]
"""


def version_2(twin):
    return f"CUDA_TO_HIP_MAPPINGS = [{{'Guard': {twin!r}}}]"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An empty folder that is the only place on the module path with a hipify-torch."""
    folder = tmp_path / "site"
    others = [entry for entry in sys.path if not any(Path(entry).glob("*torch"))]
    monkeypatch.setattr(sys, "path", [str(folder), *others])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return folder


@pytest.fixture
def real_torch(site):
    if not (Path(TORCH_FOLDER or site) / "torch/utils/hipify" / MAPPINGS).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs torch, or HIPGEN_TEST_TORCH")
    sys.path.insert(0, str(TORCH_FOLDER))
    return Path(TORCH_FOLDER)


def test_the_real_one_adds_pytorchs_names_without_importing_torch(real_torch, tmp_path):
    before = set(sys.modules)
    table = load_table(tmp_path, torch=True)
    assert table.names["USE_CUDA"] == Name("USE_ROCM", "torch", "", False)
    assert table.header("c10/cuda/CUDAException.h") == "c10/hip/HIPException.h"
    assert table.header("cusparseLt.h") == "hipsparselt/hipsparselt.h"
    assert table.header("torch/extension.h") is None
    assert table.diagnostics == ()
    assert sys.modules.keys() & {"torch"} <= before
    assert "USE_CUDA" not in load_table(tmp_path).names


def test_the_real_one_changes_nothing_built_in_unasked(real_torch, tmp_path):
    built_in, table = builtin_table(), load_table(tmp_path, torch=True)
    assert built_in.names.items() <= table.names.items()
    assert all(table.header(header) == twin for header, twin in built_in.headers.items() if twin)
    assert table.names["CUDA_VERSION"].hip == table.names["cudnnRNNMode_t"].hip == ""
    assert {"MAJOR_VERSION", "cub::LaneId"}.isdisjoint(table.names)
    # Caffe2's entries would rename the project's own files, and even HIP's names back.
    assert {"GpuDefs", "HIP_CHECK"}.isdisjoint(table.names)
    assert table.header("caffe2/core/context_gpu.h") is None


def test_the_real_one_overrides_when_asked(real_torch, tmp_path):
    table = load_table(tmp_path, torch=True, torch_overrides=True)
    assert table.names["CUDA_VERSION"] == Name("TORCH_HIP_VERSION", "cuda_driver", "", False)
    assert table.names["cuCtxSynchronize"] == Name("hipCtxSynchronize", "cuda_driver", "", False)
    assert table.names["cudaMalloc"].verified
    assert table.fingerprint != load_table(tmp_path, torch=True).fingerprint


def test_aten_headers_are_renamed_as_the_real_one_does(real_torch, tmp_path):
    spellings = ["ATen/cuda/CUDAContext.h", "ATen/native/cuda/Loops.cuh", "THC/THCAtomics.cuh"]
    script = "import sys; from hipify.hipify_python import get_hip_file_path as twin; "
    script += "print(*(twin(path, True) for path in sys.argv[1:]))"
    (tmp_path / "hipify").symlink_to(real_torch / "torch/utils/hipify")
    theirs = run(sys.executable, "-B", "-c", script, *spellings, cwd=tmp_path).stdout.split()
    table = load_table(tmp_path, torch=True)
    assert [table.header(spelling) for spelling in spellings] == theirs


def test_version_1(site, tmp_path, capsys):
    files = {
        MAPPINGS: VERSION_1,
        "constants.py": "API_C10, HIP_UNSUPPORTED = 1, 2",
        "__init__.py": MUST_NOT_RUN,
    }
    make_tree(site / "hipify_torch", files)
    table = load_table(tmp_path, torch=True)
    assert table.names.keys() - builtin_table().names.keys() == {"cuda::Guard", *torch_warps.NAMES}
    assert table.names["cuda::Guard"].hip == "hip::Guard"
    assert table.names["cudaMalloc"].hip == "hipMalloc"
    assert capsys.readouterr().out == ""


def test_the_better_copy_wins_and_each_was_watched_before_it_appeared(site, tmp_path):
    fingerprints = {load_table(tmp_path, torch=True).fingerprint}
    for package, twin in [("hipify_torch", "v1"), ("hipify_torch/v2", "v2"), ("torch/utils/hipify", "torch")]:
        assert site / package / MAPPINGS in layer_files(tmp_path, torch=True)
        assert site / package / MAPPINGS not in layer_files(tmp_path, torch=False)
        make_tree(site / package, {MAPPINGS: version_2(twin)})
        importlib.invalidate_caches()
        table = load_table(tmp_path, torch=True)
        assert table.names["Guard"].hip == twin
        fingerprints.add(table.fingerprint)
    assert len(fingerprints) == 4


def test_the_user_beats_it(site, tmp_path):
    make_tree(site / "hipify_torch", {MAPPINGS: version_2("theirs")})
    table = load_table(tmp_path, names={"Guard": "mine"}, torch=True, torch_overrides=True)
    assert table.names["Guard"] == Name("mine", "", "", False)


def test_without_it_there_is_a_note(site, tmp_path):
    table = load_table(tmp_path, torch=True)
    assert [(note.level, note.code) for note in table.diagnostics] == [("note", "no-hipify-torch")]
    assert table.names.items() >= builtin_table().names.items()
    assert table.header("c10/cuda/CUDAGuard.h") == "c10/hip/HIPGuard.h"


def test_a_copy_in_the_scanned_tree_is_not_run(site, tmp_path, monkeypatch):
    root = make_tree(tmp_path / "tree", {f"torch/utils/hipify/{MAPPINGS}": MUST_NOT_RUN})
    monkeypatch.chdir(root)
    sys.path[:0] = ["", str(root)]
    assert [note.code for note in load_table(root, torch=True).diagnostics] == ["no-hipify-torch"]


@pytest.mark.parametrize(
    "text", ["def (", "OTHER = []", "raise SystemExit(1)", "CUDA_TO_HIP_MAPPINGS = [{'a': 1}]"]
)
def test_a_broken_copy_is_named(site, tmp_path, text):
    make_tree(site / "hipify_torch", {MAPPINGS: text})
    with pytest.raises(InputError, match="cannot be loaded") as caught:
        load_table(tmp_path, torch=True)
    assert caught.value.diagnostic.path == str(site / "hipify_torch" / MAPPINGS)
