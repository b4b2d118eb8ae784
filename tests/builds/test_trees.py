"""Trees of other shapes, built with no config or with little."""

import re
import shutil
import sys

import pytest
from support import IN_ROCM_ROOT, hipgen, make_tree, run
from trees import MAIN

pytestmark = pytest.mark.cxx
ROCM = ("--backend", "rocm", "--arch", "gfx90a")


def prints(expression, includes=""):
    return f"#include <iostream>\n{includes}int main() {{ std::cout << {expression}; }}\n"


@pytest.mark.gtest
def test_c_openmp_threads_googletest_and_equal_names(tmp_path):
    files = {
        "lib/plain.c": "int plain(void) { int class = 3; return class; }\n",
        "lib/win32/clock.cc": "#include <Windows.h>\n",
        "lib/a/same.cc": "#include <util.h>\nint a() { return kUtil; }\n",
        "lib/b/same.cc": "#include <util.h>\nint b() { return kUtil; }\n",
        "lib/a/inc/util.h": "constexpr int kUtil = 1;\n",
        "lib/b/inc/util.h": "constexpr int kUtil = 2;\n",
        "apps/one/main.cc": prints("a() << b() << plain()", 'int a(); int b(); extern "C" int plain();\n'),
        "apps/two/main.cc": "#include <omp.h>\n#include <thread>\nint main() {\n std::thread([] {}).join();\n"
        "int n = 0;\n#pragma omp parallel num_threads(3) reduction(+ : n)\n n += 1;\n return n != 3;\n}\n",
        "tests/case.cc": '#include <gtest/gtest.h>\n#include "helper.h"\nTEST(S, C) { EXPECT_EQ(f(), 4); }\n',
        "tests/helper.h": "int f();\n",
        "tests/helper.cc": '#include "helper.h"\nint f() { return 4; }\n',
    }
    assert (
        "100% tests passed"
        in hipgen("build", "--backend", "cpu", "--test", cwd=make_tree(tmp_path, files)).stdout
    )
    assert run(tmp_path / "build/cpu/bin/apps/one/main", cwd=tmp_path).stdout == "123"
    run(tmp_path / "build/cpu/bin/apps/two/main", cwd=tmp_path)


def test_c_programs_get_libm_and_may_be_named_like_cmakes_own_targets(tmp_path):
    program = "double root(double);\nint main(int count, char** words) { return root(count) != 1; }\n"
    files = {
        "root.c": "#include <math.h>\ndouble root(double x) { return pow(x, 0.3); }\n",
        **dict.fromkeys(["tests/test.c", "tools/install.c", "tools/all.c"], program),
    }
    hipgen("build", "--backend", "cpu", "--test", cwd=make_tree(tmp_path, files))
    run(tmp_path / "build/cpu/bin/tools/install-main", cwd=tmp_path)


def test_a_programs_own_copy_of_a_library_source_wins(tmp_path):
    files = {
        "common/which.cc": "int which() { return 1; }\nvoid more() {}\n",
        "common/registers.cc": '#include <cstdio>\nstatic int early = std::printf("early ");\n',
        "app/which.cc": "int which() { return 2; }\n",
        "app/main.cc": prints("which()", "int which();\n"),
    }
    hipgen("build", "--backend", "cpu", cwd=make_tree(tmp_path, files))
    assert run(tmp_path / "build/cpu/bin/app/main", cwd=tmp_path).stdout == "early 2"


def test_a_failed_assert_fails_a_test_in_a_release_build(tmp_path):
    make_tree(tmp_path, {"x_test.cc": "#include <cassert>\nint main() { assert(false); }\n"})
    assert "tests failed" in hipgen("build", "--backend", "cpu", "--test", cwd=tmp_path, status=1).stdout


def test_keep_going_builds_the_other_programs(tmp_path):
    make_tree(tmp_path, {"a/main.cc": "int main() { broken; }", "z/main.cc": MAIN})
    hipgen("build", "--backend", "cpu", "--keep-going", "-j1", cwd=tmp_path, status=1)
    run(tmp_path / "build/cpu/bin/z/main", cwd=tmp_path)


def test_keep_going_links_the_programs_that_do_without_a_failed_library_source(tmp_path):
    files = {
        "lib/bad one.cc": "int bad() { return broken; }\nint registered = bad();\n",
        "lib/caller.cc": "int bad();\nint caller() { return bad(); }\n",
        "lib/good.cc": '#include <cstdio>\nint early = printf("early ");\nint good() { return 1; }\n',
        "apps/needs.cc": prints("caller()", "int caller();\n"),
        "apps/fine.cc": prints("good()", "int good();\n"),
    }
    root, build = make_tree(tmp_path / "a b", files), ("build", "--backend", "cpu", "--keep-going")
    said = hipgen(*build, cwd=root, status=1).stdout
    assert said.endswith("the build failed, and what was linked lacks lib/bad one.cc, lib/caller.cc\n")
    assert said.count("FAILED") == 1
    assert run(root / "build/cpu/bin/apps/fine", cwd=root).stdout == "early 1"
    run("cmake", "--build", "build/cpu", cwd=root, status=1)

    hipgen(*build, cwd=make_tree(root, {"lib/bad one.cc": "int bad() { return 2; }\n"}))
    assert run(root / "build/cpu/bin/apps/needs", cwd=root).stdout == "early 2"


TEXT_CONFIG = r"""
name = "demo"
defines = ['GREETING="a, b > c & \\ d"', "SOURCES"]
flags = ["-include", "cstdio", "-include", "climits", "-DFLAG='x'"]
[targets.echo]
type = "test"
sources = ["echo.cc"]
args = ["two words", "NAME", "a>b"]
"""
ECHO = """#include <string>
int main(int count, char** words) {
  return !(count == 4 && std::string(words[1]) + words[2] + words[3] == "two wordsNAMEa>b");
}"""


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_users_text_stays_text(tmp_path, generator):
    program = prints("GREETING << SOURCES << FLAG << INT_MAX / INT_MAX << EOF")
    make_tree(tmp_path, {"hipgen.toml": TEXT_CONFIG, "app/main.cc": program, "echo.cc": ECHO})
    hipgen("build", "--backend", "cpu", "--test", cwd=tmp_path, env={"CMAKE_GENERATOR": generator})
    assert run(tmp_path / "build/cpu/bin/app/main", cwd=tmp_path).stdout == "a, b > c & \\ d1x1-1"


@pytest.mark.parametrize(
    ("backend", "generator"),
    [
        pytest.param("cuda", "Ninja", marks=pytest.mark.cuda),
        pytest.param("rocm", "Ninja", marks=pytest.mark.rocm),
        pytest.param("rocm", "Unix Makefiles", marks=pytest.mark.rocm),
    ],
)
def test_odd_file_names(tmp_path, backend, generator):
    odd = "é 漢 (1) & @x@ #=+!~{}"
    files = {
        f"app {odd}/main {odd}.cu": prints("value", f"#include <{odd}.h>\n"),
        f"inc {odd}/{odd}.h": "constexpr int value = 5;\n",
        f"lib/{odd}.cc": "",
        "-dash.cc": "",
    }
    root = make_tree(tmp_path / "Café au lait", files)
    hipgen("build", "--backend", backend, cwd=root, env={"CMAKE_GENERATOR": generator})
    assert run(root / f"build/{backend}/bin/app {odd}/main {odd}", cwd=root).stdout == "5"


@pytest.mark.rocm
def test_arch_holds_for_one_run(tmp_path):
    config = '[rocm]\narchitectures = ["gfx90a"]\n'
    make_tree(tmp_path, {"hipgen.toml": config, "main.cu": "__global__ void k() {}\n" + MAIN})
    for arguments, expected in ((["--arch", "RX 6800"], b"gfx1030"), ([], b"gfx90a")):
        hipgen("build", "--backend", "rocm", *arguments, cwd=tmp_path)
        built_for = re.findall(rb"amdgcn-amd-amdhsa--(\w+)", (tmp_path / "build/rocm/bin/main").read_bytes())
        assert set(built_for) == {expected}


DEVICE_LINK = {
    "lib/twice.cuh": "__device__ int twice(int);\n",
    "lib/twice.cu": '#include "twice.cuh"\n__device__ int twice(int x) { return 2 * x; }\n',
    "lib/unused.cu": "void unused() {}\n",
    "app/main.cu": '#include "lib/twice.cuh"\n__global__ void k(int* x) { *x = twice(*x); }\n' + MAIN,
    "host/main.cc": "#include <cuda_runtime_api.h>\n" + MAIN,
}


@pytest.mark.parametrize(
    ("arguments", "prefix"),
    [
        pytest.param(("--backend", "cuda"), (), marks=pytest.mark.cuda, id="cuda"),
        pytest.param(ROCM, (), marks=pytest.mark.rocm, id="rocm"),
        pytest.param(ROCM, IN_ROCM_ROOT, marks=pytest.mark.rocm_root, id="rocm-6.4"),
    ],
)
def test_device_calls_across_files_and_targets(tmp_path, arguments, prefix):
    hipgen("build", *arguments, cwd=make_tree(tmp_path, DEVICE_LINK), prefix=prefix)
    for program in ("app", "host"):
        run(tmp_path / "build" / arguments[1] / "bin" / program / "main", cwd=tmp_path, prefix=prefix)


PARENT = """cmake_minimum_required(VERSION 3.24)
project(parent LANGUAGES CXX)
{}
add_executable(mine mine.cxx)
target_link_libraries(mine PRIVATE demo::demo)
"""
LIBRARY = {
    "hipgen.toml": 'name = "demo"\nexclude = ["mine.cxx"]\n',
    "include/demo/answer.h": "int answer();\n",
    "src/answer.cc": "#include <demo/answer.h>\nint answer() { return 42; }\n",
}
MINE = {"mine.cxx": prints("answer()", "#include <demo/answer.h>\n")}


def test_beside_and_then_inside_hand_written_cmake(tmp_path):
    make_tree(tmp_path, LIBRARY | MINE | {"CMakeLists.txt": "message(FATAL_ERROR unfinished)\n"})
    hipgen("build", "--backend", "cpu", cwd=tmp_path)
    assert (tmp_path / "build/cpu/libdemo.a").exists()
    make_tree(tmp_path, {"CMakeLists.txt": PARENT.format("include(cmake/hipgen/Project.cmake)")})
    hipgen("build", "--backend", "cpu", cwd=tmp_path)
    assert run(tmp_path / "build/cpu/mine", cwd=tmp_path).stdout == "42"


def test_as_a_subdirectory_of_another_project(tmp_path):
    hipgen("configure", cwd=make_tree(tmp_path / "demo", LIBRARY))
    make_tree(tmp_path, MINE | {"CMakeLists.txt": PARENT.format("add_subdirectory(demo)")})
    run("cmake", "-B", "b", "-DUSE_CUDA=OFF", "-DUSE_ROCM=OFF", cwd=tmp_path)
    run("cmake", "--build", "b", cwd=tmp_path)
    assert run(tmp_path / "b/mine", cwd=tmp_path).stdout == "42"


@pytest.mark.rocm
def test_a_shipped_mirror_builds_without_hipgen_and_tells_when_it_is_old(tmp_path):
    files = {
        "hipgen.toml": 'name = "demo"\n[rocm]\nmirror = "amd"\narchitectures = ["gfx90a"]\n',
        "main.cu": "__global__ void k(int* x) { *x = __shfl_sync(~0u, *x, 0); }\r\n" + MAIN,
    }
    hipgen("configure", cwd=make_tree(tmp_path, files))
    shutil.rmtree(tmp_path / "build")
    assert run("cmake", "--preset", "rocm", "-DHIPGEN_USE_SHIPPED_MIRROR=ON", cwd=tmp_path).stderr == ""
    assert "Hipifying" not in run("cmake", "--build", "--preset", "rocm", cwd=tmp_path).stdout
    assert b"amdgcn-amd-amdhsa--gfx90a" in (tmp_path / "build/rocm/bin/main").read_bytes()
    make_tree(tmp_path, {"main.cu": MAIN})
    assert "main.cu has changed since" in run("cmake", "--build", "--preset", "rocm", cwd=tmp_path).stderr


def test_asking_for_tests_fails_where_none_runs(tmp_path):
    arguments = ("build", "--backend", "cpu", "--test")
    assert "[no-tests]" in hipgen(*arguments, cwd=make_tree(tmp_path, {"a.cc": MAIN}), status=1).stderr
    make_tree(tmp_path, {"a_test.cc": MAIN, "b_test.cc": ""})
    assert "but not the tests in b_test.cc" in hipgen(*arguments, cwd=tmp_path, status=1).stdout


PARTS = {
    "lib/one.cc": "int one() { return 1; }\n",
    "lib/two.cc": "int one();\nint two() { return one() + 1; }\n",
    "lib/testing/check.cc": "#include <cassert>\nvoid check() { assert(false); }\n",
    "apps/a.cc": prints("one()", "int one();\n"),
    "apps/b.cc": prints("two()", "int two();\n"),
    "c_test.cc": "void check();\nint main() { check(); }\n",
}


@pytest.mark.parametrize(("generator", "shared"), [("Unix Makefiles", "OFF"), ("Ninja", "ON")])
def test_a_library_in_parts_is_still_whole_and_a_helper_of_tests_keeps_its_asserts(
    tmp_path, generator, shared
):
    arguments = ("build", "--backend", "cpu", "--test", f"-DBUILD_SHARED_LIBS={shared}")
    root = make_tree(tmp_path / "demo", PARTS)
    assert (
        "Assertion `false'"
        in hipgen(*arguments, cwd=root, status=1, env={"CMAKE_GENERATOR": generator}).stdout
    )
    assert [run(root / f"build/cpu/bin/apps/{name}", cwd=root).stdout for name in "ab"] == ["1", "2"]
    defined = run("nm", "-C", *root.glob("build/cpu/libdemo.*"), cwd=root).stdout
    assert all(f" T {name}()" in defined for name in ("one", "two", "check"))
    run("cmake", "--install", "build/cpu", "--prefix", tmp_path / "prefix", cwd=root)


@pytest.mark.rocm
def test_a_build_folder_translates_with_the_hipgen_that_last_configured(tmp_path):
    root = make_tree(tmp_path / "tree", {"main.cu": MAIN})
    hipgen("build", *ROCM, cwd=root)
    other = make_tree(
        tmp_path, {"python": f'#!/bin/sh\necho "$3" >> "$0.log"\nexec "{sys.executable}" "$@"\n'}
    )
    (other / "python").chmod(0o755)
    (root / "build/.hipgen/python").write_text(str(other / "python"))
    run("cmake", "--build", "build/rocm", cwd=root)
    assert "mirror" in (other / "python.log").read_text().split()
