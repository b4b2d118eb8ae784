"""One call translates a file in its context and gives the command that compiles it."""

import subprocess

import pytest
from support import make_tree

from hipgen.compile import CompileCommand, Recipe, Store, depfile, prepare
from hipgen.doctor.rocm import find_hip_compiler

TREE = {
    "src/main.cpp": '#include "../inc/api.h"\n#include <api.h>\n#define NAME "picked.h"\n#include NAME\n'
    "int count(cudaStream_t) { int n = cudaFree(1); cudaGetDeviceCount(&n); return n + picked(); }\n",
    "src/picked.h": "inline int picked() { return cudaDeviceSynchronize(); }\n",
    "inc/api.h": "#pragma once\n#include <cuda_runtime.h>\ninline int cudaFree(int x) { return x; }\n",
    "plain.c": "#include <stdio.h>\nint main(void) { return 0; }\n",
}


@pytest.fixture(scope="module")
def compiler():
    return find_hip_compiler(["MI250"])


def test_the_recipe_keeps_clang_from_dropping_unset_shuffle_arguments():
    assert "-Xclang=-no-enable-noundef-analysis" in Recipe().as_cmake_arguments()["HIP_AMD_FLAGS"]
    assert "-Xclang -no-enable-noundef-analysis" in " ".join(Recipe().flags(device=True))
    assert Recipe().flags(device=False) == ["-DHIPBLAS_V2", "-DHIPBLAS_USE_HIP_HALF"]


def test_the_per_thread_macro_brings_hips_macro_and_flag():
    defines = ["CUDA_API_PER_THREAD_DEFAULT_STREAM=1"]
    assert "-fgpu-default-stream=per-thread" in Recipe().flags(device=True, defines=defines)
    assert Recipe().flags(device=False, defines=defines)[-1] == "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1"


@pytest.mark.rocm
@pytest.mark.parametrize("host_compiler", [(), ("g++",)])
def test_a_file_is_translated_with_its_headers_and_keeps_its_own_names(tmp_path, compiler, host_compiler):
    tree = make_tree(tmp_path / "it's a tree", TREE)
    command = CompileCommand("src/main.cpp", "c++", include_folders=("inc",), folder=str(tree))
    prepared = prepare(command, compiler, Store(str(tmp_path / "cache")), host_compiler=host_compiler)
    subprocess.run([*prepared.arguments, "-c", "-o", tmp_path / "main.o"], cwd=tree, check=True)
    symbols = subprocess.check_output(["nm", "-C", tmp_path / "main.o"], text=True)
    for name in ("count(ihipStream_t*)", "cudaFree(int)", "hipGetDeviceCount", "hipDeviceSynchronize"):
        assert name in symbols
    assert {path.relative_to(tree).as_posix() for path in tree.rglob("*") if path.is_file()} == set(TREE)


@pytest.mark.rocm
def test_a_host_file_without_cuda_keeps_its_command(tmp_path, compiler):
    command = CompileCommand("plain.c", "c", flags=("-O2",), folder=str(make_tree(tmp_path / "tree", TREE)))
    prepared = prepare(command, compiler, Store(str(tmp_path / "cache")), host_compiler=["gcc"])
    assert (prepared.arguments, prepared.is_translated) == (["gcc", "-O2", "-x", "c", "plain.c"], False)


def test_rules_for_make_keep_odd_file_names():
    paths = ["a.cu", "my file.h", "$b#.h"]
    rules = depfile.DependencyRequest("", (), ("a b.o",), True, True).rules(paths)
    assert rules.startswith("a\\ b.o: a.cu") and rules.endswith("\nmy\\ file.h:\n$$b\\#.h:\n")
    assert depfile.prerequisites(rules) == paths
