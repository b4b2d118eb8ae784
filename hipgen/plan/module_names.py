"""The name of a Python module whose source leaves it to the preprocessor."""

from __future__ import annotations

from collections.abc import Iterable

from hipgen.cxx.conditionals import conditionals, enclosing, possible
from hipgen.cxx.macros import UNDEFINED, Macro, from_command_line, parse_definition
from hipgen.cxx.source import Source
from hipgen.scan.tree import Tree


def possible_names(path: str, defines: Iterable[str], tree: Tree) -> list[str]:
    """With these defines. There are several only if an included file may define what decides."""
    facts = tree.facts[path]
    if not facts.module_choices:
        return [facts.python_module[1]] if facts.python_module else []
    elsewhere = {name for each in tree.includes.reach([path]) - {path} for name in tree.facts[each].macros}
    macros: dict[str, Macro | None] = {**dict.fromkeys(elsewhere), **from_command_line(defines)}
    chains = conditionals(Source(facts.module_choices))
    is_open: dict[int, bool] = {}  # by the start of a branch, as the macros stood at its `#if`
    names, offset = [], 0
    for line in facts.module_choices.splitlines(keepends=True):
        branch = chains.branch_at(offset)
        offset += len(line)
        if line.startswith(b"#if") and (opened := chains.branch_at(offset)):
            taken = possible(opened.chain, lambda name: macros.get(name, UNDEFINED))
            is_open |= {each.start: each in taken for each in opened.chain}
        if not all(is_open[each.start] for each in enclosing(branch)):
            continue
        if line.startswith(b"#define") and (defined := parse_definition(line.removeprefix(b"#define"))):
            macros[defined[0]] = defined[1]
        elif line.startswith(b"#undef"):
            macros[line.removeprefix(b"#undef").strip().decode()] = UNDEFINED
        elif not line.startswith(b"#"):
            macro = macros.get(name := line.strip().decode())
            names.append(macro.body if macro and macro.body.isidentifier() else name)
    return list(dict.fromkeys(names))
