"""`hipgen exec` builds one project for AMD through each build system, beside a real CUDA or not."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, hipgen, run

PROJECT = Path(__file__).parent / "project"
CMAKE = "cmake -B build --install-prefix $PWD && cmake --build build && cmake --install build"
BUILDS = {
    "make": "make -j2",
    "cmake": f"export CMAKE_GENERATOR=Ninja; {CMAKE}",
    "findcuda": CMAKE,
    "meson": "CC=gcc CXX=g++ meson setup build && meson compile -C build && cp build/program .",
    "autotools": "autoreconf -i && ./configure && make",
    "setuptools": "/usr/bin/python3 -I setup.py build_ext -i && cp program.*.so program",
}
TOOLCHAINS = [
    pytest.param((), marks=pytest.mark.rocm, id="distribution"),
    pytest.param(IN_ROCM_ROOT, marks=pytest.mark.rocm_root, id="6.4"),
]


@pytest.mark.parametrize("prefix", TOOLCHAINS)
@pytest.mark.parametrize("system", BUILDS)
def test_a_projects_own_build_makes_a_program_for_amd(tmp_path, cache, system, prefix):
    if system in ("meson", "autotools") and not shutil.which({"autotools": "autoreconf"}.get(system, system)):
        assert not os.environ.get("CI"), f"CI must have {system}"
        pytest.skip(f"needs {system}")
    for folder in ("src", system):
        shutil.copytree(PROJECT / folder, tmp_path, dirs_exist_ok=True)
    sources = {path: path.read_bytes() for path in tmp_path.iterdir()}
    hipgen(
        "exec", "--arch", "MI250", "--", "sh", "-c", BUILDS[system], cwd=tmp_path, prefix=prefix, env=cache
    )

    assert {path: path.read_bytes() for path in sources} == sources
    assert re.search(rb"amdgcn-amd-amdhsa--?gfx90a", (tmp_path / "program").read_bytes())
    elf = run("readelf", "-dSlW", "program", cwd=tmp_path).stdout
    assert "libamdhip64" in elf and ".hip_fatbin" in elf
    assert not re.search(r"libcuda|nv_fatbin|GNU_STACK.* RWE", elf)
    # It runs outside `hipgen exec`.
    load = ["/usr/bin/python3", "-c", "import ctypes; ctypes.CDLL('./program').main(1, None)"]
    said = run(*(load if system == "setuptools" else ["./program"]), cwd=tmp_path, prefix=prefix).stdout
    assert re.fullmatch(r"(hip|cuda)ErrorInvalidValue, and the types agree\n", said)
