"""The defines, flags and libraries of one recorded program or library, as settings."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from hipgen.compile.nvcc.options import options as nvcc_options
from hipgen.compile.nvidia_files import library_name
from hipgen.record.journal import Compiled, Linked
from hipgen.record.places import Places

Table = dict[str, Any]
# The build type, CMake or hipgen decides these, or they only concern warnings and the old build's folders.
_DECIDED_ELSEWHERE = re.compile(
    r"-O[0-3sg]?$|-g(?!cc)|-W(?![alp],)|-w$|-pedantic|-f(?:no-)?(?:PIC|pic|PIE|pie|diagnostics|color|lto|fat-lto)"
    r"|-std=(?:c|gnu)\+\+|-pthread$|-fopenmp|-m64$|-pipe$|-Winvalid-pch|-f\w+-prefix-map|-rdynamic$|-v$"
)
_DEFINES_OF_THE_BUILD = re.compile(r"NDEBUG(=.*)?|NVCC|__CUDACC__|__NVCC__")
_KEPT_NVCC_OPTIONS = (
    *("use_fast_math", "ftz", "prec-div", "prec-sqrt", "fmad", "ptxas-options", "maxrregcount", "restrict"),
    *("extra-device-vectorization", "ftemplate-depth", "no-exceptions"),
)
# hipgen links these by itself where an include asks for them.
_COME_WITH_THE_COMPILER = ("m", "c", "stdc++", "gcc", "gcc_s", "rt", "pthread", "dl")
_LINKS = {"gomp": "openmp", "omp": "openmp"}
_LINK_FLAGS_OF_THE_BUILD = re.compile(
    r"-shared$|-pie$|-fopenmp|-pthread$|-Xlinker$|.*(?:rpath|soname|whole-archive|-group|as-needed|-O\d$|--dependency-file"
    r"|-B(?:static|dynamic)|-z,relro|--no-undefined|--allow-shlib|-h,)"
)
_SYSTEM_LIBRARIES = re.compile(r"(?:/usr)?/lib(?:64)?(?:/[\w-]+-linux-gnu)?|/usr/lib/gcc/.*")
_OF_PYTHON = re.compile(r".*/(?:include/python3[^/]*|site-packages/.*|dist-packages/.*)")
_STANDARDS = {"0x": 11, "1y": 14, "1z": 17, "2a": 20, "2b": 23}


def compile_options(
    sources: Sequence[Compiled], places: Places, patterns: Callable[[list[str]], list[str]]
) -> Table:
    """What all sources share is the target's, and the rest goes into `files` entries."""
    on_host = [each for each in sources if each.language != "cuda"]
    on_device = [each for each in sources if each.language == "cuda"]
    own = {
        "defines": {each.source: _defines(each, places) for each in sources},
        "flags": {each.source: _host_flags(each, places) for each in on_host},
        "nvcc_flags": {each.source: _nvcc_flags(each, places) for each in on_device},
    }
    table: Table = {}
    extras: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for key, by_source in own.items():
        shared = common(by_source.values())
        table[key] = _words(shared)
        for source, units in by_source.items():
            if rest := [unit for unit in units if unit not in shared]:
                extras[source][key] = tuple(_words(rest))
    grouped = defaultdict(list)
    for source, extra in extras.items():
        grouped[tuple(extra.items())].append(places.in_project(source))
    table["files"] = [
        {"paths": patterns(paths), **{key: list(words) for key, words in extra}}
        for extra, paths in grouped.items()
    ]
    table["asserts"] = (
        not any(define.startswith("NDEBUG") for each in sources for define in each.defines) or None
    )
    return table


def standard_of(sources: Iterable[Compiled]) -> int | None:
    named = [
        word.rpartition("++")[2]
        for each in sources
        for word in (*each.flags, *(f"-std={value}" for value in each.nvcc_options.get("std", ())))
        if word.startswith("-std=") and "++" in word
    ]
    years = [_STANDARDS.get(year) or int(year) for year in named]
    return max((year if year in range(11, 24) else 11 for year in years), default=None)


def include_folders(sources: Iterable[Compiled], places: Places, generated: Iterable[str]) -> list[str]:
    """Those that hold something, and that hipgen does not find by itself."""
    made = [f"{os.path.dirname(path)}/" for path in generated]
    kept = []
    for folder in dict.fromkeys(folder for each in sources for folder in each.include_dirs):
        path = places.in_project(folder)
        if places.relative(folder) is None:
            is_found_anyway = os.path.exists(f"{folder}/cuda_runtime_api.h") or _OF_PYTHON.fullmatch(folder)
            is_useful = (
                os.path.isdir(folder)
                and not is_found_anyway
                and folder not in ("/usr/include", "/usr/local/include")
            )
        elif places.is_in_build_folder(folder):
            is_useful = any(each.startswith(f"{path}/") for each in made)
        else:
            is_useful = os.path.isdir(folder)
        kept += [path] if is_useful else []
    return kept


def link_options(
    link: Linked | None, sources: Sequence[Compiled], places: Places, of_cuda: Iterable[str]
) -> Table:
    flags = [*(link.flags if link else ()), *(flag for each in sources for flag in each.flags)]
    links = ["openmp"] if any(flag.startswith("-fopenmp") for flag in flags) else []
    links += ["threads"] if "-pthread" in flags else []
    libraries, unwanted = [], {*of_cuda, *_COME_WITH_THE_COMPILER}
    for item in (each for each in (link.foreign if link else ()) if not places.is_made(each)):
        name = (
            item[2:].removesuffix("_static")
            if item.startswith("-l")
            else library_name(os.path.basename(item))
        )
        if name in _LINKS:
            links.append(_LINKS[name])
        elif name not in unwanted and not name.startswith("python3"):
            is_usual = name and _SYSTEM_LIBRARIES.fullmatch(os.path.dirname(item))
            libraries.append(
                f"-l{name}" if is_usual else item if item.startswith("-l") else places.in_project(item)
            )
    folders = [
        folder
        for folder in (link.folders if link else ())
        if not _SYSTEM_LIBRARIES.fullmatch(folder)
        if any(os.path.exists(f"{folder}/lib{item[2:]}{end}") for item in libraries for end in (".so", ".a"))
    ]
    return {
        "links": list(dict.fromkeys(links)),
        "link_libraries": list(
            dict.fromkeys([*(f"-L{places.in_project(each)}" for each in folders), *libraries])
        ),
        "link_flags": [
            places.with_placeholders(flag) for flag in _link_flags(link.flags if link else [], link)
        ],
    }


def common(lists: Iterable[Sequence[Any]]) -> list[Any]:
    """The items that all have, in the order of the first."""
    first, *others = list(lists) or [[]]
    return [item for item in dict.fromkeys(first) if all(item in other for other in others)]


def _words(units: Iterable[tuple[str, ...]]) -> list[str]:
    return [word for unit in units for word in unit]


def _defines(source: Compiled, places: Places) -> list[tuple[str, ...]]:
    kept = (define for define in dict.fromkeys(source.defines) if not _DEFINES_OF_THE_BUILD.fullmatch(define))
    return [(places.with_placeholders(define),) for define in kept]


def _host_flags(source: Compiled, places: Places) -> list[tuple[str, ...]]:
    """A flag stays together with its value."""
    units: list[tuple[str, ...]] = []
    for word in map(places.with_placeholders, source.flags):
        if units and (not word.startswith("-") or units[-1][-1].startswith("-X")):
            units[-1] += (word,)
        else:
            units.append((word,))
    return [unit for unit in units if not _DECIDED_ELSEWHERE.match(unit[0]) and "cmake_pch" not in unit[-1]]


def _nvcc_flags(source: Compiled, places: Places) -> list[tuple[str, ...]]:
    def spelled(name: str, value: str) -> str:
        return f"--{name}={value}" if nvcc_options()[f"--{name}"].takes else f"--{name}"

    own = [
        (spelled(name, value),) for name in _KEPT_NVCC_OPTIONS for value in source.nvcc_options.get(name, ())
    ]
    for_host = (
        unit
        for unit in _host_flags(source, places)
        if not unit[0].startswith(("-std=", "-fno-exceptions", "-ftemplate-"))
    )
    escaped = (
        unit
        if unit[0] == "-include"
        else ("-Xcompiler=" + ",".join(word.replace(",", "\\,") for word in unit),)
        for unit in for_host
    )
    return [*own, *escaped]


def _link_flags(words: Sequence[str], link: Linked | None) -> Iterator[str]:
    joined = re.sub(r"-Xlinker\0", "-Wl,", "\0".join(words)).split("\0") if words else []
    follows_dropped = False
    for word in joined:
        is_dropped = bool(_LINK_FLAGS_OF_THE_BUILD.match(word)) or (
            follows_dropped and not word.startswith("-Wl,-")
        )
        follows_dropped = is_dropped and word.endswith(("rpath", "soname", "rpath-link"))
        if not is_dropped:
            yield re.sub(r"(?<=-script[=,])(?!/)", lambda _: f"{link.folder}/" if link else "", word)
