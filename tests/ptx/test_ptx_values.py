"""Translated PTX on the simulated wave, against what the same statements gave on an NVIDIA GPU."""

import math
import re
import struct
import sys

import pytest

from hipgen.cxx import assembly
from hipgen.cxx.source import Source
from hipgen.port.ptx import syntax, texts
from hipgen.port.ptx.records import Form, facts, look_up, names, records
from tests.ptx.probes import BY_HAND, KEPT_CASES, RECORDING, all_programs, is_approximate, summaries
from tests.ptx.simulation import Simulation

PROGRAMS = all_programs()
RECORDED = dict(line.split(" ", 1) for line in RECORDING.read_text().splitlines()[1:])

# The errors that the PTX manual allows, as powers of two: relative to the result, and absolute.
BOUNDS = {
    "div": (-22, None),
    "rcp": (-23, None),
    "sqrt": (-23, None),
    "rsqrt": (-22, None),
    "ex2": (-22, None),
    "lg2": (-22, -22),
    "sin": (None, -20.5),
    "cos": (None, -20.5),
    "tanh": (-11, None),
    "ex2.f16": (-9.9, None),
    "ex2.bf16": (-7, None),
    "tanh.f16": (None, -10.987),
    "tanh.bf16": (None, -8),
    "rcp.ftz.f64": (-20, None),
    "rsqrt.ftz.f64": (-20, None),
}
# The layout for struct, the shift that fills it, and the least step.
FORMATS = {
    "f16": ("e", 0, 2**-24),
    "bf16": ("f", 16, 2**-133),
    "f32": ("f", 0, 2**-149),
    "f64": ("d", 0, 2**-1074),
}


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    return Simulation(tmp_path_factory.mktemp("ptx"))


def numbers(summary, type):
    layout, shift, _ = FORMATS[type.removesuffix("x2")]
    words = [int(word, 16) for word in summary.split()]
    words = [half for word in words for half in divmod(word, 1 << 16)] if type.endswith("x2") else words
    return [
        struct.unpack(layout, (word << shift).to_bytes(struct.calcsize(layout), "little"))[0]
        for word in words
    ]


def misses(probe, summary, arguments):
    """The results of an approximate form that are further from NVIDIA's than its bound."""
    opcode, *modifiers, type = probe.partition("/")[0].split(".")
    lane = type.removesuffix("x2")
    keys = (f"{opcode}.{modifiers[-1]}.{lane}", f"{opcode}.{lane}", opcode)
    relative, absolute = next(BOUNDS[key] for key in keys if key in BOUNDS)
    pairs = zip(numbers(summary, type), numbers(RECORDED[probe], type), strict=True)
    if opcode in ("sin", "cos"):  # the bound holds for two turns around zero
        pairs = (
            pair for pair, x in zip(pairs, arguments, strict=True) if not 2 * math.pi < abs(x) < math.inf
        )
    return [
        (ours, theirs)
        for ours, theirs in pairs
        if repr(ours) != repr(theirs)
        and not abs(ours - theirs)
        <= max(2**relative * abs(theirs) if relative else 0, 2**absolute if absolute else 0, FORMATS[lane][2])
        < math.inf
    ]


@pytest.fixture(scope="module")
def float_arguments(simulation):
    """The first operand of a form on floats, in the cases that are kept."""
    program = next(each for each in PROGRAMS if each.name == "registers0")
    start = 768 * next(at for at, probe in enumerate(program.probes) if probe.startswith("mov.f32"))
    words = memoryview(simulation.results(program)[32]).cast("Q")
    return numbers(" ".join(f"{words[start + case]:x}" for case in KEPT_CASES), "f32")


@pytest.mark.cxx
@pytest.mark.skipif(sys.platform != "linux", reason="needs ucontext and ELF")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_forms_give_what_they_gave_on_an_nvidia_gpu(simulation, float_arguments, program):
    for wave, output in simulation.results(program).items():
        wrong = {
            probe: misses(probe, summary, float_arguments)
            if is_approximate(probe)
            else summary != RECORDED[probe]
            for probe, summary in summaries(program, output).items()
        }
        assert {probe: how for probe, how in wrong.items() if how} == {}, f"on {wave} lanes"


def instructions_of(program):
    source = Source(program.text.encode())
    for statement in assembly.statements(source):
        for text in texts.texts(source, statement):
            parsed = syntax.parse(text.template.decode())
            yield from (Form.of(each.name) for each in parsed if isinstance(each, syntax.Instruction))


def test_the_programs_written_by_hand_have_the_records_that_are_left_to_them():
    tried = {record for each in PROGRAMS[:2] for form in instructions_of(each) for record in look_up(form)}
    left = {record for record in records() if BY_HAND.match(next(names(record.pattern)))}
    assert left - tried == set()


def test_each_qualifier_is_tried():
    text = "".join(program.text for program in PROGRAMS)
    for opcode, choices in facts()["qualifiers"].items():
        tried = {word for name in re.findall(rf"\b{opcode}\.[\w.:]+", text) for word in name.split(".")}
        assert set(" ".join(choices).split()) - tried <= {"L2::cache_hint"}, opcode
