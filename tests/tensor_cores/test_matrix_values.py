"""The matrix code on a simulated wave, against what the same kernels gave on an NVIDIA GPU."""

import subprocess
import sys

import pytest
from tensor_cores import recording
from tensor_cores.matrix_forms import FORMS, KINDS, source

pytestmark = [pytest.mark.cxx, pytest.mark.skipif(sys.platform != "linux", reason="needs ucontext and ELF")]

RECORDED = recording.load()
# The kind of operands in each of four warps. With None, the other warp of that wave runs alone.
ALONE = [(KINDS[0], None, None, KINDS[1]), (None, KINDS[2], KINDS[3], None)]
# A GPU's macro, and the runs on it: the width of the wave, and what its warps are given.
GPUS = {
    "portable": ("__gfx1030__", [(32, KINDS), (64, KINDS)]),
    "gfx90a": ("__gfx90a__", [(64, KINDS), *((64, kinds) for kinds in ALONE)]),
    "gfx942": ("__gfx942__", [(64, KINDS[::-1])]),
    "gfx1100": ("__GFX11__", [(32, KINDS)]),
    "gfx1200": ("__gfx1200__", [(32, KINDS)]),
}


def tolerance(form, value):
    """Random operands lie between -1 and 1, so no partial sum of these few terms is large."""
    return 2**-20 * max(1, abs(value)) + (2**-10 * abs(value) if form.d == "f16" else 0)


def agrees(form, found, recorded):
    pairs = zip(found[1], recorded[1], strict=False)
    return found[0] == recorded[0] and all(
        abs(ours - theirs) <= tolerance(form, theirs) for ours, theirs in pairs
    )


def test_every_form_has_a_recording():
    assert list(RECORDED) == [(name, kind) for name in FORMS for kind in KINDS]


@pytest.mark.parametrize("gpu", GPUS)
def test_every_form_gives_what_it_gave_on_an_nvidia_gpu(build_simulated, gpu):
    macro, runs = GPUS[gpu]
    sources = {path.name: path.read_text() for path in (recording.HERE / "programs").iterdir()}
    program = build_simulated(gpu, sources | {"forms.cuh": source()}, "run_forms.cu", f"-D{macro}")
    for wave, kinds in runs:
        output = subprocess.check_output([program, str(wave)], input=recording.request(kinds))
        found = recording.results(output, kinds)
        wrong = [key for key in found if not agrees(FORMS[key[0]], found[key], RECORDED[key])]
        assert not wrong, "\n".join(map(str, [(wave, kinds), *wrong]))
