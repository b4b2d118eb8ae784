"""The layer and the toolkit's names as C, for a program that compiles CUDA source while it runs.

`templates/compat/hipgen/rtc/tables.h` declares what is written here.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.compat_headers import INCLUDE_FOLDER
from hipgen.catalog.names import USER, NameTable
from hipgen.catalog.rules import load_list, load_rules
from hipgen.catalog.vocabulary import Vocabulary, header_rule
from hipgen.compile.recipe import Recipe
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source

_FOR_KERNELS = re.compile(
    r"warp/intrinsics|groups/|ptx/|tensor/|images/(?:textures|surfaces|handles)|runtime/clocks"
    r"|math/(?!host_functions|vector_)|language/(?!\w+_features|host_unit)|std/(?!backports|annotated_ptr)"
)
# These come before any source. A macro can paste their names together, so that no scan would find them.
_ALWAYS = ("warp/intrinsics", "language/attributes")
# hipRTC has ROCm's headers built in. The parts with a switch are left out unless a source includes them.
_BUILT_IN = {
    **dict.fromkeys(["hip/hip_runtime.h", "hip/hip_runtime_api.h", "hip/hip_vector_types.h"], ""),
    **dict.fromkeys(["hip/library_types.h", "hip/hip_math_constants.h"], ""),
    "hip/hip_fp16.h": "HIPGEN_RTC_HALF",
    "hip/hip_complex.h": "HIPGEN_RTC_COMPLEX",
}
_STANDARD_LIBRARY = "std/standard_library"
_FREESTANDING = re.compile(
    r"cuda/(?:std/(?:type_traits|limits|utility|cstdint|cstddef|cassert|version)|version)"
)
_GUARD = re.compile(r"\w+_H_?")
# A source's own overload, such as atomicMax for float, would collide with HIP's. So it gets another name,
# under which this leads to HIP's where the source has none that fits as well.
_OWN_OVERLOAD = """template <class... Values>
__device__ inline auto hipgen_own_{0}(Values... values) -> decltype({0}(values...)) {{
  return {0}(values...);
}}
#define {0} hipgen_own_{0}
"""


class Row(NamedTuple):
    """See `hipgen_rtc_name`."""

    switches: str = ""
    includes: str | None = ""
    macros: str = ""


class _Layer:
    """The headers that serve kernels, without their includes of the system's headers."""

    def __init__(self) -> None:
        self.texts = {f"rtc/{path.stem}": path.read_bytes() for path in (TEMPLATES / "rtc").glob("*.h")}
        self.texts[_STANDARD_LIBRARY] = b"\n"
        self._switches = {"": set[str](), _STANDARD_LIBRARY: {"HIPGEN_RTC_LIBCUDACXX"}}
        folder = INCLUDE_FOLDER / "hipgen"
        topics = (path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.h"))
        for topic in (*filter(_FOR_KERNELS.match, topics), "math/vector_operators", "version"):
            self.switches(topic)

    def switches(self, topic: str) -> set[str]:
        """Those that a header needs, also through its includes."""
        if topic not in self._switches:
            found = self._switches[topic] = set()
            text = (INCLUDE_FOLDER / f"hipgen/{topic}.h").read_bytes()
            for include in list(includes(Source(text)))[::-1]:
                spelling = include.spelling.decode()
                if not include.is_angled:
                    found |= self.switches(posixpath.normpath(f"{topic}/../{spelling.removesuffix('.h')}"))
                else:
                    found |= {_BUILT_IN.get(spelling, "")} - {""}
                    stand_in = b"stdint.h" if spelling == "stdint.h" else b"nothing.h"
                    text = text[: include.start] + b"hipgen/rtc/" + stand_in + text[include.end :]
            self.texts[topic] = text
        return self._switches[topic]


def with_tables(header: str, table: NameTable) -> str:
    """A generated header, followed by the tables if it includes the function that needs them."""
    return f"{header}\n{_tables(table)}\n" if "hipgen/rtc/compile.h" in header else header


def _tables(table: NameTable) -> str:
    layer = _Layer()
    rows = {**dict(_name_rows(table, layer)), **dict(_header_rows(table, layer))}
    rows[""] = _always(rows, Vocabulary.of(table))
    headers = {f"hipgen/{topic}.h": text.decode() for topic, text in sorted(layer.texts.items())}
    names = ",\n".join(f"{{{_literals([word, *rows[word]], ', ')}}}" for word in sorted(rows))
    flags = " ".join(Recipe().flags(device=True))
    return f"""#if defined(HIPGEN_TRANSLATES_AT_RUN_TIME) && !defined(HIPGEN_HAS_RTC_TABLES)
#define HIPGEN_HAS_RTC_TABLES
__extension__ __attribute__((weak)) const struct hipgen_rtc_tables* hipgen_rtc_get_tables(void) {{
static const struct hipgen_rtc_name names[] = {{\n{names}}};
static const char* const header_names[] = {{\n{_literals(headers)}}};
static const char* const headers[] = {{\n{_literals(headers.values())}}};
static const struct hipgen_rtc_tables tables = {{
names, {len(rows)}, header_names, headers, {len(headers)}, {_literals([flags])}}};
return &tables;
}}
#endif"""


def _name_rows(table: NameTable, layer: _Layer) -> Iterator[tuple[str, Row]]:
    words, own_overloads = Vocabulary.of(table), load_list("own_overloads")
    for word in {*words.renames, *words.topics, *own_overloads}:
        name, twin, topic = word.decode(), words.renames.get(word, b"").decode(), words.topics.get(word, "")
        entry = table.names.get(name)
        is_for_kernels = (
            _FOR_KERNELS.match(topic) if topic else not entry or entry.library in ("cudart", USER)
        )
        if not is_for_kernels or twin.startswith("__HIPCC"):  # after_layer.h gives the compiler's macros
            continue
        macros = f"#ifndef {name}\n#define {name} {twin}\n#endif\n" if twin else ""
        if word in own_overloads:
            macros = _OWN_OVERLOAD.format(name)
        # A source that has not included <cuda_fp16.h> may have its own functions of those names.
        conditions = [twin] if _GUARD.fullmatch(twin) else sorted(layer.switches(topic))
        yield name, Row("", _only_if(conditions, _include(topic)), _only_if(conditions, macros))


def _header_rows(table: NameTable, layer: _Layer) -> Iterator[tuple[str, Row]]:
    supplied = [name.strip("<>") for name in load_rules() if name.startswith("<")]
    for spelling in {*table.headers, *supplied, "cuda/"}:
        twin, topic = header_rule(table, spelling) or ("", "")
        if twin.startswith("hipgen/"):
            topic = twin.removeprefix("hipgen/").removesuffix(".h")
        is_there = twin in _BUILT_IN or (twin.startswith("hipgen/") and _FOR_KERNELS.match(topic))
        if not is_there or (topic == _STANDARD_LIBRARY and not _FREESTANDING.fullmatch(spelling)):
            yield f"<{spelling}", Row(includes=None)
            continue
        topic = topic if _FOR_KERNELS.match(topic) else ""
        switches = {_BUILT_IN.get(twin, ""), *layer.switches(topic)} - {""}
        yield f"<{spelling}", Row("".join(f"#define {each}\n" for each in sorted(switches)), _include(topic))


def _always(rows: dict[str, Row], words: Vocabulary) -> Row:
    names = sorted(word.decode() for word, topic in words.topics.items() if topic in _ALWAYS)
    return Row("", "".join(map(_include, _ALWAYS)), "".join(rows.pop(name).macros for name in names))


def _include(topic: str) -> str:
    return f"#include <hipgen/{topic}.h>\n" if topic else ""


def _only_if(macros: list[str], lines: str) -> str:
    condition = " && ".join(f"defined({each})" for each in macros)
    return f"#if {condition}\n{lines}#endif\n" if condition and lines else lines


_ESCAPES: Mapping[int, str] = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "?": "\\?"})


def _literals(texts: Iterable[str | None], separator: str = ",\n") -> str:
    return separator.join("NULL" if text is None else f'"{text.translate(_ESCAPES)}"' for text in texts)
