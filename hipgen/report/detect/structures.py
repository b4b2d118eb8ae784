"""Structures whose twins lack a member, or have their members in another order.

Without types, only the variables that the same file declares can be followed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from hipgen.catalog.names.builtin import read_rows
from hipgen.catalog.rules import load_rules
from hipgen.port.text import NEAR, before, items, last_word
from hipgen.report.aim import Aim, release
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Site
from hipgen.report.view import View

_VARIABLE = re.compile(rb"[\s*&]*(?:const\b[\s*&]*)?(\w+)\s*(?:=\s*)?")
_ZERO = re.compile(rb"0|NULL|nullptr|\{\s*0?\s*\}")
_INDEX = re.compile(rb"\[[^\[\]]*\]\Z")


class Structures:
    def __init__(self, aim: Aim) -> None:
        self._aimed = aim.rocm_version
        self._lacking: dict[str, dict[str, str]] = defaultdict(dict)  # with the first ROCm that has it
        for name, member, *since in read_rows("members.tsv"):
            if member not in load_rules() and not (since and release(since[0]) <= release(self._aimed)):
                self._lacking[name][member] = "".join(since)
        self._in_order = {name: int(count) for name, count in read_rows("reordered.tsv")}
        self.words = frozenset(self._lacking).union(self._in_order)

    def sites(self, subject: Subject) -> Iterator[Site]:
        for name in sorted(subject.words & self.words) if not subject.is_hip else ():
            view = subject.original
            found = (_VARIABLE.match(view.code, word.end, word.end + NEAR) for word in view.words([name]))
            variables = [variable for variable in found if variable]
            yield from self._members(view, name, {variable[1] for variable in variables})
            for variable in variables if name in self._in_order else ():
                if _gives_values_in_order(view.code, variable.end(), self._in_order[name]):
                    message = f"the twin of {name} has its members in another order"
                    yield Site(view.place(variable.start(1)), "member-order", "error", message)

    def _members(self, view: View, name: str, variables: set[bytes]) -> Iterator[Site]:
        lacking = self._lacking.get(name, {})
        for word in view.words(member for member in lacking if member.encode() in view.code):
            lead = before(view.code, word.start)
            owner = _INDEX.sub(b"", lead.removesuffix(b".").removesuffix(b"->"))
            if lead.endswith((b".", b"->")) and last_word(owner) in variables:
                member, since = f"{name}::{word.text.decode()}", lacking[word.text.decode()]
                if since:
                    message = f"ROCm {self._aimed} has no {member}; {since} has"
                    yield Site(view.place(word.start), "newer-rocm", "error", message, member)
                else:
                    yield Site(view.place(word.start), "no-twin", "error", f"ROCm has no {member}", member)


def _gives_values_in_order(code: bytes, opening: int, harmless: int) -> bool:
    values = items(code, opening)[0] if code[opening : opening + 1] == b"{" else []
    return any(
        code[start] != ord(".") and not _ZERO.fullmatch(code, start, end) for start, end in values[harmless:]
    )
