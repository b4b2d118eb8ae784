"""Reads nvcc's command line. It needs no toolchain, and opens no file but those of `--options-file`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hipgen.base.errors import InputError
from hipgen.compile.command import Language
from hipgen.compile.nvcc.options import Option, options
from hipgen.compile.response_files import read_words, split_words

_LANGUAGES: Mapping[str, Language] = {
    ".cu": "cuda",
    ".c": "c",
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C"), "c++"),
}
_BINARY = re.compile(r"\.(?:o|obj|lo|a|lib|res|so(?:\.\d+)*)$")
# Of several modes in one call, the first of these holds.
_MODES = (
    *("clean", "dependencies", "preprocess", "cuda", "ptx", "cubin", "fatbin"),
    *("archive", "device-link", "compile", "run", "link"),
)
_FORWARDING = ("forward-unknown-to-host-compiler", "forward-unknown-to-host-linker", "forward-unknown-opts")
_LIST_ITEM = re.compile(r'(?:\\.|"(?:\\.|[^"\\])*"|[^,])+', re.DOTALL)
_WITH_ATTACHED_VALUE = "IDULlOmt"


class NvccCall(NamedTuple):
    """`nvcc -c a.cu -DX=1,Y` has the values {"compile": [""], "define-macro": ["X=1", "Y"]}."""

    mode: str
    files: list[str]
    values: Mapping[str, list[str]]  # by each option's long name
    host_flags: list[str]  # of -Xcompiler, and the unknown options that are forwarded
    link_inputs: list[str]  # the files, and then `-lNAME` and `-Xlinker FLAG`, as nvcc gives them to GCC

    def has(self, *names: str) -> bool:
        return any(name in self.values for name in names)

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def last(self, name: str, default: str = "") -> str:
        return self.values.get(name, [default])[-1]

    def language(self, file: str) -> Language | None:
        """None for a file that goes to the linker."""
        named: Mapping[str, Language] = {"cu": "cuda", "c++": "c++", "c": "c"}
        if self.has("x") and not _BINARY.search(file):
            return named[self.last("x")]
        return _LANGUAGES.get(os.path.splitext(file)[1])

    @property
    def sources(self) -> list[tuple[str, Language]]:
        return [(file, language) for file in self.files if (language := self.language(file))]

    @property
    def is_relocatable(self) -> bool:
        """Whether device code may call device code of other files."""
        return self.has("device-c", "dlink-time-opt", "lto") or self.last("relocatable-device-code") == "true"


def parse(words: Sequence[str]) -> NvccCall:
    files: list[str] = []
    values: dict[str, list[str]] = {}
    host_flags: list[str] = []
    link_inputs: list[str] = []
    unknown: list[str] = []
    for option, value in _read(words, 0):
        if option is None and value.startswith("-"):
            unknown.append(value)
            (link_inputs if value.startswith("-Wl,") else host_flags).append(value)
        elif option is None:
            files.append(value.strip('"'))
        else:
            values.setdefault(option.long, []).append(value)
            # nvcc hands these values to a shell.
            if option.long == "compiler-options":
                host_flags += split_words(value)
            elif option.long == "linker-options":
                link_inputs += [word for flag in split_words(value) for word in ("-Xlinker", flag)]
            elif option.long == "library":
                link_inputs.append(f"-l{value}")
    if unknown and values.keys().isdisjoint(_FORWARDING):
        remedy = "put -Xcompiler before it if it is meant for the host compiler"
        raise InputError(f"nvcc has no option '{unknown[0]}'", code="bad-option", remedy=remedy)
    modes = {row.detail for name in values if (row := options()[f"--{name}"]).effect == "mode"}
    return NvccCall(
        min(modes, key=_MODES.index, default="link"), files, values, host_flags, files + link_inputs
    )


def _read(words: Sequence[str], depth: int) -> Iterator[tuple[Option | None, str]]:
    """Each option with each of its values. A file or an unknown option comes with None."""
    rest = iter(words)
    for word in rest:
        option, value = _recognize(word)
        if option is None:
            yield from [(None, word)] if word else []
            continue
        if option.takes and value is None and (value := next(rest, None)) is None:
            raise InputError(f"a value must follow '{word}'", code="bad-option")
        for each in _values(option, value or ""):
            if option.long == "options-file":
                yield from _read(read_words(each, depth), depth + 1)
            else:
                yield option, each


def _recognize(word: str) -> tuple[Option | None, str | None]:
    if word.startswith("@"):
        return options()["--options-file"], word[1:]
    name, equals, value = word.partition("=")
    option = options().get(name)
    if option and (option.takes or not equals):
        return option, value if equals else None
    if word.startswith("-") and word[1:2] and word[1] in _WITH_ATTACHED_VALUE:
        # `-march=native` and `-Ofast` are the host compiler's.
        is_nvccs = word[1] not in "Omt" or word[2:].isdigit()
        return (options()[word[:2]], word[2:]) if is_nvccs else (None, None)
    return None, None


def _values(option: Option, value: str) -> list[str]:
    if "|" in option.takes and value not in option.takes.split("|"):
        remedy = f"choose among {option.takes.replace('|', ', ')}"
        raise InputError(f"'{value}' is no value of nvcc's --{option.long}", code="bad-option", remedy=remedy)
    if option.takes != "list":
        return [value]
    items = [re.sub(r'\\([,"])', r"\1", item) for item in _LIST_ITEM.findall(value)]
    return [item.strip('"') for item in items] if option.long.endswith(("path", "include")) else items
