"""Each folder of golden/ is a tree, with a transcript that pins output, messages and exit statuses.

In a transcript, `! ` starts a line of standard error, and `[exit N]` ends a command that failed.
To add a case, write its tree and its commands, and run this file with HIPGEN_UPDATE_GOLDEN=1.
"""

import shutil

import pytest
from support import REPOSITORY
from transcripts import assert_golden, shell, steps

FOLDERS = sorted(path for path in (REPOSITORY / "tests/golden").iterdir() if path.is_dir())


@pytest.mark.usefixtures("plain_git")
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_transcript(folder, tmp_path):
    transcript = folder / "transcript.txt"
    root = shutil.copytree(folder, tmp_path / "demo", ignore=shutil.ignore_patterns(transcript.name))
    commands = [command for command, _ in steps(transcript.read_text(encoding="utf-8"))]
    assert commands
    text = ""
    for command in commands:
        result = shell(command, root, status=None)
        text += f"$ {command}\n{result.stdout}"
        text += "".join(f"! {line}\n" for line in result.stderr.splitlines())
        text += f"[exit {result.returncode}]\n" if result.returncode else ""
    assert_golden(transcript, text.replace(str(root), "DIR"))
