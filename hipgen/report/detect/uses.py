"""Where a file uses a macro or function."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.text import next_token
from hipgen.report.model import Place
from hipgen.report.view import View


def uses(view: View, name: str, with_functions: bool) -> Iterator[Place]:
    """`with_functions`: each place names the function that it is in, and declarations do not count."""
    for word in view.words([name]):
        place = view.place(word.start, with_function=with_functions)
        if with_functions and not place.macro and not place.calls and not view.function_around(word.start):
            is_declared = next_token(view.code, word.end) == b"(" and not name.isupper()
            if is_declared:
                continue
        yield place
