import os
import random
from importlib import import_module

import pytest

from hipgen.cxx import lexer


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
    names = [
        lexer.header_name(source, directive.end - len(directive.rest.lstrip())) for directive in directives
    ]
    assert [name and name[0] for name in names] == [b"<a/b.h>", b'"e.h"', None]
    assert [source.count(b"\n", 0, directive.start) for directive in directives] == [0, 1, 4]


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_keep_their_length_and_their_code(seed):
    chance = random.Random(seed)
    pieces = [b"/", b"*", b'"', b"'", b"\\", b"R", b"(", b")", b"\n", b"\r", b"1", b" ", b"#", b"\0", b"\xff"]
    for _ in range(2000):
        source = b"".join(chance.choices(pieces, k=chance.randint(0, 60)))
        code = lexer.mask(source)
        assert all(new == old or new in b" \"'\n" for old, new in zip(source, code, strict=True))
        assert all(0 <= each.start < each.end <= len(source) for each in lexer.directives(code))


def test_block_end_passes_over_inner_blocks():
    assert lexer.block_end(b"f() { {} {{}} } }", 5) == 14
    assert lexer.block_end(b"f() { {}", 5) == 8


def test_a_word_set_finds_whole_tokens_only():
    assert lexer.WordSet([b"a", b"bc", b"d"]).among(b"ab bc(a) d$") == {b"a", b"bc"}


@pytest.fixture(scope="module")
def compiled():
    try:
        return import_module("hipgen.cxx.lexer._passes")
    except ImportError:
        assert not os.environ.get("CI"), "the lexer's C part was not built"
        pytest.skip("hipgen was installed without the lexer's C part")


@pytest.mark.parametrize("seed", range(4))
def test_the_compiled_passes_agree_with_python(compiled, seed):
    python = import_module("hipgen.cxx.lexer.passes")
    with_parentheses = bytes(
        byte if byte in b"(" else lexer.only_words(bytes([byte]))[0] for byte in range(256)
    )
    chance = random.Random(seed)
    pieces = [bytes([byte]) for byte in b"/*\"'\\R(){}\n\r\t\v\f 1aLuU_$#\0\xff"]
    pieces += [b"u8", b"case", b'R"', b')"', b"\r\n", b"\n#if", b"x" * 15]
    for _ in range(20_000):
        text = b"".join(chance.choices(chance.sample(pieces, 9), k=chance.randint(0, 40)))
        start = chance.randint(0, len(text) + 1)
        assert compiled.mask(text) == python.mask(text)
        assert compiled.directives(text) == python.directives(text)
        assert compiled.block_end(text, start) == python.block_end(text, start)
        tokens = set(python.tokens(text, with_parentheses, b"").split())
        assert set(compiled.tokens(text, with_parentheses, b"").split()) == tokens
        wanted = set(sorted(tokens)[::2])
        sieved = compiled.tokens(text, with_parentheses, compiled.sieve(b" ".join(wanted)))
        assert wanted <= set(sieved.split()) <= tokens


@pytest.mark.parametrize("seed", range(2))
def test_the_compiled_split_agrees_with_python(compiled, seed):
    python = import_module("hipgen.cxx.lexer.passes")
    chance = random.Random(seed)
    pieces = [bytes([byte]) for byte in b"(){}[];.:-+<>=&|#\"'\n \t\v1ep_$\0\xff"]
    pieces += [b"\n#if", b"\n # else", b"\n#endif\n", b"\n#define "]
    for _ in range(10_000):
        text = b"".join(chance.choices(chance.sample(pieces, 10), k=chance.randint(0, 40)))
        assert compiled.split(text) == python.split(text), text
        assert compiled.squeeze(text) == python.squeeze(text), text


def test_no_word_is_lost_among_more_than_the_compiled_pass_remembers():
    words = {b"w%d" % number for number in range(200_000)}
    assert lexer.words(b" ".join([*words, *words])) == words
