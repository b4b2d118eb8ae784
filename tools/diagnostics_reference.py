"""Rewrites the tables of docs/reference/diagnostics.md from hipgen/data/codes.

python -m tools.diagnostics_reference
"""

from __future__ import annotations

from pathlib import Path

from hipgen.catalog.codes import all_codes

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "diagnostics.md"
# The heading and the introduction of each area.
SECTIONS = {
    "report": (
        "Findings of the report",
        "[The report's guide](../guides/report.md) explains the levels and how to suppress a finding.\n"
        "An error becomes a warning where hipgen cannot know whether its branch is compiled.",
    ),
    "settings": ("Settings and arguments", ""),
    "tree": ("The tree and its targets", ""),
    "files": ("Generated files and git", ""),
    "build": ("Building and testing", ""),
    "exec": (
        "A project's own build",
        "These come from `hipgen exec` and the compilers that it stands in for.",
    ),
    "matrix": ("The CI matrix", ""),
    "doctor": (
        "Toolchains and devices",
        "These are the findings of [`hipgen doctor`](../guides/toolchains.md#what-doctor-reports).\n"
        "A toolchain that is simply not installed is an error only if you ask for it.",
    ),
}


def page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition("\n## ")[0]
    return "\n".join([introduction, *filter(None, map(_section, SECTIONS))])


def _section(area: str) -> str:
    codes = {name: code for name, code in sorted(all_codes().items()) if code.area == area}
    if not codes:
        return ""
    heading, introduction = SECTIONS[area]
    columns = ["Code", "Level", "Cause", *(["Remedy"] if area == "report" else [])]
    rows = [columns, ["---"] * len(columns)]
    for name, code in codes.items():
        rows.append(
            [f"`{name}`", code.levels or code.level, code.cause, _literal(code.remedy)][: len(columns)]
        )
    table = "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)
    return "\n\n".join(filter(None, [f"## {heading}", introduction, table]))


def _literal(text: str) -> str:
    """Plain text as Markdown that shows it unchanged."""
    return text.replace("<", "&lt;").replace("__", "\\_\\_").replace("*", "\\*")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
