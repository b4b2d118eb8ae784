"""The folders of tests/cases/results that are about targets. Each does what its EXPECT.md says."""

import json
import shutil

import pytest
from support import REPOSITORY, hipgen, run
from trees import command

from hipgen import settings
from hipgen.pipeline.project import load

ROCM = ("build", "--backend", "rocm", "--arch", "gfx90a")
CPU_TESTS = ("build", "--backend", "cpu", "--test")


@pytest.fixture
def root(request, tmp_path):
    """A copy of the folder that the test is named after."""
    name = request.node.originalname.removeprefix("test_").replace("_", "-")
    return shutil.copytree(REPOSITORY / "tests/cases/results" / name, tmp_path / "p")


def output(root, program):
    return run(root / "build" / program, cwd=root).stdout


@pytest.mark.cxx
def test_asserts_off_in_test_helpers(root):
    assert "Assertion `1+1==3' failed" in hipgen(*CPU_TESTS, cwd=root, status=1).stdout


@pytest.mark.rocm
def test_classify_device_ignored(root):
    hipgen(*ROCM, cwd=root)
    assert output(root, "rocm/bin/main") == "gpu code: 1\n"


@pytest.mark.rocm
def test_cpu_alternative_hides_cu(root):
    assert "solver.cpp: note: solver.cu defines the same functions" in hipgen(*ROCM, cwd=root).stderr
    run(root / "build/rocm/bin/apps/a_hip", cwd=root, status=0)
    run(root / "build/rocm/bin/apps/a", cwd=root, status=1)


@pytest.mark.gtest
def test_gtest_cases_never_run(root):
    assert "2 tests failed out of 2" in hipgen(*CPU_TESTS, cwd=root, status=1).stdout


@pytest.mark.rocm
def test_included_source_not_compiled(root):
    hipgen(*ROCM, cwd=root)
    run(root / "build/rocm/bin/main", cwd=root)


def test_init_drops_gpu_switch_on_rocm(root, capsys):
    command(capsys, "init", root)
    found = settings.load(root).settings
    assert (found.cuda.defines, found.rocm.defines) == (("WITH_CUDA=1",), ("WITH_CUDA=1", "USE_ROCM=1"))
    (root / "hipgen.toml").write_text('cuda.defines = ["WITH_CUDA"]\nrocm.defines = ["USE_ROCM"]\n')
    assert 'add defines = ["WITH_CUDA"] under [rocm]' in command(capsys, "configure", root).err


def test_makefile_dot_hip_compiled(root):
    assert [[source.path for source in target.sources] for target in load(root).plan.on("rocm")] == [
        ["main.cu"]
    ]


def test_module_name_ignores_ifdef(root):
    outputs = {target.backend: target.output for target in load(root).plan.targets}
    assert outputs == {"cpu": "_op_cpu", "cuda": "_op_cuda", "rocm": "_op_cuda"}


@pytest.mark.rocm
def test_one_blocker_blocks_every_module(root, capsys):
    report = json.loads(command(capsys, "report", root, "--format", "json", status=1).out)
    assert [each["name"] for each in report["targets"] if each["status"] == "ready"] == [
        "p.ext.plain.bind_hip"
    ]
    hipgen(*ROCM, "--keep-going", cwd=root, status=1)
    assert {path.name.partition(".")[0] for path in (root / "build/rocm").rglob("*.so")} == {"plain"}


def test_report_ready_with_missing_header(root, capsys):
    said = command(capsys, "report", root, status=1).out
    assert "main.cu:1: error: the old build makes config.h from config.h.in" in said
    assert "0 of 1 ROCm target without a known blocker" in said


@pytest.mark.rocm
def test_same_class_name_wrong_destructor(root):
    hipgen(*ROCM, cwd=root)
    assert output(root, "rocm/bin/train/main") == "the trainer's destructor\n"
    assert output(root, "rocm/bin/run/main") == "the simulator's destructor\n"


@pytest.mark.cuda
def test_symlinked_cu_loses_gpu_code(root):
    (root / "src/entry.cu").symlink_to("entry.cpp")
    hipgen("build", "--backend", "cuda", cwd=root)
    assert output(root, "cuda/bin/main") == "gpu code: 1\n"


@pytest.mark.rocm
def test_unconditional_flags_dropped(root, capsys):
    said = command(capsys, "configure", root).err
    assert (
        "Makefile:2: warning: your own build always passes -DWITH_ATOMICS, --use_fast_math, --default" in said
    )
    command(capsys, "init", root)
    assert "dropped-flags" not in hipgen(*ROCM, cwd=root).stderr
    assert output(root, "rocm/bin/main") == "atomics: 1\n"


@pytest.mark.cxx
def test_white_box_test_drops_source(root):
    hipgen(*CPU_TESTS, cwd=root)
    assert " T api()" in run("nm", "-C", "build/cpu/libp.a", cwd=root).stdout
