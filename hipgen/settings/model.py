"""Every setting, with its type, default and documentation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hipgen.catalog.backends import Backend
from hipgen.settings import checks
from hipgen.settings.generate import Generated, Switch
from hipgen.settings.matrix import MatrixSettings
from hipgen.settings.python import PythonSettings
from hipgen.settings.renames import Renaming
from hipgen.settings.report import ReportSettings
from hipgen.settings.schema import SettingError, option, required

Standard = Literal[11, 14, 17, 20, 23]
Strings = tuple[str, ...]
FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    paths: Strings = required("The sources that get these options.", checks.pattern)
    defines: Strings = option((), "Macros, as `NAME` or `NAME=value`.", checks.define)
    flags: Strings = option((), "Flags for those that the C or C++ compiler gets.", checks.argument)
    nvcc_flags: Strings = option((), "nvcc's flags for those that the GPU compiler gets.", checks.argument)


@dataclass(frozen=True, kw_only=True)
class Options:
    defines: Strings = option((), "Macros, as `NAME` or `NAME=value`.", checks.define)
    include_dirs: Strings = option((), "Include folders, searched before the inferred ones.", checks.folder)
    flags: Strings = option(
        (), "Compiler flags: for device code under `cuda` and `rocm`, else for C and C++.", checks.argument
    )
    nvcc_flags: Strings = option((), "nvcc's flags; ROCm gets what means the same there.", checks.argument)
    link_flags: Strings = option((), "Flags of the link step.", checks.argument)
    links: Strings = option((), "Libraries to link although no include names them, by key.", checks.name)
    link_libraries: Strings = option((), "Other libraries: `-lNAME`, `-LFOLDER` or files.", checks.argument)
    standard: Standard | None = option(None, "The C++ standard; 17 by default.")
    asserts: bool | None = option(None, "Keep `assert` on in release builds too; by default only in tests.")
    files: tuple[FileOptions, ...] = option((), "Options of single sources.")


@dataclass(frozen=True, kw_only=True)
class GpuOptions(Options):
    host_flags: Strings = option((), "Flags for the C and C++ files of this backend.", checks.argument)
    relocatable: bool | None = option(None, "Relocatable device code; inferred by default.")


@dataclass(frozen=True, kw_only=True)
class Exclusion:
    paths: Strings = required("The files that this backend leaves out.", checks.pattern)
    reason: str = option("", "Why; `explain` and the summary show it.")
    below: str = option("", "Leave them out only with a toolkit older than this version.", checks.version)


@dataclass(frozen=True, kw_only=True)
class CpuSettings(Options):
    define: str = option("", "The macro that marks CPU targets; `<NAME>_WITH_CPU`.", checks.identifier)


@dataclass(frozen=True, kw_only=True)
class CudaSettings(GpuOptions):
    define: str = option("", "The macro that marks CUDA targets; `<NAME>_WITH_CUDA`.", checks.identifier)
    architectures: Strings = option((), "Targets such as `sm_90` or `H100`.", checks.architecture_of("cuda"))
    exclude: tuple[Exclusion, ...] = option((), "Files left out on CUDA.")


@dataclass(frozen=True, kw_only=True)
class RocmSettings(GpuOptions):
    define: str = option("", "The macro that marks ROCm targets; `<NAME>_WITH_HIP`.", checks.identifier)
    architectures: Strings = option((), "Targets such as `gfx90a` or `780M`.", checks.architecture_of("rocm"))
    exclude: tuple[Exclusion, ...] = option((), "Files left out on ROCm.")
    warp_size: Literal[32, "native"] = option(32, "The width of a warp in translated code.")
    mappings: Mapping[str, str] = option(dict, "Your own renames, CUDA name to HIP name.", checks.identifier)
    header_mappings: Mapping[str, str] = option(dict, "Your own include renames.", checks.header)
    renames: tuple[Renaming, ...] = option((), "Renames by pattern, of the project's own names too.")
    moved_headers: Mapping[str, str] = option(
        dict, 'Parts of includes that find no file, with what they stand for, such as `"/hip/" = "/"`.'
    )
    hipify_torch: Literal["auto", "on", "off", "override"] = option(
        "auto", "Use hipify-torch's mappings; `auto` does where the tree includes ATen, c10 or torch."
    )
    mirror: str = option(
        "",
        "A folder to keep the translated tree in, so ROCm builds need no hipgen.",
        checks.folder_inside_tree,
    )

    def __post_init__(self) -> None:
        for target in self.mappings.values():
            checks.symbol(target)
        for target in self.header_mappings.values():
            checks.header(target)
        for part, original in self.moved_headers.items():
            if not part or not all(char.isalnum() or char in "_./+-" for char in part + original):
                remedy = "use parts of a header's path on both sides"
                raise SettingError(f"cannot turn {part!r} into {original!r}", remedy, ("moved_headers", part))


@dataclass(frozen=True, kw_only=True)
class Classify:
    cpu: Strings = option((), "Files of kind `cpu`, whatever their name and content.", checks.pattern)
    cuda: Strings = option((), "Files of kind `cuda`.", checks.pattern)
    hip: Strings = option((), "Files of kind `hip`.", checks.pattern)
    source: Strings = option((), "Files with the role `source`.", checks.pattern)
    header: Strings = option((), "Files with the role `header`, which are never compiled.", checks.pattern)
    program: Strings = option((), "Files with the role `program`.", checks.pattern)
    test: Strings = option((), "Files with the role `test`.", checks.pattern)
    device: Strings = option((), "C++ files that the GPU compiler must compile.", checks.pattern)


@dataclass(frozen=True, kw_only=True)
class TargetSettings(Options):
    sources: Strings = required("The files that the target claims.", checks.pattern)
    type: Literal["library", "program", "test", "module", "kernels"] | None = option(
        None, "By default what its sources suggest: one with a `main` is a program or a test."
    )
    depends: Strings | None = option(
        None,
        "The libraries of this project that it links; inferred from its includes by default.",
        checks.name,
    )
    backends: tuple[Backend, ...] | None = option(None, "The backends to build it for; inferred by default.")
    output: str = option(
        "",
        "Its file's name, without `lib` or an extension. A module's may be dotted, as in `demo._C`. "
        "That of `kernels` has its extension.",
        checks.output,
    )
    shared: bool | None = option(None, "Whether a library is shared; by default `BUILD_SHARED_LIBS` decides.")
    whole_archive: bool = option(True, "False lets the linker take only what it needs of a static library.")
    when: str = option("", "The option that must be on for it to be built.", checks.identifier)
    args: Strings = option((), "The arguments that CTest gives a test.", checks.argument)
    cpu: Options = option(Options, "Options of this target on the CPU.")
    cuda: GpuOptions = option(GpuOptions, "Options of this target on CUDA.")
    rocm: GpuOptions = option(GpuOptions, "Options of this target on ROCm.")


@dataclass(frozen=True, kw_only=True)
class Probe:
    define: str = required("The macro that is 1 when the probe holds.", checks.identifier)
    header: str = option("", "A header that must compile.", checks.header)
    symbol: str = option("", "A name that the header must declare.", checks.symbol)
    min_version: str = option("", "The oldest toolkit version that will do.", checks.version)
    backends: tuple[Backend, ...] = option((), "Where it applies; by default where its header does.")

    def __post_init__(self) -> None:
        if not self.header and (self.symbol or not self.min_version):
            raise SettingError("lacks 'header'", "give a header, a header and a symbol, or min_version")


@dataclass(frozen=True, kw_only=True)
class LibrarySettings:
    link: Literal["normal", "lazy", "none"] = option(
        "normal", "`lazy` loads it at the first call; `none` gives its headers only."
    )
    optional: bool = option(False, "Where it is missing, leave out the files that need it.")
    define: str = option("", "The macro that says it was found; `<NAME>_HAS_<KEY>`.", checks.identifier)
    headers: Strings = option((), "The includes that mean it; `name/` covers a folder.", checks.header)
    package: str = option("", "The CMake package that provides it.", checks.name)
    components: Strings = option((), "That package's components.", checks.name)
    targets: Strings = option((), "That package's targets to link.", checks.cmake_target)
    files: Strings = option((), "Without a package: the libraries to link, as in `-lNAME`.", checks.name)
    requires: Strings = option((), "The keys of the libraries that it needs in turn.", checks.identifier)
    twin: str = option("", "The key of the library that translated code uses instead.", checks.identifier)
    prefixes: Strings = option((), "How its function names start.", checks.identifier)
    backends: tuple[Backend, ...] = option((), "The backends that have it; all by default.")
    install: str = option("", "How to install it, for the message when it is missing.")


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    format: int = option(FORMAT, "The version of this file's format.")
    name: str = option("", "The project's name; by default that of the package or folder.", checks.name)
    version: str = option("", "The version of the installed CMake package.", checks.version)
    exclude: Strings = option((), "Files and folders to leave out altogether.", checks.pattern)
    read_old_build: bool = option(True, "Search the project's own build files, and warn of what they pass.")
    infer_targets: bool = option(True, "False builds the named targets alone, from just the sources given.")
    classify: Classify = option(Classify, "Overrides of kind and role.")
    cpu: CpuSettings = option(CpuSettings, "The CPU backend.")
    cuda: CudaSettings = option(CudaSettings, "The CUDA backend.")
    rocm: RocmSettings = option(RocmSettings, "The ROCm backend.")
    targets: Mapping[str, TargetSettings] = option(dict, "Targets that you name.", checks.name)
    options: Mapping[str, Switch] = option(dict, "Options that users switch.", checks.option_name)
    generate: Mapping[str, Generated] = option(dict, "Files that the build makes.", checks.file_in_tree)
    libraries: Mapping[str, LibrarySettings] = option(dict, "How libraries are linked.", checks.identifier)
    probes: tuple[Probe, ...] = option((), "Defines that depend on the toolkit at hand.")
    python: PythonSettings = option(PythonSettings, "Python extension modules.")
    report: ReportSettings = option(ReportSettings, "What `hipgen report` looks for.")
    matrix: MatrixSettings = option(MatrixSettings, "The jobs of `hipgen matrix`.")

    def __post_init__(self) -> None:
        for name, target in self.targets.items():
            if target.when and target.when not in self.options:
                message = f"names '{target.when}', which is no option"
                raise SettingError(message, f"add [options.{target.when}]", ("targets", name, "when"))

    def backend(self, backend: Backend) -> CpuSettings | CudaSettings | RocmSettings:
        return self.cpu if backend == "cpu" else self.gpu(backend)

    def gpu(self, backend: Backend) -> CudaSettings | RocmSettings:
        return self.cuda if backend == "cuda" else self.rocm

    @property
    def macro_prefix(self) -> str:
        prefix = "".join(char if char.isalnum() else "_" for char in self.name.upper())
        return "_" + prefix if prefix[:1].isdigit() else prefix

    def backend_define(self, backend: Backend) -> str:
        suffix = "HIP" if backend == "rocm" else backend.upper()
        return self.backend(backend).define or f"{self.macro_prefix}_WITH_{suffix}"

    def all_defines(self) -> list[str]:
        """Every macro that some file may get."""
        tables = self.all_options()
        return [
            *(define for table in tables for define in table.defines),
            *(define for table in tables for entry in table.files for define in entry.defines),
            *(define for switch in self.options.values() for define in switch.defines),
        ]

    def all_options(self) -> list[Options]:
        """Every table that can give defines, flags or include folders."""
        tables: list[Options] = [self, self.cpu, self.cuda, self.rocm]
        for target in self.targets.values():
            tables += [target, target.cpu, target.cuda, target.rocm]
        return tables
