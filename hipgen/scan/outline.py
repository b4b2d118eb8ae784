"""Finds the functions that a file defines and declares at namespace scope, without parsing C++."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field

from hipgen.cxx import lexer
from hipgen.cxx.scopes import ON_DEVICE

_NAME_BYTES = (string.ascii_letters + string.digits + "_:~").encode()
_LONGEST_HEAD = 4000
_NAMESPACE = re.compile(rb'\bnamespace\b([^(){}=]*)$|\bextern\s*"+\s*$')
# This runs on reversed text: starting from the parenthesis is several times faster.
_PROTOTYPE_REVERSED = re.compile(rb"\(\s*(\w+)")
_CLASS = re.compile(rb"\b(?:class|struct)\b([\w\s]*)")
_CLASS_TEMPLATE = re.compile(rb"\b(\w+)\s*<[^<>]*>\s*$")
_NOT_A_FUNCTION = frozenset(b"alignas alignof decltype noexcept operator requires sizeof".split())
_NOT_EXPORTED = re.compile(rb"(?:static|inline|constexpr)\b|inline__|_INLINE|template\s*<\s*>")
_ENTRY_POINTS = (b"main", b"wmain", b"_tmain")

# Text at namespace scope, its offset, and its namespace, which is None inside an unnamed one.
Placed = tuple[bytes, int, bytes | None]


@dataclass
class Outline:
    has_main: bool = False
    exports: set[bytes] = field(default_factory=set)  # `name` or `Scope::name`, for other files to call
    device_exports: set[bytes] = field(default_factory=set)
    inlines: dict[bytes, bytes] = field(default_factory=dict)  # name -> its body
    prototypes: list[bytes] = field(default_factory=list)
    classes: set[bytes] = field(default_factory=set)
    class_bodies: dict[bytes, bytes] = field(default_factory=dict)
    statements: list[Placed] = field(default_factory=list)  # the runs of text between blocks
    blocks: list[tuple[Placed, bytes, bytes]] = field(default_factory=list)  # head, function's name, body


def outline(code: bytes, *, in_class: bool = False) -> Outline:
    """`code` is squeezed text without directives."""
    found = Outline()
    namespaces: list[bytes | None] = []  # None for `extern "C"`, empty for an unnamed namespace
    named = position = 0
    unnamed = int(in_class)  # like an unnamed namespace, a class exports nothing that it defines
    statements: list[bytes] = []
    scope = None if unnamed else b""
    while True:
        opening = code.find(b"{", position)
        *ended, lead = code[position : opening if opening >= 0 else None].split(b"}")
        for text in ended:
            statements.append(text.rpartition(b";")[0])
            found.statements.append((text, position, scope))
            position += len(text) + 1
            closed = namespaces.pop() if namespaces else None
            named -= bool(closed)
            unnamed -= closed == b""
            scope = None if unnamed else b"::".join(filter(None, namespaces))
        before, _, head = lead.rpartition(b";") if opening >= 0 else (lead, b"", b"")
        if before:
            statements.append(before)
            found.statements.append((before, position, scope))
        if opening < 0:
            break
        head, position = head[-_LONGEST_HEAD:].strip(), opening + 1
        may_be_scope = not head.endswith(b")")
        if may_be_scope and (namespace := _NAMESPACE.search(head)):
            namespaces.append(None if namespace[1] is None else namespace[1].strip())
            named += bool(namespaces[-1])
            unnamed += namespaces[-1] == b""
            found.statements.append((head[: namespace.start()].removesuffix(b"inline "), opening, scope))
            scope = None if unnamed else b"::".join(filter(None, namespaces))
            continue
        end = lexer.block_end(code, position)
        body, function = code[position:end], b""
        if may_be_scope:
            _add_class(found, head, body)
        if end < len(code) and b"(" in head:
            function = _add_function(found, head, body, bool(named), bool(unnamed))
        found.blocks.append(((head, opening, scope), function, body))
        position = end + 1
    found.prototypes = b" ".join(set(_PROTOTYPE_REVERSED.findall(b";".join(statements)[::-1])))[::-1].split()
    return found


def wrappers(shape: Outline) -> Iterator[tuple[bytes, set[bytes]]]:
    """The inline functions and methods that call functions which this file only declares, each with those."""
    prototypes = set(shape.prototypes)
    if not prototypes:
        return
    inlines = dict(shape.inlines)
    for scope, members in shape.class_bodies.items():
        if not prototypes.isdisjoint(lexer.tokens(members).split()):
            methods = outline(members, in_class=True).inlines
            inlines.update({scope + b"::" + name: body for name, body in methods.items()})
    for name, body in inlines.items():
        called = prototypes.intersection(lexer.tokens(body).split())
        if called:
            yield name, called


def _add_class(found: Outline, head: bytes, body: bytes) -> None:
    for names in _CLASS.findall(head)[-1:]:
        found.classes.update(names.split())  # with any export macro, which does no harm
        if names.strip() and b"(" not in head:
            found.class_bodies[b"".join(names.rstrip().removesuffix(b" final").split()[-1:])] = body


def _add_function(found: Outline, head: bytes, body: bytes, in_namespace: bool, hidden: bool) -> bytes:
    """Gives the function's name, or nothing if the block is no function."""
    specifiers, name = _split_at_name(head)
    if not name or (b"=" in specifiers and b"template" not in specifiers):
        return b""
    if name in _ENTRY_POINTS:
        found.has_main |= not (in_namespace or hidden)
        return name
    on_device = ON_DEVICE.search(specifiers)
    if name.startswith(b"::"):
        template = _CLASS_TEMPLATE.search(specifiers[-200:])
        name = template[1] + name if template else name[2:]
    name = b"::".join(name.split(b"::")[-2:])
    if hidden or _NOT_EXPORTED.search(specifiers):
        found.inlines[name] = body
    else:
        (found.device_exports if on_device else found.exports).add(name)
    return name


def _split_at_name(head: bytes) -> tuple[bytes, bytes]:
    """The first name before a parenthesis that is no macro, attribute or argument, and what precedes it."""
    parenthesis = -1
    without_type = b"", b""
    for _ in range(32):
        parenthesis = head.find(b"(", parenthesis + 1)
        if parenthesis < 0:
            break
        with_name = head[:parenthesis].rstrip()
        before = with_name.rstrip(_NAME_BYTES)
        name = with_name[len(before) :]
        is_special = (
            (name.isupper() and b"::" not in name) or name.startswith(b"__") or name in _NOT_A_FUNCTION
        )
        if not name or is_special or before.count(b"(") != before.count(b")"):
            continue
        lead = before.rstrip()[-1:]
        if without_type[1] and lead in (b":", b","):  # the initialisers of a constructor
            break
        if b"::" in name or lead not in (b"", b")"):
            return before, name
        without_type = before, name  # a constructor, or a macro that needs no semicolon
    return without_type
