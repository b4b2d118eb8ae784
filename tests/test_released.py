"""What users stored with an earlier release opens whole. Never change an archive in `released/`."""

import sys

import pytest
from support import REPOSITORY, hipgen, run
from transcripts import assert_golden

ARCHIVES = sorted((REPOSITORY / "tests/released").glob("format-*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.partition(".")[0])
def root(request, tmp_path):
    run(sys.executable, "-m", "tarfile", "--extract", request.param, cwd=tmp_path)
    return tmp_path / "demo"


@pytest.mark.rocm
def test_committed_cmake_builds_with_this_hipgen(root):
    command = f"-DHIPGEN_COMMAND={sys.executable};-m;hipgen"
    run("cmake", "--preset", "rocm", command, cwd=root)
    run("cmake", "--build", "--preset", "rocm", "--target", "demo_hip", "answer", cwd=root)
    run(root / "build/rocm/bin/answer", cwd=root)
    assert b"amdgcn-amd-amdhsa--gfx90a" in (root / "build/rocm/libdemo_hip.a").read_bytes()


def test_this_hipgen_takes_the_files_over_and_writes_the_golden_targets(root):
    assert hipgen("configure", cwd=root).stderr == ""
    hipgen("check", cwd=root)
    assert not list(root.glob("cmake/hipgen/modules/HipgenT*.cmake"))
    assert_golden(
        REPOSITORY / "tests/golden/Project.cmake", (root / "cmake/hipgen/Project.cmake").read_text()
    )
