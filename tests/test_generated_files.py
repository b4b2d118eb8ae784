"""What users commit: only the modules that their tree needs, marked as generated."""

import re

import pytest
from support import make_tree, run
from trees import KERNEL, MAIN, command

from hipgen.base.resources import TEMPLATES

ONE_CPU_FILE = {
    "program": {"main.cpp": MAIN},
    "c-program": {"main.c": MAIN},
    "library": {"add.cpp": "int add(int a, int b) { return a + b; }\n"},
    "test": {"add_test.cpp": MAIN},
    "threads": {"main.cpp": "#include <thread>\n" + MAIN},
}


def configured(capsys, root, files):
    command(capsys, "configure", make_tree(root, {"hipgen.toml": 'name = "demo"\n', **files}))
    return root


def modules(root):
    return {path.name for path in (root / "cmake/hipgen/modules").rglob("*.*")}


@pytest.mark.cxx
@pytest.mark.parametrize("kind", ONE_CPU_FILE)
def test_one_cpu_file_gets_at_most_a_thousand_lines_and_they_build_and_install(tmp_path, capsys, kind):
    root = configured(capsys, tmp_path, ONE_CPU_FILE[kind])
    files = [root / "CMakeLists.txt", *root.rglob("*.cmake")]
    assert sum(file.read_text().count("\n") for file in files) <= 1000
    assert run("cmake", "--preset", "cpu", "-G", "Ninja", cwd=root).stderr == ""
    run("cmake", "--build", "--preset", "cpu", cwd=root)
    run("cmake", "--install", "build/cpu", "--prefix", "build/prefix", cwd=root)
    if kind == "library":
        user = "cmake_minimum_required(VERSION 3.24)\nproject(user CXX)\nfind_package(demo REQUIRED)\n"
        make_tree(root / "build/user", {"CMakeLists.txt": user})
        run(
            "cmake",
            "-S",
            "build/user",
            "-B",
            "build/user",
            f"-DCMAKE_PREFIX_PATH={root}/build/prefix",
            cwd=root,
        )


@pytest.mark.cxx
def test_a_gpu_preset_says_that_there_is_no_gpu_code(tmp_path, capsys):
    result = run("cmake", "--preset", "rocm", cwd=configured(capsys, tmp_path, {"main.cpp": MAIN}))
    assert "USE_ROCM is on, but the project has no GPU code" in result.stderr


def test_modules_come_and_go_with_the_code_that_needs_them(tmp_path, capsys):
    few = modules(configured(capsys, tmp_path, {"main.cpp": MAIN}))
    more = modules(configured(capsys, tmp_path, {"k.cu": KERNEL}))
    assert {"HipgenToolchains.cmake", "HipgenMirror.cmake"} <= more - few
    assert not more & {"HipgenPython.cmake", "HipgenProbes.cmake", "HipgenTests.cmake"}
    (tmp_path / "k.cu").unlink()
    assert modules(configured(capsys, tmp_path, {})) == few
    assert not (tmp_path / "cmake/hipgen/modules/rocm").exists()


def test_hand_written_cmake_keeps_the_functions_that_it_may_call(tmp_path, capsys):
    own = {"main.cpp": MAIN, "CMakeLists.txt": "project(mine)\ninclude(cmake/hipgen/Project.cmake)\n"}
    root = configured(capsys, tmp_path, own)
    assert {"HipgenToolchains.cmake", "HipgenTests.cmake", "HipgenProbes.cmake"} <= modules(root)
    assert "hipgen_enable_backends(" in (root / "cmake/hipgen/Project.cmake").read_text()


def test_every_module_that_is_included_exists():
    for module in (TEMPLATES / "cmake").rglob("*.cmake"):
        included = re.findall(r'include\("\$\{CMAKE_CURRENT_\w*LIST_DIR\}/([\w./]+)"\)', module.read_text())
        assert [path for path in included if not (module.parent / path).is_file()] == [], module


def test_git_knows_the_files_as_generated(tmp_path, capsys):
    root = configured(capsys, tmp_path, {"k.cu": KERNEL, "hipgen.toml": 'rocm.mirror = "hipified"\n'})
    run("git", "init", cwd=root)
    paths = ["cmake/hipgen/modules/Hipgen.cmake", "hipified/k.cu", "k.cu"]
    for attribute in ("linguist-generated", "gitlab-generated"):
        answers = run("git", "check-attr", attribute, *paths, cwd=root).stdout.splitlines()
        assert [answer.split()[-1] for answer in answers] == ["set", "set", "unspecified"]


def test_the_users_own_attributes_stay(tmp_path, capsys):
    root = configured(capsys, tmp_path, {"main.cpp": MAIN, "cmake/hipgen/.gitattributes": "* -diff\n"})
    assert (root / "cmake/hipgen/.gitattributes").read_text() == "* -diff\n"
    command(capsys, "check", root)
