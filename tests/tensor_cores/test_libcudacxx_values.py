"""Atomics, barriers and pipelines on a simulated wave, against what the same calls gave on an NVIDIA GPU."""

import sys
from pathlib import Path

import pytest
from support import run

pytestmark = [pytest.mark.cxx, pytest.mark.skipif(sys.platform != "linux", reason="needs ucontext and ELF")]

HERE = Path(__file__).parent
WARP = HERE.parent / "warp"


def by_call(output):
    return dict(line.split(" ", 1) for line in output.splitlines() if not line.startswith("#"))


@pytest.fixture(scope="module")
def program(build_simulated):
    sources = {
        path.name: path.read_text() for path in (HERE / "programs/libcudacxx.cuh", WARP / "calls/call.h")
    }
    return build_simulated(
        "calls", sources, WARP / "simulator/main.cpp", "-std=c++17", '-DCALLS="libcudacxx.cuh"'
    )


@pytest.mark.parametrize("wave", [64, 32])
def test_calls_give_what_they_gave_on_an_nvidia_gpu(program, wave):
    found = by_call(run(program, wave, cwd=program.parent).stdout)
    assert found == by_call((HERE / "libcudacxx.txt").read_text())
