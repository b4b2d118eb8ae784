"""The layer's own code on a simulated wave, against what the same calls gave on an NVIDIA GPU."""

import sys
from pathlib import Path

import pytest
from support import run

pytestmark = [pytest.mark.cxx, pytest.mark.skipif(sys.platform != "linux", reason="needs ucontext and ELF")]

HERE = Path(__file__).parent
SIMULATOR = HERE / "simulator"


def parse(output):
    """`{call: [each thread's result]}` from the lines that calls/call.h prints."""
    results = {}
    for name, *runs in (line.split() for line in output.splitlines() if not line.startswith("#")):
        pairs = (each.partition("*") for each in runs)
        results[name] = [int(value, 16) for value, _, count in pairs for _ in range(int(count or 1))]
    return results


RECORDED = parse((HERE / "recorded.txt").read_text())


def build_simulator(folder, calls, *defines):
    run(
        *("c++", "-std=c++14", "-O0", "-fno-omit-frame-pointer", "-D__HIP__", *defines),
        *(f'-DCALLS="{calls}"', f"-I{SIMULATOR}", "-I."),
        *(
            "-include",
            "hipgen/warp/intrinsics.h",
            "-include",
            "hipgen/warp/cub.h",
            "-include",
            "hipgen/ptx/replacement.h",
            "-include",
            "hipgen/ptx/warp.h",
        ),
        *(SIMULATOR / "main.cpp", SIMULATOR / "wave.cpp", "-o", "simulate"),
        cwd=folder,
    )
    return lambda wave: parse(run(folder / "simulate", wave, cwd=folder).stdout)


@pytest.fixture(scope="module")
def simulated(translated):
    simulate = build_simulator(translated(), "all.cuh")
    return {wave: simulate(wave) for wave in (64, 32)}


def test_every_call_has_a_recording(simulated):
    assert list(simulated[64]) == list(RECORDED)


@pytest.mark.parametrize("wave", [64, 32])
@pytest.mark.parametrize("call", RECORDED)
def test_call_gives_what_it_gave_on_an_nvidia_gpu(simulated, call, wave):
    assert simulated[wave][call] == RECORDED[call]


def sum_of_run(thread, length):
    first = thread - thread % length
    return sum(range(first, first + length))


@pytest.mark.parametrize(
    ("defines", "wave", "warp"),
    [
        (["-DHIPGEN_NATIVE_WARPS", "-D__HIP_DEVICE_COMPILE__", "-D__GFX9__"], 64, 64),
        (["-DHIPGEN_NATIVE_WARPS", "-D__HIP_DEVICE_COMPILE__", "-D__GFX10__"], 32, 32),
        ([], 64, 32),
    ],
    ids=["native-64", "native-32", "default-64"],
)
def test_the_setting_decides_the_width_of_a_warp(translated, defines, wave, warp):
    expected = {
        "warp_size": lambda thread: warp,
        "last_thread": lambda thread: thread | (warp - 1),
        "voters": lambda thread: warp,
        "voters_in_mask": lambda thread: 32,
        "peers": lambda thread: warp // 2,
        "sum": lambda thread: sum_of_run(thread, warp),
        "coalesced_rank": lambda thread: thread % warp,
        "tile_32_sum": lambda thread: sum_of_run(thread, 32),
        "tile_64_sum": lambda thread: sum_of_run(thread, 64),
        "tile_128_sum": lambda thread: sum_of_run(thread, 128),
        "tile_of_its_own_size": lambda thread: 0x01,
        "tile_128_relay": lambda thread: sum(100 + 1000 * turn for turn in range(8)),
        "cub_rank": lambda thread: thread % warp,
        "cub_lane": lambda thread: thread // warp << 8 | thread % warp,
        "cub_lanes_above": lambda thread: warp - 1 - thread % warp,
    }

    results = build_simulator(translated(), "widths.cuh", *defines)(wave)

    assert results == {call: [rule(thread) for thread in range(128)] for call, rule in expected.items()}
