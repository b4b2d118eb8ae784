"""Runs tools that may be missing, crash or never answer."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_DEFAULT_SECONDS = 15
_OUTPUT_LIMIT = 1 << 20


class ProcessResult(NamedTuple):
    output: str  # standard output and standard error
    failure: str  # "" if the tool ended well


def tool_timeout() -> int:
    """Seconds that one tool has to answer."""
    setting = os.environ.get("HIPGEN_TOOL_TIMEOUT", "")
    return int(setting) if setting.isdecimal() and int(setting) > 0 else _DEFAULT_SECONDS


def run_tool(
    command: Sequence[str], *, seconds: int, environment: Mapping[str, str] | None = None
) -> ProcessResult:
    # A file, not a pipe: a process that the tool leaves behind could hold a pipe open for ever.
    with tempfile.TemporaryFile() as sink:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=subprocess.STDOUT,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            return ProcessResult("", error.strerror or str(error))
        try:
            failure = _describe(process.wait(seconds))
        except subprocess.TimeoutExpired:
            failure = f"no answer in {seconds} s"
        finally:
            _stop(process)
        sink.seek(0)
        return ProcessResult(sink.read(_OUTPUT_LIMIT).decode(errors="replace"), failure)


def _describe(status: int) -> str:
    if status < 0:
        return f"ended by signal {-status}"
    return f"exit status {status}" if status else ""


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the tool and all that it started. One that is stuck in a driver cannot be waited for."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)
