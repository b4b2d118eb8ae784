"""Textures and surfaces in software give what an NVIDIA GPU gives.

Each `NAME.txt` in `programs` is the output of `NAME.cu` on an H100 or H200. To record one anew, run
`nvcc -std=c++17 NAME.cu -lcuda && ./a.out > NAME.txt`.
"""

import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, run

PROGRAMS = Path(__file__).parent / "programs"
RECORDED = ["sampling", "surfaces", "arrays"]
on_rocm_6 = pytest.mark.parametrize(
    "rocm", [pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root)]
)


@pytest.fixture
def simulated(compile_translated, translator, rocm, tmp_path):
    """Builds a program for the host, and gives a function that runs it on a simulated GPU."""

    def build(name):
        shared = translator.translate((PROGRAMS / "recording.h").read_bytes())
        includes = "".join(
            f"#include <hipgen/{topic}.h>\n" for topic in sorted(shared.topics) if "/" in topic
        )
        (tmp_path / "recording.h").write_bytes(includes.encode() + shared.text)
        shutil.copy(PROGRAMS / "simulated_gpu.cpp", tmp_path)
        # HIP's other calls are never reached, so the stand-in does not define them.
        flags = ["-std=c++17", "-w", "-no-pie", "-Wl,--unresolved-symbols=ignore-all", "-o", "program"]
        compile_translated((PROGRAMS / name).read_bytes(), "simulated_gpu.cpp", *flags, language="c++")

        def start(gpu, *settings):
            command = ["env", f"SIMULATED_GPU={gpu}", *settings, "./program"]
            return run(*command, cwd=tmp_path, prefix=rocm).stdout.splitlines()

        return start

    return build


@on_rocm_6
@pytest.mark.parametrize("name", RECORDED)
def test_the_software_gives_the_recorded_values(simulated, name):
    assert simulated(f"{name}.cu")("gfx942") == (PROGRAMS / f"{name}.txt").read_text().splitlines()


@pytest.mark.cuda
@pytest.mark.parametrize("name", ["surfaces", "arrays"])
def test_the_recorded_programs_are_cuda(tmp_path, name):
    run("nvcc", "-std=c++17", "-w", "-ptx", PROGRAMS / f"{name}.cu", cwd=tmp_path)
    assert ("sust.b." if name == "surfaces" else "tex.a2d") in (tmp_path / f"{name}.ptx").read_text()


@on_rocm_6
def test_the_software_is_chosen_where_the_hardware_lacks_or_differs(simulated):
    in_software = simulated("choice.cpp")
    everywhere = {"cube", "cube layered", "linear", "small pitch", "unaligned start"}
    everywhere |= {"two address modes", "border color"}
    deep = {"3D", "1D layered", "2D layered"}
    everything = everywhere | deep | {"1D", "2D", "pitched"}
    assert set(in_software("gfx1100")) == everywhere
    assert set(in_software("gfx90a")) == everywhere | deep
    assert set(in_software("gfx942")) == everything
    assert set(in_software("gfx1100", "HIPGEN_SOFTWARE_TEXTURES=1")) == everything


@on_rocm_6
def test_a_surface_in_hardware_is_plain_bytes(compile_translated, rocm, tmp_path):
    shutil.copy(PROGRAMS.parent.parent / "runtime/programs/check.h", tmp_path)
    compile_translated((PROGRAMS / "surface_bytes.cu").read_bytes(), "-std=c++17", "-o", "program")
    assert run("./program", cwd=tmp_path, prefix=rocm).stdout == ""
