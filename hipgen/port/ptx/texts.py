"""The texts that an `asm` statement can have, where macros or `#if` lines put them together."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hipgen.cxx import assembly, macros
from hipgen.cxx.assembly import Assembly
from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.source import Source, once
from hipgen.port.ptx.syntax import Unportable, quoted

Tokens = list[bytes]

_LITERAL = re.compile(rb'R"([^\s()\\]{0,16})\((.*?)\)\1"|"((?:[^"\\]|\\.)*)"', re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{1,2})|([0-3]?[0-7]{1,2})|(\r\n|.))", re.DOTALL)
_ESCAPED = dict(zip(b"a b f n r t v".split(), b"\a \b \f \n \r \t \v".split(b" "), strict=True))
_ESCAPED |= dict.fromkeys([b"\n", b"\r", b"\r\n"], b"")
# The work that macros may cause in a file, which keeps the time linear.
_STEPS_FOR_EACH_TOKEN = 24
_LEAST_STEPS = 20_000
_DEEPEST_MACRO = 24
_WORD = (1 << 64) - 1


class Text(NamedTuple):
    template: bytes
    constraints: tuple[bytes, ...]


class _Definition(NamedTuple):
    parameters: tuple[bytes, ...] | None
    body: range


class _Undecided(Exception):
    """There are several ways to go on, and none has been chosen for `subject`."""

    def __init__(self, subject: object, count: int) -> None:
        self.subject, self.count = subject, count


def is_written_out(source: Source, statement: Assembly) -> bool:
    parts = (*statement.parts, *(index for each in statement.operands for index in each.constraint))
    is_plain = all(source.tokens[index] == b"R" or source.tokens[index].startswith(b'"') for index in parts)
    return is_plain and not source.has_directive_between(statement.opener, statement.colon)


def texts(source: Source, statement: Assembly) -> list[Text]:
    """One for each definition of the macros that it names, and for each use of the macro that it is in."""
    known = _macros(source)
    if statement.keyword not in known.texts:
        known.steps += 4 * sum(len(source.tokens[at]) + 8 for at in range(statement.opener, statement.colon))
        known.steps += 32 * len(statement.operands)
        expansion = _Expansion(source)
        known.texts[statement.keyword] = list(
            dict.fromkeys(expansion.all_ways(lambda: expansion.text(statement)))
        )
    return known.texts[statement.keyword]


def forwarded(source: Source, wrapper: bytes) -> frozenset[bytes]:
    """The keyword and qualifiers, if every definition of this macro only passes its arguments to `asm`."""
    return _macros(source).forwarded.get(wrapper, frozenset())


def text_hash(template: bytes) -> int:
    """What `text_hash` of ptx/registers.h gives for this string literal."""

    def mixed(value: int) -> int:
        value &= _WORD
        return (value ^ value >> 29) * 0x9E3779B97F4A7C15 & _WORD

    def of(text: bytes) -> int:
        half = len(text) // 2
        return mixed(mixed(of(text[:half])) + of(text[half:])) if half else text[0] + 1

    return of(template + b"\0")


class _Macros:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._defined_at: dict[int, _Definition] = {}
        self.texts: dict[int, list[Text]] = {}
        self.steps = _LEAST_STEPS + _STEPS_FOR_EACH_TOKEN * len(source.tokens)

    def parameters_around(self, index: int) -> tuple[bytes, ...]:
        return self.defined_at(self._source.directive_start(index) + 2).parameters or ()

    @cached_property
    def definitions(self) -> dict[bytes, list[_Definition]]:
        source, tokens = self._source, self._source.tokens
        found: dict[bytes, list[_Definition]] = {}
        for name in (index + 1 for index in source.find([b"define"])):
            if macros.is_defined_here(source, name):
                found.setdefault(tokens[name], []).append(self.defined_at(name))
        return found

    def defined_at(self, name: int) -> _Definition:
        if name not in self._defined_at:
            self._defined_at[name] = self._read(name)
        return self._defined_at[name]

    def _read(self, name: int) -> _Definition:
        source, tokens = self._source, self._source.tokens
        if tokens[name + 1] != b"(" or source.end(name) != source.starts[name + 1]:
            return _Definition(None, range(name + 1, tokens.index(b"", name)))
        closer = source.partners[name + 1]
        names = (tokens[item.start].replace(b"...", b"__VA_ARGS__") for item in source.inside(name + 1))
        return _Definition(tuple(names), range(closer + 1, tokens.index(b"", name)))

    @cached_property
    def forwarded(self) -> dict[bytes, frozenset[bytes]]:
        found = {}
        for name in assembly.wrappers(self._source):
            heads = [self._head(*definition) for definition in self.definitions.get(name, ())]
            if all(
                head and head[0] in assembly.KEYWORDS and set(head[1:]) <= assembly.QUALIFIERS
                for head in heads
            ):
                found[name] = frozenset().union(*heads)
        return found

    def _head(self, parameters: tuple[bytes, ...] | None, body: range) -> Tokens:
        """A body without the call that passes on its one parameter."""
        words = self._source.tokens[body.start : body.stop]
        if parameters is None:
            return words
        return words[:-3] if words[-3:] == [b"(", *parameters, b")"] else []

    @cached_property
    def uses(self) -> dict[bytes, list[int]]:
        source = self._source
        found: dict[bytes, list[int]] = {}
        for index in source.find(self.definitions):
            if source.tokens[index + 1] == b"(" and macros.is_code(source, index):
                found.setdefault(source.tokens[index], []).append(index)
        return found


_macros = once(_Macros)


class _Expansion:
    """As much of the preprocessor as makes strings. It starts again for each choice that it meets."""

    def __init__(self, source: Source) -> None:
        self._source, self._macros = source, _macros(source)
        self._choices: dict[object, int] = {}

    def all_ways(self, attempt: Callable[[], Text]) -> Iterator[Text]:
        pending: list[dict[object, int]] = [{}]
        while pending:
            self._choices = pending.pop()
            try:
                yield attempt()
            except _Undecided as fork:
                self._spend(fork.count * (1 + len(self._choices)))
                pending += [{**self._choices, fork.subject: way} for way in reversed(range(fork.count))]

    def text(self, statement: Assembly) -> Text:
        def string(indices: Sequence[int]) -> bytes:
            tokens = self._with_arguments(self._written(indices), statement.keyword, 0)
            return _decoded(self._expanded(tokens, ()))

        template = string(self._in_chosen_branches(statement))
        return Text(template, tuple(string(operand.constraint) for operand in statement.operands))

    def _choose(self, subject: object, count: int) -> int:
        if count > 1 and subject not in self._choices:
            raise _Undecided(subject, count)
        return self._choices.get(subject, 0)

    def _spend(self, steps: int) -> None:
        if steps > self._macros.steps:
            raise Unportable("the macros of this file can give too many different texts")
        self._macros.steps -= steps

    def _in_chosen_branches(self, statement: Assembly) -> Sequence[int]:
        source = self._source
        if not source.has_directive_between(statement.opener, statement.colon):
            return statement.parts
        chains, start = conditionals(source), source.starts[statement.opener]
        first = bisect_left(chains.branches, start, key=lambda branch: branch.start)
        last = bisect_left(chains.branches, source.starts[statement.colon], key=lambda branch: branch.start)
        self._spend(last - first + len(statement.parts))
        taken = {chains.branch_at(start)}
        for branch in chains.branches[first:last]:
            chain = branch.chain
            if branch.outer in taken and chain[0].start > start:
                way = self._choose(chain[0].start, len(chain) + (chain[-1].directive.name != b"else"))
                taken.update(chain[way : way + 1])
        return [index for index in statement.parts if chains.branch_at(source.starts[index]) in taken]

    def _written(self, indices: Sequence[int]) -> Tokens:
        """A token that has white space before it starts with a space, which `#` keeps."""
        source = self._source
        self._spend(len(indices) + sum(len(source.tokens[at]) for at in indices) // 8)
        return [b" " * (source.end(at - 1) != source.starts[at]) + source.written(at) for at in indices]

    def _with_arguments(self, tokens: Tokens, place: int, depth: int) -> Tokens:
        """Tokens that stand at a place in a macro's body, as one of its uses makes them."""
        source, name = self._source, macros.macro_around(self._source, place)
        parameters = self._macros.parameters_around(place) if name else ()
        if not any(token.lstrip() in parameters for token in tokens):
            return self._substituted(tokens, (), [], ()) if name else tokens
        uses = self._macros.uses.get(name, [])
        if not uses or depth > _DEEPEST_MACRO:
            raise Unportable(
                f"its text depends on the arguments of {_named(name)}, which this file does not use"
            )
        use = uses[self._choose((name, depth), len(uses))]
        arguments = self._written(range(use + 1, source.partners[use + 1] + 1))
        arguments = self._with_arguments(arguments, use, depth + 1)
        return self._substituted(tokens, parameters, _arguments(arguments, 0)[0], ())

    def _substituted(
        self, body: Tokens, parameters: Sequence[bytes], arguments: list[Tokens], active: tuple[bytes, ...]
    ) -> Tokens:
        self._spend(len(parameters) + len(arguments))
        given = dict(zip(parameters, arguments, strict=False))
        if b"__VA_ARGS__" in parameters:
            given[b"__VA_ARGS__"] = [
                word for each in arguments[len(parameters) - 1 :] for word in (b",", *each)
            ][1:]
        words = [b"", *(token.lstrip() for token in body), b""]
        result: Tokens = []
        for before, word, after, token in zip(words, words[1:], words[2:], body, strict=False):
            if word in (b"#", b"##"):
                continue
            value = given.get(word, [token])
            if word in given and before == b"#":
                value = [b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", b"".join(value).strip())]
            elif word in given:
                value = (
                    (value or [b""]) if b"##" in (before, after) else self._expanded(value, (*active, b""))
                )
                value = [token[: -len(word)] + each.lstrip() for each in value[:1]] + value[1:]
            if before == b"##" and result:
                value = [result.pop() + value[0].lstrip(), *value[1:]]
            self._spend(1 + len(value) + sum(map(len, value)) // 8)
            result += value
        return [token for token in result if token.strip()]

    def _expanded(self, tokens: Tokens, active: tuple[bytes, ...]) -> Tokens:
        if len(active) > _DEEPEST_MACRO:
            raise Unportable("its macros are nested too deeply")
        result, at = [], 0
        while at < len(tokens):
            name, at = tokens[at].lstrip(), at + 1
            ways = [] if name in active or name.endswith(b'"') else self._macros.definitions.get(name, [])
            parameters, body = ways[self._choose(name, len(ways))] if ways else ((), range(0))
            is_called = bool(ways) and [each.lstrip() for each in tokens[at : at + 1]] == [b"("]
            if parameters is not None and not is_called:
                result.append(tokens[at - 1])
                continue
            arguments, end = ([], at) if parameters is None else _arguments(tokens, at)
            self._spend(1 + end - at)
            filled = self._substituted(self._written(body), parameters or (), arguments, active)
            result += self._expanded(filled, (*active, name))
            at = end
        return result


def _named(token: bytes) -> str:
    return quoted([token.decode(errors="replace")])


def _arguments(tokens: Tokens, opener: int) -> tuple[list[Tokens], int]:
    """Those of the call that opens here, and the place after it."""
    arguments: list[Tokens] = [[]]
    depth = 0
    for at in range(opener + 1, len(tokens)):
        word = tokens[at].lstrip()
        depth += (word == b"(") - (word == b")")
        if depth < 0:
            return arguments, at + 1
        if word == b"," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(tokens[at])
    return arguments, len(tokens)


def _decoded(tokens: Tokens) -> bytes:
    for token in map(bytes.lstrip, tokens):
        if token != b"R" and not token.startswith(b'"'):
            raise Unportable(
                f"its text depends on {_named(token)}, which is no string that this file defines"
            )
    text, parts, at = b"".join(map(bytes.lstrip, tokens)), [], 0
    while at < len(text):
        literal = _LITERAL.match(text, at)
        if literal is None:
            raise Unportable("its text is no whole string")
        parts.append(
            literal[2].replace(b"\r\n", b"\n") if literal[3] is None else _ESCAPE.sub(_unescaped, literal[3])
        )
        at = literal.end()
    return b"".join(parts)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if escape[3]:
        return _ESCAPED.get(escape[3], escape[3])
    return bytes([int(escape[1], 16) if escape[1] else int(escape[2], 8)])
