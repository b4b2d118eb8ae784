"""Finds the functions that a file defines and declares at namespace scope, without parsing C++."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hipgen import lexer

_OPEN = ord("{")
_ALL_BUT_BRACES = bytes(byte for byte in range(256) if byte not in b"{}")
_CLOSING_AS_OPENING = bytes.maketrans(b"}", b"{")
_LONGEST_HEAD = 4000
_NAMESPACE = re.compile(rb'\bnamespace\b([^(){}=]*)$|\bextern\s*"+\s*$')
# These two run on reversed text: starting from the parenthesis is several times faster.
_CALLEE_REVERSED = re.compile(rb"\(\s*([\w:~]+)")
_PROTOTYPE_REVERSED = re.compile(rb"\(\s*(\w+)")
_CLASS = re.compile(rb"\b(?:class|struct)\b([\w\s]*)")
_CLASS_TEMPLATE = re.compile(rb"\b(\w+)\s*<[^<>]*>\s*$")
_NOT_A_FUNCTION = frozenset(b"alignas alignof decltype noexcept operator requires sizeof".split())
_NOT_EXPORTED = re.compile(rb"(?:static|inline|constexpr)\b|inline__|_INLINE|template\s*<\s*>")
# Projects spell `__device__` through macros of their own, nearly always named like these.
_ON_DEVICE = re.compile(rb"__device__|DEVICE\b|HD\b|CUDA_CALLABLE")
_ENTRY_POINTS = (b"main", b"wmain", b"_tmain")


@dataclass
class Outline:
    has_main: bool = False
    exports: set[bytes] = field(default_factory=set)  # `name` or `Scope::name`, for other files to call
    device_exports: set[bytes] = field(default_factory=set)
    inlines: dict[bytes, list[bytes]] = field(default_factory=dict)  # name -> the pieces of its body
    prototypes: list[bytes] = field(default_factory=list)
    classes: set[bytes] = field(default_factory=set)
    class_bodies: dict[bytes, tuple[list[bytes], bytes]] = field(default_factory=dict)  # pieces, braces
    launches_on_device: bool = False
    spaces_before_parentheses: bool = False


def outline(code: bytes, *, in_class: bool = False) -> Outline:
    """`code` is masked text without directives."""
    found = Outline()
    before_brace = code.translate(_CLOSING_AS_OPENING).split(b"{")
    namespaces: list[bytes | None] = []  # None for `extern "C"`, empty for an unnamed namespace
    named = depth = opened = 0
    unnamed = int(in_class)  # like an unnamed namespace, a class exports nothing that it defines
    statements: list[bytes] = []
    head = class_name = b""
    braces = code.translate(None, _ALL_BUT_BRACES)
    for index, brace in enumerate(braces):
        if depth:
            depth += 1 if brace == _OPEN else -1
            if depth:
                continue
            if class_name:
                found.class_bodies[class_name] = (
                    before_brace[opened + 1 : index + 1],
                    braces[opened + 1 : index],
                )
            elif b"(" in head:
                _add_function(found, head, before_brace[opened + 1 : index + 1], bool(named), bool(unnamed))
            continue
        before, _, head = before_brace[index].rpartition(b";")
        statements.append(before)
        head, class_name = head[-_LONGEST_HEAD:].strip(), b""
        if brace != _OPEN:
            closed = namespaces.pop() if namespaces else None
            named -= bool(closed)
            unnamed -= closed == b""
        elif head.endswith(b")"):
            depth, opened = 1, index
        elif namespace := _NAMESPACE.search(head):
            namespaces.append(None if namespace[1] is None else namespace[1].strip())
            named += bool(namespaces[-1])
            unnamed += namespaces[-1] == b""
        else:
            depth, opened = 1, index
            for names in _CLASS.findall(head)[-1:]:
                found.classes.update(names.split())  # with any export macro, which does no harm
                class_name = (
                    b"" if b"(" in head else b"".join(names.rstrip().removesuffix(b" final").split()[-1:])
                )
    if not depth:
        statements.append(before_brace[-1])
    found.prototypes = b" ".join(set(_PROTOTYPE_REVERSED.findall(b";".join(statements)[::-1])))[::-1].split()
    return found


def wrappers(shape: Outline) -> Iterator[tuple[bytes, set[bytes]]]:
    """The inline functions and methods that call functions which this file only declares, each with those."""
    prototypes = set(shape.prototypes)
    if not prototypes:
        return
    inlines = dict(shape.inlines)
    for scope, (pieces, braces) in shape.class_bodies.items():
        if not prototypes.isdisjoint(lexer.only_words(b" ".join(pieces)).split()):
            members = outline(
                b"".join(piece + braces[at : at + 1] for at, piece in enumerate(pieces)), in_class=True
            )
            inlines.update({scope + b"::" + name: body for name, body in members.inlines.items()})
    for name, body in inlines.items():
        called = prototypes.intersection(lexer.only_words(b" ".join(body)).split())
        if called:
            yield name, called


def _add_function(found: Outline, head: bytes, body: list[bytes], in_namespace: bool, hidden: bool) -> None:
    specifiers, name = _split_at_name(head)
    if not name or (b"=" in specifiers and b"template" not in specifiers):
        return
    found.spaces_before_parentheses |= head.startswith(b" ", len(specifiers) + len(name))
    if name in _ENTRY_POINTS:
        found.has_main |= not (in_namespace or hidden)
        return
    on_device = _ON_DEVICE.search(specifiers)
    if (on_device or b"__global__" in specifiers) and any(b"<<<" in piece for piece in body):
        found.launches_on_device = True
    if name.startswith(b"::"):
        template = _CLASS_TEMPLATE.search(specifiers[-200:])
        name = template[1] + name if template else name[2:]
    name = b"::".join(name.split(b"::")[-2:])
    if hidden or _NOT_EXPORTED.search(specifiers):
        found.inlines[name] = body
    else:
        (found.device_exports if on_device else found.exports).add(name)


def _split_at_name(head: bytes) -> tuple[bytes, bytes]:
    """The first name before a parenthesis that is no macro, attribute or argument, and what precedes it."""
    reversed_head = head[::-1]
    parenthesis = -1
    without_type = b"", b""
    for _ in range(32):
        parenthesis = head.find(b"(", parenthesis + 1)
        if parenthesis < 0:
            break
        callee = _CALLEE_REVERSED.match(reversed_head, len(head) - 1 - parenthesis)
        if callee is None:
            continue
        name, before = callee[1][::-1], head[: len(head) - callee.end()]
        is_special = name.isupper() or name.startswith(b"__") or name in _NOT_A_FUNCTION
        if is_special or before.count(b"(") != before.count(b")"):
            continue
        lead = before.rstrip()[-1:]
        if without_type[1] and lead in (b":", b","):  # the initialisers of a constructor
            break
        if b"::" in name or lead not in (b"", b")"):
            return before, name
        without_type = before, name  # a constructor, or a macro that needs no semicolon
    return without_type
