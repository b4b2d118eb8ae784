"""Device functions give the results that an NVIDIA GPU gave."""

from pathlib import Path

import pytest

from tools.conformance import replay, values
from tools.conformance.samples import SLOT

pytestmark = pytest.mark.cuda_headers

# Its device libraries cut the exponent to 32 bits, and drop the sign of a zero.
WRONG_IN_ROCM_5 = {"scalbln", "scalblnf", "nextafter", "nextafterf"}


def test_every_case_is_recorded():
    assert list(values.recorded()) == list(values.cases())


@pytest.mark.parametrize("signature", ["__fmul_rz(float, float)", "sinf(float)"])
def test_a_function_that_computes_nothing_is_noticed(signature):
    case = values.cases()[signature]
    assert case.arguments[:SLOT] == bytes(SLOT)
    assert not case.agrees(case.arguments, values.recorded()[signature])


def test_results_equal_the_recording(prefix, version, tmp_path):
    if " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the kernels are run as code for an x86-64 with AVX2")
    cases = values.cases()
    recorded = values.recorded()
    differing = {
        cases[signature].overload.name if version == "5.2" else signature
        for signature, slots in replay.results(tmp_path, prefix, cases)
        if not cases[signature].agrees(slots, recorded[signature])
    }
    assert differing == (WRONG_IN_ROCM_5 if version == "5.2" else set())
