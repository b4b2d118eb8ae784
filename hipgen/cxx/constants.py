"""What a file says about the value of an integer constant, or about the meaning of a type alias."""

from __future__ import annotations

import re

from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import Source

UNKNOWN = "?"

_INTEGER_TYPE = re.compile(rb"int|long|short|unsigned|auto|const|size_t|u?int\d*(?:_t)?")
_LATER_CONSTANT = re.compile(rb"\bconst(?:expr)? [\w: ]+=[^(){}<>]+,\Z")
_CHANGES = frozenset(b"= += -= *= /= %= |= &= ++ --".split())


def as_expression(spelled: bytes) -> str:
    """Tokens with spaces between them, as text that `expressions.evaluate` reads."""
    return (
        spelled.replace(b" :: ", b"::").replace(b"< <", b"<<").replace(b"> >", b">>").decode(errors="replace")
    )


def declarations(source: Source, name: str) -> list[tuple[int, str]]:
    """The line and the value of each. A type is asked for as `sizeof(NAME)`, and given in that form."""
    is_type = name.startswith("sizeof(")
    tokens, found, variables, is_changed = source.tokens, [], [], False
    for index in source.find([name.removeprefix("sizeof(").removesuffix(")").encode()]):
        lead, line = source.lead(index), source.line(source.starts[index])
        value, end = _initialiser(source, index)
        if is_type:
            found += [(line, meaning)] if (meaning := _type(lead, value)) else []
        elif _INTEGER_TYPE.fullmatch(tokens[index - 1]) or _LATER_CONSTANT.search(b" ".join(lead)):
            is_constant = b"const" in lead or b"constexpr" in lead
            is_parameter = tokens[source.arounds[index]] == b"(" or lead.count(b"<") > lead.count(b">")
            variables += [] if is_constant else [len(found)]
            found.append((line, UNKNOWN if is_parameter or (end == b"," and not is_constant) else value))
        elif end and tokens[index - 1] in (b"{", b",") and scopes(source).around(index).kind == "enum":
            found.append((line, value))
        else:
            is_shifted = tokens[index + 1 : index + 3] in ([b"<", b"<="], [b">", b">="])
            is_handed_over = tokens[index - 1] == b"&" and tokens[index - 2] in (b"(", b",")
            is_changed |= (
                is_shifted
                or is_handed_over
                or tokens[index + 1] in _CHANGES
                or tokens[index - 1] in (b"++", b"--")
            )
    for at in variables if is_changed else ():
        found[at] = found[at][0], UNKNOWN
    return found


def _initialiser(source: Source, name: int) -> tuple[str, bytes]:
    """Its text, and the token that ends it."""
    tokens = source.tokens
    if tokens[name + 1] not in (b"=", b"{"):
        return UNKNOWN, b""
    end = source.next_of(name + 2, (b",",))
    return as_expression(source.spelled(range(name + 2, end))), tokens[end]


def _type(lead: list[bytes], value: str) -> str:
    if lead[-1:] in ([b"typename"], [b"class"], [b"struct"]):
        return UNKNOWN
    if lead[-1:] == [b"using"]:
        return f"sizeof({value})"
    return f"sizeof({as_expression(b' '.join(lead[1:]))})" if lead[:1] == [b"typedef"] else ""
