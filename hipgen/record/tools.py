"""The programs of the recording toolkit. They compile only a build system's checks, and note the rest."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Sequence

from hipgen.base.diagnostics import emit
from hipgen.base.errors import InputError
from hipgen.compile.command import Language
from hipgen.compile.depfile import DependencyRequest
from hipgen.compile.host import arguments as host
from hipgen.compile.nvcc import flags, probes
from hipgen.compile.nvcc.arguments import NvccCall, parse
from hipgen.compile.nvidia_files import library_name
from hipgen.compile.toolkit import COMPUTE_CAPABILITY, Toolkit, without_toolkits
from hipgen.compile.tools import TRIPWIRE
from hipgen.record.journal import Compiled, Journal, Linked, Unsupported, numbers_in

RUN = "hipgen-run"  # a placeholder program calls this with its number
TREE, JOURNAL, ORIGINAL = "tree", "journal", "original"  # beside the toolkit; the last is a link
_LARGEST_CHECK = 2000
_CHECK = re.compile(
    r"/CMakeFiles/(CMake(Tmp|Scratch)|\d[^/]*|Check\w+|Find\w+)/|/meson-private/|/conftest[^/]*$"
)
_LIBRARY_SUFFIXES = (".so", ".a")


def main(folder: str, name: str, words: Sequence[str]) -> int:
    os.environ["PATH"] = without_toolkits(os.environ.get("PATH", os.defpath))
    recorder = _Recorder(Toolkit.load(folder))
    try:
        if name == "nvcc":
            return recorder.nvcc(parse(words), words)
        if name in recorder.toolkit.host_compilers:
            return recorder.host_compiler(recorder.toolkit.host_compilers[name], words)
        if name == RUN:
            from hipgen.record.replay import run_for_real

            return run_for_real(recorder.journal, recorder.toolkit, words[0], words[1:], is_check)
        if name == TRIPWIRE:
            remedy = "set the build's variable for CUDA's folder to \"$CUDA_HOME\", inside sh -c '...'"
            raise InputError("the build runs nvcc by a fixed path", code="record-failed", remedy=remedy)
        print(COMPUTE_CAPABILITY if "query" in name else probes.version(name, "tool"))
        return 0
    except InputError as error:
        emit([error.diagnostic])
    except OSError as error:
        print(f"{name}: {error}", file=sys.stderr)
    return 1


def is_check(path: str) -> bool:
    """Whether a build system made this source, only to learn something about the compiler."""
    return bool(_CHECK.search(path)) or f"/{TREE}/" not in path


class _Recorder:
    def __init__(self, toolkit: Toolkit) -> None:
        self.toolkit = toolkit
        self.journal = Journal(os.path.join(os.path.dirname(toolkit.folder), JOURNAL))

    def host_compiler(self, compiler: str, words: Sequence[str]) -> int:
        call = host.parse(words, is_cxx="++" in os.path.basename(compiler))
        sources = [(each.value, each.language) for each in call.arguments if each.language and each.value]
        own = [(path, language) for path, language in sources if not self._is_to_be_compiled(path)]
        if "-" in dict(sources) or call.mode in ("preprocess", "assemble"):
            own = []
        if not own and (call.mode != "link" or not self._has_placeholders(call)):
            return self._really([compiler, *words], call)
        replay = [compiler, *self._without_files(call)]
        numbers = {}
        for source, language in own:
            output = call.last("-o") if call.mode == "compile" else ""
            output = output or _object_of(source)
            numbers[source] = self._compile(call, source, language, output, replay, None)
            self._finish(call.mode, numbers[source], source, output, call.dependency_request(output))
        if call.mode == "link":
            self._link(call, numbers, call.last("-o") or "a.out")
        return 0

    def nvcc(self, call: NvccCall, words: Sequence[str]) -> int:
        if answer := probes.answer(call):
            print(answer, end="")
            return 0
        compiler = self.toolkit.host_compilers.get("g++") or self.toolkit.host_compilers["c++"]
        if call.has("verbose", "dryrun"):
            probes.print_places(self.toolkit.folder)
            if call.mode == "link":
                probes.print_link_line(
                    self.toolkit.folder, f"{self.toolkit.bin}/{os.path.basename(compiler)}"
                )
        if not call.files or call.has("dryrun"):
            return int(not call.files)
        named, folder = call.last("output-file"), call.last("output-directory")
        shared = flags.as_host_call(call)
        if call.sources and probes.is_cmake_probe(call.sources[0][0]):
            only = ["-c"] if call.mode == "compile" else []
            return _run(
                [compiler, *probes.probe_flags(call), call.sources[0][0], *only, "-o", named or "a.out"]
            )
        if call.mode == "preprocess":
            return _run(
                [compiler, *shared.words, "-E", "-x", "c++", *call.files, *(["-o", named] if named else [])]
            )
        numbers = {}
        for source, language in call.sources:
            output = (named if call.mode == "compile" else "") or os.path.join(folder, _object_of(source))
            replay = [
                "nvcc" if language == "cuda" else compiler,
                *self._without_files(shared, is_nvcc=language == "cuda"),
            ]
            numbers[source] = self._compile(shared, source, language, output, replay, call)
            self._finish(
                call.mode, numbers[source], source, output, _dependency_request(call, shared, output)
            )
        folders = [f"-L{each}" for each in call.all("library-path")]
        inputs = host.parse(
            [*folders, *shared.words, *(["-shared"] if call.has("shared") else []), *call.link_inputs]
        )
        if call.mode in ("link", "run"):
            try_real = not call.sources and not self._has_placeholders(inputs)
            if try_real and call.mode == "link":  # CMake links the object of its probe
                return self._really([compiler, *inputs.words, "-o", named or "a.out"], inputs)
            self._link(inputs, numbers, named or "a.out")
        elif call.mode == "device-link":
            empty = Linked(_real(named or "a_dlink.o"), os.getcwd(), "object", [], [], [], [], [], [])
            self.journal.leave_placeholder("object", self.journal.add(empty), empty.output)
        elif call.mode == "archive":
            self._archive(inputs, numbers, named or "a.a")
        elif call.mode not in ("compile", "dependencies", "clean"):
            for source, _ in call.sources:
                self.journal.add(Unsupported(_real(source), f"nvcc --{call.mode}"))
                open(named or _object_of(source)[:-1] + call.mode, "wb").close()
        return 0

    def _is_to_be_compiled(self, source: str) -> bool:
        """A hand-written configure script makes its checks in the tree: tiny, self-contained programs."""
        path, scratch = os.path.realpath(source), os.path.dirname(self.toolkit.folder)
        if is_check(path):
            return True
        in_project = os.path.relpath(path, f"{scratch}/{TREE}").partition("/")[2]
        if os.path.lexists(f"{scratch}/{ORIGINAL}/{in_project}") or not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            text = file.read(_LARGEST_CHECK)
        return len(text) < _LARGEST_CHECK and b"main" in text and not re.search(rb'include\s*"', text)

    def _really(self, command: list[str], call: host.HostCall) -> int:
        """The toolkit's libraries are empty, and a check for one of their functions must pass anyway."""
        names = [*call.all("-l"), *(library_name(os.path.basename(path)) for path in call.all(""))]
        is_lenient = call.mode == "link" and not self.toolkit.libraries.keys().isdisjoint(names)
        return _run([*command, *(["-Wl,--unresolved-symbols=ignore-all"] if is_lenient else [])])

    def _has_placeholders(self, call: host.HostCall) -> bool:
        return any(
            os.path.isfile(path) and not path.startswith("/usr/") and numbers_in(path)
            for path in call.all("")
        )

    def _without_files(self, call: host.HostCall, *, is_nvcc: bool = False) -> list[str]:
        command = call.command("", "c++")
        folders = (*command.quote_folders, *command.include_folders, *command.system_folders)
        words = [*(f"-I{each}" for each in folders), *(f"-D{each}" for each in command.defines)]
        words += [word for path in command.forced_includes for word in ("-include", path)]
        return words if is_nvcc else [*words, *command.flags]

    def _compile(
        self,
        call: host.HostCall,
        source: str,
        language: Language,
        output: str,
        replay: list[str],
        nvcc: NvccCall | None,
    ) -> str:
        if not os.path.isfile(source):
            raise InputError("there is no such file", code="no-file", remedy="check the path", path=source)
        command = call.command(source, language)
        folders = (*command.quote_folders, *command.include_folders, *command.system_folders)
        forced = [
            word
            for path in command.forced_includes
            for word in ("-include", _real(path) if os.path.exists(path) else path)
        ]
        note = Compiled(
            source=os.path.join(_real(os.path.dirname(source) or "."), os.path.basename(source)),
            output=_real(output),
            folder=os.getcwd(),
            language=language,
            defines=list(command.defines),
            include_dirs=[_real(each) for each in folders],
            flags=[*command.flags, *forced],
            nvcc_options={name: list(values) for name, values in nvcc.values.items()} if nvcc else {},
            is_relocatable=bool(nvcc and nvcc.is_relocatable),
            replay=replay,
        )
        return self.journal.add(note)

    def _finish(
        self, mode: str, number: str, source: str, output: str, request: DependencyRequest | None
    ) -> None:
        if mode == "compile":
            self.journal.leave_placeholder("object", number, output)
        if request and request.path:
            with open(request.path, "wb") as file:
                file.write(os.fsencode(request.rules([source])))
        elif request:
            print(request.rules([source]), end="")

    def _link(self, call: host.HostCall, numbers: dict[str, str], output: str) -> None:
        kind = "shared" if call.has("-shared") else "object" if call.has("-r") else "program"
        folders = [_real(each) for each in call.all("-L")]
        note = Linked(_real(output), os.getcwd(), kind, [], [], [], [], folders, [])
        is_whole = False
        for argument in call.arguments:
            value = argument.value or ""
            text = value if argument.flag == "-Xlinker" else argument.flag
            is_whole = "--no-whole" not in text if "whole-archive" in text else is_whole
            if value in numbers and not argument.flag:
                note.objects.append(numbers[value])
            elif argument.flag in ("", "-l"):
                self._add_input(note, argument, is_whole)
            elif argument.is_for_linker or argument.flag.startswith(
                ("-fopenmp", "-pthread", "-fsanitize", "-static")
            ):
                note.flags.extend(argument.words if argument.flag != "-L" else [])
        self.journal.leave_placeholder(kind, self.journal.add(note), output)

    def _add_input(self, note: Linked, argument: host.Argument, is_whole: bool) -> None:
        path = argument.value or ""
        if argument.flag:
            names = (
                [path[1:]] if path.startswith(":") else [f"lib{path}{suffix}" for suffix in _LIBRARY_SUFFIXES]
            )
            files = (os.path.join(folder, name) for folder in note.folders for name in names)
            path = next((each for each in files if os.path.isfile(each) and not is_check(each)), "")
        elif not os.path.isfile(path):
            raise InputError("there is no such file", code="no-file", remedy="check the path", path=path)
        numbers = numbers_in(path) if path and not path.startswith("/usr/") else []
        if not numbers:
            note.foreign.append(os.path.abspath(path) if path else f"-l{argument.value}")
        elif path.endswith(".a"):
            note.archives.append((_real(path), numbers, is_whole))
        elif isinstance(made := self.journal.get(numbers[0]), Linked) and made.kind != "object":
            note.shared.append(numbers[0])
        else:
            note.objects.extend(numbers)

    def _archive(self, call: host.HostCall, numbers: dict[str, str], output: str) -> None:
        self._link(host.parse([*call.words, "-r"]), numbers, f"{output}.o")
        if os.path.exists(output):
            os.unlink(output)
        _run(["ar", "qc", output, f"{output}.o"])
        os.unlink(f"{output}.o")


def _dependency_request(call: NvccCall, shared: host.HostCall, output: str) -> DependencyRequest | None:
    if not any(name.startswith("generate-") and "dependencies" in name for name in call.values):
        return shared.dependency_request(output)
    default = call.last("output-file") if call.mode == "dependencies" else os.path.splitext(output)[0] + ".d"
    named = tuple(call.all("dependency-target-name"))
    return DependencyRequest(
        call.last("dependency-output") or default, named, () if named else (output,), False, False, " :"
    )


def _object_of(source: str) -> str:
    return os.path.splitext(os.path.basename(source))[0] + ".o"


def _real(path: str) -> str:
    return os.path.realpath(path)


def _run(command: Sequence[str]) -> int:
    return subprocess.run(command, close_fds=False, check=False).returncode
