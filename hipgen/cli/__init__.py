"""The command line: parses it, runs one command, and is the one place where errors become exit statuses."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.cli import streams
from hipgen.cli.arguments import parser

WRONG_INPUT, BUG, INTERRUPTED = 2, 3, 130
_REMEDIES = {
    errno.EACCES: "change its permissions, or add it to 'exclude' if it is a source",
    errno.ENOSPC: "free some space and run again; no file is half written",
    errno.EDQUOT: "free some space and run again; no file is half written",
    errno.ENOENT: "check the path, and run again if the tree was changing",
}


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    # A run makes millions of small objects and next to no cycles, so the collector would only cost time.
    gc.disable()
    try:
        _refuse_deleted_folder()
        arguments = parser().parse_args(argv)
        if "HIPGEN_EXEC_ARCHITECTURES" in os.environ and arguments.command not in ("exec", "env"):
            # Inside `hipgen env`, the other commands must not take the stand-in for NVIDIA's nvcc.
            from hipgen.compile.toolkit.environment import leave_toolkit

            leave_toolkit(os.environ)
        command = import_module(f"hipgen.cli.commands.{arguments.command.replace('-', '_')}")
        status: int = command.run(arguments)
        sys.stdout.flush()
        return status
    except InputError as error:
        emit([error.diagnostic])
        return WRONG_INPUT
    except MemoryError:
        emit(
            [
                Diagnostic(
                    "", 0, "error", "out-of-memory", "there is not enough memory", "free some and run again"
                )
            ]
        )
        return WRONG_INPUT
    except OSError as error:
        path = os.fsdecode(error.filename or "").removeprefix(os.path.join(_current_folder(), ""))
        remedy = _REMEDIES.get(error.errno or 0, "correct that and run again")
        emit([Diagnostic(path, 0, "error", "file-system", error.strerror or str(error), remedy)])
        return WRONG_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        import traceback

        traceback.print_exc()
        emit(
            [
                Diagnostic(
                    "", 0, "error", "bug", "this is a bug in hipgen", "please report it with the lines above"
                )
            ]
        )
        return BUG
    finally:
        gc.freeze()  # this skips the last collection, at exit
        gc.enable()


def _current_folder() -> str:
    """Empty if it was deleted."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


def _refuse_deleted_folder() -> None:
    if not _current_folder():
        raise InputError("the current folder was deleted", code="no-file", remedy="change to one that exists")
