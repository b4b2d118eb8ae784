"""Runs translated host code against a stand-in for HIP's runtime, since the tests have no AMD GPU."""

import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, run

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def simulated_hip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    shutil.copy(PROGRAMS / "simulated_hip.cpp", folder)
    run("g++", "-D__HIP_PLATFORM_AMD__", "-c", "simulated_hip.cpp", cwd=folder, prefix=IN_ROCM_ROOT)
    return folder / "simulated_hip.o"


@pytest.fixture
def run_translated(compile_translated, rocm, tmp_path):
    """Builds a file with these further inputs of the linker, runs it, and gives what it prints."""
    shutil.copy(PROGRAMS / "check.h", tmp_path)

    def build_and_run(path, *inputs, language="c++"):
        compile_translated(path.read_bytes(), "-x", "none", *inputs, "-o", "program", language=language)
        return run("./program", cwd=tmp_path, prefix=rocm).stdout

    return build_and_run
