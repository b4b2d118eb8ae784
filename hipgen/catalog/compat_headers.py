"""The compatibility headers that translated code includes.

A topic names one of them by its path below `hipgen/`, without the suffix: `warp/intrinsics`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from hipgen.base.resources import DATA, TEMPLATES

INCLUDE_FOLDER = TEMPLATES / "compat"


@cache
def _moved() -> Mapping[str, str]:
    lines = (DATA / "moved-headers.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def current_topic(topic: str) -> str:
    """Today's name for a topic, which may be given by the name that it had in the first release."""
    return _moved().get(topic, topic)


def compat_headers() -> Iterator[tuple[str, bytes]]:
    """The path and content of each header, and of a forwarding header for each path of the first release."""
    for header in sorted(INCLUDE_FOLDER.rglob("*.h")):
        yield header.relative_to(INCLUDE_FOLDER).as_posix(), header.read_bytes()
    for old, new in _moved().items():
        yield f"hipgen/{old}.h", f'#include "{new}.h"\n'.encode()
