"""What hipgen needs to know of objects, archives and programs. All are 64-bit ELF files, as ROCm's are."""

from __future__ import annotations

import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager

_ELF, _ARCHIVE, _THIN_ARCHIVE = b"\x7fELF\x02\x01", b"!<arch>\n", b"!<thin>\n"
_SECTION = struct.Struct("<I4x16xQQI20x")  # its name, offset, size and linked section
_MEMBER_HEADER_BYTES = 60
_DT_NEEDED = 1

Content = bytes | mmap.mmap


@contextmanager
def _mapped(path: str) -> Iterator[Content]:
    """Empty for what cannot be read. The compiler or the linker then says what is wrong with it."""
    if not os.path.isfile(path) or not os.path.getsize(path) or not os.access(path, os.R_OK):
        yield b""
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


def contains(path: str, *texts: bytes) -> bool:
    """Whether the file has any of them."""
    with _mapped(path) as content:
        if content[: len(_THIN_ARCHIVE)] == _THIN_ARCHIVE:
            return any(text in member for _, member in objects_in(path) for text in texts)
        return any(content.find(text) >= 0 for text in texts)


def read_elf(path: str) -> tuple[list[str], list[str]]:
    """The names of a file's sections and of the libraries that it needs. Both are empty for other files."""
    with _mapped(path) as content:
        sections = _sections(content)
        needed = []
        if ".dynamic" in sections and ".dynstr" in sections:
            start, size = sections[".dynamic"]
            entries = struct.iter_unpack("<qQ", content[start : start + size].ljust(size + -size % 16, b"\0"))
            strings = sections[".dynstr"][0]
            needed = [_string(content, strings + value) for tag, value in entries if tag == _DT_NEEDED]
        return list(sections), needed


def section_names(content: bytes) -> list[str]:
    return list(_sections(content))


def objects_in(path: str) -> Iterator[tuple[str, bytes]]:
    """An object itself, or the members of an archive, each with its name."""
    with _mapped(path) as content:
        if content[: len(_ELF)] == _ELF:
            if content[16] == 1:  # it is neither a program nor a shared library
                yield os.path.basename(path), content[:]
        elif content[: len(_ARCHIVE)] in (_ARCHIVE, _THIN_ARCHIVE):
            yield from _members(content, os.path.dirname(path))


def _members(content: Content, folder: str) -> Iterator[tuple[str, bytes]]:
    is_thin = content[: len(_ARCHIVE)] == _THIN_ARCHIVE
    offset, long_names = len(_ARCHIVE), b""
    while (header := content[offset : offset + _MEMBER_HEADER_BYTES]).endswith(b"`\n"):
        name, size, offset = header[:16].strip(), int(header[48:58]), offset + _MEMBER_HEADER_BYTES
        is_table = name in (b"/", b"//", b"/SYM64/")
        if name == b"//":
            long_names = content[offset : offset + size]
        elif not is_table:
            if name.startswith(b"/"):
                name = long_names[int(name[1:].rstrip(b" /")) :].partition(b"\n")[0]
            member = os.fsdecode(name.removesuffix(b"/"))
            if is_thin:
                yield from objects_in(os.path.join(folder, member))
            else:
                yield member, content[offset : offset + size]
        offset += size + size % 2 if is_table or not is_thin else 0


def _sections(content: Content) -> dict[str, tuple[int, int]]:
    if content[: len(_ELF)] != _ELF:
        return {}
    try:
        table, count, names_index = struct.unpack_from("<40xQ12xHH", content)
        # A file with very many sections keeps these two numbers in its first section.
        _, _, large_count, large_index = _SECTION.unpack_from(content, table)
        rows = [_SECTION.unpack_from(content, table + n * _SECTION.size) for n in range(count or large_count)]
        names = rows[large_index if names_index == 0xFFFF else names_index][1]
    except (struct.error, IndexError):
        return {}
    return {_string(content, names + name): (start, size) for name, start, size, _ in rows}


def _string(content: Content, start: int) -> str:
    return os.fsdecode(content[start : content.find(b"\0", start)])
