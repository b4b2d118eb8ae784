"""Transcripts of a terminal: a line that starts with `$ ` is a command, and its output follows."""

import os
import re
import shlex
import sys

from support import check_printed_codes, run

IS_UPDATING = bool(os.environ.get("HIPGEN_UPDATE_GOLDEN"))
_HIPGEN = f'hipgen() {{ {shlex.quote(sys.executable)} -m hipgen "$@"; }}\n'


def steps(transcript):
    """Pairs of a command and its output."""
    parts = re.split(r"^\$ (.*)\n", transcript, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def shell(script, folder, **options):
    result = run("bash", "-ec", _HIPGEN + script, cwd=folder, **options)
    check_printed_codes(result.stdout + result.stderr)
    return result


def fits(shown, printed):
    """A line `...` in what is shown stands for any number of lines."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in shown.splitlines(True)
    )
    return re.fullmatch(pattern, printed) is not None


def assert_golden(path, text):
    if IS_UPDATING:
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8"), "if this is meant, run again with HIPGEN_UPDATE_GOLDEN=1"
