"""The headers of the C and C++ libraries and of the operating system."""

from __future__ import annotations

from functools import cache

from hipgen.base.resources import DATA


@cache
def _system_headers() -> frozenset[str]:
    lines = (DATA / "system-headers.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())


def is_system_header(spelling: str) -> bool:
    return spelling in _system_headers() or spelling.partition("/")[0] + "/" in _system_headers()
