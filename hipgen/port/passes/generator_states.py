"""hipRAND's states have a constructor, which a `__device__` or `__shared__` variable may not have."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.declarations import declarators
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_STORED = frozenset({b"__device__", b"__shared__", b"__managed__"})
# The default generator's state is the layer's own, and has no constructor.
_CONSTRUCTED = re.compile(rb"curandState(?!XORWOW|_t|$)")


def _states(vocabulary: Vocabulary) -> list[bytes]:
    return [name for name in vocabulary.renames if _CONSTRUCTED.match(name)]


@rewrite(_states)
def states_without_a_constructor(file: File) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    for index in file.find_toolkit({name for name in file.words if _CONSTRUCTED.match(name)}):
        specifiers, variable = source.lead(index), next(declarators(source, index))
        is_alone = variable.name == index + 1 and tokens[variable.after] == b";"
        is_sized = all(tokens[extent + 1] != b"]" for extent in variable.extents)
        if is_alone and is_sized and not _STORED.isdisjoint(specifiers) and b"extern" not in specifiers:
            yield file.insert_before(index, b"HIPGEN_STORAGE(", "language/uninitialized_storage")
            yield file.insert_after(index, b",")
            yield file.insert_after(variable.name, b", ")
            yield (
                file.insert_before(variable.after, b")")
                if variable.extents
                else file.replace(variable.after, b");")
            )
