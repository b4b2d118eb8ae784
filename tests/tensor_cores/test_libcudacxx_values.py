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


def simulated(build_simulated, name):
    """The results on waves of 64 and of 32 lanes."""
    sources = {path.name: path.read_text() for path in (HERE / "programs" / name, WARP / "calls" / "call.h")}
    program = build_simulated("calls", sources, WARP / "simulator" / "main.cpp", f'-DCALLS="{name}"')
    return [by_call(run(program, wave, cwd=program.parent).stdout) for wave in (64, 32)]


def test_calls_give_what_they_gave_on_an_nvidia_gpu(build_simulated):
    assert (
        simulated(build_simulated, "libcudacxx.cuh") == [by_call((HERE / "libcudacxx.txt").read_text())] * 2
    )


def test_calls_give_what_the_manual_says(build_simulated):
    updates = [(31 + 2 * (lane + 1)) << 16 | (95 + lane) << 8 | 127 for lane in range(32)] * 3
    expected = {"updates": " ".join(f"{each:x}" for each in updates), "targets": f"{1 + 8 + 16 + 128:x}*96"}
    expected["free_functions"] = f"{42:x}*96"
    expected["older_barriers"] = "7*96"
    assert simulated(build_simulated, "by_rule.cuh") == [expected] * 2
