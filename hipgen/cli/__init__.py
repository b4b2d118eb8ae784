"""The command line: parses it, runs one command, and is the one place where errors become exit statuses."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.cli.arguments import parser

WRONG_INPUT, BUG, INTERRUPTED = 2, 3, 130
_REMEDIES = {
    errno.EACCES: "change its permissions, or add it to 'exclude' if it is a source",
    errno.ENOSPC: "free some space and run again; no file is half written",
    errno.EDQUOT: "free some space and run again; no file is half written",
    errno.ENOENT: "check the path, and run again if the tree was changing",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    # A run makes millions of small objects and next to no cycles, so the collector would only cost time.
    gc.disable()
    try:
        status: int = import_module(f"hipgen.cli.commands.{arguments.command}").run(arguments)
        sys.stdout.flush()
        return status
    except InputError as error:
        emit([error.diagnostic])
        return WRONG_INPUT
    except BrokenPipeError:  # `hipgen scan | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        path = os.fsdecode(error.filename or "").removeprefix(os.getcwd() + os.sep)
        remedy = _REMEDIES.get(error.errno or 0, "mend that and run again")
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
        gc.freeze()  # nor is the last collection, at exit, worth its time
        gc.enable()
