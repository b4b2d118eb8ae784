"""The commands and their flags. Each command's code is the module of its name in `hipgen.cli.commands`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hipgen import __version__

_DESCRIPTION = """Builds a CUDA project for AMD's GPUs without editing it.

  with the project's own build:  hipgen exec -- make
  with generated CMake:          hipgen build"""
_EPILOG = """exit status:
  0  fine
  1  out of date, findings that are errors, or a failed build
  2  wrong use or input
  3  a bug in hipgen"""
_ARCH_HELP = "a GPU: gfx90a, sm_90, native, or a product such as 780M or H100; may be repeated"
_AMD_ARCH_HELP = "an AMD GPU: gfx90a, native, or a product such as MI300X; may be repeated"
_FORCE_HELP = "overwrite generated files that were edited"
_TRACKED_HELP = "read the files as they are staged in git, and leave out untracked ones"


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).resolve()


class _Parser(argparse.ArgumentParser):
    """For a command that runs a build, keeps the words after `--` as `build_command`."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words: Sequence[str] = sys.argv[1:] if args is None else args
        if self.get_default("build_command") is None or "--" not in words:
            return super().parse_known_args(words, namespace)
        end = words.index("--")
        if not words[end + 1 :]:
            self.error("a command must follow '--'")
        parsed, unknown = super().parse_known_args(words[:end], namespace)
        parsed.build_command = list(words[end + 1 :])
        return parsed, unknown


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="hipgen",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"hipgen {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND", title="commands")

    def command(
        name: str, summary: str, more: str = "", *, in_folder: bool = True
    ) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}. {more}"
        added = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if in_folder:
            about = "the project's top folder (default: this one)"
            added.add_argument("directory", metavar="DIR", nargs="?", default=".", type=_folder, help=about)
        return added

    execute = command(
        "exec",
        "run a project's own CUDA build so that it builds for AMD",
        "Exits as the command does.",
        in_folder=False,
    )
    execute.usage = "%(prog)s [-h] [--arch ARCH] -- COMMAND..."
    execute.add_argument("--arch", action="append", default=[], help=_AMD_ARCH_HELP)
    execute.set_defaults(build_command=[])

    env = command(
        "env",
        "print the environment of 'hipgen exec' as shell commands",
        'Use it as: eval "$(hipgen env)"',
        in_folder=False,
    )
    env.add_argument("--arch", action="append", default=[], help=_AMD_ARCH_HELP)

    configure = command(
        "configure",
        "scan and translate the tree, and write the CMake files",
        "Needs no config, compiler or GPU.",
    )
    configure.add_argument("--force", action="store_true", help=_FORCE_HELP)
    configure.add_argument("--tracked", action="store_true", help=_TRACKED_HELP)

    build = command("build", "configure, then build with CMake", "Each backend is built in build/BACKEND.")
    build.add_argument(
        "--backend",
        action="append",
        default=[],
        choices=("cpu", "cuda", "rocm", "zluda", "hip-nvidia"),
        help="may be repeated (default: cpu, and cuda and rocm where their toolchains are installed)",
    )
    build.add_argument("--arch", action="append", default=[], help=_ARCH_HELP)
    build.add_argument("--test", action="store_true", help="run the tests with CTest")
    build.add_argument(
        "--keep-going", action="store_true", help="build all that can be built, despite failures"
    )
    build.add_argument("-j", "--jobs", type=int, metavar="N", help="compile this many files at once")
    build.add_argument(
        "-D", action="append", default=[], dest="variables", metavar="NAME=VALUE", help="set a CMake variable"
    )

    check = command(
        "check", "show how the generated files are out of date", "Writes nothing; exits 1 if they are."
    )
    check.add_argument("--tracked", action="store_true", help=_TRACKED_HELP)

    scan = command("scan", "list every file with its kind and role")
    scan.add_argument("--json", action="store_true", help="print JSON")

    explain = command("explain", "say why a file has its class and its targets", in_folder=False)
    explain.add_argument("file", metavar="FILE", type=Path)

    hipify = command("hipify", "translate a file or a tree, and nothing else", in_folder=False)
    hipify.add_argument("path", metavar="PATH", type=Path, help="a file or a folder")
    hipify.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help="default for a file: standard output"
    )
    hipify.add_argument("--force", action="store_true", help=_FORCE_HELP)

    report = command(
        "report",
        "list what will not port, or will behave differently",
        "With a COMMAND, such as 'make', it reports on what that build compiles. Exits 1 on errors.",
    )
    report.usage = "%(prog)s [-h] [DIR] [--format F] [--arch ARCH] [--compile] [-- COMMAND...]"
    report.set_defaults(build_command=[])
    report.add_argument("--format", choices=("text", "json", "sarif", "html"), default="text")
    report.add_argument("--arch", action="append", default=[], help=_ARCH_HELP)
    report.add_argument(
        "--compile", action="store_true", help="add what the HIP compiler says of each source"
    )

    doctor = command(
        "doctor", "say which toolchains, libraries and devices are usable, and how to fix the rest"
    )
    doctor.add_argument("--arch", action="append", default=[], help=_ARCH_HELP)
    doctor.add_argument("--json", action="store_true", help="print JSON")

    matrix = command("matrix", "print the CI matrix, or a whole workflow")
    matrix.add_argument("--format", choices=("github", "gitlab"), default="github")
    matrix.add_argument("--workflow", action="store_true", help="print a complete workflow instead")

    init = command(
        "init",
        "write a short hipgen.toml from what the tree has, or from what its own build does",
        "With a COMMAND, such as 'make', hipgen records that build in a scratch copy of the tree.",
    )
    init.usage = "%(prog)s [-h] [DIR] [-- COMMAND...]"
    init.set_defaults(build_command=[])

    command(
        "hook",
        "regenerate from the staged files, as a commit hook",
        "Exits 1 if the commit's generated files are out of date. It stages nothing.",
    )

    # The generated CMake calls this one, so it has no place in the list of commands.
    mirror = commands.add_parser("mirror", allow_abbrev=False)
    mirror.add_argument("directory", type=_folder)
    mirror.add_argument("output", type=_folder)
    mirror.add_argument("--build-folder", type=_folder, required=True)
    # Nor has this one, which programs call for a source that they compile while they run.
    commands.add_parser("lower-ptx", allow_abbrev=False)
    return top
