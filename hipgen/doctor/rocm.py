"""The HIP compiler that a generated build would use, for the commands that call it themselves."""

from __future__ import annotations

from collections.abc import Sequence

from hipgen.base.errors import InputError
from hipgen.catalog.architectures import resolve
from hipgen.catalog.presets import PRESETS
from hipgen.compile import HipCompiler
from hipgen.doctor.toolchain import discover, items


def find_hip_compiler(architectures: Sequence[str] = ()) -> HipCompiler:
    """`architectures` are as a user names them. With none, a generated build's default holds."""
    resolved = [resolve(name) for name in architectures]
    for name, architecture in zip(architectures, resolved, strict=True):
        if architecture.backend == "cuda":
            message = f"'{name}' is one of NVIDIA's GPUs, and this command builds for AMD's"
            raise InputError(message, code="usage", remedy="name one such as gfx90a or MI300X")
    facts = discover(PRESETS["rocm"], architectures=list(dict.fromkeys(each.name for each in resolved)))
    if facts.get("PROBLEM"):
        raise InputError(facts["REASON"], code="missing-tool", remedy=facts["REMEDY"])
    return HipCompiler(
        path=facts["COMPILER"],
        version=int(facts["COMPILER_VERSION"].partition(".")[0]),
        flags=items(facts, "FLAGS"),
        architectures=items(facts, "ARCHITECTURES"),
        root=facts["ROOT"],
        runtime=facts["RUNTIME"],
        rocm_version=facts["VERSION"],
    )
