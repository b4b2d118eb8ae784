"""The Python values that a `setup.py` computes, as far as they can be known without running it."""

from __future__ import annotations

import ast
import operator
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

# The tree's top folder. It is the same on every machine, so the settings are too.
TOP = "/<top>"
_MOST_STEPS = 1_000_000
_LONGEST = 10_000
# Generated CMake builds a module for one Python, and lets the compiler list its headers.
_WITHOUT_EFFECT = ("py_limited_api", "depends")
_OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Div: operator.truediv,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
_METHODS: Mapping[type, Sequence[str]] = {
    str: ("startswith", "endswith", "lower", "upper", "split", "strip", "replace", "join"),
    list: ("append", "extend", "insert", "remove", "copy"),
    dict: ("get", "items", "keys", "values", "update", "setdefault", "copy"),
    PurePosixPath: ("parent", "name", "stem", "suffix", "joinpath", "as_posix", "relative_to"),
}


class Unknown(Exception):
    """Only running the file would tell this value."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


class Imported(NamedTuple):
    """A module or a member of one, by its dotted name."""

    name: str


def absolute(path: Any) -> str:
    return posixpath.normpath(posixpath.join(TOP, path))


def standard_library(files: Sequence[str]) -> dict[str, Any]:
    """As on Linux, with no variable set in the environment. `files` are those of the tree."""

    def glob(pattern: Any, recursive: bool = False) -> list[str]:
        parts = absolute(pattern).split("/")
        parts = parts if recursive else [part.replace("**", "*") for part in parts]
        found = [path for path in files if _matches(absolute(path).split("/"), parts)]
        return sorted(map(absolute, found) if posixpath.isabs(pattern) else found)

    pure = ("join", "dirname", "basename", "splitext", "normpath")
    return {
        **{f"os.path.{name}": getattr(posixpath, name) for name in pure},
        **dict.fromkeys(("os.path.abspath", "os.path.realpath"), absolute),
        **dict.fromkeys(("os.getenv", "os.environ.get"), lambda _, default=None: default),
        **{f"builtins.{each.__name__}": each for each in (list, tuple, dict, sorted, str, bool, int, len)},
        "os.name": "posix",
        "os.sep": "/",
        "os.curdir": ".",
        "os.path.curdir": ".",
        "sys.platform": "linux",
        "os.getcwd": lambda: TOP,
        "platform.system": lambda: "Linux",
        "glob.glob": glob,
        "pathlib.Path": PurePosixPath,
    }


def _matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    if not path or not pattern:
        return not path and not pattern
    if pattern[0] == "**":
        return _matches(path, pattern[1:]) or _matches(path[1:], pattern)
    return fnmatchcase(path[0], pattern[0]) and _matches(path[1:], pattern[1:])


class Evaluator:
    """It calls only the functions in `library` and the methods above, none of which touches the machine."""

    def __init__(self, library: Mapping[str, Any]) -> None:
        self._library = library
        self._steps = 0

    def value(self, node: ast.expr, names: dict[str, Any]) -> Any:
        self._steps += 1
        method = getattr(self, f"_{type(node).__name__}", None)
        try:
            found = method(node, names) if method and self._steps < _MOST_STEPS else Unknown(node.lineno)
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
            raise Unknown(node.lineno) from None
        if isinstance(found, Imported):
            found = self._library.get(found.name, found)
        if isinstance(found, Unknown):
            raise found
        if isinstance(found, str | list | tuple) and len(found) > _LONGEST:
            raise Unknown(node.lineno)
        self._check_contents(found)
        return found

    def _check_contents(self, value: object) -> None:
        """A statement that could not be followed leaves its mark in the containers that it may change."""
        pending = [value]
        while pending and self._steps < _MOST_STEPS:
            if isinstance(item := pending.pop(), Unknown):
                raise item
            self._steps += 1
            pending += (
                item.values() if isinstance(item, dict) else item if isinstance(item, list | tuple) else ()
            )

    def known(self, node: ast.expr, names: dict[str, Any]) -> Any:
        """As `value`, but a module's member that is not in the library is unknown too."""
        if isinstance(found := self.value(node, names), Imported):
            raise Unknown(node.lineno)
        return found

    def _items(self, nodes: Sequence[ast.expr], names: dict[str, Any]) -> Iterator[Any]:
        for node in nodes:
            yield from (
                self.known(node.value, names) if isinstance(node, ast.Starred) else [self.known(node, names)]
            )

    def _Constant(self, node: ast.Constant, _: object) -> Any:
        return node.value

    def _Name(self, node: ast.Name, names: dict[str, Any]) -> Any:
        return names.get(node.id, Imported(f"builtins.{node.id}"))

    def _List(self, node: ast.List, names: dict[str, Any]) -> Any:
        return list(self._items(node.elts, names))

    def _Tuple(self, node: ast.Tuple, names: dict[str, Any]) -> Any:
        return tuple(self._items(node.elts, names))

    def _Dict(self, node: ast.Dict, names: dict[str, Any]) -> Any:
        found: dict[Any, Any] = {}
        for key, value in zip(node.keys, self._items(node.values, names), strict=True):
            found.update({self.known(key, names): value} if key else value)
        return found

    def _JoinedStr(self, node: ast.JoinedStr, names: dict[str, Any]) -> Any:
        return "".join(self._items(node.values, names))

    def _FormattedValue(self, node: ast.FormattedValue, names: dict[str, Any]) -> Any:
        is_plain = node.conversion == -1 and not node.format_spec
        return str(self.known(node.value, names)) if is_plain else Unknown(node.lineno)

    def _BinOp(self, node: ast.BinOp, names: dict[str, Any]) -> Any:
        return _OPERATORS[type(node.op)](*self._items([node.left, node.right], names))

    def _Compare(self, node: ast.Compare, names: dict[str, Any]) -> Any:
        (test,) = node.ops
        return _OPERATORS[type(test)](*self._items([node.left, *node.comparators], names))

    def _UnaryOp(self, node: ast.UnaryOp, names: dict[str, Any]) -> Any:
        return _OPERATORS[type(node.op)](self.known(node.operand, names))

    def _BoolOp(self, node: ast.BoolOp, names: dict[str, Any]) -> Any:
        for operand in node.values:
            if bool(found := self.known(operand, names)) == isinstance(node.op, ast.Or):
                break
        return found

    def _IfExp(self, node: ast.IfExp, names: dict[str, Any]) -> Any:
        return self.value(node.body if self.known(node.test, names) else node.orelse, names)

    def _Subscript(self, node: ast.Subscript, names: dict[str, Any]) -> Any:
        return self.known(node.value, names)[self.known(node.slice, names)]

    def _Slice(self, node: ast.Slice, names: dict[str, Any]) -> Any:
        return slice(*(each and self.known(each, names) for each in (node.lower, node.upper, node.step)))

    def _ListComp(self, node: ast.ListComp, names: dict[str, Any]) -> Any:
        (loop,) = node.generators
        name = loop.target.id  # type: ignore[attr-defined]
        scopes = ({**names, name: item} for item in self.known(loop.iter, names))
        return [self.known(node.elt, each) for each in scopes if all(self._items(loop.ifs, each))]

    _GeneratorExp = _ListComp

    def _Attribute(self, node: ast.Attribute, names: dict[str, Any]) -> Any:
        owner = self.value(node.value, names)
        if isinstance(owner, Imported):
            return Imported(f"{owner.name}.{node.attr}")
        if isinstance(owner, PurePosixPath) and node.attr in ("resolve", "absolute"):
            return lambda: PurePosixPath(absolute(owner))
        if isinstance(owner, PurePosixPath) and node.attr in ("glob", "rglob"):
            top = owner / "**" if node.attr == "rglob" else owner
            return lambda pattern: [*map(PurePosixPath, self._library["glob.glob"](top / pattern, True))]
        return getattr(owner, node.attr) if node.attr in _METHODS[type(owner)] else Unknown(node.lineno)

    def _Call(self, node: ast.Call, names: dict[str, Any]) -> Any:
        function = self.known(node.func, names)
        options: dict[str, Any] = {}
        for keyword in (each for each in node.keywords if each.arg not in _WITHOUT_EFFECT):
            value = self.known(keyword.value, names)
            options.update({keyword.arg: value} if keyword.arg else value)
        return function(*self._items(node.args, names), **options)
