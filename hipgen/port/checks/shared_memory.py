"""How much shared memory kernels declare and launches ask for, as expressions that the report evaluates."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from hipgen.catalog.knowledge import words_of
from hipgen.cxx.constants import as_expression
from hipgen.cxx.declarations import declarators, without_decorations
from hipgen.cxx.launches import launches
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import before_template_arguments, scopes
from hipgen.cxx.source import Source
from hipgen.port.file import File, place_of
from hipgen.port.registry import check
from hipgen.port.results import SharedMemory

# For each function that launches: the arguments that are the kernel and the bytes.
_LAUNCHERS = {
    b"cudaLaunchKernel": (0, 4),
    b"cudaLaunchCooperativeKernel": (0, 4),
    b"cuLaunchKernel": (0, 7),
    b"hipLaunchKernelGGL": (0, 3),
}


@check([b"__shared__"], on_hip=True)
def static_arrays(file: File) -> Iterator[SharedMemory]:
    source, tokens, blocks = file.source, file.tokens, scopes(file.source)
    arrays = [(index, *array) for index in file.find([b"__shared__"]) for array in _arrays(source, index)]
    mentions = defaultdict(list)
    for index in source.find({tokens[name] for _, name, _ in arrays}):
        mentions[tokens[index]].append(source.starts[index])
    for index, name, size in arrays:
        function = blocks.function_around(index)
        named = mentions[tokens[name]]
        later = bisect_right(named, source.starts[name])
        yield SharedMemory(
            place_of(source, index, with_function=True),
            "static",
            as_expression(size),
            as_expression(blocks.function_name(function)) if function else "",
            file.line(function.brace if function else index),
            function is not None and later < len(named) and named[later] < blocks.end(function),
        )


def _arrays(source: Source, keyword: int) -> Iterator[tuple[int, bytes]]:
    """The name and the size of each array of the declaration."""
    tokens, first = source.tokens, source.next_of(keyword, (b"[",))
    start = keyword - len(source.lead(keyword))
    if tokens[first] != b"[" or b"extern" in tokens[start:first] or source.in_directive(keyword):
        return
    while start < keyword and not all(map(is_word, tokens[start:keyword])) and tokens[keyword - 1] != b")":
        start += 1
    element = b" ".join(without_decorations(source, range(start, first - 1)))
    for array in declarators(source, first - 2):
        extents = [source.spelled(range(each + 1, source.partners[each])) for each in array.extents]
        if array.name and extents and all(extents):
            yield array.name, b" * ".join([b"sizeof(%s)" % element, *(b"(%s)" % each for each in extents)])


@check(when=lambda source, _: launches(source), on_hip=True)
def launched_bytes(file: File) -> Iterator[SharedMemory]:
    source = file.source
    for launch in launches(source):
        for size in launch.configuration(source)[2:3]:
            yield from _asked(source, launch.opening, size, launch.kernel)


@check(_LAUNCHERS, on_hip=True)
def bytes_of_launching_functions(file: File) -> Iterator[SharedMemory]:
    source = file.source
    for index in file.find(_LAUNCHERS):
        arguments, (function, size) = source.inside(index + 1), _LAUNCHERS[file.tokens[index]]
        if len(arguments) > size:
            last = arguments[function][-1]
            kernel = before_template_arguments(source, last - (file.tokens[last] == b")"))
            yield from _asked(source, index, arguments[size], kernel)


def _asked(source: Source, index: int, size: range, kernel: int) -> Iterator[SharedMemory]:
    if source.spelled(size) != b"0":
        yield SharedMemory(
            place_of(source, index),
            "launch",
            as_expression(source.spelled(size)),
            as_expression(source.tokens[kernel]),
        )


@check(lambda _: words_of("shared_memory_opt_ins"), on_hip=True)
def opt_ins(file: File) -> Iterator[SharedMemory]:
    source = file.source
    for index in file.find(words_of("shared_memory_opt_ins")):
        call = source.arounds[index]
        rest = (
            source.items(index, source.partners[call])
            if file.tokens[call] == b"(" and index - call < 256
            else []
        )
        if len(rest) == 2:
            yield SharedMemory(place_of(source, index), "opt-in", as_expression(source.spelled(rest[1])), "")
