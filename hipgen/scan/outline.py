"""Finds the functions that a file defines and declares at namespace scope, without parsing C++."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice

from hipgen import lexer

_BRACE = re.compile(rb"[{}]")
_OPEN = ord("{")
_LONGEST_HEAD = 4000
_NAMESPACE = re.compile(rb'\bnamespace\b([^(){}=]*)$|\bextern\s*"+\s*$')
_CALLEE = re.compile(rb"(?<![\w:~])([\w:~]+)\s*\(")
_CLASS_TEMPLATE = re.compile(rb"\b(\w+)\s*<[^<>]*>\s*$")
_SPECIALISATION = re.compile(rb"\btemplate\s*<\s*>")
_NOT_A_FUNCTION = frozenset(b"alignas alignof decltype noexcept operator requires sizeof".split())
_CLASS = re.compile(rb"\b(?:class|struct)\b([\w\s]*)")
_NOT_EXPORTED = re.compile(rb"\b(?:static|inline|constexpr)\b|inline__|_INLINE")
# Projects spell `__device__` through macros of their own, nearly always named like these.
_ON_DEVICE = re.compile(rb"__device__|DEVICE\b|\bHD\b|_HD\b|CUDA_CALLABLE")
_ENTRY_POINTS = (b"main", b"wmain", b"_tmain")
_KEEP_IN_MENTIONS = bytes(
    byte if byte in b"(." or lexer.only_words(bytes([byte])) != b" " else ord(" ") for byte in range(256)
)


@dataclass
class Outline:
    has_main: bool = False
    exports: set[bytes] = field(default_factory=set)  # `name` or `Scope::name`, for other files to call
    device_exports: set[bytes] = field(default_factory=set)
    inlines: dict[bytes, bytes] = field(default_factory=dict)  # name -> body
    prototypes: set[bytes] = field(default_factory=set)
    classes: set[bytes] = field(default_factory=set)
    launches_on_device: bool = False


def mentions(code: bytes) -> set[bytes]:
    """The words of some code: `name(` where one is called, and `.name` for a member or a name of `std`."""
    code = code.replace(b"std::", b".").replace(b"->", b".").replace(b".", b" .")
    code = code.replace(b"<", b"(").replace(b" (", b"(").replace(b"(", b"( ")
    return set(code.translate(_KEEP_IN_MENTIONS).split())


def outline(code: bytes) -> Outline:
    """`code` is masked text without directives."""
    found = Outline()
    namespaces: list[bytes | None] = []  # None for `extern "C"`, empty for an unnamed namespace
    unnamed = named = depth = start = 0
    statements: list[bytes] = []
    head = b""
    for brace in _BRACE.finditer(code):
        at = brace.start()
        if depth:
            depth += 1 if code[at] == _OPEN else -1
            if not depth:
                if b"(" in head:
                    _add_function(found, head, code[start:at], is_global=not named, hidden=bool(unnamed))
                start = at + 1
            continue
        before, _, head = code[start:at].rpartition(b";")
        statements.append(before)
        head, start = head[-_LONGEST_HEAD:], at + 1
        if code[at] != _OPEN:
            closed = namespaces.pop() if namespaces else None
            named -= bool(closed)
            unnamed -= closed == b""
        elif (b"namespace" in head or b'"' in head) and (namespace := _NAMESPACE.search(head)):
            namespaces.append(None if namespace[1] is None else namespace[1].strip())
            named += bool(namespaces[-1])
            unnamed += namespaces[-1] == b""
        else:
            depth = 1
            if not head.rstrip().endswith(b")") and (names := _CLASS.findall(head)):
                found.classes.update(names[-1].split())  # with any export macro, which does no harm
    if not depth:
        statements.append(code[start:])
    found.prototypes = {word[:-1] for word in mentions(b";".join(statements)) if word.endswith(b"(")}
    return found


def _add_function(found: Outline, head: bytes, body: bytes, *, is_global: bool, hidden: bool) -> None:
    callee = _defined_name(head)
    if callee is None:
        return
    name, specifiers = callee[1], head[: callee.start()]
    if name in _ENTRY_POINTS:
        found.has_main |= is_global and not hidden
        return
    on_device = _ON_DEVICE.search(specifiers)
    if b"<<<" in body and (b"__global__" in specifiers or on_device):
        found.launches_on_device = True
    if name.startswith(b"::"):
        template = _CLASS_TEMPLATE.search(specifiers[-200:])
        name = template[1] + name if template else name[2:]
    name = b"::".join(name.split(b"::")[-2:])
    if hidden or _NOT_EXPORTED.search(specifiers) or _SPECIALISATION.search(specifiers):
        found.inlines[name] = body
    else:
        (found.device_exports if on_device else found.exports).add(name)


def _defined_name(head: bytes) -> re.Match[bytes] | None:
    """The first name before a parenthesis that is neither a macro, an attribute nor an argument."""
    for callee in islice(_CALLEE.finditer(head), 12):
        name, at = callee[1], callee.start()
        if name.isupper() or name.startswith(b"__") or name in _NOT_A_FUNCTION:
            continue
        if head.count(b"(", 0, at) == head.count(b")", 0, at):
            is_initialiser = b"=" in head[:at] and b"template" not in head[:at]
            return None if is_initialiser else callee
    return None
