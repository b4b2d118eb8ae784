"""What a tree without a `setup.py` leaves open about its PyTorch extension."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.plan.model import Group, Target, TargetType
from hipgen.scan import Scan
from hipgen.settings.model import Settings, Strings

# PyTorch's builder defines this macro as the module's name.
NAME_MACRO = "TORCH_EXTENSION_NAME"
USUAL_NAME = "_C"


def operator_library(loose: Collection[str], starts: Mapping[str, TargetType], scan: Scan) -> list[str]:
    """The source that stands for the shared object which `torch.ops.load_library` loads, if one is needed.

    Where the tree has a module or a program, that links the operators. In PyTorch's own tree, its headers
    are not from outside.
    """
    tree = scan.tree
    if not scan.uses_torch or any(kind != "test" for kind in starts.values()):
        return []
    registering = [path for path in loose if b"TORCH_LIBRARY" in tree.facts[path].mentions]
    outside = (edge for path in tree.includes.reach(registering) for edge in tree.outside_includes[path])
    return registering[:1] if any(edge.spelling.startswith("torch/") for edge in outside) else []


def name_define(group: Group, defines: Strings, scan: Scan) -> Strings:
    """The macro's definition, for a module that is named by it and does not get it from the settings."""
    entries = (scan.tree.facts[path].python_module for path in group.entries)
    is_wanted = any(entry and entry[1] == NAME_MACRO for entry in entries)
    if not is_wanted or any(define.partition("=")[0] == NAME_MACRO for define in defines):
        return ()
    stated = group.settings.output.rpartition(".")[2] if group.settings else ""
    return (f"{NAME_MACRO}={stated or USUAL_NAME}",)


def guessed_names(targets: Sequence[Target], settings: Settings) -> Iterator[Diagnostic]:
    guess = f"{NAME_MACRO}={USUAL_NAME}"
    is_stated = guess in settings.all_defines() or any(each.output for each in settings.targets.values())
    for path in sorted({each.entry for each in targets if guess in each.defines and not is_stated}):
        message = f"nothing defines {NAME_MACRO}, so hipgen guessed that the module is named {USUAL_NAME}"
        remedy = f'add defines = ["{NAME_MACRO}=NAME"] to hipgen.toml'
        yield Diagnostic(path, 0, "warning", "unset-macro", message, remedy)
