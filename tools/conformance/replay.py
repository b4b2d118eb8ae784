"""Runs device code on this machine's CPU, in place of an AMD GPU.

Clang compiles and optimises the kernels for AMD, with ROCm's headers and device libraries. The LLVM code that
results is then given to the CPU's code generator, with amd_instructions.c for what only AMD's has.
"""

from __future__ import annotations

import ctypes
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.conformance import values
from tools.conformance.compiling import Tree, run

_REALS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}
_FOR_THE_CPU = {
    r"(?m)^(target |!llvm\.|!opencl\.).*": "",
    r'"(target-cpu|target-features|amdgpu-[\w-]+)"(="[^"]*")?': "",
    r"(protected )?amdgpu_kernel|,? addrspace\(\d+\)| syncscope\(\"[\w-]+\"\)": "",
    r"\baddrspacecast\b": "bitcast",
    r"@llvm\.amdgcn\.([\w.]+)": lambda call: "@amd_" + call[1].replace(".", "_"),
    r"(call .*)@llvm\.(fma|minnum|maxnum)\.v2f16": r"\1@amd_\2_pairs",
    r"\bimmarg\b": "",
    r"@llvm\.((?:minnum|maxnum)\.f\d+|fma\.f16)\b": lambda call: "@amd_" + call[1].replace(".", "_"),
    # The GPU converts to an integer of 32 bits with saturation.
    r"= (fpto[su]i) (\w+) (\S+) to i32": lambda cast: (
        f"= call i32 @llvm.{cast[1]}.sat.i32.{_REALS[cast[2]]}({cast[2]} {cast[3]})"
    ),
}
_ADDED = "".join(
    f"declare i32 @llvm.fpto{sign}i.sat.i32.{short}({real})\n"
    for real, short in _REALS.items()
    for sign in "su"
)
# C passes a pair of halves in other registers than LLVM does, so these are written in LLVM.
_ADDED += """
define <2 x half> @amd_fma_pairs(<2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %x = fpext <2 x half> %a to <2 x double>
  %y = fpext <2 x half> %b to <2 x double>
  %z = fpext <2 x half> %c to <2 x double>
  %product = fmul <2 x double> %x, %y
  %sum = fadd <2 x double> %product, %z
  %result = fptrunc <2 x double> %sum to <2 x half>
  ret <2 x half> %result
}
"""
_ADDED += "".join(
    f"""
define <2 x half> @amd_{name}_pairs(<2 x half> %a, <2 x half> %b) {{
  %is_chosen = fcmp {order} <2 x half> %a, %b
  %lacks_rival = fcmp uno <2 x half> %b, %b
  %stays = or <2 x i1> %is_chosen, %lacks_rival
  %result = select <2 x i1> %stays, <2 x half> %a, <2 x half> %b
  ret <2 x half> %result
}}
"""
    for name, order in (("minnum", "olt"), ("maxnum", "ogt"))
)


def for_the_cpu(
    folder: Path, prefix: Sequence[str], source: str, stand_ins: Path, *flags: str
) -> ctypes.CDLL:
    """A library with the kernels of this CUDA code. The C file `stand_ins` defines what only a GPU has."""
    tree = Tree(folder, {"cases.cu": source})
    run(
        [*tree.hipcc(prefix, "cases.cu"), *flags, "-O1", "-S", "-emit-llvm", "hip/cases.cu", "-o", "amd.ll"],
        folder,
    )
    code = (folder / "amd.ll").read_text()
    for pattern, replacement in _FOR_THE_CPU.items():
        code = re.sub(pattern, replacement, code)  # type: ignore[call-overload]
    (folder / "cpu.ll").write_text(code + _ADDED)
    shutil.copy(stand_ins, folder)
    version = re.findall(
        r"clang version (\d+)", run([*prefix, "hipcc", "--version"], folder, check=False).stdout
    )[0]
    linking = ("-w", "-march=x86-64-v3", "-shared", "-fPIC", "-nostdlib", "-lgcc")
    run([*prefix, f"clang-{version}", "cpu.ll", stand_ins.name, *linking, "-o", "cases.so"], folder)
    return ctypes.CDLL(str(folder / "cases.so"))


def results(
    folder: Path, prefix: Sequence[str], cases: dict[str, values.Case]
) -> Iterator[tuple[str, bytes]]:
    """The signature of each case, and its slots after the calls."""
    library = for_the_cpu(
        folder, prefix, values.source(cases), Path(__file__).with_name("amd_instructions.c")
    )
    for index, (signature, case) in enumerate(cases.items()):
        slots = ctypes.create_string_buffer(case.arguments, len(case.arguments))
        library[f"case{index}"](slots, ctypes.byref(slots, len(slots)))
        yield signature, slots.raw
