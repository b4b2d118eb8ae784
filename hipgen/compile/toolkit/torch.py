"""How a build under the toolkit reaches hipgen from PyTorch's extension builder."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping

from hipgen.base.resources import PACKAGE

_HOOK_FOLDER = str(PACKAGE / "torch_builder" / "site")


def toolkit_command() -> list[str]:
    """How the build's Python, which may not be hipgen's, asks hipgen for the compilers of an extension."""
    folders = [str(PACKAGE.parent), *(each for each in sys.path if each.endswith("-packages"))]
    code = f"import sys; sys.path += {folders!a}; from hipgen.torch_builder.toolkit import main; main()"
    return [sys.executable, "-I", "-S", "-c", code]


def hook_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """With these, every Python of a build hands PyTorch's builder over to hipgen when it imports it."""
    others = [each for each in environment.get("PYTHONPATH", "").split(os.pathsep) if each != _HOOK_FOLDER]
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [_HOOK_FOLDER, *others])),
        "HIPGEN_TORCH_COMMAND": json.dumps(toolkit_command()),
    }
