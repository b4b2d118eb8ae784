"""`hipgen exec` puts this folder on PYTHONPATH, so that each Python of the build runs this file first."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType


class _AfterBuilderImport:
    """Costs nothing until a program imports PyTorch's builder."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, _: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "torch.utils.cpp_extension" else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_hook(builder: ModuleType) -> None:
                run(builder)
                __import__("hipgen_torch_hook").hook_by_environment(builder)

            spec.loader.exec_module = run_and_hook  # type: ignore[method-assign,assignment]
        return spec


def _run_the_hidden_one() -> None:
    """The environment may have a `sitecustomize` of its own, later on the path."""
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [each for each in sys.path if os.path.abspath(each) != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _AfterBuilderImport)
    _run_the_hidden_one()
