"""One call of a toolkit's program: its temporary files and the commands that it runs."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import NoReturn

from hipgen.compile.store import Store
from hipgen.compile.toolkit import Toolkit


class CommandFailed(Exception):
    """The command has said why."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = shell_status(status)


def shell_status(status: int) -> int:
    """As a shell reports a command that a signal ended."""
    return 128 - status if status < 0 else status


class Session(ExitStack):
    def __init__(self, toolkit: Toolkit) -> None:
        super().__init__()
        self.toolkit = toolkit
        self.is_verbose = self.is_dry_run = False
        self._files = 0

    @cached_property
    def store(self) -> Store:
        return self.toolkit.store()

    @cached_property
    def _folder(self) -> str:
        import tempfile

        return self.enter_context(tempfile.TemporaryDirectory(prefix="hipgen-"))

    def temporary_path(self, name: str) -> str:
        """Each is in a folder of its own, because an archive keeps the names of its members."""
        self._files += 1
        os.mkdir(folder := f"{self._folder}/{self._files}")
        return f"{folder}/{name}"

    def temporary_file(self, name: str, content: bytes) -> str:
        with open(path := self.temporary_path(f"{self._files}-{name}"), "wb") as file:
            file.write(content)
        return path

    def attempt(self, command: Sequence[str]) -> tuple[int, str]:
        """Run a command, and give its exit status and its messages without printing them."""
        if self.is_verbose or self.is_dry_run:
            print("#$", shlex.join(command), file=sys.stderr, flush=True)
        if self.is_dry_run:
            return 0, ""
        sys.stdout.flush()
        # The descriptors stay open for Make's job server, which GCC's link-time optimizer joins.
        result = subprocess.run(command, stderr=subprocess.PIPE, close_fds=False, check=False)
        return result.returncode, os.fsdecode(result.stderr)

    def run(self, command: Sequence[str]) -> None:
        self.conclude(*self.attempt(command))

    def conclude(self, status: int, messages: str) -> None:
        sys.stderr.buffer.write(os.fsencode(messages))
        sys.stderr.flush()
        if status:
            raise CommandFailed(status)

    def hand_over(self, command: Sequence[str]) -> NoReturn:
        """Become the command. The session must have no temporary files."""
        import signal

        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
        os.execvp(command[0], list(command))
