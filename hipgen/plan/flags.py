"""The flags of a target or a single source on one backend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from hipgen.base.errors import InputError
from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import Backend
from hipgen.compile.recipe import Recipe
from hipgen.settings import Config
from hipgen.settings.model import Options, Strings

# Every Clang from this one on takes the flags that are spelled for it.
_OLDEST_CLANG = 15
_patterns = cache(Patterns)


def refuse_wrong_nvcc_flags(config: Config) -> None:
    tables = config.settings.all_options()
    for given in {
        *(each.nvcc_flags for each in tables),
        *(e.nvcc_flags for each in tables for e in each.files),
    }:
        try:
            _ = given and _translated(given)
        except InputError as error:
            raise config.error(("nvcc_flags",), f"is wrong: {error}", error.diagnostic.remedy) from None


def from_nvcc(flags: Strings, backend: Backend) -> Strings:
    """nvcc's flags as the backend's GPU compiler takes them."""
    return _for_clang(flags) if flags and backend == "rocm" else flags


@cache
def _for_clang(flags: Strings) -> Strings:
    plain, given = (_units(_translated(each)) for each in ((), flags))
    usual = list(plain)
    return tuple(word for unit in given if unit not in usual and not _is_implied(unit[0]) for word in unit)


@cache
def _translated(flags: Strings) -> list[str]:
    from hipgen.compile.nvcc import flags as nvcc
    from hipgen.compile.nvcc.arguments import parse

    call = parse(flags)
    nvcc.refuse_what_cannot_be_kept(call)
    command = nvcc.command_for(call, nvcc.as_host_call(call), "", "cuda", _OLDEST_CLANG)
    return [*command.flags, *(f"-D{define}" for define in command.defines)]


def _units(words: Iterable[str]) -> Iterator[Strings]:
    """A flag that is for one of Clang's passes stays with the word that says so."""
    rest = iter(words)
    for word in rest:
        yield (word, next(rest)) if word.startswith("-Xarch_") else (word,)


def implied_defines(flags: Strings) -> Strings:
    """The macros that nvcc's flags stand for. Host files must agree with device files on those."""
    return tuple(flag[2:] for flag in _translated(flags) if _is_implied(flag)) if flags else ()


def _is_implied(flag: str) -> bool:
    return flag.startswith(f"-D{Recipe().per_thread_macro}")


def of_source(path: str, is_device: bool, tables: Sequence[Options], backend: Backend) -> Strings:
    """What the `files` entries give one source."""
    flags: list[str] = []
    for entry in (entry for table in tables for entry in table.files if path in _patterns(entry.paths)):
        flags += [f"-D{define}" for define in entry.defines]
        if is_device and implied_defines(entry.nvcc_flags) and backend == "rocm":
            flags += [f"-D{each}" for each in Recipe().per_thread_defines] + [*Recipe().per_thread_flags]
        flags += from_nvcc(entry.nvcc_flags, backend) if is_device else entry.flags
    return tuple(flags)
