"""The manual's commands, settings and links are real."""

import re
import shlex
import sys

import pytest
from support import REPOSITORY, make_tree, run
from trees import example

from hipgen import settings
from hipgen.cli import arguments
from tools import settings_reference

PAGES = [
    REPOSITORY / "README.md",
    *sorted(REPOSITORY.glob("docs/**/*.md")),
    *sorted(REPOSITORY.glob("examples/*/*.md")),
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@every_page
def test_every_hipgen_command_parses(page, monkeypatch):
    monkeypatch.setattr(arguments, "_folder", str)
    for block in blocks(page, "sh"):
        for command in re.findall(
            r"(?:^|[/ ])hipgen ([a-z][^\n#|>&]*)", re.sub(r"\\\n|#.*", "", block), re.MULTILINE
        ):
            assert arguments.parser().parse_args(shlex.split(command)).command


@every_page
def test_every_config_loads(page, tmp_path):
    for index, block in enumerate(blocks(page, "toml")):
        is_pyproject = re.search(r"^\[(tool\.|project|build-system)", block, re.MULTILINE)
        root = make_tree(tmp_path / str(index), {"pyproject.toml" if is_pyproject else "hipgen.toml": block})
        assert settings.load(root).settings.name


@every_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_settings_reference_is_current():
    assert settings_reference.PAGE.read_text() == settings_reference.page(), (
        "python -m tools.settings_reference"
    )


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("guides/cmake.md", marks=pytest.mark.cxx),
        pytest.param("tutorial.md", marks=pytest.mark.rocm),
    ],
)
def test_the_walkthroughs_run_on_the_example(name, tmp_path):
    script = f'hipgen() {{ {shlex.quote(sys.executable)} -m hipgen "$@"; }}\n'
    root = example("tensorlib", tmp_path)
    printed = run("bash", "-ec", script + "".join(blocks(REPOSITORY / "docs" / name, "sh")), cwd=root).stdout
    assert "100% tests passed" in printed
