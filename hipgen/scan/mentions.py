"""The words of some code, each with just enough context to tell a call from a variable or a member."""

from __future__ import annotations

from collections.abc import Iterable

from hipgen.cxx import lexer

_CONTEXT = {ord("("): "(", ord("<"): "(", ord("."): ".", ord(">"): ".", ord(":"): ":"}
_WITH_CONTEXT = bytes(
    ord(_CONTEXT[byte]) if byte in _CONTEXT else lexer.only_words(bytes([byte]))[0] for byte in range(256)
)


def mentions(code: bytes) -> bytes:
    """Joined by spaces: `name(` where one is called, and `.name` for a member or a name of `std`.

    `code` is squeezed. The slower steps run on each word once.
    """
    distinct = lexer.tokens(code, _WITH_CONTEXT)
    return distinct.replace(b"std::", b".").replace(b":", b" ").replace(b".", b" .")


def mention_set(wanted: Iterable[bytes]) -> lexer.WordSet:
    """For finding these in what `mentions` gave."""
    return lexer.WordSet(wanted, bytes(range(256)))
