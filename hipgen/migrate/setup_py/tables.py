"""Turns the extensions of a `setup.py` into the settings' tables of targets."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.watch import Watch
from hipgen.migrate import toml_text
from hipgen.migrate.setup_py.ported import already_ported
from hipgen.migrate.setup_py.reader import Extension

# The library `torch` links these.
_OF_TORCH = re.compile(r"(?:c10|torch)(?:_\w+)?|cudart")
_STANDARD = re.compile(r"--?std=(?:c|gnu)\+\+(\d\d)")
# The build chooses the architectures and the compiler. nvcc's value may be a word of its own.
_CHOSEN_BY_THE_BUILD = ("-gencode", "--generate-code", "-arch", "--gpu-architecture", "-code", "-ccbin")
_HALF_MACRO = re.compile(r"(-U)__CUDA_(NO_HALF_(?:OPERATORS|CONVERSIONS)__)")


def settings_lines(
    extensions: Sequence[Extension], folder: str, top: str, watch: Watch
) -> tuple[list[str], list[Diagnostic]]:
    """Gives the TOML, and the note that explains its `warp_size` if it has one.

    `folder` is where `setup.py` ran, and `top` is the tree's top folder as it saw that.
    """

    def relative(path: Any) -> str:
        whole = posixpath.normpath(posixpath.join(folder, os.fspath(path)))
        is_inside = f"{whole}/".startswith(f"{top}/")
        return posixpath.relpath(whole, top) if is_inside or not posixpath.isabs(path) else whole

    targets = {}
    notes: list[Diagnostic] = []
    for extension in extensions:
        name, sources = extension["name"], sorted(map(relative, extension["sources"]))
        given = extension.get("extra_compile_args") or []
        host, device = (given.get(key, []) if isinstance(given, dict) else given for key in ("cxx", "nvcc"))
        folders = [
            *(extension.get("include_dirs") or ()),
            *(each[2:] for each in (*host, *device) if _is_folder(each)),
        ]
        macros = [
            macro if value is None else f"{macro}={value}"
            for macro, value in extension.get("define_macros") or ()
        ]
        undefined = [f"-U{macro}" for macro in extension.get("undef_macros") or ()]
        standards = [int(found[1]) for flag in (*host, *device) if (found := _STANDARD.fullmatch(flag))]
        is_for_gpus = "torch_cuda" in extension["libraries"]
        folders = list(dict.fromkeys(map(relative, folders)))
        if is_for_gpus and not notes:
            notes = already_ported(sources, folders, watch)
        targets[name.replace(".", "_")] = {
            "type": "module",
            "output": name,
            "sources": list(map(toml_text.exact_pattern, sources)),
            "backends": ["cuda", "rocm"] if is_for_gpus else ["cpu"],
            "include_dirs": folders,
            "defines": [f"TORCH_EXTENSION_NAME={name.rpartition('.')[2]}", *macros],
            "standard": max(standards) if max(standards, default=0) > 17 else None,
            "flags": [*_own_flags(host), *undefined],
            "nvcc_flags": [*_own_flags(device), *undefined] if is_for_gpus else [],
            "rocm.flags": [
                f"-U__HIP_{found[2]}" for flag in device if (found := _HALF_MACRO.fullmatch(flag))
            ],
            "links": ["torch"],
            "link_flags": list(extension.get("extra_link_args") or ()),
            "link_libraries": [
                *(f"-L{relative(each)}" for each in extension.get("library_dirs") or ()),
                *map(relative, extension.get("extra_objects") or ()),
                *(f"-l{each}" for each in extension["libraries"] if not _OF_TORCH.fullmatch(each)),
            ],
        }
    rocm = {"warp_size": "native"} if notes else {}
    lines = toml_text.document(
        {"infer_targets": False, "read_old_build": False, "rocm": rocm, "targets": targets}
    )
    at_the_top = sorted({each["name"] for each in extensions if "." not in each["name"]})
    packages = [f'{toml_text.string(name)} = ""' for name in at_the_top]
    return [*lines, "", "[python.packages]", *packages] if packages else lines, notes


def _is_folder(flag: str) -> bool:
    return flag.startswith("-I") and flag != "-I"


def _own_flags(flags: Iterable[str]) -> Iterator[str]:
    rest = iter(flags)
    for flag in rest:
        if flag in _CHOSEN_BY_THE_BUILD:
            next(rest, None)
        elif not (
            _is_folder(flag) or _STANDARD.fullmatch(flag) or flag.partition("=")[0] in _CHOSEN_BY_THE_BUILD
        ):
            yield flag
