"""Keeps HIP's headers out of a host file that names the runtime only where nvcc would read it.

Such a file often defines `float3` or `dim3` itself under the `#else`, which those headers define too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hipgen.cxx.conditionals import conditionals, possible
from hipgen.cxx.macros import UNDEFINED
from hipgen.cxx.source import Source, Spans, once
from hipgen.port.file import File
from hipgen.port.preludes import DEVICE_TOPIC
from hipgen.port.results import Topic

_ON_THE_HOST = dict.fromkeys(["__CUDACC__", "__NVCC__", "__CUDA_ARCH__", "__HIPCC__", "__HIP__"], UNDEFINED)
_INCLUDE_HIP = ("runtime/", "libraries/")


@once
def _skipped_by_the_host(source: Source) -> Spans:
    return Spans(
        (branch.body, branch.end)
        for chain in conditionals(source).chains
        if any(macro in branch.condition for branch in chain for macro in _ON_THE_HOST)
        for branch in set(chain).difference(possible(chain, _ON_THE_HOST.get))
    )


def topics_at(file: File, indexes: Iterable[int]) -> Iterator[Topic]:
    """The compatibility headers that these names need."""
    source, topics, found = file.source, file.vocabulary.topics, set()
    for index in indexes:
        topic = topics.get(source.tokens[index], "")
        is_skipped = topic.startswith(_INCLUDE_HIP) and source.starts[index] in _skipped_by_the_host(source)
        found.add(DEVICE_TOPIC + topic if is_skipped else topic)
    return map(Topic, found)
