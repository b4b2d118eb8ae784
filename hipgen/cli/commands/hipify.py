from __future__ import annotations

import os
import sys
from argparse import Namespace
from pathlib import Path

from hipgen.base.errors import InputError
from hipgen.catalog.names.builtin import builtin_table_for
from hipgen.cxx import lexer
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.pipeline.root import root_around
from hipgen.port.context import Context, may_bring_cuda_h
from hipgen.port.translator import Translator

# PyTorch's mappings count for the first three, and text with a null byte is refused.
_NEEDS_A_SCAN = (b"ATen/", b"c10/", b"torch/", b"\0")


def run(arguments: Namespace) -> int:
    path: Path = arguments.path
    if (
        path.is_file()
        and arguments.output is None
        and (text := _translated_alone(path.resolve())) is not None
    ):
        sys.stdout.buffer.write(text)
        return 0

    from hipgen.cli.translated_files import translate_file, translate_tree

    if path.is_file():
        translate_file(path, arguments.output, arguments.force)
    elif not path.is_dir():
        raise InputError(
            "there is no such file or folder", code="no-file", remedy="check the path", path=str(path)
        )
    elif arguments.output is None:
        raise InputError("a tree needs a folder to go to", code="usage", remedy="add -o OUT", path=str(path))
    else:
        translate_tree(path.resolve(), arguments.output.resolve(), arguments.force)
    return 0


def _translated_alone(file: Path) -> bytes | None:
    """A CUDA source that nothing around it bears on. Loading a project would take most of its time."""
    if file.suffix != ".cu" or "hip" in file.name or "miopen" in file.name or root_around(file):
        return None
    source, folder = Source(file.read_bytes()), file.parent
    spellings = [os.fsdecode(include.spelling) for include in includes(source)]
    lines = [each for each in source.directives if each.name in lexer.INCLUDE_DIRECTIVES]
    if (
        any(mark in source.text for mark in _NEEDS_A_SCAN)
        or len(lines) != len(spellings)
        or any(os.path.lexists(folder / spelling) for spelling in spellings)
        or any(folder.glob("custom_hipify_mapping*.json"))
    ):
        return None
    table = builtin_table_for(set(lexer.tokens(source.code).decode(errors="replace").split()))
    return (
        Translator(table).translate(source, Context(sees_cuda_h=any(map(may_bring_cuda_h, spellings)))).text
    )
