"""`hipgen doctor` with the real toolchains."""

import json

import pytest
from support import CUDA_WHEELS, IN_ROCM_ROOT, PATH, REPOSITORY, hipgen, make_tree

from hipgen.doctor import missing_toolchain

BLAS_TREE = {"gemm.cu": "#include <cublas_v2.h>\n#include <curand.h>\nint main() {}\n"}


def doctor(tree, *options, **how):
    document = json.loads(hipgen("doctor", tree, "--json", *options, cwd=REPOSITORY, **how).stdout)
    return {
        entry.get("backend") or entry["preset"]: entry for entry in document["backends"] + document["presets"]
    }


def findings(section):
    return {finding["code"]: finding for finding in section["findings"]}


@pytest.mark.rocm_root
def test_a_780m_with_the_rocblas_of_rocm_6_4(tmp_path):
    sections = doctor(make_tree(tmp_path, BLAS_TREE), "--arch", "780M", prefix=IN_ROCM_ROOT)
    rocm = sections["rocm"]
    assert (rocm["can_build"], rocm["architectures"]) == (True, ["gfx1103"])
    assert [(library["key"], library["found"]) for library in rocm["libraries"]] == [
        ("hipblas", True),
        ("hiprand", True),
    ]
    assert "integrated-gpu" in findings(rocm)
    assert "mixed-versions" not in findings(rocm)
    finding = findings(rocm)["no-rocblas-kernels"]
    assert finding["message"] == "rocBLAS has no kernels for gfx1103; hipBLAS will abort at run time"
    assert "--arch gfx1100, and run with HSA_OVERRIDE_GFX_VERSION=11.0.0" in finding["remedy"]
    assert "AMD does not support" in finding["remedy"]
    assert findings(sections["cuda"])["no-compiler"]["level"] == "note"
    assert list(tmp_path.iterdir()) == [tmp_path / "gemm.cu"], "doctor writes nothing"


@pytest.mark.rocm
@pytest.mark.cuda_wheels
def test_a_780m_with_the_distributions_compiler_and_cuda_from_wheels(tmp_path):
    env = {"VIRTUAL_ENV": str(CUDA_WHEELS)}
    sections = doctor(make_tree(tmp_path, BLAS_TREE), "--arch", "radeon 780m", env=env, status=None)
    rocm, cuda = sections["rocm"], sections["cuda"]
    if rocm["toolkit"]["version"].startswith("5.2."):  # Debian 12; later ones build it
        refusal = findings(rocm)["unsupported-architecture"]
        assert (refusal["level"], refusal["remedy"]) == (
            "error",
            "install ROCm 5.7 or newer, or drop gfx1103",
        )
    else:
        assert "unsupported-architecture" not in findings(rocm)

    assert cuda["compiler"]["path"].startswith(str(CUDA_WHEELS))
    assert cuda["libraries"][0]["path"].endswith("nvidia/cu13/lib/libcublas.so.13")
    assert "mixed-versions" not in findings(cuda)
    gaps = [found["message"] for found in sections["zluda"]["findings"] if found["code"] == "zluda-library"]
    assert gaps == [
        "ZLUDA has only part of cuBLAS, which gemm.cu uses",
        "ZLUDA has no cuRAND, which gemm.cu uses",
    ]


@pytest.fixture
def broken(machine):
    machine.program("bin/nvcc", r"printf 'error: \033[2J\377\n'; exit 1")
    machine.program("bin/clang++", "kill -SEGV $$")
    machine.program("bin/nvidia-smi", "kill -KILL $$")
    machine.add({"tree/main.cc": "int main() {}", "include/hip/hip_version.h": "", "lib/libamdhip64.so": ""})
    return {
        "CUDACXX": f"{machine.root}/bin/nvcc",
        "HIPCXX": f"{machine.root}/bin/clang++",
        "ROCM_PATH": str(machine.root),
        "PATH": f"{machine.root}/bin:{PATH}",
    }


@pytest.mark.cxx
def test_broken_tools_give_the_same_facts_as_text_and_as_json(machine, broken):
    sections = doctor(machine.root / "tree", env=broken, status=1)
    assert (sections["cpu"]["can_build"], sections["cpu"]["can_run"]) == (True, True)
    assert "broken-compiler" in findings(sections["cuda"])
    assert "Segmentation fault" in findings(sections["rocm"])["broken-compiler"]["message"]

    text = hipgen("doctor", cwd=machine.root / "tree", env=broken, status=1).stdout
    assert "\033" not in text
    for name, section in sections.items():
        assert f"{name}: {'builds' if section['can_build'] else 'does not build'}" in text
        for finding in section["findings"]:
            assert f"[{finding['code']}]" in text
            assert finding["remedy"] in text
    assert sections["cpu"]["compiler"]["path"] in text


@pytest.mark.parametrize(
    ("text", "reason"), [("exit 1", "is not able to compile"), ("sleep 600", "no answer in 2 s")]
)
def test_no_cxx_compiler(machine, monkeypatch, text, reason):
    monkeypatch.setenv("HIPGEN_TOOL_TIMEOUT", "2")
    monkeypatch.setenv("CXX", str(machine.program("c++", text)))
    why_not = missing_toolchain("cpu")
    assert why_not.startswith("there is no working C++ compiler")
    assert reason in why_not


@pytest.mark.cuda
def test_why_build_leaves_a_backend_out():
    assert missing_toolchain("cuda") is None
    assert missing_toolchain("cuda", ["35"]).endswith("sm_35; install a CUDA older than 12.0, or drop sm_35")


def test_an_unknown_architecture(tmp_path):
    assert "did you mean 'gfx1103'?" in hipgen("doctor", "--arch", "gfx11033", cwd=tmp_path, status=2).stderr
