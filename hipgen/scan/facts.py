"""Reads one file into the facts that later stages need. They depend on nothing but its bytes."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection
from typing import Any, NamedTuple

from hipgen.catalog.knowledge import words_of
from hipgen.cxx import lexer
from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.includes import includes
from hipgen.cxx.launches import launches
from hipgen.cxx.source import Source
from hipgen.port.constant_variables import TAKING_A_SYMBOL, constants, symbol_names
from hipgen.port.declared_spaces import DeclaredSpaces, declared_spaces
from hipgen.port.device_runtime import device_runtime_uses
from hipgen.port.module_files import module_files
from hipgen.port.translator import Translator
from hipgen.scan import cases, module_entries
from hipgen.scan.branches import ALWAYS, MAYBE, NEVER, Branches, divide
from hipgen.scan.definitions import Definition, linkage
from hipgen.scan.mentions import mentions
from hipgen.scan.outline import outline, wrappers

Names = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]
Words = frozenset[bytes]
# Plain tuples, so that facts go to the cache and between processes without conversion.
Include = tuple[str, bool, int, str]  # spelling, in angle brackets, line, guard

ARGUMENT = "*"
_FEW = 16
_AS_A_PATH = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
_BENCHMARK_MAIN = b"BENCHMARK_MAIN"
_DEVICE_VARIABLES = frozenset({b"__device__", b"__constant__", b"__managed__"})
BOOST_MAIN = ("BOOST_TEST_MODULE", "BOOST_TEST_MAIN", "BOOST_AUTO_TEST_MAIN")
_MACROS_THAT_ADD_MAIN = {"CATCH_CONFIG_MAIN", "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN", *BOOST_MAIN}
_DEVICE_WORDS = frozenset({b"__global__", b"__syncthreads", b"hipLaunchKernelGGL"})
_STEERED = frozenset({b"__CUDA_ARCH__", b"CUDA_VERSION", b"CUDART_VERSION"})
_MAIN = re.compile(rb"main\s*\(")
_LOOKS_LIKE_CODE = re.compile(
    rb'[;{}][ \t\r]*$|\)\s*\{|#\s*(?:include\s*[<"]|define|if|pragma)', re.MULTILINE
)
_BRACED_VARIABLE = re.compile(rb"\$\{\w+\}")
_MACRO_NAME = re.compile(rb"\s*(\w+)(?:\(\s*(\w+)\s*\))?")
_WITH_FILE = re.compile(rb"\s*(\w+)\s*\(\s*([\w/-]+\.[\w./+-]+)\s*\)")


class TellingWords:
    """The words that say something about a file."""

    def __init__(self, *, cuda: Words, hip: Words, translator: Translator) -> None:
        self.cuda, self.hip, self.translator = cuda, hip, translator
        words = (translator.trigger_words, module_entries.MACROS, _DEVICE_WORDS, _DEVICE_VARIABLES)
        self.among = lexer.WordSet(cuda.union(hip, [_BENCHMARK_MAIN], *words)).among


class Facts(NamedTuple):
    """A fact named `maybe_` stands only under an `#if`, where it is weak evidence."""

    includes: tuple[Include, ...] = ()
    computed_includes: Pairs = ()  # the X of `#include X`, and the file of `#include X(file)`
    probes: tuple[Include, ...] = ()  # the headers that `__has_include` asks for
    path_macros: Pairs = ()  # `#define X "file"`, with the quotes or brackets; a parameter is ARGUMENT
    macros: Names = ()
    undefined_macros: Names = ()
    tested_macros: Names = ()
    main_guard: str | None = None  # None without a `main`
    is_script: bool = False  # text with nothing of C's syntax, such as a makefile
    has_test_cases: bool = False
    block_macros: Names = ()  # those that stand before a block at namespace scope, as a test case's does
    macro_starts: Pairs = ()  # a macro that may make a test case, and one that its body uses
    python_module: tuple[str, str] | None = None  # binding library, module name
    module_choices: bytes = b""  # where directives decide that name: those, with the names among them
    cuda_names: Names = ()
    maybe_cuda: bool = False
    hip_names: Names = ()
    device_code: str = ""  # the token that needs a GPU compiler
    maybe_device_code: bool = False
    needs_device_link: bool = False
    openmp_pragmas: bool = False
    has_triggers: bool = False  # a rewrite or a check has work in it
    guards: tuple[Any, ...] = ()  # the fields of each `older_branches.Guard`
    names_cuda_version: bool = False
    has_pragma_once: bool = False
    own_defined: Names = ()
    own_declared: Names = ()
    declared_spaces: tuple[DeclaredSpaces, ...] = ()  # those of a header
    exports: Names = ()
    device_exports: Names = ()
    inlines: Names = ()
    prototypes: Names = ()
    classes: Names = ()
    wrappers: tuple[tuple[str, Names], ...] = ()  # inline function -> the prototypes here that it calls
    mentions: bytes = b""
    maybe_mentions: bytes = b""
    definitions: tuple[Definition, ...] = ()
    runs_by_itself: bool = False  # it may register something, although nothing calls it
    externs: Names = ()  # the variables that it declares
    scoped_classes: Names = ()  # `namespace::Class`, without templates and those of unnamed namespaces
    pasted: Names = ()  # the words beside a `##`
    uses: bytes = b""  # a header's mentions, outside its declarations
    module_files: Names = ()  # the files of device code that it loads, without their folders
    constants: Names = ()  # its `const __constant__` variables
    symbols: Names = ()  # the variables that it hands to the runtime as symbols


def extract(text: bytes, vocabulary: TellingWords, *, compiled: bool) -> Facts:
    """`compiled` files keep their mentions, to match them with the functions that other files define."""
    source, translator = Source(text), vocabulary.translator
    code, branches = source.code, divide(source)
    certain = b"\n".join([piece for piece, guard in branches.pieces if guard == ALWAYS])
    uncertain = b"\n".join([piece for piece, guard in branches.pieces if guard != ALWAYS])
    body = b"\n".join([piece for piece, _ in branches.pieces]) if uncertain else certain
    defines, undefines, pragmas = (branches.directives[name] for name in (b"define", b"undef", b"pragma"))
    weak = b"\n".join([uncertain, *(lexer.squeeze(line.rest) for line in defines)])
    shape = outline(body)

    sure = unsure = b""
    if compiled:
        sure = mentions(certain)
        unsure = weak and mentions(weak)
    sure_words = vocabulary.among(sure or certain)
    unsure_words = vocabulary.among(unsure or weak) if weak else set()
    all_words, tested = sure_words | unsure_words, lexer.words(branches.conditions)
    in_directives = vocabulary.among(b" ".join([branches.conditions, *(line.rest for line in undefines)]))
    defined, declared = translator.own_names(source, all_words) if all_words else ((), ())
    launched = {_guard_at(source, branches, each.opening) for each in launches(source)}
    macros, path_macros = _definitions(text, defines)
    exports = _names(shape.exports)
    adds_main = _BENCHMARK_MAIN in sure_words or not _MACROS_THAT_ADD_MAIN.isdisjoint(macros)
    linked = linkage(shape, branches.pieces, defines, compiled=compiled)
    python_module, module_choices = module_entries.find(code, body, sure_words, all_words, exports)
    return Facts(
        *_includes(source, branches),
        path_macros=path_macros,
        macros=macros,
        undefined_macros=_names([line.rest for line in undefines]),
        tested_macros=_names(tested),
        main_guard=_main_guard(branches) if shape.has_main else ALWAYS if adds_main else None,
        is_script=compiled and _is_script(code),
        has_test_cases=not cases.MACROS.isdisjoint(linked.block_macros),
        block_macros=_names(linked.block_macros),
        macro_starts=tuple(cases.macro_starts(defines)),
        python_module=python_module,
        module_choices=module_choices,
        cuda_names=_names(sure_words & vocabulary.cuda),
        maybe_cuda=not vocabulary.cuda.isdisjoint(unsure_words),
        hip_names=_names(sure_words & vocabulary.hip),
        device_code=_device_code(sure_words, is_launched=ALWAYS in launched),
        maybe_device_code=bool(_device_code(unsure_words, is_launched=bool(launched - {ALWAYS, NEVER}))),
        needs_device_link=_needs_device_link(
            source, branches, all_words, translator, is_launched=bool(launched)
        ),
        openmp_pragmas=any(line.rest.split()[:1] == [b"omp"] for line in pragmas),
        has_triggers=branches.has_dead_code or translator.has_work(source, all_words | in_directives),
        guards=tuple(set(map(tuple, translator.guards(source)))) if _STEERED & in_directives else (),
        names_cuda_version=b"CUDA_VERSION" in all_words or b"CUDA_VERSION" in in_directives,
        has_pragma_once=bool(pragmas) and conditionals(source).has_pragma_once,
        own_defined=tuple(sorted(defined)),
        own_declared=tuple(sorted(declared)),
        declared_spaces=() if compiled else tuple(sorted(declared_spaces(source))),
        exports=exports,
        device_exports=_names(shape.device_exports),
        inlines=_names(shape.inlines),
        prototypes=_names(_used(shape.prototypes, code) if compiled else shape.prototypes),
        classes=_names(shape.classes),
        wrappers=()
        if compiled
        else tuple((name.decode(), _names(called)) for name, called in wrappers(shape)),
        mentions=sure,
        maybe_mentions=unsure,
        definitions=tuple(linked.definitions),
        runs_by_itself=linked.runs_by_itself,
        externs=_names(linked.externs),
        scoped_classes=_names(linked.classes),
        pasted=_names(linked.pasted),
        uses=linked.uses,
        module_files=() if all_words.isdisjoint(words_of("loaders")) else _names(module_files(source)),
        constants=_names({source.tokens[each.name] for each in constants(source)})
        if b"__constant__" in all_words
        else (),
        symbols=() if all_words.isdisjoint(TAKING_A_SYMBOL) else _names(symbol_names(source)),
    )


def _names(words: Collection[bytes]) -> Names:
    return tuple(b" ".join(sorted(words)).decode("ascii", "replace").split()) if words else ()


def _includes(source: Source, branches: Branches) -> tuple[tuple[Include, ...], Pairs, tuple[Include, ...]]:
    """Those that are written out, those that a macro gives, and the probes."""
    written: list[Include] = []
    probes: list[Include] = []
    for start, _, spelling, is_angled, is_probe, branch in includes(source):
        guard = branches.guards[branch]
        if is_probe:
            probes.append((spelling.decode(*_AS_A_PATH), is_angled, 0, MAYBE))
        elif guard != NEVER:
            written.append((spelling.decode(*_AS_A_PATH), is_angled, source.line(start), guard))
    computed: set[tuple[str, str]] = set()
    lines = [line for name in lexer.INCLUDE_DIRECTIVES for line in branches.directives[name]]
    for line in lines if len(lines) > len(written) else ():
        if not line.rest.lstrip().startswith((b"<", b'"')):
            call = _WITH_FILE.match(line.rest)
            file = call[2].decode() if call else ""
            computed.update((macro, file) for macro in _names([call[1]] if call else lexer.words(line.rest)))
    return tuple(written), tuple(sorted(computed)), tuple(probes)


def _definitions(source: bytes, defines: list[lexer.Directive]) -> tuple[Names, Pairs]:
    macros, paths = set(), []
    for directive in defines:
        name = _MACRO_NAME.match(directive.rest)
        if name:
            macros.add(name[1])
            value = directive.rest[name.end() :].lstrip()
            path = value.startswith((b'"', b"<")) and lexer.header_name(source, directive.end - len(value))
            if path and name[2] and path[0].startswith(b"<"):
                spelling = re.sub(rb"\b%s\b" % name[2], ARGUMENT.encode(), path[0])
                paths.append((name[1].decode(), spelling.decode(*_AS_A_PATH)))
            elif path and b"." in path[0]:
                paths.append((name[1].decode(), path[0].decode(*_AS_A_PATH)))
    return _names(macros), tuple(paths)


def _used(prototypes: list[bytes], code: bytes) -> list[bytes]:
    """A source that declares a function and never names it again does not need it."""
    functions = [name for name in prototypes if not name.isupper()]
    if len(functions) > _FEW:  # each costs a pass over the file
        return functions
    return [name for name in functions if code.find(name) != code.rfind(name)]


def _is_script(code: bytes) -> bool:
    if b";\n" in code and b"$" not in code:
        return False
    return bool(code.strip()) and not _LOOKS_LIKE_CODE.search(_BRACED_VARIABLE.sub(b"", code))


def _main_guard(branches: Branches) -> str:
    guards = {guard for text, guard in branches.pieces if _MAIN.search(text)}
    return guards.pop() if len(guards) == 1 else MAYBE


def _guard_at(source: Source, branches: Branches, index: int) -> str:
    """A macro's body counts only where the macro is used, which is not known here."""
    guard = branches.guards[conditionals(source).branch_at(source.starts[index])]
    return MAYBE if source.in_directive(index) and guard == ALWAYS else guard


def _device_code(words: set[bytes], *, is_launched: bool) -> str:
    found = words & _DEVICE_WORDS
    return min(found).decode() if found else "<<<" if is_launched else ""


def _needs_device_link(
    source: Source, branches: Branches, words: set[bytes], translator: Translator, *, is_launched: bool
) -> bool:
    if not is_launched and b"__global__" not in words and _DEVICE_VARIABLES.isdisjoint(words):
        return False
    uses = [index for index, _ in device_runtime_uses(source, words, translator.vocabulary)]
    for index in source.find([b"extern"]) if not _DEVICE_VARIABLES.isdisjoint(words) else ():
        if (
            source.tokens[index + 1] in _DEVICE_VARIABLES
            and source.tokens[source.next_of(index, (b"(", b"{"))] == b";"
        ):
            uses.append(index)
    return any(_guard_at(source, branches, index) != NEVER for index in uses)
