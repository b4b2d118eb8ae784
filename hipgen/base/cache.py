"""Results kept between runs, each valid only for the hipgen and the key that made it."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from functools import cache
from typing import Any

from hipgen.base.resources import PACKAGE, TEMPLATES
from hipgen.base.watch import signature

_WITHOUT_SHARING = 2  # marshal's later formats look for repeated objects, which costs more than it saves


@cache
def _own_files() -> Any:
    """The signatures of hipgen's own files, so that an upgrade or an edit outdates every cache."""
    files = []
    for top in {PACKAGE, TEMPLATES}:
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != "__pycache__"]
            files += [signature(os.path.join(folder, name)) for name in names]
    return sys.version, sorted(files)


def load(path: str, key: object) -> Any:
    """What `dump` stored under this key; None when the file is absent, damaged or about something else."""
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
        if checksum != zlib.crc32(data).to_bytes(4, "big"):
            return None
        own_files, stored_key, value = marshal.loads(data)
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return value if (own_files, stored_key) == (_own_files(), key) else None


def pack(value: Any) -> bytes:
    return marshal.dumps(value, _WITHOUT_SHARING)


def dump(key: Any, value: Any) -> bytes:
    data = pack((_own_files(), key, value))
    return zlib.crc32(data).to_bytes(4, "big") + data
