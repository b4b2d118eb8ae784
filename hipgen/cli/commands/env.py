"""`hipgen env`: the environment of `hipgen exec`, as commands for a POSIX shell."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import Namespace

from hipgen.cli.stand_in import set_up


def run(arguments: Namespace) -> int:
    for name, value in set_up(arguments.arch, os.curdir).variables.items():
        sys.stdout.buffer.write(os.fsencode(f"export {name}={shlex.quote(value)}\n"))
    return 0
