"""The braces of a file: as much of C++'s scopes as can be seen without parsing."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from hipgen.port.text import FAR, next_token

Kind = Literal["global", "namespace", "class", "enum", "code"]

_BOUNDARY = re.compile(rb"[{};]")
_DIRECTIVE = re.compile(rb"#(?<=\n#)[^\n]*|#(?<=[ \t]#)[ \t]*[a-z]+\b[^\n]*|#(?<=^#)[^\n]*")
_NAMESPACE = re.compile(rb"\bnamespace\b([\w:\s]*)\Z")
_LINKAGE = re.compile(rb'\bextern\s*"+\s*\Z')
_TYPE = re.compile(rb"\b(enum\s+(?:class|struct)|enum|class|struct|union)\b([^()=]*)\Z")
_ATTRIBUTE = re.compile(rb"\b(?:alignas|__\w+)\s*\((?:[^()]|\([^()]*\))*\)")
_NESTED_TYPE = re.compile(rb"\b(?:class|struct)\b")
_NAME_ENDS = re.compile(rb"<|(?<!:):(?!:)|\bfinal\b")
_WORD = re.compile(rb"\w+")


class Block(NamedTuple):
    """`head` is the text before its brace. `name` is that of the namespace, class or scoped enum."""

    kind: Kind
    name: bytes
    head: bytes
    start: int


class Blocks:
    """`code` is masked text with its directives blanked."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._boundaries: list[int] = []
        self._around = [Block("global", b"", b"", -1)]  # the innermost block up to each boundary
        self._ends: dict[int, int] = {}
        self.all: list[Block] = []
        stack, statement = self._around[:], 0
        for match in _BOUNDARY.finditer(code):
            offset = match.start()
            if match[0] == b"{":
                stack.append(_block(code[max(statement, offset - FAR) : offset].strip(), offset, stack[-1]))
                self.all.append(stack[-1])
            elif match[0] == b"}" and len(stack) > 1:
                self._ends[stack.pop().start] = offset + 1
            self._boundaries.append(offset)
            self._around.append(stack[-1])
            statement = offset + 1

    def around(self, offset: int) -> Block:
        return self._around[bisect_left(self._boundaries, offset)]

    def end(self, block: Block) -> int:
        return self._ends.get(block.start, len(self._code))

    def next_boundary(self, offset: int) -> int:
        """The next `;` or brace."""
        index = bisect_left(self._boundaries, offset)
        return self._boundaries[index] if index < len(self._boundaries) else len(self._code)

    def statement_end(self, offset: int) -> int:
        """Where the statement at `offset` ends, with its body if it has one."""
        end = self.next_boundary(offset)
        while end in self._ends and end - offset < FAR:
            end = self._ends[end]
            if next_token(self._code, end) not in (b",", b"{", b"else"):  # as after a member's `{value}`
                return end
            end = self.next_boundary(end)
        return self._ends.get(end, end)


def without_directives(code: bytes) -> bytes:
    return _DIRECTIVE.sub(lambda match: b" " * len(match[0]), code)


def _block(head: bytes, start: int, outer: Block) -> Block:
    if namespace := _NAMESPACE.search(head):
        names = _WORD.findall(namespace[1])
        return Block("namespace", names[-1], head, start) if names else outer._replace(head=b"", start=start)
    if _LINKAGE.search(head):
        return outer._replace(head=b"", start=start)
    declared = _TYPE.search(_ATTRIBUTE.sub(b"", head))
    if declared is None:
        return Block("code", b"", head, start)
    # The last key is the type's own: those before it belong to template parameters.
    names = _WORD.findall(_NAME_ENDS.split(_NESTED_TYPE.split(declared[2])[-1])[0])
    name = names[-1] if names else b"{}"
    if declared[1] == b"enum":
        return Block("enum", outer.name, head, start)
    return Block("enum" if declared[1].startswith(b"enum") else "class", name, head, start)
