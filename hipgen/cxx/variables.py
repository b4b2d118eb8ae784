"""Finds the uses of variables of one type, by the declaration that is in scope at each use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hipgen.cxx.declarations import Declarator, declarators, is_declared
from hipgen.cxx.scopes import scopes, statement_end
from hipgen.cxx.source import MEMBER_ACCESS, Source

_SOME_OTHER_TYPE = 0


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

    def _resolved(self, mentions: Sequence[int]) -> Mapping[int, int]:
        """One sweep over the mentions of a name, with the declarations in scope on a stack."""
        source, blocks = self._source, scopes(self._source)
        declarations = {index for index in mentions if index in self.declared or is_declared(source, index)}
        members = sorted(index for index in declarations if self._is_member(index))
        own_members = {blocks.around(index).brace: index for index in members}
        member = self._agreed(members)
        anywhere = self._agreed(sorted(declarations))
        in_scope: list[tuple[int, int]] = []  # a declaration, and the offset at which its scope ends
        found = {}
        for index in mentions:
            while in_scope and in_scope[-1][1] <= source.starts[index]:
                in_scope.pop()
            if index in declarations:
                in_scope.append((index, self._scope_end(index)))
            elif source.tokens[index - 1] in MEMBER_ACCESS:
                found[index] = member
            elif source.in_directive(index) and not (in_scope and source.in_directive(in_scope[-1][0])):
                found[index] = anywhere  # a macro may be expanded in any scope
            else:
                # A method sees the members that come after it, and may be defined outside its class.
                function = blocks.function_around(index)
                owner = blocks.around(function.brace).brace if function else 0
                nearest = in_scope[-1][0] if in_scope else member
                found[index] = own_members[owner] if owner in own_members and nearest < owner else nearest
        return found

    def _agreed(self, declarations: Sequence[int]) -> int:
        """One that stands for all of them, if they all have the same type."""
        tokens = self._source.tokens
        types = {tokens[self.declared[each][0]] if each in self.declared else b"" for each in declarations}
        return declarations[0] if len(types) == 1 else _SOME_OTHER_TYPE

    def _is_member(self, name: int) -> bool:
        source = self._source
        return source.tokens[source.arounds[name]] == b"{" and scopes(source).around(name).kind == "class"

    def _scope_end(self, name: int) -> int:
        source = self._source
        bracket = source.arounds[name]
        if source.tokens[bracket] == b"(":
            return source.end(statement_end(source, source.partners[bracket]))
        if source.in_directive(name) and not bracket:
            return source.end(source.tokens.index(b"", name))
        block = scopes(source).around(name)
        return len(source.code) if block.kind in ("global", "namespace") else scopes(source).end(block)
