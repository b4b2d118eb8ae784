"""Every folder of cases/dialect and cases/reports-device does what its EXPECT.md says."""

import json
import shutil

import pytest
from support import IN_ROCM_ROOT, REPOSITORY, hipgen, make_tree, run

CASES = REPOSITORY / "tests" / "cases"
WITH_OWN_FLAGS = CASES / "dialect" / "rdc-static-library-lto"
FOLDERS = sorted({*(CASES / "dialect").iterdir(), *(CASES / "reports-device").iterdir()} - {WITH_OWN_FLAGS})
BUILD = ("build", "--backend", "rocm", "--arch", "gfx90a", "--keep-going", "-j", "2")
# The header says where the function runs, and the file that defines it has no word of CUDA's.
ELSEWHERE = {
    "elsewhere/vector.cuh": "struct Vec { float x; __host__ __device__ Vec operator+(Vec b) const; };",
    "elsewhere/vector.cu": '#include "vector.cuh"\nVec Vec::operator+(Vec b) const { return {x + b.x}; }',
    "elsewhere/main.cu": '#include "vector.cuh"\nint main() { return (Vec{1} + Vec{2}).x != 3; }',
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    tree = make_tree(tmp_path_factory.mktemp("cases"), ELSEWHERE)
    for folder in FOLDERS:
        shutil.copytree(folder, tree / folder.name)
    return tree


@pytest.mark.rocm_root
def test_each_builds_and_those_that_need_no_gpu_run(tree):
    hipgen(*BUILD, cwd=tree, prefix=IN_ROCM_ROOT)
    for folder in FOLDERS:
        expected = (folder / "EXPECT.md").read_text()
        assert expected.startswith("Builds")
        if "ends with 0" in expected:
            (program,) = (tree / "build/rocm/bin" / folder.name).iterdir()
            run(program, cwd=tree, prefix=IN_ROCM_ROOT)


def test_only_the_wide_vector_has_a_finding(tree):
    findings = json.loads(hipgen("report", "--format", "json", cwd=tree).stdout)["findings"]
    assert [(each["path"], each["line"], each["code"]) for each in findings] == [
        ("vector-sizes-and-alignments/main.cu", 13, "vector-alignment")
    ]


@pytest.mark.rocm_root
def test_a_static_library_of_relocatable_code_links_with_lto(tmp_path):
    tree = shutil.copytree(WITH_OWN_FLAGS, tmp_path / "shapes")
    hipgen(*BUILD, "-D", "CMAKE_HIP_FLAGS=-flto", cwd=tree, prefix=IN_ROCM_ROOT)
    (program,) = (tree / "build/rocm/bin").iterdir()
    assert b"amdgcn-amd-amdhsa--gfx90a" in program.read_bytes()
