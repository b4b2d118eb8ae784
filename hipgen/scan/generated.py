"""The text that stands for each generated file while hipgen plans. No generator is run for it."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping

from hipgen.base.errors import InputError
from hipgen.base.watch import ABSENT, Watch
from hipgen.settings.generate import Generated
from hipgen.settings.model import Settings

BLANK = re.compile(r"@([\w./+-]+)@|\$\{([\w./+-]+)\}")
CMAKE_DEFINE = re.compile(r"#([ \t]*)cmakedefine(01)?[ \t]+(\w+)([^\r\n]*)")
_FALSE = re.compile(r"|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND", re.IGNORECASE)
_PROTO_IMPORT = re.compile(r'^\s*import\s+(?:public\s+|weak\s+)?"([^"]+)\.proto"', re.MULTILINE)
_CYTHON_HEADER = re.compile(r"""^\s*cdef\s+extern\s+from\s+["']<?([^"'<>]+)>?["']""", re.MULTILINE)
_CYTHON_NUMPY = re.compile(r"^\s*(?:cimport\s+numpy|from\s+numpy\s+cimport)\b", re.MULTILINE)


def add_generated_files(settings: Settings, watch: Watch) -> None:
    """A build that has made them gets their real text."""
    for path, entry in settings.generate.items():
        for output, text in _stand_ins(path, entry, settings, watch):
            made = os.path.join(watch.generated_folder, output)
            if watch.generated_folder and watch.file(made) != ABSENT:
                with open(made, "rb") as file:
                    watch.generated[output] = file.read()
            else:
                watch.generated[output] = os.fsencode(text)


def filled_in(template: str, values: Mapping[str, str]) -> str:
    """As CMake's `configure_file` does it. A blank that has no value stays."""

    def definition(found: re.Match[str]) -> str:
        indent, as_number, name, rest = found.groups()
        is_on = not _FALSE.fullmatch(values.get(name, ""))
        if as_number:
            return f"#{indent}define {name}{rest} {int(is_on)}"
        return f"#{indent}define {name}{rest}" if is_on else f"/* #undef {name} */"

    def value(found: re.Match[str]) -> str:
        return values.get(found[1] or found[2], "" if found[1] else found[0])

    return BLANK.sub(value, CMAKE_DEFINE.sub(definition, template))


def proto_name(entry: Generated) -> str:
    """The file as an import spells it, without `.proto`."""
    folders = [posixpath.normpath(each) for each in entry.import_dirs]
    holders = (each for each in folders if each == "." or entry.protobuf.startswith(each + "/"))
    top = next(holders, posixpath.dirname(entry.protobuf) or ".")
    return posixpath.relpath(entry.protobuf, top).removesuffix(".proto")


def _stand_ins(path: str, entry: Generated, settings: Settings, watch: Watch) -> Iterator[tuple[str, str]]:
    origin = entry.template or entry.protobuf or entry.cython
    if origin and watch.file(origin) == ABSENT:
        remedy = f'correct the path under [generate."{path}"]'
        raise InputError("there is no such file", code="no-file", remedy=remedy, path=origin)
    text = os.fsdecode(watch.read(origin)).removeprefix("\ufeff") if origin else entry.text
    if entry.template:
        switches = {name: "ON" if each.default else "OFF" for name, each in settings.options.items()}
        yield path, filled_in(text, {**switches, **entry.values})
    elif entry.protobuf:
        imported = ["google/protobuf/message.h", *(f"{name}.pb.h" for name in _PROTO_IMPORT.findall(text))]
        yield path, _includes([f"{proto_name(entry)}.pb.h"])
        yield entry.outputs(path)[1], _includes(imported)
    elif entry.cython:
        headers = ["Python.h", *(["numpy/arrayobject.h"] if _CYTHON_NUMPY.search(text) else [])]
        module = posixpath.basename(entry.cython).partition(".")[0]
        calls = "".join(f"{name}();" for name in sorted(set(re.findall(r"\b([A-Za-z_]\w*)\s*\(", text))))
        body = f"PyObject* PyInit_{module}(void) {{ {calls} }}\n"
        yield path, _includes([*headers, *_CYTHON_HEADER.findall(text)]) + body
    else:
        yield from ((output, text or _includes(list(entry.includes))) for output in entry.outputs(path))


def _includes(headers: list[str]) -> str:
    return "".join(f'#include "{header}"\n' for header in headers)
