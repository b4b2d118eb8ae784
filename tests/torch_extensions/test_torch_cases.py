"""Every folder of cases/torch does what its EXPECT.md says."""

import json
import shutil
import sysconfig

import pytest
from support import REPOSITORY, hipgen, make_tree
from trees import command

from hipgen.pipeline.project import load
from hipgen.plan.modules import place_modules

CASES = REPOSITORY / "tests" / "cases" / "torch"
ROCM = ("--backend", "rocm", "--arch", "gfx90a")


@pytest.fixture
def tree(request, tmp_path):
    """The case that the test is named after."""
    return shutil.copytree(
        CASES / request.node.name.removeprefix("test_").replace("_", "-"), tmp_path / "tree"
    )


def modules(tree, backend="rocm"):
    made = load(tree)
    placed = place_modules(made.plan.targets, made.scan, made.config)
    return {placed[each.name][:2]: each for each in made.plan.on(backend) if each.name in placed}


def paths(target):
    return [source.path for source in target.sources]


def compile_commands(tree, torch):
    torch.hipgen("configure", cwd=tree)
    options = ("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-DPython_EXECUTABLE={torch.python}", "-GNinja")
    torch.run("cmake", "-B", "build/here", *options, cwd=tree)
    entries = json.loads((tree / "build/here/compile_commands.json").read_text())
    return {each["file"].rpartition("/")[2]: each["command"] for each in entries}


def test_every_case_has_a_test():
    tests = {f"test_{each.name.replace('-', '_')}" for each in CASES.glob("[a-z]*") if each.is_dir()}
    assert tests <= globals().keys()


@pytest.mark.torch
@pytest.mark.rocm_7_root
def test_torch_not_a_library(tree, torch_for, capsys):
    assert modules(tree).keys() == {("_C", "pkg")}
    assert command(capsys, "configure", tree).err.count("[unset-macro]") == 1
    commands = compile_commands(tree, torch_for("rocm"))
    for name in ("ext.cpp", "twice.cu"):
        for part in ("torch/csrc/api/include", "++20", "-DUSE_ROCM=1", "-DTORCH_EXTENSION_NAME=_C"):
            assert part in commands[name]
    assert "-D__HIP_NO_HALF_OPERATORS__=1" in commands["twice.cu"]
    assert "libtorch_hip.so" in (tree / "build/here/build.ninja").read_text()


@pytest.mark.torch
@pytest.mark.cuda
def test_library_lacks_python_include(tree, torch_for):
    assert sysconfig.get_path("include") in compile_commands(tree, torch_for("cuda"))["run.cu"]


def test_second_pybind11_required(tree):
    assert [need.library for need in modules(tree, "cpu")["demo", ""].needs] == ["torch"]


def test_setup_py_extensions_ignored(tree):
    assert {name: paths(target) for name, target in modules(tree).items()} == {
        ("_alpha", ""): ["alpha/src/alpha.cu", "alpha/src/bind.cpp"],
        ("_beta", ""): ["beta/src/beta.cu", "beta/src/bind.cpp"],
    }
    assert all("beta/src/beta_sycl.cpp" not in paths(target) for target in load(tree).plan.targets)


def test_torch_library_not_a_module(tree):
    assert paths(modules(tree)["_C", "pkg"]) == ["ops.cu"]


def test_torch_warp_size_mixed(tree, capsys):
    text = command(capsys, "hipify", tree / "k.cu").out
    assert "C10_WARP_SIZE" not in text and "int d = 32 / 2" in text
    for name in ("warp_size()", "getCurrentDeviceProperties()", "WARP_SHFL_DOWN(v, d)"):
        assert f"hipgen_torch_{name}" in text


def test_in_tree_c10_gets_masquerading_names(tree, tmp_path, monkeypatch, capsys):
    mappings = """C10_MAPPINGS = {"cuda::CUDAStream": ("hip::HIPStreamMasqueradingAsCUDA", 1)}
CUDA_TO_HIP_MAPPINGS = [C10_MAPPINGS]"""
    monkeypatch.syspath_prepend(
        make_tree(tmp_path / "site", {"torch/utils/hipify/cuda_to_hip_mappings.py": mappings})
    )
    assert "int id(c10::cuda::CUDAStream s)" in command(capsys, "hipify", tree / "op.cu").out
    shutil.rmtree(tree / "c10")
    assert "Masquerading" in command(capsys, "hipify", tree / "op.cu").out


def test_generated_headers_not_made(tree):
    named = [each.message for each in load(tree).plan.diagnostics if each.code == "generated-header"]
    assert [(each.split()[0], each.split()[-1]) for each in named] == [
        ("config.h", "config.h.in"),
        ("version.h", "version.h.in"),
        ("msg.pb.h", "msg.proto"),
    ]
    settings = """[generate]
"config.h" = { template = "config.h.in" }
"version.h" = { template = "version.h.in", values = { DEMO_MAJOR = "1" } }
"msg.pb.cc" = { protobuf = "msg.proto" }
"""
    make_tree(tree, {"hipgen.toml": settings})
    assert [each for each in load(tree).plan.diagnostics if each.code == "generated-header"] == []


@pytest.mark.rocm
def test_twin_needs_renamed_tree(tree):
    assert "core/hip/context_gpu.h" in hipgen("report", cwd=tree, status=1).stdout
    twin = tree / "ops/hip/conv_miopen.hip"
    twin.write_text(twin.read_text().replace("#include <miopen/miopen.h>\n", ""))  # not every ROCm has MIOpen
    settings = """[rocm]
moved_headers = { "/hip/" = "/" }
[[rocm.renames]]
parts = { CUDA = "HIP", cuda_ = "hip_" }
"""
    make_tree(tree, {"hipgen.toml": settings})

    hipgen("build", *ROCM, cwd=tree)

    assert b"_Z4convR10HIPContext" in next(tree.glob("build/rocm/**/*.a")).read_bytes()
