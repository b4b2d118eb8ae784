"""Downloads the packages of data/releases.toml and keeps their headers. Installs nothing."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_INCLUDE_FOLDERS = (
    "usr/include",
    "usr/lib/llvm-*/lib/clang/*/include",
    "env/include",
    "env/targets/*/include",
)


class Release(NamedTuple):
    name: str
    include: Path
    versions: Mapping[str, str]  # Debian package -> major.minor


def fetch(name: str, packages: Mapping[str, Any], cache: Path) -> Release:
    """One release's headers, merged into one include folder. The cache is kept while `packages` is."""
    folder = cache / name
    stamp = folder / "packages.json"
    if not stamp.exists() or json.loads(stamp.read_text())["packages"] != packages:
        print(f"fetching {name}", flush=True)
        shutil.rmtree(folder / "include", ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        versions: dict[str, str] = {}
        with tempfile.TemporaryDirectory(dir=cache) as temporary:
            scratch = Path(temporary)
            if "debian" in packages:
                versions = _unpack_debian(packages["suite"], packages["debian"], scratch)
            if "conda" in packages:
                _unpack_conda(packages["conda"], scratch)
            for pattern in _INCLUDE_FOLDERS:
                for include in scratch.glob(pattern):
                    shutil.copytree(
                        include, folder / "include", dirs_exist_ok=True, ignore_dangling_symlinks=True
                    )
        stamp.write_text(json.dumps({"packages": packages, "versions": versions}))
    return Release(name, folder / "include", json.loads(stamp.read_text())["versions"])


def _output(*command: str | Path, cwd: Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, text=True, stdout=subprocess.PIPE).stdout


def _unpack_debian(suite: str, packages: Sequence[str], scratch: Path) -> dict[str, str]:
    mirrors = _output(
        "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", cwd=scratch
    ).split()
    if not mirrors:
        raise RuntimeError("apt knows no Debian mirror; run this on Debian, after `apt-get update`")
    (scratch / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirrors[0]} {suite} main non-free\n")
    (scratch / "lists/partial").mkdir(parents=True)
    options = {
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": scratch / "lists",
        "Dir::Cache": scratch,
        "Acquire::Check-Valid-Until": "false",
        "Acquire::Languages": "none",
    }
    apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in options.items())]
    _output(*apt, "update", cwd=scratch)
    _output(*apt, "download", *(f"{package}/{suite}" for package in packages), cwd=scratch)
    versions = {}
    for archive in sorted(scratch.glob("*.deb")):
        package, version, _ = archive.name.split("_")
        versions[package] = re.findall(r"\d+\.\d+", version)[0]
        _unpack_headers(archive, scratch)
    return versions


def _unpack_headers(archive: Path, scratch: Path) -> None:
    """CUDA's package holds gigabytes of libraries after usr/include, so stop reading there."""
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", archive], stdout=subprocess.PIPE) as reader:
        with tarfile.open(fileobj=reader.stdout, mode="r|") as members:
            found = False
            for member in members:
                if member.isfile() and "/include/" in member.name:
                    members.extract(member, scratch, filter="data")
                    found = True
                elif found and "/include" not in member.name:
                    break
        reader.terminate()


def _unpack_conda(packages: Sequence[str], scratch: Path) -> None:
    create = [
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--no-deps",
        "--override-channels",
        "-c",
        "conda-forge",
    ]
    _output(*create, f"--root-prefix={scratch}/mamba", f"--prefix={scratch}/env", *packages, cwd=scratch)
