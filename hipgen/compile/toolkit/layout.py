"""Writes a toolkit's folder, and keeps it up to date."""

from __future__ import annotations

import json
import os
import platform
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from hipgen.base.resources import PACKAGE, TEMPLATES
from hipgen.base.write import locked
from hipgen.catalog.compat_headers import INCLUDE_FOLDER
from hipgen.compile.command import HipCompiler
from hipgen.compile.porting import name_table
from hipgen.compile.store import TranslationSettings, digest, publish, version_digest
from hipgen.compile.toolkit import CUDA_RELEASE, DESCRIPTION, Toolkit, is_toolkit, without_toolkits
from hipgen.compile.toolkit.headers import forwarding_headers
from hipgen.compile.toolkit.libraries import find_twins, linker_scripts
from hipgen.compile.tools import OTHER_TOOLS

_TOOLS = "hipgen.compile.tools"
CMAKE_TOOLCHAIN = "toolchain.cmake"
COMPILER_VARIABLES = ("CC", "CXX", "CUDAHOSTCXX")
_HOST_COMPILER = re.compile(
    r"(?:\w+-(?:\w+-)?linux-gnu-)?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(?:-[0-9.]+)?"
)
_TARGET = f"targets/{'sbsa' if platform.machine() == 'aarch64' else platform.machine()}-linux"
_LINKS = {
    "lib": "lib64",
    "include/hipgen": str(INCLUDE_FOLDER / "hipgen"),
    f"{_TARGET}/include": "../../include",
    f"{_TARGET}/lib": "../../lib64",
}


def make_toolkit(
    cache_folder: str,
    compiler: HipCompiler,
    settings: TranslationSettings,
    environment: Mapping[str, str],
    module: str = _TOOLS,
) -> Toolkit:
    """The folder's name outlasts upgrades of hipgen and ROCm, because build folders remember it."""
    host_compilers = find_host_compilers(environment)
    named = [word for variable in COMPILER_VARIABLES for word in environment.get(variable, "").split()]
    usual = {"cc", "c++", "gcc", "g++", "clang", "clang++", *map(os.path.basename, named)}
    # Naming /usr/bin/g++ or finding it on PATH gives the same toolkit.
    chosen = {name: path for name, path in host_compilers.items() if name in usual}
    identity = digest(compiler.path, compiler.architectures, settings.root, sys.executable, PACKAGE, chosen)
    label = re.sub(r"\W", "-", "-".join(compiler.architectures))[:40]
    settings = settings._replace(fingerprint=name_table(settings).fingerprint)
    folder = os.path.join(cache_folder, "toolkits", f"{label}-{identity[:8]}")
    sccache = shutil.which("sccache", path=without_toolkits(environment.get("PATH", os.defpath)))
    launchers = {"sccache": sccache} if sccache else {}
    toolkit = Toolkit(folder, compiler, settings, host_compilers, launchers, *find_twins(compiler))
    write_toolkit(toolkit, module)
    return toolkit


def write_toolkit(toolkit: Toolkit, module: str = _TOOLS) -> None:
    """Each program in bin/ calls `module.main(folder, name, arguments)`, which gives the exit status."""
    for folder in ("nvvm/libdevice", _TARGET):
        os.makedirs(f"{toolkit.folder}/{folder}", exist_ok=True)
    # ccache knows a compiler by the time of its file, so the programs change whenever their results may.
    stamp = digest(version_digest(), toolkit.compiler, toolkit.settings, toolkit.libraries)
    files = {
        DESCRIPTION: toolkit.describe(),
        **dict(_programs(toolkit, module, stamp)),
        **dict(linker_scripts(toolkit)),
        **dict(forwarding_headers(toolkit, name_table(toolkit.settings))),
        "version.json": json.dumps({"cuda": {"version": ".".join(map(str, CUDA_RELEASE))}}).encode(),
        CMAKE_TOOLCHAIN: (TEMPLATES / "toolkit" / CMAKE_TOOLCHAIN).read_bytes(),
        "version.txt": b"CUDA Version %d.%d.%d\n" % CUDA_RELEASE,
    }
    top = Path(toolkit.folder)
    with locked(top):
        for name, content in files.items():
            if not (top / name).is_file() or (top / name).read_bytes() != content:
                publish(str(top / name), content, 0o777 if name.startswith("bin/") else 0o666)
        for name, target in (_LINKS | _rocm_headers(toolkit.compiler.root)).items():
            with suppress(FileExistsError):
                (top / name).symlink_to(target)
        # A library or a header that is left over would promise what ROCm no longer has.
        for folder, _, names in os.walk(top):
            for path in (Path(folder, name) for name in names):
                if path.relative_to(top).as_posix() not in files:
                    path.unlink()


def _rocm_headers(root: str) -> dict[str, str]:
    """With these links a compiler needs no other include folder, and a build finds Thrust."""
    starts = ("thrust",) if root == "/usr" else ("thrust", "hip", "roc", "rccl", "hsa")
    folders = Path(root).glob("include/*/")
    return {
        f"include/{each.name}": str(each)
        for each in folders
        if each.name.startswith(starts) and each.is_dir()
    }


def find_host_compilers(environment: Mapping[str, str]) -> dict[str, str]:
    """Those on PATH, and those that variables such as CC name."""
    found: dict[str, str] = {}
    for variable in COMPILER_VARIABLES:
        for word in environment.get(variable, "").split():
            name, outer = os.path.basename(word), os.path.dirname(os.path.dirname(word))
            if os.path.isabs(word) and _HOST_COMPILER.fullmatch(name) and shutil.which(word):
                found[name] = Toolkit.load(outer).host_compilers[name] if is_toolkit(outer) else word
    for folder in without_toolkits(environment.get("PATH", os.defpath)).split(os.pathsep):
        with suppress(OSError):
            for name in filter(_HOST_COMPILER.fullmatch, os.listdir(folder)):
                if shutil.which(path := os.path.abspath(os.path.join(folder, name))):
                    found.setdefault(name, path)
    return dict(sorted(found.items()))


def _programs(toolkit: Toolkit, module: str, stamp: str) -> Iterator[tuple[str, bytes]]:
    # A build may set PYTHONPATH for itself, as pip does. Without `site`, Python also starts faster.
    packages = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    code = (
        f"import sys; sys.path += {[str(PACKAGE.parent), *packages]!a}; from {module} import main; "
        "sys.exit(main(sys.argv[1], sys.argv[2], sys.argv[3:]))"
    )
    for name in ("nvcc", *OTHER_TOOLS, *toolkit.host_compilers, *toolkit.launchers):
        command = shlex.join([sys.executable, "-I", "-S", "-c", code, toolkit.folder, name])
        real = toolkit.host_compilers.get(name, toolkit.compiler.path)
        age = os.stat(real).st_mtime_ns if os.path.exists(real) else 0
        yield (
            f"bin/{name}",
            os.fsencode(f'#!/bin/sh\n# Generated by hipgen: {stamp} {age}\nexec {command} "$@"\n'),
        )
