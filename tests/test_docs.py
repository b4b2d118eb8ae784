"""The manual's commands, settings, links and output are real."""

import re
import shlex

import pytest
from support import REPOSITORY, make_tree, run
from transcripts import fits, shell, steps
from trees import example

from hipgen import settings
from hipgen.cli import arguments
from tools import settings_reference

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.rglob("*.md")), *sorted(REPOSITORY.glob("examples/*/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    typed = [command + "\n" for block in blocks(page, "console") for command, _ in steps(block)]
    script = re.sub(r"\\\n|#.*", "", "".join([*blocks(page, "sh"), *typed]))
    return re.findall(r"(?:^|[/ (])hipgen ([a-z][^\n#|>&)]*)", script, re.MULTILINE)


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text()))


def each_page_with(find):
    """Runs a test once for each page on which `find` finds something."""
    cases = [
        pytest.param(page, find(page), id=str(page.relative_to(REPOSITORY))) for page in PAGES if find(page)
    ]
    assert cases
    return pytest.mark.parametrize("page, found", cases)


@each_page_with(commands)
def test_every_hipgen_command_parses(page, found, monkeypatch):
    monkeypatch.setattr(arguments, "_folder", str)
    for command in found:
        assert arguments.parser().parse_args(shlex.split(command)).command


@each_page_with(lambda page: blocks(page, "toml"))
def test_every_config_loads(page, found, tmp_path):
    for index, block in enumerate(found):
        is_pyproject = re.search(r"^\[(tool\.|project|build-system)", block, re.MULTILINE)
        root = make_tree(tmp_path / str(index), {"pyproject.toml" if is_pyproject else "hipgen.toml": block})
        assert settings.load(root).settings.name


@each_page_with(links)
def test_every_link_leads_somewhere(page, found):
    for path, anchor in found:
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_index_lists_every_page():
    listed = {DOCS / path for path, _ in links(DOCS / "README.md")}
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "README.md"}


def test_the_settings_reference_is_current():
    assert settings_reference.PAGE.read_text() == settings_reference.page(), (
        "python -m tools.settings_reference"
    )


@pytest.mark.rocm
def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    root = example("imagediff", tmp_path)
    found = re.findall(
        r"^```(console|diff)\n(.*?)^```", (DOCS / "tutorial.md").read_text(), re.MULTILINE | re.DOTALL
    )
    assert {language for language, _ in found} == {"console", "diff"}
    for language, block in found:
        if language == "diff":
            run("git", "apply", make_tree(tmp_path, {"edit.diff": block}) / "edit.diff", cwd=root)
        for command, shown in steps(block):
            printed = shell(f"{command} 2>&1", root, status=None, env={"HIP_VISIBLE_DEVICES": "-1"}).stdout
            assert fits(shown, printed), f"$ {command}\n{printed}"


@pytest.mark.cxx
def test_the_commands_of_the_cmake_guide_run_on_an_example(tmp_path):
    script = "".join(blocks(DOCS / "guides/cmake.md", "sh"))
    assert "100% tests passed" in shell(script, example("tensorlib", tmp_path)).stdout
