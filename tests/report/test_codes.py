import ast
import re

from support import REPOSITORY

from hipgen.catalog.codes import advise, load_codes
from hipgen.report.model import LEVELS

CODE = re.compile(r"`([a-z-]+)`")
# Where the code stands among the positional arguments of what makes a message.
POSITIONS = {"Diagnostic": 3, "Finding": 1, "SettingError": 3, "error": 3, "diagnostic": 4}


def candidates(node):
    if isinstance(node, ast.keyword) and node.arg == "code":
        yield node.value
    elif isinstance(node, ast.arguments) and node.defaults and node.args[-1].arg == "code":
        yield node.defaults[-1]
    elif isinstance(node, ast.Call):
        position = POSITIONS.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
        if position and node.args and isinstance(node.args[0], ast.Starred):
            position -= 1  # `*place` stands for the path and the line
        yield from node.args[position : position + 1] if position else ()


def printed_codes():
    found = set(load_codes())
    for path in (REPOSITORY / "hipgen").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        for node in (
            ast.walk(ast.parse(text)) if re.search(r"Diagnostic|Finding|Error|config\.", text) else ()
        ):
            for value in candidates(node):
                options = [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
                found |= {option.value for option in options if isinstance(option, ast.Constant)}
    return found - {""}


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def test_the_manual_lists_every_code():
    codes = printed_codes()
    assert {"bad-setting", "not-text", "no-device", "inline-ptx"} <= codes
    # Many of doctor's codes come from CMake, so they are taken from the table that explains them.
    doctors = page("guides/toolchains.md").partition("| `no-compiler`")[2].partition("\n\n")[0]
    codes.update(*(CODE.findall(row.split("|")[1]) for row in doctors.splitlines()[1:]))
    assert "no-permission" in codes
    assert codes - set(CODE.findall(page("reference/diagnostics.md"))) == set()


def test_the_manual_gives_each_finding_its_highest_level():
    levels = dict(
        re.findall(r"^\| `([a-z-]+)` \| ([^|]*) \|", page("reference/diagnostics.md"), re.MULTILINE)
    )
    for name, code in load_codes().items():
        assert code.level in LEVELS
        assert levels[name].startswith(code.level), name


def test_advice_refines_codes_and_remedies():
    assert advise("no-twin-header", "<cudnn.h>")[0] == "cudnn"
    assert "RPP" in advise("no-twin-header", "<nppi.h>")[1]
    code, remedy = advise("inline-ptx", "asm mma.sync.aligned")
    assert code == "inline-ptx" and "rocWMMA" in remedy
