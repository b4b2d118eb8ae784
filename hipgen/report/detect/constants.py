"""What a file says about an integer constant or a type alias, for sizes of shared memory."""

from __future__ import annotations

import re

from hipgen.cxx import lexer
from hipgen.port.text import FAR, before, last_word
from hipgen.report.view import View

UNKNOWN = "?"

_INTEGER_TYPE = re.compile(rb"int|long|short|unsigned|auto|const|size_t|u?int\d*(?:_t)?")
_LATER_CONSTANT = re.compile(rb"\bconst(?:expr)?\s[\w:\s]+=[^;{}()<>]+,\Z")
_INITIALISER = re.compile(rb"\s*(?:=([^;{},]+)[;,}]|\{([^;{}]+)\}\s*;)")
_ASSIGNMENT = re.compile(rb"\s*(?:(?:[-+*/%|&]|<<|>>)?=(?!=)|\+\+|--)")
_HANDED_OVER = re.compile(rb"(?:[(,]\s*&|\+\+|--)\Z")
_ENUM = re.compile(rb"\benum\b[^;{}()]*\{(?:[^;{}]*,)?\Z")
_TYPEDEF = re.compile(rb"\btypedef\s+([\w :*]+)\Z")


def declarations(view: View, name: str) -> list[tuple[int, str]]:
    """The line and the value of each. A type is asked for as `sizeof(NAME)`, and given in that form."""
    is_type = name.startswith("sizeof(")
    word = name.removeprefix("sizeof(").removesuffix(")").encode()
    found, variables, is_changed = [], [], False
    for start in lexer.occurrences(view.code, word):
        lead, end = before(view.code, start), start + len(word)
        initialiser = _INITIALISER.match(view.code, end, end + FAR)
        value = (initialiser[1] or initialiser[2]).decode(errors="replace") if initialiser else UNKNOWN
        if is_type:
            if meaning := _type(lead, value):
                found.append((view.line(start), meaning))
        elif _INTEGER_TYPE.fullmatch(last_word(lead)) or _LATER_CONSTANT.search(lead):
            head = re.split(rb"[;{}\n]", lead)[-1]
            is_parameter = head.count(b"(") > head.count(b")") or head.count(b"<") > head.count(b">")
            is_parameter |= initialiser is not None and initialiser[0].endswith(b",") and b"const" not in head
            variables += [] if b"const" in head else [len(found)]
            found.append((view.line(start), UNKNOWN if is_parameter else value))
        elif initialiser and _ENUM.search(before(view.code, start, FAR)):
            found.append((view.line(start), value))
        else:
            is_changed |= bool(_ASSIGNMENT.match(view.code, end) or _HANDED_OVER.search(lead))
    for index in variables if is_changed else ():
        found[index] = found[index][0], UNKNOWN
    return found


def _type(lead: bytes, value: str) -> str:
    if last_word(lead) in (b"typename", b"class", b"struct"):
        return UNKNOWN
    if last_word(lead) == b"using":
        return f"sizeof({value})"
    typedef = _TYPEDEF.search(lead)
    return f"sizeof({typedef[1].decode()})" if typedef else ""
