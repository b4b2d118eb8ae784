"""Spellings that compile on ROCm and mean something else there, which no rewrite can repair."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.knowledge import words_of
from hipgen.cxx.functions import function_at
from hipgen.cxx.lexer import is_word
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_ELEMENT_WISE = frozenset(b"+ - * / % & | ^ += -= *= /= %= &= |= ^= == !=".split())


@check(lambda _: words_of("renumbered_enums"))
def casts_to_renumbered_enums(file: File) -> Iterator[Site]:
    tokens = file.tokens
    for index in file.find(words_of("renumbered_enums")):
        operand = tokens[index + 2]
        has_operand = (is_word(operand) or operand in (b"(", b"!")) and operand not in (
            b"const",
            b"noexcept",
            b"override",
        )
        is_c_cast = tokens[index - 1] == b"(" and tokens[index + 1] == b")" and has_operand
        if is_c_cast or tokens[index - 2 : index] == [b"static_cast", b"<"]:
            message = (
                f"a number is cast to {tokens[index].decode()}, whose enumerators have other values on ROCm"
            )
            yield file.site(index, "enum-value", "warning", message)


@check(lambda _: words_of("vector_types"), when=lambda source, _: b"operator" in source.code)
def operator_templates(file: File) -> Iterator[Site]:
    source, tokens = file.source, file.tokens
    for index in source.find([b"operator"]):
        function = function_at(source, index) if tokens[index + 1] in _ELEMENT_WISE else None
        if function is None or function.is_in_class or len(function.parameters) != 2:
            continue
        first = [word for word in function.parameters[0].split() if word not in (b"const", b"&", b"&&")]
        template = source.spelled(range(source.begins[index], function.specifiers.start))
        declarations = (
            b"%s %s %s" % (key, first[0], end) for key in (b"class", b"typename") for end in (b",", b">")
        )
        if len(first) == 2 and any(each in template for each in declarations):
            message = "for float4 and its kind, HIP's element-wise operator is called and not this template"
            yield file.site(function.opener + 1, "vector-operator", "warning", message)
