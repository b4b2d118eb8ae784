"""nvcc gives a definition the `__host__ __device__` of its declaration. Clang wants to see it again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.port.blocks import Block
from hipgen.port.source import Source
from hipgen.port.text import FAR, NEAR, Edit, Spans, Word, closing_parenthesis, find_words, statement_before

# A macro from another file is known only by its name.
_HINTS = (b"__device__", b"DEVICE", b"HD", b"CALLABLE")
_SPACE = re.compile(
    rb"\b(?:__host__|__device__|(?:[A-Z_]+_)?(?:(?:HOST_?)?DEVICE|HD|CALLABLE)(?:_[A-Z_]+)?)\b(?=\s+[\w~:])"
)
_PROTOTYPE = re.compile(
    rb"\w*\s[^;{}()#=]{0,200}?\b(operator\b[^;{}]{1,20}?|\w+)\s*\([^;{}]{0,600}\)[\w\s&]{0,40};"
)
_NAME = re.compile(rb"(operator\s*\(\s*\)|operator\b[^;{}(]{1,20}?|\w+)\s*\(")
_ANGLES = rb"<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>"
_QUALIFIER = re.compile(rb"\b(\w+)\s*(?:%s)?\s*::\s*~?\Z" % _ANGLES)
_PREAMBLE = re.compile(rb'\s*(?:(?:template\s*%s|extern\s*"+|\[\[[^\]]*\]\])\s*)*' % _ANGLES)


class _Function(NamedTuple):
    start: int  # where a specifier can go
    spaces: bytes
    parameters: bytes
    is_defined: bool


def inherited_spaces(source: Source) -> Iterator[Edit]:
    """Only for a declaration in the same file."""
    names = set(_declared_for_the_device(source.code))
    functions = defaultdict(list)
    for word in find_words(source.code, names) if names else ():
        if found := _function(source, word):
            functions[found[0]].append(found[1])
    # A declaration in one branch says nothing of a stand-in in another.
    chains = source.chains if functions else ()
    alternatives = Spans((chain[0].start, chain[-1].end) for chain in chains if len(chain) > 1)
    for overloads in functions.values():
        declared = defaultdict(set)
        for function in overloads:
            if not function.is_defined and function.start not in alternatives:
                declared[function.parameters].add(function.spaces)
        for_any = set().union(*declared.values())
        bare = [function for function in overloads if function.is_defined and not function.spaces]
        # A definition may name its parameters otherwise, but one too many is an overload for the host.
        is_one_of_them = sum(function.is_defined for function in overloads) <= len(overloads) / 2
        for function in bare:
            spaces = declared.get(function.parameters) or (for_any if is_one_of_them else set())
            if len(spaces) == 1 and b"" not in spaces:
                yield Edit(function.start, function.start, min(spaces) + b" ")


def _declared_for_the_device(code: bytes) -> Iterator[bytes]:
    for hint in _HINTS:
        start = code.find(hint)
        while start >= 0:
            if prototype := _PROTOTYPE.match(code, start, start + 6 * NEAR):
                yield b"operator" if prototype[1].startswith(b"operator") else prototype[1]
            start = code.find(hint, start + 1)


def _function(source: Source, word: Word) -> tuple[tuple[object, ...], _Function] | None:
    """What is declared here, after what its overloads with as many parameters have in common."""
    code, block = source.statements, source.blocks.around(word.start)
    name = _NAME.match(code, word.start, word.start + NEAR) if block.kind != "code" else None
    lead = statement_before(code, word.start) if name else b""
    close = closing_parenthesis(code, name.end()) if name and lead else None
    preamble = _PREAMBLE.match(lead)
    if not name or not close or not preamble or re.search(rb"[(=]", lead[preamble.end() :]):
        return None
    boundary = source.blocks.next_boundary(close)
    tail = code[close : min(boundary, close + NEAR)]
    is_defined = code[boundary : boundary + 1] == b"{" or b"default" in tail
    if is_defined and block.kind == "class":
        return None
    parameters = b"".join(code[name.end() : close].split())
    commas = re.sub(_ANGLES, b"", parameters).count(b",")
    key = _scope(source, block, lead), lead.endswith(b"~"), b"".join(name[1].split()), commas
    start = code.rfind(lead, max(0, word.start - FAR), word.start) + preamble.end()
    return key, _Function(start, b" ".join(_SPACE.findall(lead + b" name")), parameters, is_defined)


def _scope(source: Source, block: Block, lead: bytes) -> bytes:
    if qualifier := _QUALIFIER.search(lead[-NEAR:]):
        return qualifier[1]
    return source.blocks.around(block.start).name if b"friend" in lead else block.name
