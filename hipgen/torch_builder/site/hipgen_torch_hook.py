"""Changes `torch.utils.cpp_extension` in memory, so that it compiles the untouched sources through hipgen.

The builder looks up all that is replaced here when it needs it. So the order of imports does not matter.
"""

from __future__ import annotations

import functools
import inspect
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_GPU_SUFFIXES = (".cu", ".cuh", ".hip")
_EXTENSION_FIELDS = (
    *("name", "sources", "include_dirs", "define_macros", "undef_macros", "libraries", "library_dirs"),
    *("extra_compile_args", "extra_link_args", "extra_objects"),
)


def hook_by_environment(builder: Any) -> None:
    """Under `hipgen exec`, or while `hipgen init` records a build."""
    if "HIPGEN_TORCH_RECORD" in os.environ:
        _show_cuda(builder)
        _record(builder, os.environ["HIPGEN_TORCH_RECORD"])
    elif "HIPGEN_TORCH_COMMAND" in os.environ:
        _show_cuda(builder)
        take_over(builder, json.loads(os.environ["HIPGEN_TORCH_COMMAND"]))
        if not builder.torch.version.hip:
            _refuse_gpu_code(builder)


def take_over(builder: Any, command: Sequence[str]) -> None:
    """`command` runs `hipgen.torch_builder.toolkit`."""
    if not builder.torch.version.hip or hasattr(builder, "_hipgen_command"):
        return
    builder._hipgen_command = command
    from torch.utils.hipify import hipify_python  # type: ignore[import-not-found, unused-ignore]

    @_around(hipify_python, "hipify")
    def hipify(original: Any, *arguments: Any, **options: Any) -> Any:
        """A project that calls hipify itself still gets it."""
        return {} if _caller()["__name__"] == builder.__name__ else original(*arguments, **options)

    # It would rename a project's own -DWITH_CUDA, but not the `#ifdef` that tests it.
    builder.BuildExtension._hipify_compile_flags = lambda *_: None

    @_around(builder.BuildExtension, "build_extensions")
    def build_extensions(original: Any, self: Any) -> None:
        sources = [path for each in self.extensions for path in each.sources]
        folders = [path for each in self.extensions for path in each.include_dirs]
        given = [each.extra_compile_args for each in self.extensions]
        flags = [
            flag for each in given for flag in (each.get("nvcc", []) if isinstance(each, dict) else each)
        ]
        with _compilers(builder, sources, folders, flags) as wrappers:
            for role in ("compiler_so", "compiler_so_cxx", "compiler_cxx", "linker_so", "linker_so_cxx"):
                if words := getattr(self.compiler, role, None):
                    setattr(self.compiler, role, [wrappers.get(word, word) for word in words])
            original(self)

    @_around(builder, "_jit_compile")
    def jit_compile(original: Any, *arguments: Any, **options: Any) -> Any:
        given = inspect.signature(original).bind(*arguments, **options).arguments
        folders, flags = given["extra_include_paths"] or [], given["extra_cuda_cflags"] or []
        with _compilers(builder, given["sources"], folders, flags):
            return original(*arguments, **options)


@contextmanager
def _compilers(
    builder: Any, sources: Sequence[Any], folders: Sequence[Any], flags: Sequence[str]
) -> Iterator[dict[str, str]]:
    """Inside, the builder calls hipgen's programs. Gives the wrapper of each host compiler by its path."""
    request = {
        "torch": os.path.dirname(builder.torch.__file__),
        "rocm_version": builder.torch.version.hip,
        "sources": sources,
        "include_folders": folders,
        "flags": flags,
    }
    asked = subprocess.run(
        builder._hipgen_command,
        input=json.dumps(request, default=os.fspath),
        stdout=subprocess.PIPE,
        text=True,
    )
    if asked.returncode:
        raise RuntimeError("hipgen cannot build this extension; its message is above")
    answer = json.loads(asked.stdout)
    before = {name: os.environ.get(name) for name in answer["variables"]}
    join = builder._join_rocm_home
    os.environ.update(answer["variables"])
    builder._join_rocm_home = lambda *parts: answer["compiler"] if parts == ("bin", "hipcc") else join(*parts)
    try:
        yield answer["wrappers"]
    finally:
        builder._join_rocm_home = join
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})


def _show_cuda(builder: Any) -> None:
    """A `setup.py` that finds no CUDA or no GPU usually leaves its GPU code out, without a word."""
    builder.CUDA_HOME = os.environ.get("CUDA_HOME")
    answers = {"is_available": True, "current_device": 0, "get_device_capability": (8, 0)}
    for name, answer in answers.items():

        @_around(builder.torch.cuda, name)
        def ask(original: Any, *arguments: Any, answer: object = answer, **options: Any) -> Any:
            is_setup = os.path.basename(_caller().get("__file__") or "") == "setup.py"
            return answer if is_setup else original(*arguments, **options)


def _refuse_gpu_code(builder: Any) -> None:
    """The stand-in for nvcc would make code for AMD's GPUs, which this PyTorch cannot drive."""

    def check(sources: Sequence[Any]) -> None:
        if any(os.fspath(path).endswith(_GPU_SUFFIXES) for path in sources):
            torch = builder.torch
            sys.exit(
                f"error: PyTorch {torch.__version__} of {sys.executable} is built for "
                f"{'CUDA' if torch.version.cuda else 'the CPU'}, and 'hipgen exec' builds for AMD's GPUs; "
                "install PyTorch's build for ROCm [wrong-torch]"
            )

    @_around(builder.BuildExtension, "build_extensions")
    def build_extensions(original: Any, self: Any) -> None:
        check([path for each in self.extensions for path in each.sources])
        original(self)

    @_around(builder, "_jit_compile")
    def jit_compile(original: Any, name: str, sources: Any, *arguments: Any, **options: Any) -> Any:
        check(sources)
        return original(name, sources, *arguments, **options)


def _record(builder: Any, path: str) -> None:
    """Writes down the extensions as they are for CUDA, without what PyTorch adds, and builds nothing."""
    builder.torch.version.cuda, builder.torch.version.hip, builder.IS_HIP_EXTENSION = "12.4", None, False
    builder.include_paths = builder.library_paths = lambda *_, **__: []

    def build_extensions(self: Any) -> None:
        found = [{field: getattr(each, field) for field in _EXTENSION_FIELDS} for each in self.extensions]
        with open(path, "w", encoding="utf-8") as file:
            json.dump({"folder": os.getcwd(), "extensions": found}, file, default=os.fspath)
        sys.exit(0)

    builder.BuildExtension.build_extensions = build_extensions


def _around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function by one that gets the original as its first argument."""

    def replace(function: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def replacement(*arguments: Any, **options: Any) -> Any:
            return function(original, *arguments, **options)

        setattr(owner, name, replacement)

    return replace


def _caller() -> dict[str, Any]:
    """The globals of the code that called a function which `_around` has replaced."""
    return sys._getframe(3).f_globals
