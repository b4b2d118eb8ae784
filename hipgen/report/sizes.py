"""Evaluates what kernels ask for in shared memory, and holds it against the target's limit."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from hipgen.catalog.knowledge import knowledge
from hipgen.cxx.expressions import evaluate
from hipgen.cxx.macros import UNDEFINED, Macro
from hipgen.port.context import Destination
from hipgen.port.results import SharedMemory, Site
from hipgen.report.files import Files
from hipgen.report.includes import Includes
from hipgen.report.preprocessor import SURELY, Preprocessor

_DEEPEST = 12  # constants that are defined through each other
_MOST_HEADERS = 24  # that are searched for a constant
_VECTOR = re.compile(r"(\w+?)([1-4])")
_QUALIFIERS = {"const", "volatile", "unsigned", "signed", "struct"}
_LOOKS_CONSTANT = re.compile(r"k[A-Z_]\w*|[A-Z][A-Z0-9_]+")


def oversized(
    path: str,
    amounts: Sequence[SharedMemory],
    sizes: Sizes,
    preprocessor: Preprocessor,
    destination: Destination,
) -> Iterator[Site]:
    limit, target = destination.shared_limit()
    beyond = f"a block on {target} can have {_in_words(limit)}"
    by_body: dict[int, int] = defaultdict(int)
    by_kernel: dict[str, int] = defaultdict(int)
    for amount in sorted(amounts, key=lambda amount: amount.kind != "static"):
        line = amount.place.line
        taken = preprocessor.takes(path, line)
        size = sizes.value(amount.size, path, line) if taken and amount.is_used else None
        if amount.kind == "static":
            if size is None or by_body[amount.body] > limit:
                continue
            total = by_body[amount.body] + size
            if taken == SURELY:  # arrays in branches that exclude each other do not add up
                by_body[amount.body] = by_kernel[amount.kernel] = total
            if total > limit:
                message = (
                    f"{amount.kernel or 'this'} declares {_in_words(total)} of shared memory, and {beyond}"
                )
                yield Site(
                    amount.place, "shared-memory", "error", message, device_only=True, needs_caller=True
                )
        elif size is not None:
            static = by_kernel[amount.kernel] if amount.kernel else 0
            if size + static > limit >= static:
                besides = f" besides {_in_words(static)} of static" if static else " of"
                message = (
                    f"this asks for {_in_words(size)}{besides} shared memory, and {beyond}: the launch fails"
                )
                yield Site(amount.place, "shared-memory", "warning", message)
        elif amount.kind == "opt-in" and taken:
            message = f"this opts in to an amount of shared memory that is not known here, and {beyond}"
            yield Site(amount.place, "shared-memory", "note", message)


def _in_words(size: int) -> str:
    return f"{size:,} bytes" if size % 1024 else f"{size // 1024:,} KiB"


class Sizes:
    """Integer expressions of C++, as far as macros, constants and built-in types decide them."""

    def __init__(self, preprocessor: Preprocessor, includes: Includes, files: Files) -> None:
        self._preprocessor, self._includes, self._files = preprocessor, includes, files
        self._known: dict[tuple[str, str, int], int | None] = {}
        self._depth = 0

    def value(self, expression: str, path: str, line: int) -> int | None:
        key, is_hopeless = (expression, path, line), False

        def macro(name: str) -> Macro | None:
            is_ours = self._includes.definers(name) or self._preprocessor.is_predefined(name)
            return self._preprocessor.macro(path, line, name) if is_ours else UNDEFINED

        def constant(name: str) -> int | None:
            nonlocal is_hopeless
            found = None if is_hopeless else self._constant(name, path, line)
            is_hopeless = found is None  # so no more files are read for the rest
            return found

        if key not in self._known and self._depth < _DEEPEST:
            self._known[key] = None
            self._depth += 1
            self._known[key] = evaluate(expression, macro, constant)
            self._depth -= 1
        return self._known.get(key)

    def _constant(self, name: str, path: str, line: int) -> int | None:
        is_type = name.startswith("sizeof(")
        if name == "warpSize" or (is_type and (size := _built_in_size(name[7:-1]))):
            return size if is_type else 32
        if "::" in name:  # scopes are not followed, so its last part must be unique
            found = [] if is_type else self._declarations(name.rpartition("::")[2], path)
            return self._nearest(found, path) if len(found) == 1 else None
        earlier = [each for each in self._declarations(name, path) if each[0] <= line]
        if earlier:
            return self._nearest(earlier, path)
        for header in self._headers(path) if is_type or _LOOKS_CONSTANT.fullmatch(name) else ():
            if found := self._declarations(name, header):
                return self._nearest(found, header) if len(found) == 1 else None
        return None

    def _declarations(self, name: str, path: str) -> list[tuple[int, str]]:
        found = self._files.declarations(path, name)
        return [(line, value) for line, value in found if self._preprocessor.takes(path, line)]

    def _nearest(self, declarations: Sequence[tuple[int, str]], path: str) -> int | None:
        line, expression = declarations[-1]
        return self.value(expression, path, line) if self._preprocessor.takes(path, line) == SURELY else None

    def _headers(self, path: str) -> list[str]:
        """The nearest of the files that it includes."""
        found, edges = [path], self._includes.tree.includes.edges
        for includer in found:
            found += [header for header in dict.fromkeys(edges[includer]) if header not in found]
            if len(found) > _MOST_HEADERS:
                break
        return found[1:_MOST_HEADERS]


@cache
def _scalar_sizes() -> dict[str, int]:
    return {name: int(size) for size, names in knowledge()["sizes"].items() for name in names}


def _built_in_size(spelling: str) -> int | None:
    if spelling.endswith("*"):
        return 8
    sizes = _scalar_sizes()
    words = [word.removeprefix("std::") for word in spelling.split()]
    name, *others = [word for word in words if word not in _QUALIFIERS] or ["int"]
    if not set(others) <= {"int", "long"}:
        return None
    vector = _VECTOR.fullmatch(name)
    if name not in sizes and vector and vector[1] in sizes:
        return sizes[vector[1]] * int(vector[2])
    return sizes.get(name)
