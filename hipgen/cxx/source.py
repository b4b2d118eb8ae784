"""One file as tokens. A place in it is a token's index, and each view is made when first asked for."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, wraps
from itertools import accumulate, compress, count
from typing import Any, TypeVar

from hipgen.cxx import lexer

Answer = TypeVar("Answer")

# No walk over a statement takes more steps, which keeps every question linear. Brackets are one step.
LONGEST_STATEMENT = 256
OPENERS = frozenset({b"(", b"[", b"{"})
MEMBER_ACCESS = (b".", b"->")

_FEW_WORDS = 8  # up to here, a search for each word is faster than a pass over all tokens


class Spans:
    """A set of offsets, given as half-open ranges that may overlap."""

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self._reach[index - 1]


class Source:
    """`code` is `text` with its comments and literals masked. `lexer.Tokens` explains the columns."""

    tokens: list[bytes]
    starts: Any
    partners: Any
    arounds: Any
    begins: Any
    first_directive: int

    def __init__(self, text: bytes, code: bytes | None = None) -> None:
        self.text = text
        self.code = lexer.mask(text) if code is None else code
        self.answers: dict[object, Any] = {}
        self._counted = 0, 1  # an offset and its line, since the next question is mostly about one nearby

    def __getattr__(self, name: str) -> Any:
        """Splits the text on the first use of a column. Later uses are plain attributes, and so fast."""
        if name not in Source.__annotations__:
            raise AttributeError(name)
        columns = lexer.split(self.code)
        self.tokens, self.starts, self.partners, self.arounds, self.begins, self.first_directive = columns
        return getattr(self, name)

    @cached_property
    def directives(self) -> list[lexer.Directive]:
        return lexer.directives(self.code)

    def end(self, index: int) -> int:
        """The offset after a token."""
        return int(self.starts[index] + len(self.tokens[index]))

    def in_directive(self, index: int) -> bool:
        return index >= self.first_directive

    def code_from(self, offset: int) -> int:
        """The first token outside directives that starts at this offset or later."""
        return bisect_left(self.starts, offset, 1, self.first_directive - 1)

    def token_at(self, offset: int) -> int:
        """The token that holds this byte, or 0."""
        for first, end in ((1, self.first_directive - 1), (self.first_directive, len(self.tokens))):
            index = bisect_right(self.starts, offset, first, end) - 1
            if index >= first and offset < self.starts[index] + len(self.tokens[index]):
                return index
        return 0

    def tokens_of(self, start: int, end: int) -> range:
        """The tokens of the directive that has these offsets."""
        first = bisect_left(self.starts, start, self.first_directive)
        return range(first, bisect_left(self.starts, end, first))

    def directive_start(self, index: int) -> int:
        """The `#` of the directive that a token is in."""
        return self._directive_starts[bisect_right(self._directive_starts, index) - 1]

    @cached_property
    def _directive_starts(self) -> list[int]:
        first = self.first_directive
        return [index for index, token in enumerate(self.tokens[first - 1 :], first) if not token]

    def find(self, words: Collection[bytes]) -> list[int]:
        """Every token that is one of these words, in the order of the text."""
        if not words:
            return []
        tokens, starts = self.tokens, self.starts
        if len(words) > _FEW_WORDS:
            found = list(compress(count(), map(frozenset(words).__contains__, tokens)))
        else:
            offsets = (
                (word, offset) for word in words if word for offset in lexer.occurrences(self.code, word)
            )
            found = [index for word, offset in offsets if tokens[index := self.token_at(offset)] == word]
        return sorted(found, key=starts.__getitem__)

    def after(self, index: int) -> int:
        """The next token, past the whole bracket if this one opens it."""
        return max(index, int(self.partners[index])) + 1

    def before(self, index: int) -> int:
        """The previous token, ahead of the whole bracket if this one closes it."""
        return min(index, int(self.partners[index])) - 1

    def lead(self, index: int) -> list[bytes]:
        """The tokens ahead of this one in its statement, or in the bracket that it stands in."""
        return self.tokens[max(self.begins[index], index - LONGEST_STATEMENT) : index]

    def next_of(self, index: int, wanted: Collection[bytes]) -> int:
        """From here on and outside inner brackets, the first wanted token, or what ends the statement."""
        tokens = self.tokens
        for _ in range(LONGEST_STATEMENT):
            if tokens[index] in wanted or tokens[index] in (b";", b")", b"]", b"}", b""):
                break
            index = self.after(index)
        return index

    def items(self, first: int, end: int) -> list[range]:
        """The values that commas separate between two tokens. Empty if these are statements."""
        tokens, found, index = self.tokens, [], first
        while index < end:
            if tokens[index] == b";":
                return []
            if tokens[index] == b",":
                found.append(range(first, index))
                first = index + 1
            index = self.after(index)
        return [item for item in (*found, range(first, end)) if item]

    def inside(self, opener: int) -> list[range]:
        """The arguments of a call, or the values in braces. Empty if the bracket is never closed."""
        closer = self.partners[opener]
        is_closed = self.tokens[opener] in OPENERS and self.partners[closer] == opener != closer
        return self.items(opener + 1, closer) if is_closed else []

    def spelled(self, tokens: range) -> bytes:
        """These tokens with one space between them, however the source lays them out."""
        return b" ".join(self.tokens[tokens.start : tokens.stop])

    def written(self, index: int) -> bytes:
        """A token as the source has it, which differs for a literal."""
        return self.text[self.starts[index] : self.end(index)]

    def has_directive_between(self, first: int, last: int) -> bool:
        if self.in_directive(first):
            return False
        return b"#" in self.code[self.starts[first] : self.starts[last]]

    def line_text(self, line: int) -> bytes:
        return self._lines[line - 1] if 0 < line <= len(self._lines) else b""

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._with_line_feeds.removeprefix(lexer.BYTE_ORDER_MARK).split(b"\n")

    def line(self, offset: int) -> int:
        known, line = self._counted
        text = self._with_line_feeds
        line += text.count(b"\n", known, offset) - text.count(b"\n", offset, known)
        self._counted = offset, line
        return line

    @cached_property
    def _with_line_feeds(self) -> bytes:
        """Compilers end a line at a lone carriage return too."""
        text = self.text
        return text.replace(b"\r\n", b" \n").replace(b"\r", b"\n") if b"\r" in text else text


def once(question: Callable[[Source], Answer]) -> Callable[[Source], Answer]:
    """Keeps the answer with the source, for whoever asks next."""

    @wraps(question)
    def answer(source: Source) -> Answer:
        if question not in source.answers:
            source.answers[question] = question(source)
        found: Answer = source.answers[question]
        return found

    return answer
