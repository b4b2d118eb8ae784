"""The example, built by real compilers for every backend, installed, and used from another project."""

import shutil

import pytest
from support import IN_ROCM_ROOT, hipgen, make_tree, run
from trees import example

pytestmark = pytest.mark.cxx
ALL_OPERATORS = "cpu: Dot Relu Sum\ngpu: Dot Relu Sum\n"
CPU_OPERATORS = "cpu: Dot Relu Sum\ngpu:\n"
CONSUMER = """
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)
find_package(tensorlib REQUIRED)
foreach(part IN LISTS PARTS)
  add_executable(${part} main.cc)
  target_link_libraries(${part} PRIVATE tensorlib::${part})
endforeach()
"""
CONSUMER_MAIN = """
#include <iostream>
#include <tensorlib/core/operator.h>
#ifndef TENSORLIB_WITH_CPU
#include <tensorlib/core/context_gpu.h>
#endif
int main() {
  using namespace tensorlib;
  std::cout << Run(Device::kCpu, "Sum", {{1, 2, 4}})[0] << ' ' << OperatorNames(Device::kGpu).size();
}
"""


@pytest.fixture
def root(tmp_path):
    return example("tensorlib", tmp_path)


def use_installed(root, build, parts):
    """Moves the installation and removes the tree, so that nothing can lean on either."""
    scratch = root.parent
    run("cmake", "--install", build, "--prefix", scratch / "first", cwd=root)
    prefix = (scratch / "first").rename(scratch / "prefix")
    root.rename(scratch / "gone")
    consumer = make_tree(scratch / "consumer", {"CMakeLists.txt": CONSUMER, "main.cc": CONSUMER_MAIN})
    run("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", "-DPARTS=" + ";".join(parts), cwd=consumer)
    run("cmake", "--build", "b", cwd=consumer)
    assert run(prefix / "bin/list_operators", cwd=scratch).stdout == CPU_OPERATORS
    return [run(consumer / "b" / part, cwd=consumer).stdout for part in parts]


def test_the_cpu_presets_need_neither_python_nor_hipgen(root):
    hipgen("configure", cwd=root)
    (root / "build/.hipgen/python").unlink()
    run("cmake", "--preset", "cpu", "-DBUILD_SHARED_LIBS=ON", cwd=root)
    run("cmake", "--build", "--preset", "cpu", cwd=root)
    assert "100% tests passed" in run("ctest", "--preset", "cpu", cwd=root).stdout
    assert use_installed(root, "build/cpu", ["tensorlib"]) == ["7 0"]


def test_hipgen_finds_its_own_cmake_and_ninja(root, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("c++", "as", "ld", "ar", "ranlib"):
        (tools / name).symlink_to(shutil.which(name))
    printed = hipgen("build", "--backend", "cpu", "--test", cwd=root, env={"PATH": str(tools)}).stdout
    assert "100% tests passed" in printed
    assert printed.endswith("cpu: built in build/cpu\n")


@pytest.mark.cuda
def test_cuda_as_shared_libraries(root):
    hipgen("build", "--backend", "cuda", "--test", "-DBUILD_SHARED_LIBS=ON", cwd=root)
    assert run(root / "build/cuda/bin/tools/list_operators_cuda", cwd=root).stdout == ALL_OPERATORS


@pytest.mark.rocm_root
def test_rocm_6_4_for_two_architectures(root):
    arguments = "build", "--backend", "rocm", "--arch", "gfx90a", "--arch", "gfx1030", "--test"
    assert "warning" not in hipgen(*arguments, cwd=root, prefix=IN_ROCM_ROOT).stdout.lower()
    program = root / "build/rocm/bin/tools/list_operators_hip"
    assert run(program, cwd=root, prefix=IN_ROCM_ROOT).stdout == ALL_OPERATORS
    assert all(f"amdgcn-amd-amdhsa--{gpu}".encode() in program.read_bytes() for gpu in ("gfx90a", "gfx1030"))


@pytest.mark.cuda
@pytest.mark.rocm
def test_both_gpu_backends_in_one_folder(root):
    hipgen("configure", cwd=root)
    options = "-DUSE_CUDA=ON", "-DUSE_ROCM=ON", "-DCMAKE_HIP_ARCHITECTURES=gfx90a;gfx1030"
    configured = run(
        "cmake", "-B", "both", "-G", "Ninja", *options, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", cwd=root
    )
    assert configured.stderr == ""
    run("cmake", "--build", "both", cwd=root)
    run("ctest", "--test-dir", "both", cwd=root)

    tools = root / "both/bin/tools"
    for suffix, operators in (("", CPU_OPERATORS), ("_cuda", ALL_OPERATORS), ("_hip", ALL_OPERATORS)):
        assert run(tools / f"list_operators{suffix}", cwd=root).stdout == operators
    program = (tools / "list_operators_hip").read_bytes()
    assert b"amdgcn-amd-amdhsa--gfx90a" in program
    assert b"amdgcn-amd-amdhsa--gfx1030" in program
    assert b"WavefrontSumKernel" in program

    commands = run("ninja", "-C", "both", "-t", "commands", "tensorlib.tools.list_operators", cwd=root).stdout
    commands = commands.replace(str(root), "").lower()
    assert [word for word in ("cuda", "hip", "rocm") if word in commands] == []
    commands = run("ninja", "-C", "both", "-t", "commands", "tensorlib_hip", cwd=root).stdout
    assert f"-I{root} " not in "".join(line for line in commands.splitlines() if "hipified" in line)

    assert use_installed(root, "both", ["tensorlib", "tensorlib_cuda", "tensorlib_hip"]) == [
        "7 0",
        "7 3",
        "7 3",
    ]


def test_a_backend_asked_for_by_name_fails_without_its_toolchain(root):
    result = hipgen("build", "--backend", "cuda", cwd=root, status=1, env={"CUDACXX": "/none"})
    assert "USE_CUDA is on, but that backend cannot be built" in result.stderr
