"""Does what a call of nvcc asks for."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Mapping, Sequence

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.compile.binaries import read_elf
from hipgen.compile.command import Language
from hipgen.compile.depfile import DependencyRequest
from hipgen.compile.device_link import find_device_code, input_files, link_device_code
from hipgen.compile.host import arguments as host
from hipgen.compile.link import link
from hipgen.compile.nvcc import flags, probes
from hipgen.compile.nvcc.arguments import NvccCall, parse
from hipgen.compile.nvidia_files import redirect
from hipgen.compile.response_files import split_words
from hipgen.compile.session import Session
from hipgen.compile.step import MODES, MODULE_MODES, Step, default_output, prepare_in_toolkit, run_step
from hipgen.compile.toolkit import is_toolkit
from hipgen.compile.tools import TRIPWIRE


def run(words: Sequence[str], session: Session) -> None:
    before, after = (split_words(os.environ.get(f"NVCC_{end}_FLAGS", "")) for end in ("PREPEND", "APPEND"))
    call = parse([*before, *words, *(word for word in after if TRIPWIRE not in word)])
    if answer := probes.answer(call):
        print(answer, end="")
        return
    session.is_verbose, session.is_dry_run = call.has("verbose"), call.has("dryrun")
    if session.is_verbose or session.is_dry_run:
        probes.print_places(session.toolkit.folder)
    if session.is_dry_run and call.has("keep") and call.mode == "compile":
        raise InputError(
            "sccache asks for the steps of NVIDIA's nvcc, and the stand-in has others",
            code="unsupported-option",
            remedy="name the launcher as 'sccache' without its folder, or use ccache",
        )
    flags.refuse_what_cannot_be_kept(call)
    if call.mode not in _ACTIONS:
        raise InputError(
            f"nvcc's --{call.mode} makes code that only NVIDIA's driver loads",
            code="unsupported-option",
            remedy="compile the kernels into the program, or switch this part of the build off",
        )
    if not call.files and (call.mode not in ("link", "device-link") or not call.has("library")):
        raise InputError("nvcc was given no file", code="bad-option", remedy="name a source or an object")
    if host.parse(call.host_flags).is_question:
        _Driver(call, session).ask_host_compiler()
    for file in call.files:
        if not os.path.exists(file) and not session.is_dry_run and not os.path.isabs(file):
            raise InputError("there is no such file", code="no-file", remedy="check the path", path=file)
    _ACTIONS[call.mode](_Driver(call, session))


class _Driver:
    def __init__(self, call: NvccCall, session: Session) -> None:
        self.call, self.session, self.toolkit = call, session, session.toolkit
        self.shared = redirect(flags.as_host_call(call), self.toolkit)
        if any("dlcm" in flag or "def-load-cache" in flag for flag in call.all("ptxas-options")):
            message = "-Xptxas -dlcm is dropped, so loads from global memory may be cached"
            remedy = "use volatile or atomic loads where a kernel reads what another block writes"
            emit([Diagnostic("", 0, "warning", "dropped-option", message, remedy)] if call.sources else [])

    def each_source(self) -> None:
        call = self.call
        if not call.sources:
            remedy = "name its language with -x"
            raise InputError(
                "this is no source that nvcc knows", code="bad-option", remedy=remedy, path=call.files[0]
            )
        if call.has("output-file") and len(call.sources) > 1:
            raise InputError("-o names one output, and there are several sources", code="bad-option")
        suffix = MODES[call.mode][1]
        for source, language in call.sources:
            if call.mode in MODULE_MODES and language != "cuda":
                message = f"--{call.mode} needs a CUDA source"
                raise InputError(message, code="bad-option", remedy="add -x cu", path=source)
            output = call.last("output-file") or (suffix and self._in_folder(default_output(source, suffix)))
            target = output if suffix else self._in_folder(default_output(source, ".o"))
            self._compile(source, language, call.mode, output, self._dependency_request(target))

    def device_link(self) -> None:
        self._link_device_code(self._link_call(), self._output("a_dlink.o"))

    def archive(self) -> None:
        inputs = self._link_call()
        objects = [each.value for each in inputs.arguments if not each.flag and each.value]
        objects = [path for path in objects if not path.startswith(self.toolkit.folder)]
        if self.call.has("device-link"):
            objects.append(self.session.temporary_path("a_dlink.o"))
            self._link_device_code(inputs, objects[-1])
        # ar would keep the members of an earlier archive.
        archive, output = self.session.temporary_path("archive.a"), self._output("a.a")
        self.session.run(
            [
                self.call.last("archiver-binary", "ar"),
                "qcs",
                *self.call.all("archive-options"),
                archive,
                *objects,
            ]
        )
        if not self.session.is_dry_run:
            shutil.move(archive, output)

    def link(self) -> None:
        call, compiler = self.call, self._host_compiler("c++")
        if self.session.is_verbose or self.session.is_dry_run:
            name = os.path.basename(compiler)
            is_wrapped = self.toolkit.host_compilers.get(name) == compiler
            probes.print_link_line(
                self.toolkit.folder, f"{self.toolkit.bin}/{name}" if is_wrapped else compiler
            )
        inputs = self._link_call()
        if call.has("relocatable-link"):
            last = ["-r", "-nostdlib"]
        else:
            runtime = [] if call.last("cudart") == "none" else [self.toolkit.library("cudart")]
            last = [*runtime, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl"]
        words = [*self.shared.words, *(["-shared"] if call.has("shared") else []), "-Wl,--start-group"]
        words += [*inputs.words, *last, "-Wl,--end-group", "-o", self._output("a.out")]
        link(compiler, host.parse(words), self.session, links_device_code=not call.has("no-device-link"))

    def link_and_run(self) -> None:
        program, *others = self.call.files or [""]
        # Meson hands nvcc a finished program to run.
        if others or ".interp" not in read_elf(program)[0]:
            self.link()
            program = self._output("a.out")
        self.session.run([os.path.abspath(program), *self.call.all("run-args")])

    def ask_host_compiler(self) -> None:
        """Builds learn which compiler nvcc uses with `nvcc .c -Xcompiler --version`, where no `.c` exists."""
        self.session.hand_over([self._host_compiler("c"), *self.call.host_flags])

    def clean(self) -> None:
        """nvcc would remove its intermediate files, and the stand-in leaves none."""

    def _link_call(self) -> host.HostCall:
        """The inputs of a link, after compiling the sources among them."""
        objects = {}
        for source, language in self.call.sources:
            objects[source] = self.session.temporary_path(default_output(source, ".o"))
            request = self._dependency_request(self._output("a.out"))
            self._compile(source, language, "compile", objects[source], request)
        folders = [f"-L{folder}" for folder in (*self.call.all("library-path"), *self.shared.all("-L"))]
        inputs = [objects.get(word, word) for word in self.call.link_inputs]
        return redirect(host.parse([*folders, *inputs]), self.toolkit)

    def _link_device_code(self, inputs: host.HostCall, output: str) -> None:
        link_device_code(find_device_code(list(input_files(inputs))), output, self.session)

    def _compile(
        self, source: str, language: Language, mode: str, output: str, request: DependencyRequest | None
    ) -> None:
        if probes.is_cmake_probe(source):
            words = [*probes.probe_flags(self.call), source, "-c", "-o", output]
            self.session.run([self._host_compiler("c++"), *words])
            return
        command = flags.command_for(self.call, self.shared, source, language, self.toolkit.compiler.version)
        if self.session.is_dry_run and not os.path.isfile(source):
            return
        prepared = prepare_in_toolkit(
            command, self.session, "" if language == "cuda" else self._host_compiler(language)
        )
        run_step(Step(command, mode, output, request), prepared, self.session)

    def _dependency_request(self, target: str) -> DependencyRequest | None:
        call = self.call
        kinds = [name for name in call.values if name.startswith("generate-") and "dependencies" in name]
        if not kinds:
            return self.shared.dependency_request(target)
        default = (
            call.last("output-file") if call.mode == "dependencies" else os.path.splitext(target)[0] + ".d"
        )
        named = tuple(call.all("dependency-target-name"))
        return DependencyRequest(
            path=call.last("dependency-output") or default,
            targets=named,
            plain_targets=() if named else (target,),
            with_system_headers="nonsystem" not in kinds[-1],
            with_empty_rules=call.has("generate-dependency-targets"),
            colon=" :",  # FindCUDA looks for the space
        )

    def _host_compiler(self, language: Language) -> str:
        """The one of `-ccbin` where it exists. Builds name an old GCC only for nvcc's sake."""
        usual = ("gcc", "cc", "clang") if language == "c" else ("g++", "c++", "clang++")
        named = self.call.last("compiler-bindir") or os.environ.get("NVCC_CCBIN", "")
        choices = [os.path.join(named, name) for name in usual] if os.path.isdir(named) else [named]
        for choice in filter(None, [*choices, *usual]):
            if not os.path.dirname(choice) or is_toolkit(os.path.dirname(os.path.dirname(choice))):
                choice = self.toolkit.host_compilers.get(os.path.basename(choice), choice)
            if found := shutil.which(choice):
                return found
        return self.toolkit.compiler.path

    def _output(self, default: str) -> str:
        return self.call.last("output-file") or self._in_folder(default)

    def _in_folder(self, name: str) -> str:
        return os.path.join(self.call.last("output-directory"), name)


# A mode that has no action here, such as `cuda`, is refused.
_ACTIONS: Mapping[str, Callable[[_Driver], None]] = {
    **dict.fromkeys(("compile", "preprocess", "dependencies", *MODULE_MODES), _Driver.each_source),
    "device-link": _Driver.device_link,
    "archive": _Driver.archive,
    "link": _Driver.link,
    "run": _Driver.link_and_run,
    "clean": _Driver.clean,
}
