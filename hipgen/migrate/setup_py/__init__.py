"""Takes a tree's targets from the PyTorch extensions of its `setup.py`, unless the settings name targets."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from hipgen.base import toml
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.watch import ABSENT, Watch
from hipgen.settings import Config
from hipgen.settings.model import Settings
from hipgen.settings.paths import with_relative_folders
from hipgen.settings.schema import SettingError, convert

FILE = "setup.py"


def builds_torch_extensions(text: bytes) -> bool:
    return b"cpp_extension" in text and (b"CUDAExtension" in text or b"CppExtension" in text)


def with_extensions(config: Config, files: Sequence[str], watch: Watch) -> tuple[Config, list[Diagnostic]]:
    """`files` are those of the tree."""
    settings = config.settings
    if settings.targets or not settings.read_old_build or not settings.infer_targets:
        return config, []
    if _describes_the_extension(settings) or not builds_torch_extensions(text := watch.read(FILE)):
        return config, []
    from hipgen.migrate.setup_py.reader import read_extensions
    from hipgen.migrate.setup_py.tables import settings_lines
    from hipgen.migrate.setup_py.values import TOP, Unknown, absolute

    try:
        extensions = read_extensions(text, files)
        lines, notes = settings_lines(extensions, TOP, TOP, watch)
        read = with_relative_folders(convert(Settings, toml.loads("\n".join(lines))), Path(watch.root))
    except (Unknown, SettingError, TypeError, ValueError, LookupError, AttributeError) as error:
        return config, [_unreadable(error.line if isinstance(error, Unknown) else 0)]

    # A source that is not in the tree may be one that setup.py writes.
    sources = [absolute(path) for extension in extensions for path in extension["sources"]]
    is_whole = all(
        path.startswith(f"{TOP}/") and watch.file(path[len(TOP) + 1 :]) != ABSENT for path in sources
    )
    if not read.targets or not is_whole or TOP in "".join(lines):
        return config, [_unreadable(0)]
    python = dataclasses.replace(
        settings.python, packages={**read.python.packages, **settings.python.packages}
    )
    stated = dataclasses.replace(
        settings, targets=read.targets, python=python, infer_targets=False, read_old_build=False
    )
    if "warp_size" in config.text:
        return config._replace(settings=stated), []
    rocm = dataclasses.replace(settings.rocm, warp_size=read.rocm.warp_size)
    return config._replace(settings=dataclasses.replace(stated, rocm=rocm)), notes


def _describes_the_extension(settings: Settings) -> bool:
    """Such settings were written for the inferred targets, whose names other files may use."""
    folders = (folder for table in settings.all_options() for folder in table.include_dirs)
    is_named = any(define.partition("=")[0] == "TORCH_EXTENSION_NAME" for define in settings.all_defines())
    return is_named or any("torch/include" in folder for folder in folders)


def _unreadable(line: int) -> Diagnostic:
    message = "only running this file would tell its extensions, so the targets are guessed"
    remedy = "run: hipgen init -- python setup.py build_ext"
    return Diagnostic(FILE, line, "warning", "unread-setup-py", message, remedy)
