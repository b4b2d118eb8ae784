"""Every public device function and header of CUDA 12.4 compiles for ROCm, or the report names it."""

import pytest
from support import IN_ROCM_ROOT, REPOSITORY

from tools.conformance import coverage, headers
from tools.conformance.declarations import overloads

pytestmark = pytest.mark.cuda_headers


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    return coverage.Functions(tmp_path_factory.mktemp("functions"))


def test_functions_compile_beside_each_other_or_are_reported(functions, prefix, version):
    errors = functions.errors_together(prefix)
    failures = functions.failures(errors, version)
    assert [str(each) for each in failures if not each.is_reported] == []

    share = coverage.share(overloads(coverage.AMPERE), failures)
    assert share.functions > 1400
    assert share.functions_compiled >= 0.98 * share.functions
    if version == "6.4":
        assert "\n".join(coverage.table(failures)) in (REPOSITORY / "docs/reference/coverage.md").read_text()
    if version != "5.2":  # Its device libraries need optimised code, which takes too long here.
        functions.tree.generate_code(prefix, functions.lines_with(errors), "gfx90a")


@pytest.mark.rocm_root
def test_functions_compile_alone_as_they_do_beside_each_other(functions):
    alone, together = functions.errors_alone(IN_ROCM_ROOT), functions.errors_together(IN_ROCM_ROOT)
    assert {functions.probes[place].overload.signature for place in alone.keys() ^ together.keys()} == set()


@pytest.mark.rocm_root
def test_headers_compile_or_are_reported(tmp_path):
    failures = headers.failures(tmp_path, IN_ROCM_ROOT, "6.4")
    assert {header: message for header, (message, is_reported) in failures.items() if not is_reported} == {}
    count = len(headers.public_headers())
    sentence = f"Of {count} public headers, {count - len(failures)} compile"
    assert sentence in (REPOSITORY / "docs/reference/coverage.md").read_text()
