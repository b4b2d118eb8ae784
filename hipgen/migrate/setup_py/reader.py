"""Follows the statements of a `setup.py` to its PyTorch extensions, without running it.

Whatever a statement that cannot be followed might change becomes unknown. So the result is exact or absent.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from hipgen.migrate.setup_py.values import TOP, Evaluator, Imported, Unknown, standard_library

# The arguments of setuptools' Extension.
Extension = dict[str, Any]
_BUILDER = "torch.utils.cpp_extension"
_SETUP = (Imported("setuptools.setup"), Imported("distutils.core.setup"))
_CHANGE_NOTHING = ("print", "warn", "info", "warning")


class _Return(Exception):
    pass


def read_extensions(text: bytes, files: Sequence[str]) -> list[Extension]:
    """Those that a machine with CUDA would build. Raises `Unknown`, with the line that is in the way."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Unknown(getattr(error, "lineno", 0) or 0) from None
    reader = _Reader(files)
    with suppress(_Return):
        reader.run(tree.body, {"__file__": f"{TOP}/setup.py", "__name__": "__main__"})
    if isinstance(reader.extensions, Unknown):
        raise reader.extensions
    return reader.extensions


def _extension(*libraries: str) -> Callable[..., Extension]:
    def make(name: str, sources: list[Any], **options: Any) -> Extension:
        linked = [*options.get("libraries", ()), *libraries]
        return {**options, "name": name, "sources": sources, "libraries": linked}

    return make


class _Reader:
    def __init__(self, files: Sequence[str]) -> None:
        self.extensions: list[Extension] | Unknown = Unknown(0)
        self._definitions: dict[str, ast.FunctionDef] = {}
        self._evaluator = Evaluator(
            {
                **standard_library(files),
                f"{_BUILDER}.CppExtension": _extension("torch"),
                f"{_BUILDER}.CUDAExtension": _extension("torch", "torch_cuda"),
                f"{_BUILDER}.CUDA_HOME": "/usr/local/cuda",
                f"{_BUILDER}.ROCM_HOME": None,
                f"{_BUILDER}.IS_HIP_EXTENSION": False,
                "torch.cuda.is_available": lambda: True,
                "torch.version.hip": None,
            }
        )

    def run(self, statements: Sequence[ast.stmt], names: dict[str, Any]) -> None:
        for statement in statements:
            try:
                self._follow(statement, names)
            except Unknown as unknown:
                self._forget(statement, names, unknown)
                if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                    raise _Return(unknown) from None

    def _follow(self, statement: ast.stmt, names: dict[str, Any]) -> None:
        value, known = self._evaluator.value, self._evaluator.known
        match statement:
            case ast.Import():
                for each in statement.names:
                    top = each.name.partition(".")[0]
                    names[each.asname or top] = Imported(each.name if each.asname else top)
            case ast.ImportFrom():
                for each in statement.names:
                    names[each.asname or each.name] = Imported(f"{statement.module}.{each.name}")
            case ast.Assign(targets=[ast.Name(id=name)], value=given):
                names[name] = value(given, names)
            case ast.Assign(targets=[ast.Subscript(value=owner, slice=key)], value=given):
                self._call(owner, "__setitem__", [key, given], names)
            case ast.AugAssign(target=target, op=ast.Add(), value=given):
                self._call(target, "extend", [given], names)
            case ast.If():
                self.run(statement.body if known(statement.test, names) else statement.orelse, names)
            case ast.For(target=ast.Name(id=name), orelse=[]) if not _has_jump(statement):
                items = known(statement.iter, names)
                for names[name] in list(items) if isinstance(items, list | tuple) else _unknown(statement):
                    self.run(statement.body, names)
            case ast.FunctionDef():
                self._definitions[statement.name] = statement
                names[statement.name] = self._function(statement, names)
            case ast.Return(value=given):
                raise _Return(given and value(given, names))
            case ast.Expr(value=ast.Call() as call) if value(call.func, names) in _SETUP:
                self._set_up(call, names)
            case ast.Expr(value=given):
                known(given, names)
            case _:
                _unknown(statement)

    def _call(self, owner: ast.expr, method: str, arguments: list[ast.expr], names: dict[str, Any]) -> None:
        container, *given = (self._evaluator.known(each, names) for each in (owner, *arguments))
        try:
            getattr(container, method)(*given)
        except (AttributeError, TypeError, LookupError):
            raise Unknown(owner.lineno) from None

    def _set_up(self, call: ast.Call, names: dict[str, Any]) -> None:
        given = next((each.value for each in call.keywords if each.arg == "ext_modules"), None)
        try:
            found = copy.deepcopy(self._evaluator.known(given, names)) if given else _unknown(call)
            is_whole = isinstance(found, list | tuple) and all(isinstance(each, dict) for each in found)
            self.extensions = list(found) if is_whole else _unknown(call)
        except Unknown as unknown:
            self.extensions = unknown

    def _function(self, definition: ast.FunctionDef, outer: dict[str, Any]) -> Callable[..., Any]:
        parameters = [each.arg for each in definition.args.args]

        def call(*arguments: Any, **options: Any) -> Any:
            if definition.decorator_list or any(
                isinstance(node, ast.Global) for node in ast.walk(definition)
            ):
                return Unknown(definition.lineno)
            defaults = [self._evaluator.value(each, outer) for each in definition.args.defaults]
            names = {**outer, **dict.fromkeys(parameters, Unknown(definition.lineno))}
            names |= dict(zip(parameters[::-1], defaults[::-1], strict=False))
            names |= dict(zip(parameters, arguments, strict=False)) | options
            try:
                self.run(definition.body, names)
            except _Return as returned:
                return returned.args[0]
            return None

        return call

    def _forget(self, statement: ast.stmt, names: dict[str, Any], unknown: Unknown) -> None:
        """It may assign to a name, or change a list that it names, itself or through a function."""
        match statement:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
                if name in _CHANGE_NOTHING:
                    return
        reached = [statement]
        for part in reached:  # the list grows meanwhile
            for node in ast.walk(part):
                if isinstance(node, ast.Global):
                    names.update(dict.fromkeys(node.names, unknown))
                elif isinstance(node, ast.Name):
                    _spoil(names.get(node.id), unknown)
                    if isinstance(node.ctx, ast.Store) and part is statement:
                        names[node.id] = unknown
                    elif node.id in self._definitions and self._definitions[node.id] not in reached:
                        reached.append(self._definitions[node.id])


def _spoil(container: object, unknown: Unknown) -> None:
    """The mark is put inside, so that it shows under every name that the container has."""
    if isinstance(container, list):
        container.append(unknown)
    elif isinstance(container, dict):
        container[unknown] = unknown


def _has_jump(loop: ast.For) -> bool:
    return any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop))


def _unknown(node: ast.stmt | ast.expr) -> Any:
    raise Unknown(node.lineno)
