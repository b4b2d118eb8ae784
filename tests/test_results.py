"""Folders of cases/results, on files, git and CI. Those on targets are checked in plan/test_results.py."""

import cProfile
import json
import os
import pstats
import re
import shutil
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from support import OLDEST_CMAKE, REPOSITORY, hipgen, make_tree, run
from trees import KERNEL, MAIN, command, commit_all, git, install_git_hook, snapshot

from benchmarks.scaling import SHAPES

RESULTS = REPOSITORY / "tests/cases/results"
pytestmark = pytest.mark.usefixtures("plain_git")


def case(name, folder):
    return shutil.copytree(RESULTS / name, folder / name)


def committed(root):
    git(root, "init")
    commit_all(root)
    return root


def test_every_folder_has_a_check():
    tests = "".join(path.read_text() for path in (REPOSITORY / "tests").rglob("test_*.py"))
    names = sorted(path.name for path in RESULTS.iterdir())
    assert [name for name in names if not re.search(rf"def test_{name.replace('-', '_')}[_(]", tests)] == []
    assert [name for name in names if not (RESULTS / name / "EXPECT.md").is_file()] == []


@pytest.mark.cxx
def test_ci_numpy_invisible(tmp_path):
    """This Python stands for the system's. The new environment has hipgen and its needs, but no NumPy."""
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=tmp_path)
    (packages,) = environment.glob("lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not path.name.startswith("numpy"):
            (packages / path.name).symlink_to(path)
    root, python = case("ci-numpy-invisible", tmp_path), environment / "bin/python"
    run(python, "-c", "import numpy", cwd=root, status=1)

    path = os.pathsep.join([str(python.parent), str(Path(sys.executable).parent), os.defpath])
    steering = {"PATH": path, "VIRTUAL_ENV": "", "CONDA_PREFIX": "", "HIPGEN_ENVIRONMENTS": ""}
    printed = run(python, "-m", "hipgen", "build", "--backend", "cpu", cwd=root, env=steering).stdout
    assert "which has numpy" in printed
    (module,) = root.glob("build/cpu/**/arrays*.so")
    run(sys.executable, "-c", "import arrays", cwd=module.parent)


@pytest.mark.cuda
@pytest.mark.oldest_cmake
def test_cmake_324_cuda20(tmp_path, capsys):
    root = case("cmake-324-cuda20", tmp_path)

    def complaint(*options):
        command(capsys, "configure", root)
        error = run(OLDEST_CMAKE, "--preset", "cuda", "--fresh", *options, cwd=root, status=1).stderr
        assert "pip install --upgrade cmake" in error
        return error

    assert "CMake 3.24.3 cannot ask nvcc for C++20" in complaint()
    run("cmake", "--preset", "cuda", "--fresh", cwd=root)
    (root / "hipgen.toml").unlink()
    assert "90a needs CMake 3.25" in complaint("-DCMAKE_CUDA_ARCHITECTURES=90a")
    run(OLDEST_CMAKE, "--preset", "cuda", "--fresh", cwd=root)
    run(OLDEST_CMAKE, "--build", "--preset", "cuda", cwd=root)


@pytest.mark.cuda
def test_a_standard_that_nvcc_lacks_is_named(tmp_path, capsys):
    if "c++23" in run("nvcc", "--help", cwd=tmp_path).stdout:
        pytest.skip("this nvcc has every standard that the settings allow")
    command(capsys, "configure", make_tree(tmp_path, {"k.cu": KERNEL, "hipgen.toml": "standard = 23"}))
    assert "does not know C++23" in run("cmake", "--preset", "cuda", cwd=tmp_path, status=1).stderr


def test_deletes_other_projects_mirror(tmp_path, capsys):
    library = case("deletes-other-projects-mirror", tmp_path) / "lib"
    command(capsys, "configure", library)
    committed(library)
    app = committed(make_tree(tmp_path / "app", {"main.cpp": MAIN}))
    git(app, "-c", "protocol.file.allow=always", "submodule", "add", library, "third_party/lib")
    (app / "libhip").symlink_to(library / "hipified")
    make_tree(app, {"hipgen.toml": 'exclude = ["libhip"]'})
    assert command(capsys, "configure", app).err == ""
    assert git(app / "third_party/lib", "status", "--short") == git(library, "status", "--short") == ""


@pytest.mark.parametrize(
    "files, arguments, status",
    [
        ({}, ["hipify", ".", "-o", "rocm"], 2),
        ({"hipgen.toml": 'rocm.mirror = "rocm"'}, ["configure"], 2),
        ({"rocm/CMakeCache.txt": ""}, ["configure"], 0),
        ({"rocm/pyvenv.cfg": ""}, ["scan"], 0),
        ({"rocm/.hipgen-mirror/x": ""}, ["report"], 0),
        ({".gitignore": "rocm"}, ["configure", "--tracked"], 0),
        ({".gitignore": "*.cc"}, ["hook"], 1),
    ],
)
def test_folders_vanish_silently(tmp_path, files, arguments, status):
    root = make_tree(committed(case("folders-vanish-silently", tmp_path)), files)
    git(root, "add", "-A")
    assert "bench_hip.cc" in hipgen(*arguments, cwd=root, status=status).stderr


def test_a_hidden_source_is_named_on_every_run_until_it_is_excluded(tmp_path, capsys):
    root = committed(make_tree(tmp_path, {"main.cpp": MAIN, "build/tool.cc": MAIN}))
    git(root, "rm", "--cached", "build/tool.cc")
    time.sleep(0.05)  # files younger than a clock tick are not remembered
    assert command(capsys, "configure", root).err == ""
    git(root, "add", "build/tool.cc")
    for name in ("check", "configure", "configure", "hook"):
        assert "build/tool.cc: warning: this source is left out" in command(capsys, name, root).err
    make_tree(root, {"hipgen.toml": 'exclude = ["/build"]'})
    assert command(capsys, "configure", root).err == ""


def test_without_git_a_folder_is_judged_by_what_it_holds(tmp_path, capsys):
    cache = "CMAKE_HOME_DIRECTORY:INTERNAL=/a\nCMAKE_CACHEFILE_DIR:INTERNAL={}\n".format
    files = {
        "out/CMakeCache.txt": cache("/a/out"),
        "lib/CMakeCache.txt": cache("/a"),
        "build/x/CMakeCache.txt": "",
    }
    sources = [
        "out/made.cc",
        "lib/mine.cc",
        "lib/CMakeFiles/id.cc",
        "build/mine.cc",
        "build/x/made.cc",
        "later.cc",
    ]
    root = make_tree(tmp_path, files | dict.fromkeys(sources, ""))

    def named():
        return re.findall(
            r"^(\S+): warning: this source is left out", command(capsys, "configure", root).err, re.M
        )

    assert named() == ["build/mine.cc", "lib/mine.cc"]
    make_tree(root, {".gitignore": "later.cc"})
    assert "later.cc" in named()


def test_an_extension_in_capitals_is_named(tmp_path, capsys):
    make_tree(tmp_path, {"MAIN.CPP": MAIN, "old.C": ""})
    assert re.findall(r"^\S+(?=: warning)", command(capsys, "scan", tmp_path).err, re.M) == ["MAIN.CPP"]


def test_plain_hook_reads_work_tree(tmp_path, capsys):
    root = case("plain-hook-reads-work-tree", tmp_path)
    command(capsys, "configure", root)
    install_git_hook(committed(root), ".")
    git(make_tree(root, {"g.cpp": "int g() { return 1; }\n"}), "add", "g.cpp")
    assert "updated cmake/hipgen/Project.cmake" in git(root, "commit", "-m", "Add", status=1)
    assert "not staged cmake/hipgen/Project.cmake" in git(root, "commit", "-m", "Add", status=1)
    assert "'git add' it" in command(capsys, "check", "--tracked", root, status=1).err
    commit_all(root)
    git(tmp_path, "clone", root, "clone")
    command(capsys, "check", tmp_path / "clone")

    make_tree(root, {"hipgen.toml": 'defines = ["LOCAL"]'})
    assert "[untracked-settings]" in command(capsys, "hook", root).err
    assert "LOCAL" not in (root / "cmake/hipgen/Project.cmake").read_text()


@pytest.mark.parametrize("name", SHAPES)
def test_quadratic_shapes(tmp_path, capsys, monkeypatch, name):
    """Counts calls, which unlike times are the same on every run. The benchmark measures the time."""
    monkeypatch.setattr("hipgen.base.parallel._cores", lambda: 1)

    def calls(size):
        root = make_tree(tmp_path / str(size), SHAPES[name][0](size))
        time.sleep(0.03)  # a file of the clock's current tick is not cached, and so is read twice
        with cProfile.Profile() as profile:
            command(capsys, "configure", root)
        return pstats.Stats(profile).total_calls

    _, start, small, large = map(
        calls, (391, 90, 120, 390)
    )  # the first run loads the tables and fills caches
    assert large - start <= 12 * (small - start)


def test_sarif_suppressed_stay_open(capsys):
    printed = command(capsys, "report", RESULTS / "sarif-suppressed-stay-open", "--format", "sarif").out
    assert json.loads(printed)["runs"][0]["results"] == []


def test_small_faults_of_files(tmp_path, capsys):
    root = case("small-faults", tmp_path)
    (root / "build").mkdir()
    command(capsys, "configure", root)
    assert (root / "build/.gitignore").read_text() == "*\n"
    backup = shutil.copy(root / "cmake/hipgen/Project.cmake", root / "cmake/hipgen/Project.cmake.bak")
    command(capsys, "configure", root)
    assert backup.exists()


@pytest.mark.parametrize(
    "script, status, said",
    [
        ("hipgen scan >&-", 0, ""),
        ("hipgen configure <&- >&- 2>&- && hipgen check", 0, ""),
        ("hipgen hipify a_test.cpp >&-", 0, ""),
        ("exec > >(:); wait $!; hipgen check", 1, "[out-of-date]"),
        ("exec 2> >(:); wait $!; hipgen check", 1, ""),
        ("hipgen scan >/dev/full", 2, "No space left on device"),
        ("mkdir gone; cd gone; rmdir ../gone; hipgen configure", 2, "the current folder was deleted"),
    ],
)
def test_small_faults_of_streams_and_folders(tmp_path, script, status, said):
    function = f'hipgen() {{ "{sys.executable}" -m hipgen "$@"; }}\n'
    error = run("bash", "-c", function + script, cwd=case("small-faults", tmp_path), status=status).stderr
    assert said in error and "Traceback" not in error and "Exception" not in error


def test_small_faults_of_a_killed_worker(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("hipgen.base.parallel._cores", lambda: 2)
    monkeypatch.setattr("hipgen.base.parallel._start_worker", lambda *_: os.kill(os.getpid(), 9))
    make_tree(tmp_path, {f"{index}.cu": KERNEL for index in range(300)})
    before = snapshot(tmp_path)
    assert "was killed" in command(capsys, "configure", tmp_path, status=2).err
    assert snapshot(tmp_path) == before


def test_small_faults_of_line_ends(tmp_path, capsys):
    make_tree(tmp_path, {"k.cu": b'// first\r\r__global__ void k() { asm("x;"); }\r'})
    assert command(capsys, "report", tmp_path, status=1).out.startswith("k.cu:3: error")


@pytest.mark.cxx
def test_small_faults_of_test_arguments(tmp_path):
    root = case("small-faults", tmp_path)
    make_tree(
        root, {"hipgen.toml": '[targets.t]\nsources = ["a_test.cpp"]\nargs = ["--column", "NAME", "x"]\n'}
    )
    hipgen("build", "--backend", "cpu", cwd=root)
    (test,) = json.loads(run("ctest", "--show-only=json-v1", cwd=root / "build/cpu").stdout)["tests"]
    assert (test["name"], test["command"][1:]) == ("t", ["--column", "NAME", "x"])


def test_stale_after_git_init(tmp_path, capsys):
    top = make_tree(case("stale-after-git-init", tmp_path), {".gitignore": "gen/\n"})
    time.sleep(0.05)  # files younger than a clock tick are not remembered
    command(capsys, "configure", top / "proj")
    git(top, "init")
    warm = command(capsys, "check", top / "proj", status=1)
    shutil.rmtree(top / "proj/build")
    assert command(capsys, "check", top / "proj", status=1) == warm
