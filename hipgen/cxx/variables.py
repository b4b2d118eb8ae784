"""Finds the uses of variables of one type, by the declaration that is in scope at each use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hipgen.cxx.declarations import Declarator, declarators, is_declared, qualifier_of
from hipgen.cxx.scopes import outside_brackets, scopes, statement_end
from hipgen.cxx.source import MEMBER_ACCESS, Source

_SOME_OTHER_TYPE = 0
_DEEPEST = 64


class Variables:
    """Those that are declared with these tokens as their type. Functions count by their result."""

    def __init__(self, source: Source, types: Iterable[int]) -> None:
        self._source = source
        self.declared: dict[int, tuple[int, Declarator]] = {}  # by name: the type, and the declarator
        for type_name in types:
            if type_name in self.declared:
                continue
            end = type_name
            while source.tokens[end + 1] == b">" and end - type_name < 2:  # a container of the type
                end += 1
            for declarator in declarators(source, end):
                if declarator.name:
                    found = declarator._replace(is_pointer=True) if end != type_name else declarator
                    self.declared.setdefault(declarator.name, (type_name, found))

    def uses(self) -> Iterator[tuple[int, int, Declarator]]:
        """Each use, with the type and the declarator that it refers to."""
        source = self._source
        by_name = defaultdict(list)
        for index in source.find({source.tokens[name] for name in self.declared}):
            by_name[source.tokens[index]].append(index)
        for mentions in by_name.values():
            for use, declaration in self._resolved(mentions).items():
                if declaration in self.declared:
                    yield use, *self.declared[declaration]

    def whole_value(self, use: int, declarator: Declarator) -> int:
        """The last token of `v`, `v[i]` or `*v`, if that is one value of the type, and otherwise 0."""
        source, last = self._source, use
        depth, wanted = int(source.tokens[use - 1] == b"*"), len(declarator.extents) + declarator.is_pointer
        while source.tokens[last + 1] == b"[" and depth <= wanted:
            last, depth = source.partners[last + 1], depth + 1
        return last if depth == wanted or (depth, wanted, last) == (1, 0, use) else 0  # `a * v` is a product

    def _resolved(self, mentions: Sequence[int]) -> Mapping[int, int]:
        """One sweep over the mentions of a name, with the local declarations in scope on a stack."""
        source, blocks = self._source, scopes(self._source)
        declarations = {index for index in mentions if index in self.declared or is_declared(source, index)}
        named = [index for index in mentions if index in declarations and not self._is_local(index)]
        by_scope: dict[bytes | None, int] = {blocks.around(index).name: index for index in named}
        member = self._agreed([index for index in named if blocks.around(index).kind == "class"])
        anywhere, inherited = self._agreed(sorted(declarations)), self._agreed(named)
        in_scope: list[tuple[int, int]] = []  # a declaration, and the offset at which its scope ends
        found = {}
        for index in mentions:
            while in_scope and in_scope[-1][1] <= source.starts[index]:
                in_scope.pop()
            if index in declarations:
                in_scope += [(index, self._scope_end(index))] if self._is_local(index) else []
            elif source.tokens[index - 1] in MEMBER_ACCESS:
                found[index] = member
            elif source.tokens[index - 1] == b"::":
                found[index] = by_scope.get(source.tokens[qualifier_of(source, index)], _SOME_OTHER_TYPE)
            elif in_scope and source.in_directive(in_scope[-1][0]) == source.in_directive(index):
                found[index] = in_scope[-1][0]
            elif source.in_directive(index):
                found[index] = anywhere  # a macro may be expanded in any scope
            else:
                owners = (name for name in self._scopes_around(index) if name in by_scope)
                found[index] = by_scope.get(next(owners, None), inherited)
        return found

    def _scopes_around(self, index: int) -> Iterator[bytes]:
        """The classes and namespaces, the innermost first. A method may be defined outside its class."""
        source, blocks = self._source, scopes(self._source)
        function = blocks.function_around(index)
        head = function.head if function else range(max(source.begins[index], index - _DEEPEST), index)
        yield from (
            source.tokens[qualifier]
            for at in outside_brackets(source, head)
            if source.tokens[at] == b"(" and (qualifier := qualifier_of(source, at - 1))
        )
        block = blocks.around(function.brace if function else index)
        for _ in range(_DEEPEST):
            yield block.name
            if not block.brace:
                break
            block = blocks.around(block.brace)

    def _agreed(self, declarations: Sequence[int]) -> int:
        """One that stands for all of them, if they all have the same type."""
        tokens = self._source.tokens
        types = {tokens[self.declared[each][0]] if each in self.declared else b"" for each in declarations}
        return declarations[0] if len(types) == 1 else _SOME_OTHER_TYPE

    def _is_local(self, name: int) -> bool:
        source = self._source
        is_parameter = source.tokens[source.arounds[name]] == b"("
        return is_parameter or source.in_directive(name) or scopes(source).around(name).kind == "code"

    def _scope_end(self, name: int) -> int:
        source = self._source
        bracket = source.arounds[name]
        if source.tokens[bracket] == b"(":
            return source.end(statement_end(source, source.partners[bracket]))
        if source.in_directive(name) and not bracket:
            return source.end(source.tokens.index(b"", name))
        return scopes(source).end(scopes(source).around(name))
