"""A package imports only from those below it."""

import ast

import pytest
from support import REPOSITORY

PACKAGE = REPOSITORY / "hipgen"
LOWEST_FIRST = [
    *("base", "catalog", "cxx", "port", "settings", "compile", "scan", "plan", "mirror", "report"),
    *("matrix", "migrate", "render", "pipeline", "record", "doctor", "torch_builder", "torch", "cli"),
]
PRESENT = sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, _, rest = (prefix + alias.name).partition(".")
                if top == "hipgen" and rest.partition(".")[0] in PRESENT:
                    yield rest.partition(".")[0]


@pytest.mark.parametrize("package", PRESENT)
def test_a_package_imports_none_above_it(package):
    above = LOWEST_FIRST[LOWEST_FIRST.index(package) + 1 :]
    files = (PACKAGE / package).rglob("*.py")
    assert [(file.name, other) for file in files for other in imported_packages(file) if other in above] == []


def test_no_module_stands_loose():
    assert sorted(path.name for path in PACKAGE.glob("*.py")) == ["__init__.py", "__main__.py"]
