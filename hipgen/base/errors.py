"""The error for a user's mistake, which the command line prints without a traceback."""

from __future__ import annotations

from hipgen.base.diagnostics import Diagnostic


class InputError(Exception):
    """Wrong use or input: exit status 2."""

    def __init__(self, message: str, *, code: str, remedy: str = "", path: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(path, line, "error", code, message, remedy)
