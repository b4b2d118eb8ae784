"""Links relocatable device code into one object that holds nothing else, as `nvcc -dlink` does.

Clang has no such mode: `-r` would copy the host code too. But the static library that it makes of
relocatable objects has the linked device code as a member of its own.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.base.errors import InputError
from hipgen.compile import binaries
from hipgen.compile.host.arguments import HostCall
from hipgen.compile.session import Session

_RELOCATABLE = "__CLANG_OFFLOAD_BUNDLE__hip"
_LINKED, _REGISTRATION = ".hip_fatbin", ".hipFatBinSegment"
_MARKS = (_RELOCATABLE.encode(), _LINKED.encode())
_SHARED_LIBRARY = re.compile(r"\.so[.0-9]*$")
# Older Clangs give the linked device code of every library the same symbol.
_FIRST_WITH_DISTINCT_SYMBOLS = 19


class DeviceCode(NamedTuple):
    relocatable: list[bytes]  # objects whose device code is not linked yet
    linked: list[str]  # the inputs that hold the result of a device link
    only_linked: list[str]  # of those, the ones that hold no relocatable code
    is_linked_already: bool


def input_files(call: HostCall) -> Iterator[str]:
    """The files of a link, with the static libraries that `-l` finds in the folders of `-L`."""
    for flag, value, _ in call.arguments:
        if value and (not flag or (flag == "-Xlinker" and value.endswith((".a", ".o")))):
            yield value
        elif value and flag == "-l":
            names = [value[1:]] if value.startswith(":") else [f"lib{value}.so", f"lib{value}.a"]
            paths = (os.path.join(folder, name) for folder in call.all("-L") for name in names)
            yield from [path for path in [next(filter(os.path.isfile, paths), "")] if path]
        elif flag.startswith("-Wl,"):
            yield from (word for word in flag.split(",") if word.endswith((".a", ".o")))


def find_device_code(files: Sequence[str]) -> DeviceCode:
    relocatable, linked, only_linked = [], [], []
    is_linked_already = True
    for path in dict.fromkeys(map(os.path.realpath, files)):
        if _SHARED_LIBRARY.search(path) or not binaries.contains(path, *_MARKS):
            continue
        objects = [(content, binaries.section_names(content)) for _, content in binaries.objects_in(path)]
        found = [content for content, names in objects if any(n.startswith(_RELOCATABLE) for n in names)]
        is_linked = any(_is_device_link(names) for _, names in objects)
        relocatable += found
        linked += [path] if is_linked else []
        only_linked += [path] if is_linked and not found else []
        is_linked_already &= is_linked or not found
    return DeviceCode(
        list(dict.fromkeys(relocatable)), linked, only_linked, is_linked_already or bool(only_linked)
    )


def _is_device_link(sections: Sequence[str]) -> bool:
    return _LINKED in sections and _REGISTRATION not in sections


def needs_device_link(code: DeviceCode, session: Session) -> bool:
    """Whether a link must link its device code first."""
    if not code.is_linked_already:
        return True
    # The host linker would take one library's device code for all, and the others' kernels would be lost.
    is_old = session.toolkit.compiler.version < _FIRST_WITH_DISTINCT_SYMBOLS
    return is_old and len(code.linked) > 1


def link_device_code(code: DeviceCode, output: str, session: Session) -> None:
    compiler = session.toolkit.compiler
    if not code.relocatable:
        session.run([compiler.path, "-c", "-x", "c", os.devnull, "-o", output])
        return
    objects = [session.temporary_file("device.o", content) for content in code.relocatable]
    archive = session.temporary_path("device.a")
    flags = ["--hip-link", "-fgpu-rdc", "--emit-static-lib", "-O3", "-Qunused-arguments"]
    session.run([compiler.path, *compiler.device_flags, *flags, *objects, "-o", archive])
    if session.is_dry_run:
        return
    members = (content for _, content in binaries.objects_in(archive))
    linked = next((each for each in members if _is_device_link(binaries.section_names(each))), None)
    if linked is None:
        message = f"{compiler.path} linked the device code, but left no object that holds it"
        raise InputError(message, code="broken-compiler", remedy="use the Clang that comes with ROCm")
    # Older Clangs leave the object asking for an executable stack.
    source = session.temporary_file("linked.o", linked)
    session.run([compiler.path, "-r", "-nostdlib", "-Wl,-z,noexecstack", source, "-o", output])
