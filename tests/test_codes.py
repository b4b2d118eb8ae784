"""The registry of diagnostic codes. Each message that any test causes is checked against it too."""

import re

import pytest
from support import REPOSITORY, check_printed_codes

from hipgen.base import toml
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.resources import DATA, TEMPLATES
from hipgen.catalog.codes import advise, all_codes, load_codes
from tools import diagnostics_reference


def text_of(folder, pattern):
    return "".join(path.read_text(encoding="utf-8") for path in folder.rglob(pattern))


def test_the_reference_is_current():
    assert diagnostics_reference.PAGE.read_text() == diagnostics_reference.page(), (
        "python -m tools.diagnostics_reference"
    )


def test_no_code_is_defined_twice():
    names = [name for path in DATA.glob("codes/*.toml") for name in toml.loads(path.read_text())]
    assert sorted(name for name in names if name != "area") == sorted(all_codes())


def test_each_code_is_complete():
    for name, code in all_codes().items():
        assert code.area in diagnostics_reference.SECTIONS, name
        assert code.level in ("error", "warning", "note") and code.cause, name
    assert [name for name, code in load_codes().items() if not (code.title and code.remedy)] == []


def test_each_code_is_used():
    data = "".join(text_of(folder, "*.t[os][mv]*") for folder in DATA.iterdir() if folder.name != "codes")
    words = set(
        re.findall(r"[\w-]+", text_of(REPOSITORY / "hipgen", "*.py") + text_of(TEMPLATES, "*.cmake") + data)
    )
    assert set(all_codes()) - words == set()


def test_the_codes_of_errors_and_of_cmake_are_registered():
    in_python = re.findall(r'\bcode="([\w-]+)"', text_of(REPOSITORY / "hipgen", "*.py"))
    in_cmake = re.findall(r"_hipgen_problem\(\S+ ([a-z-]+)", text_of(TEMPLATES, "*.cmake"))
    assert "usage" in in_python and "no-compiler" in in_cmake
    assert {*in_python, *in_cmake} - set(all_codes()) == set()


def test_a_message_with_an_unknown_code_fails_its_test():
    with pytest.raises(AssertionError, match="made-up"):
        Diagnostic("a.cu", 1, "note", "made-up", "text")
    with pytest.raises(AssertionError, match="made-up"):
        check_printed_codes("a.cu:1: note: text [made-up]\n")


def test_advice_refines_codes_and_remedies():
    assert advise("no-twin-header", "<cudnn.h>")[0] == "cudnn"
    assert "RPP" in advise("no-twin-header", "<nppi.h>")[1]
    code, remedy = advise("inline-ptx", "asm mma.sync.aligned")
    assert code == "inline-ptx" and "mma.sync" in remedy
