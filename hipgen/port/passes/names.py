"""Gives the toolkit's names and headers their twins."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hipgen.catalog.rules import load_list
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.port.device_branches import topics_at
from hipgen.port.file import File
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Edit, Result, Topic


@rewrite(lambda vocabulary: vocabulary.known | load_list("unportable"), stage=Stage.RENAME)
def rename(file: File) -> Iterator[Result]:
    renames = file.vocabulary.renames
    names = file.toolkit
    tokens, starts = (file.tokens, file.source.starts) if names else ([], [])
    for index in names:
        name, start = tokens[index], starts[index]
        if name in renames and start not in file.edited:
            yield Edit(start, start + len(name), renames[name])
    yield from topics_at(file, names)


@rewrite(lambda vocabulary: vocabulary.topics.keys() - vocabulary.known, stage=Stage.HEADERS)
def supplied_names(file: File) -> Iterator[Result]:
    """Those that keep their spelling, and that a compatibility header defines."""
    topics = file.vocabulary.topics
    return (Topic(topics[name]) for name in file.words - file.vocabulary.known if name in topics)


def names_a_toolkit_header(source: Source, vocabulary: Vocabulary) -> bool:
    return any(vocabulary.header(include.spelling) for include in includes(source))


@rewrite(when=names_a_toolkit_header)
def rename_headers(file: File) -> Iterator[Result]:
    for include in includes(file.source):
        rule = file.vocabulary.header(include.spelling)
        if rule and rule.becomes and os.fsdecode(include.spelling) not in file.context.own_headers:
            yield Edit(include.start, include.end, os.fsencode(rule.becomes), rule.topic)
