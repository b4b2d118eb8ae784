"""The comment with which a source suppresses a finding: `// hipgen: ignore[CODE] REASON`."""

from __future__ import annotations

import re

from hipgen.cxx.source import Source

_COMMENT = re.compile(r"(?://|/\*)[^\n]*?hipgen: ?ignore\b(?:\[([^\]]*)\])?(.*?)(?:\*/|\\?$)")


def reason_to_ignore(source: Source, line: int, code: str) -> str | None:
    """None if no comment applies. One stands on the finding's line, or alone on the line above."""
    own, above = (source.line_text(line - up).decode(errors="replace").strip() for up in (0, 1))
    for text in (own, above if above.startswith(("//", "/*")) else ""):
        comment = _COMMENT.search(text) if "hipgen:" in text else None
        if comment and (comment[1] is None or code in comment[1].replace(",", " ").split()):
            return comment[2].strip(" :-")
    return None
