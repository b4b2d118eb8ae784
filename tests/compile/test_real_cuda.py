"""A real CUDA, or a path fixed to one, never gets into a build for AMD unnoticed."""

import re
from pathlib import Path

import pytest
from support import hipgen, make_tree, run

pytestmark = pytest.mark.rocm

CALLS_CUDA = (
    "#include <cuda_runtime.h>\nint main(void) { return cudaFree(0) == cudaErrorInvalidPitchValue; }\n"
)


def test_paths_that_cmake_files_and_the_command_fix_lead_to_the_toolkit(tmp_path, cache):
    lists = """cmake_minimum_required(VERSION 3.24)
project(fixed CXX)
set(CMAKE_CUDA_COMPILER /usr/local/cuda-9.0/bin/nvcc)
enable_language(CUDA)
set(CUDA_TOOLKIT_ROOT_DIR "/usr/local/cuda" CACHE PATH "")
find_package(CUDA REQUIRED)
file(WRITE build/found "${CMAKE_CUDA_COMPILER};${CUDA_NVCC_EXECUTABLE};${CUDA_INCLUDE_DIRS};${MINE}")
"""
    build = make_tree(tmp_path, {"CMakeLists.txt": lists, "build/found": ""}) / "build"
    said = hipgen("exec", "--", "cmake", "..", "-DMINE=/usr/local/cuda", cwd=build, env=cache).stderr
    assert "../CMakeLists.txt:3: note:" in said
    found = (build / "found").read_text().split(";")
    assert [path.startswith(cache["HIPGEN_CACHE_DIR"]) for path in found] == [True] * 4


@pytest.mark.cuda
class TestBesideARealCuda:
    @pytest.fixture
    def cuda(self, tmp_path):
        said = run("nvcc", "-v", "none", cwd=tmp_path, status=1).stderr
        return Path(re.search("TOP=(.*)", said)[1]).resolve()

    def test_its_folders_and_libraries_are_replaced(self, shell, cuda):
        shell(
            f"gcc -I{cuda}/include a.c {cuda}/lib64/libcudart_static.a -L{cuda}/lib64 -lcudart",
            {"a.c": CALLS_CUDA},
        )
        symbols = shell("readelf -dsW a.out").stdout
        assert "hipFree" in symbols and "cudart" not in symbols

    def test_its_folder_leaves_cpath_and_the_others_are_translated(self, tmp_path, cache, cuda):
        make_tree(tmp_path, {"own/main.h": CALLS_CUDA, "a.c": "#include <main.h>\n"})
        environment = cache | {"CPATH": f"{cuda}/include:own"}
        line = "gcc a.c -lcudart && echo $CPATH"
        assert hipgen("exec", "--", "sh", "-c", line, cwd=tmp_path, env=environment).stdout == "own\n"

    def test_its_nvcc_is_stopped_with_the_variable_to_set(self, shell, tmp_path, cuda):
        rules = (
            f"NVCC = /usr/local/cuda/bin/nvcc $(MORE)\na.o:\n\t{cuda}/bin/nvcc -ccbin /usr/bin/g++ -c a.cu\n"
        )
        said = shell("make", {"Makefile": rules, "a.cu": ""}, 2).stderr
        assert re.search(r"Makefile:1: error: the build runs NVIDIA's own nvcc.* add NVCC='/", said)
        assert not (tmp_path / "a.o").exists()

    def test_an_object_of_an_earlier_build_is_refused(self, shell, tmp_path, cuda):
        make_tree(tmp_path, {"old.cu": "__global__ void k() {}\nint main() {}\n"})
        run("nvcc", "-c", "old.cu", cwd=tmp_path)
        assert "clean what was built without 'hipgen exec'" in shell("nvcc old.o", status=1).stderr
        assert not (tmp_path / "a.out").exists()

    def test_what_passes_the_wrappers_by_fails_the_run(self, tmp_path, cache, cuda):
        make_tree(tmp_path, {"a.c": CALLS_CUDA})
        line = f"/usr/bin/gcc -I{cuda}/include a.c -L{cuda}/lib64 -lcudart_static -o program"
        said = hipgen("exec", "--", *line.split(), cwd=tmp_path, env=cache, status=1).stderr
        assert "program: error: the build made a file that" in said
