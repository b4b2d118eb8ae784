"""What a file gives the linker: its functions and variables, and whether it acts without being called.

Doubt counts for linking. Text that is not understood may define or register anything.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from hipgen.cxx import lexer
from hipgen.scan.branches import ALWAYS
from hipgen.scan.mentions import mentions
from hipgen.scan.outline import Outline

# Name, namespace, parameters as they are written, and the flags below.
Definition = tuple[str, str, bytes, int]
CERTAIN = 1  # it stands under no `#if`
UNIQUE = 2  # it is no template, so a second definition is an error
VARIABLE = 4
ON_DEVICE = 8
OPERATOR = "operator"

_DECORATION = re.compile(
    rb'extern\s*"+|\[\[.*?\]\]|(?:__attribute__|__declspec|__align__|alignas|__launch_bounds__|_Pragma|decltype)'
    rb"\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)",
    re.DOTALL,
)
_DECLARES_NOTHING = re.compile(
    rb"(?:using|typedef|static_assert|namespace|extern\s+template)\b"
    rb"|(?:class|struct|union|enum(?:\s+class)?)\s+[\w:]+\s*(?::[\w\s:]+)?$"
)
_STARTS_A_TYPE = re.compile(rb"(?:^|[\s>])(?:class|struct|union|enum)\b(?!\s*\w*\s*(?:[,>]|\.\.\.))[^=()]*$")
_CLASS_NAME = re.compile(rb"(?:class|struct)\s[\w\s]*?(\w+)\s*(?:final\s*)?(?::(?!:)(.*))?$", re.DOTALL)
_MACRO_CALL = re.compile(rb"\s*(?:\w+\s+)*([A-Z][A-Z0-9_]+)\s*\(")
_ANY_MACRO_CALL = re.compile(rb"\b([A-Z][A-Z0-9_]+)\s*\(")
_BARE_CALL = re.compile(rb"(\w+)\s*(?:\(|$)")
# After a block, these go on with an expression or with a constructor's initialisers.
_CONTINUATIONS = (b")", b",", b".")
_CHAINED_CALL = re.compile(rb"\)\s*(?:\.|->)\s*\w+\s*\(")
_INSTANTIATION = re.compile(rb"template\b(?!\s*<\s*[^>\s])")
_TEMPLATE = re.compile(rb"\btemplate\s*<\s*[^>\s]")
_ARGUMENTS = re.compile(rb"<[^<>]*>")
_DECLARATOR = re.compile(rb"((?:\w+\s*::\s*)?~?\w+)\s*(?:\[[^\]]*\]\s*)*(?:,|$)")
_POINTER_TO_FUNCTION = re.compile(rb"[^()=]*\(\s*\*[\s\w]*?(\w+)\s*(?:\[[^\]]*\]\s*)?\)\s*\(")
_OPERATOR = re.compile(rb"(?:(\w+)\s*(?:<[^()]*>)?\s*::\s*)?\boperator\b\s*(new|delete)?")
_PARAMETERS = re.compile(rb"\s*\)|[^\"']*?(?:\w[\s*&>]+[A-Za-z_]|[\w>]\s*[*&]+\s*[,)])")
_IS_LOCAL = re.compile(rb"\b(?:static|inline|constexpr)\b")
_NEVER_RUNS = re.compile(rb"\b(?:constexpr|constinit|__device__|__constant__|__shared__|__managed__)\b")
_CALL = re.compile(
    rb"\b(?!sizeof\b|std::|numeric_limits|make_[a-z]+[1-4]\b)(?<!::)[A-Za-z_][\w:]*\s*(?:<[^;()]*>\s*)?[({]|\bnew\b|^=\s*\["
)
_PLAIN_TYPE = re.compile(
    rb"\b(?:void|bool|char|short|int|long|float|double|unsigned|signed|auto|dim3|texture|surface|string|vector"
    rb"|\w+_t|(?:u?(?:char|short|int|long)|float|double)[1-4]?|CU[a-z]\w+)\b|\bstd::|\*"
)
_EXTERN = re.compile(rb'\bextern\b[^"(){};\n]{1,200}')
_LOCAL_STARTS = (b"static inline ", b"inline ", b"static void ", b"static int ", b"constexpr ")
_OF_NUMBERS = b"0123456789abcdefxABCDEFuUlL.,+-={} \n"
_AFTER_PASTING = re.compile(rb"##\s*(\w+)")


@dataclass
class Linkage:
    definitions: list[Definition] = field(default_factory=list)
    runs_by_itself: bool = False
    externs: set[bytes] = field(default_factory=set)
    classes: set[bytes] = field(default_factory=set)
    block_macros: set[bytes] = field(default_factory=set)
    pasted: set[bytes] = field(default_factory=set)
    uses: bytes = b""


def linkage(
    shape: Outline, pieces: Sequence[tuple[bytes, str]], defines: Sequence[lexer.Directive], *, compiled: bool
) -> Linkage:
    """`shape` is the outline of the `pieces`, joined by line ends."""
    reader = _Reader(shape, pieces)
    for (head, offset, scope), function, body in shape.blocks:
        reader.block(head, offset, scope, function, body)
    for text, offset, scope in shape.statements:
        for statement in text.split(b";"):
            offset += len(statement) + 1
            if statement := statement.strip():
                reader.statement(statement, offset - 2, scope)
    found, macros = reader.found, b"\n".join([each.rest for each in defines])
    reader.declare_externs(macros)
    if b"##" in macros:
        found.pasted = {
            *_AFTER_PASTING.findall(macros),
            *(each[::-1] for each in _AFTER_PASTING.findall(macros[::-1])),
        }
    if not compiled:
        found.uses = mentions(b"\n".join([*reader.using, lexer.squeeze(macros)]))
    return found


class _Reader:
    def __init__(self, shape: Outline, pieces: Sequence[tuple[bytes, str]]) -> None:
        self.found = Linkage()
        self.using: list[bytes] = []  # the text that may use a definition, unlike a declaration
        self._shape, self._pieces = shape, pieces
        self._ends = list(accumulate(len(text) + 1 for text, _ in pieces))

    def block(self, head: bytes, offset: int, scope: bytes | None, function: bytes, body: bytes) -> None:
        self.using += (head, body)
        self.declare_externs(body)
        if b"constructor" in head or b"destructor" in head:
            self.found.runs_by_itself |= b"__attribute" in head or b"gnu::" in head
        if function in self._shape.inlines and head.startswith(_LOCAL_STARTS):
            return  # most blocks of a header
        head = _undecorated(head)
        if macro := _MACRO_CALL.match(head):
            self.found.runs_by_itself = True
            self.found.block_macros.update([macro[1]] if function else _ANY_MACRO_CALL.findall(head))
        is_argument = head.count(b"(") != head.count(b")") and b"::" not in function
        if head.startswith(_CONTINUATIONS) or is_argument or (macro and _CHAINED_CALL.search(head)):
            self.found.runs_by_itself |= is_argument  # a lambda or a list inside an expression
            return
        if b"operator" in head and self._operator(head, offset, scope):
            return
        if function:
            self._function(head, offset, scope, function)
        elif _STARTS_A_TYPE.search(head):
            self._class(head, scope, body)
        elif head.startswith(b"template"):
            if _INSTANTIATION.match(head):
                self._instantiation(head, offset, scope)
        elif head and not macro:
            self._variable(head, offset, scope, body)

    def statement(self, text: bytes, offset: int, scope: bytes | None) -> None:
        text = _undecorated(text)
        if not text or _DECLARES_NOTHING.match(text):
            return
        if text.startswith(_CONTINUATIONS):
            self.using.append(text)
            return
        if _MACRO_CALL.match(text) or (_BARE_CALL.match(text) and not _POINTER_TO_FUNCTION.match(text)):
            self.using.append(text)
            # A name alone after a block is that of a type, or of a variable.
            self.found.runs_by_itself |= b"(" in text or not self._ends_a_typedef(offset)
            if b"(" not in text:
                self._define(text, offset, scope, VARIABLE)
        elif text.startswith(b"template"):
            if _INSTANTIATION.match(text):
                self.using.append(text)
                self._instantiation(text, offset, scope)
        elif b"operator" in text:
            self.using.append(text)
        elif text.startswith(b"extern") and b"=" not in text:
            self.found.externs.update(self._variable_names(text))
        elif not _is_prototype(text):
            self.using.append(text)
            self._variable(text, offset, scope, b"")
        elif b"=" in text:  # a default argument, or `= default`
            self.using.append(text)
            if text.endswith(b"default"):
                self._instantiation(text, offset, scope)

    def declare_externs(self, text: bytes) -> None:
        """Those inside a function or a macro."""
        for declaration in _EXTERN.findall(text) if b"extern" in text else ():
            self.found.externs.update(self._variable_names(declaration))

    def _ends_a_typedef(self, offset: int) -> bool:
        blocks = self._shape.blocks
        before = bisect_right(blocks, offset, key=lambda block: block[0][1])
        if not before:
            return False
        (head, opening, _), _, body = blocks[before - 1]
        is_close = offset - (opening + len(body)) < 200
        return is_close and (b"typedef" in head or b"enum" in head or b"(" not in body)

    def _function(self, head: bytes, offset: int, scope: bytes | None, name: bytes) -> None:
        on_device = name in self._shape.device_exports
        if on_device or name in self._shape.exports:
            if head.partition(b"(")[0].count(b"<") > head.partition(b"(")[0].count(b">"):
                # The first parenthesis is in the type, as in `function<void(int)> make()`.
                name = b"".join(_DECLARATOR.findall(_without_arguments(head).partition(b"(")[0])[-1:])
            named = head.find(name.rpartition(b"::")[2] + b"(")
            start = head.find(b"(", max(named, 0)) + 1
            flags = (ON_DEVICE if on_device else 0) | (0 if _TEMPLATE.search(head) else UNIQUE)
            if not _IS_LOCAL.search(head, 0, start):
                self._define(name, offset, scope, flags, head[start:])
        elif head.startswith(b"template") and _INSTANTIATION.match(head) and not _IS_LOCAL.search(head):
            self._instantiation(head, offset, scope)

    def _operator(self, head: bytes, offset: int, scope: bytes | None) -> bool:
        found = _OPERATOR.search(head)
        if found and not _IS_LOCAL.search(head, 0, found.start()):
            self.found.runs_by_itself |= bool(found[2] and not found[1])  # it replaces the library's
            name = found[1] + b"::operator" if found[1] else b"operator"
            self._define(name, offset, scope, 0, head[found.end() :])
        return bool(found)

    def _class(self, head: bytes, scope: bytes | None, body: bytes) -> None:
        found = _CLASS_NAME.search(head)
        if found and b"template" not in head:
            if scope is not None:
                self.found.classes.add(scope + b"::" + found[1])
            # A base that is given the class itself, or a member, can register it.
            is_given = found[2] and found[1] in lexer.words(found[2].partition(b"<")[2])
            self.found.runs_by_itself |= (
                bool(is_given) or b"inline static" in body or b"static inline bool" in body
            )

    def _instantiation(self, text: bytes, offset: int, scope: bytes | None) -> None:
        """Also a specialisation, and a member that is `= default`."""
        declaration = _without_arguments(text).partition(b"(")[0].partition(b"=")[0].strip()
        if b"operator" in declaration:
            self._operator(text, offset, scope)
            return
        for name in _DECLARATOR.findall(declaration)[-1:]:
            name = b"".join(name.split())
            if b"(" not in text and b"=" not in text and _STARTS_A_TYPE.search(declaration):
                name = name.rpartition(b"::")[2] + b"::"
            self._define(name, offset, scope, 0, text)

    def _variable(self, text: bytes, offset: int, scope: bytes | None, body: bytes) -> None:
        declaration = _without_arguments(re.split(rb"[=(]", text, maxsplit=1)[0])
        if not _NEVER_RUNS.search(declaration):
            value = text[len(text.partition(b"=")[0]) :] + body
            has_constructor = not _PLAIN_TYPE.search(declaration) and declaration[:1].isalpha()
            has_constructor &= value.lstrip(b"= ") not in (b"0", b"NULL", b"nullptr")
            # A table of numbers can be long, and has no call in it.
            may_call = not self.found.runs_by_itself and (b"(" in value or value.translate(None, _OF_NUMBERS))
            self.found.runs_by_itself |= bool(has_constructor or (may_call and _CALL.search(value)))
            if b"=" not in text and b"(" in text and not _POINTER_TO_FUNCTION.match(text):
                self.found.runs_by_itself |= bool(_CALL.search(text.partition(b"(")[2]))
        words = lexer.words(declaration)
        if b"static" not in words:
            may_repeat = not words.isdisjoint([b"const", b"constexpr", b"inline", b"__shared__"])
            for name in self._variable_names(text):
                self._define(name, offset, scope, VARIABLE | (0 if may_repeat else UNIQUE))

    def _variable_names(self, text: bytes) -> list[bytes]:
        if pointer := _POINTER_TO_FUNCTION.match(text):
            return [pointer[1]]
        declarators = re.sub(rb"=[^,]*|\([^()]*\)", b"", _without_arguments(text)).strip()
        return [b"".join(name.split()) for name in _DECLARATOR.findall(declarators) if not name[:1].isdigit()]

    def _define(
        self, name: bytes, offset: int, scope: bytes | None, flags: int, parameters: bytes = b""
    ) -> None:
        if scope is not None:
            piece = min(bisect_right(self._ends, offset), len(self._pieces) - 1)
            flags |= CERTAIN if self._pieces[piece][1] == ALWAYS else 0
            self.found.definitions.append((_text(name), _text(scope), parameters, flags))


def _text(name: bytes) -> str:
    return name.decode("ascii", "replace")


def _undecorated(text: bytes) -> bytes:
    may_be_decorated = b"__" in text or b'"' in text or b"[[" in text or b"align" in text or b"decl" in text
    return _DECORATION.sub(b" ", text).strip() if may_be_decorated or b"_Pragma" in text else text


def _without_arguments(text: bytes) -> bytes:
    """Without the arguments of templates."""
    replaced = 1
    while replaced and b"<" in text:
        text, replaced = _ARGUMENTS.subn(b" ", text)
    return text


def _is_prototype(text: bytes) -> bool:
    """`Type name(x)` may as well be a variable, unless the brackets hold what only parameters can be."""
    before, parenthesis, rest = text.partition(b"(")
    if not parenthesis or b"=" in before or _POINTER_TO_FUNCTION.match(text):
        return False
    if b"void" in before or _PARAMETERS.match(rest):
        return True
    first = rest.partition(b")")[0].partition(b",")[0]
    return bool(_PLAIN_TYPE.search(first)) and b"(" not in first
