"""Keeps a closed standard stream from ending a command, so that its exit status stays true."""

from __future__ import annotations

import io
import os
import sys
from typing import Any


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # What follows goes nowhere, so that the flush at exit does not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if isinstance(error, BrokenPipeError):  # as in `hipgen check | head`
                return super().write(data)
            raise


def prepare() -> None:
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name)
        if stream is None:  # the lowest free descriptor is this one, which a file would otherwise get
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
            setattr(sys, name, open(descriptor, "w" if descriptor else "r", errors="replace", closefd=False))  # noqa: SIM115
        elif descriptor and stream is getattr(sys, f"__{name}__") and not stream.isatty():
            raw = io.BufferedWriter(_Output(descriptor, "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            setattr(
                sys, name, io.TextIOWrapper(raw, stream.encoding, "backslashreplace", line_buffering=by_line)
            )
        elif descriptor and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
