import random

import pytest

from hipgen import lexer


@pytest.mark.parametrize(
    ("source", "masked"),
    [
        (b"a // b\nc", b"a     \nc"),
        (b"a // b \\\r\nc\r\nd", b"a          \n\nd"),
        (b"a /* b\n */ c", b"a          c"),
        (b"a /*/ b", b"a      "),
        (b'a "b \\" // c" d', b'a """"""""""" d'),
        (b'"open\nb', b'"""""\nb'),
        (b"'\"' a '\\'' b", b"''' a '''' b"),
        (b"1'000 + 0xA'B + u8'a'", b"1'000 + 0xA'B + u8'''"),
        (b'R"x(a)"\n)x" b', b'R"""""""""" b'),
        (b'FOOR"(" b', b'FOOR""" b'),
        (b"#define A \\\n  b", b"#define A     b"),
        (b"\xef\xbb\xbfa", b"   a"),
    ],
)
def test_mask(source, masked):
    assert lexer.mask(source) == masked


def test_words_and_occurrences_are_whole_tokens():
    code = "a ab a$ a.a éa".encode()
    assert lexer.words(code) == {b"a", b"ab", b"a$", "éa".encode()}
    assert list(lexer.occurrences(code, b"a")) == [0, 8, 10]


def test_directives_and_header_names():
    source = b'\xef\xbb\xbf#include <a/b.h>\r\n/* c */ # include /* d */ "e.h"\n// #if\nx # y\n#include NAME'
    directives = lexer.directives(lexer.mask(source))
    names = [lexer.header_name(source, directive) for directive in directives]
    assert [name and name[0] for name in names] == [b"<a/b.h>", b'"e.h"', None]
    assert [lexer.line_at(source, directive.start) for directive in directives] == [1, 2, 5]


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_keep_their_length_and_their_code(seed):
    chance = random.Random(seed)
    pieces = [b"/", b"*", b'"', b"'", b"\\", b"R", b"(", b")", b"\n", b"\r", b"1", b" ", b"#", b"\0", b"\xff"]
    for _ in range(2000):
        source = b"".join(chance.choices(pieces, k=chance.randint(0, 60)))
        code = lexer.mask(source)
        assert all(new == old or new in b" \"'\n" for old, new in zip(source, code, strict=True))
        assert all(0 <= each.start < each.end <= len(source) for each in lexer.directives(code))
