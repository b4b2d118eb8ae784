"""Which statements only some of a block's threads reach, as far as the text of one function shows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import Block, scopes
from hipgen.cxx.source import Source

_OWN_TO_A_THREAD = frozenset(b"threadIdx thread_rank thread_index meta_group_rank pipeline_role".split())
# Parameters and helpers are known only by their names.
_NAMED_SO = re.compile(
    rb"(?i)(?:get_?)?(?:tid|lane|role|(?:thread|lane|warp)_?(?:id|idx|index)|is_?(?:produc|consum)er)"
)
_RANK = rb"(?:threadIdx \. x|\w+ \. thread_rank \( \))"
_RANK_IN_UNITS = re.compile(_RANK + rb"(?: / (\d{1,9})| > > (\d))?")
_COMPARISON = re.compile(rb"(.+) (<|>=|> =|==|!=) (\d{1,9})u?")
_DEEPEST = 32


class ThreadBranches:
    """A branch does not count if it can be seen to keep each run of `together` threads in one piece."""

    def __init__(self, source: Source, together: int) -> None:
        self._source, self._scopes, self._together = source, scopes(source), together
        self._variables: dict[int, dict[bytes, bytes]] = {}
        self._splits: dict[int, bool] = {}

    def is_inside(self, index: int) -> bool:
        return any(self._splits_threads(start) for start in self._statements_around(index))

    def _statements_around(self, index: int) -> Iterator[int]:
        source, block = self._source, self._scopes.around(index)
        if block.kind != "code":
            return
        statement = index
        for _ in range(_DEEPEST):
            if source.arounds[statement] == block.brace:
                break
            statement = source.arounds[statement]
        # A call in the condition itself is reached by all.
        if statement == index or source.tokens[statement - 1] != b"if":
            yield source.begins[statement]
        for _ in range(_DEEPEST):
            if block.kind != "code" or block.brace == block.function:
                break
            yield block.head.start
            block = self._scopes.around(block.brace)

    def _splits_threads(self, start: int) -> bool:
        if start not in self._splits:
            self._splits[start] = any(self._differs(opener) for opener in self._conditions(start))
        return self._splits[start]

    def _conditions(self, start: int) -> Iterator[int]:
        """The brackets of the statement's condition, and of each `if` whose `else` it is."""
        source, tokens = self._source, self._source.tokens
        for _ in range(_DEEPEST):
            keyword = source.next_of(start, (b"if", b"switch", b"{"))
            if tokens[keyword] in (b"if", b"switch") and tokens[keyword + 1] == b"(":
                yield keyword + 1
            if tokens[start] != b"else":
                return
            last = start - 1
            start = source.begins[source.partners[last] if tokens[last] == b"}" else max(last - 1, 0)]

    def _differs(self, opener: int) -> bool:
        variables = self._thread_variables(self._scopes.around(opener))
        condition = range(opener + 1, min(self._source.partners[opener], opener + 256))
        return self._has_thread_value(condition, variables) and not self._is_aligned(condition, variables)

    def _has_thread_value(self, tokens: range, variables: dict[bytes, bytes]) -> bool:
        words = self._source.tokens[tokens.start : tokens.stop]
        return any(
            word in _OWN_TO_A_THREAD or word in variables or _NAMED_SO.fullmatch(word) for word in words
        )

    def _thread_variables(self, block: Block) -> dict[bytes, bytes]:
        """The function's variables that differ between threads, each with its value if it is set once."""
        source, tokens = self._source, self._source.tokens
        if block.function not in self._variables:
            found = self._variables[block.function] = {}
            for index in range(block.function, source.partners[block.function]):
                if tokens[index + 1] == b"=" and tokens[index + 2] != b"=" and is_word(tokens[index]):
                    value = range(index + 2, source.next_of(index + 2, (b",", b"{")))[:256]
                    if tokens[index] in found:
                        found[tokens[index]] = b""
                    elif self._has_thread_value(value, found):
                        found[tokens[index]] = source.spelled(value)
        return self._variables[block.function]

    def _is_aligned(self, condition: range, variables: dict[bytes, bytes]) -> bool:
        comparison = _COMPARISON.fullmatch(self._source.spelled(condition))
        rank = comparison and _RANK_IN_UNITS.fullmatch(variables.get(comparison[1], comparison[1]))
        if not comparison or not rank:
            return False
        unit = int(rank[1]) if rank[1] else 1 << int(rank[2] or 0)
        boundary = unit if comparison[2] in (b"==", b"!=") else unit * int(comparison[3])
        return boundary % self._together == 0
