"""Reads and writes matrix_forms.txt. docs/reference/tensor-cores.md says how to record it again."""

import hashlib
import struct
import subprocess
import tempfile
from pathlib import Path

from tensor_cores.matrix_forms import BITS, FLOATS, FORMS, FRAGMENTS_AT, KINDS, REGION, slot, source

HERE = Path(__file__).parent
PATH = HERE / "matrix_forms.txt"


def request(kinds):
    """The input of run_forms.cu that runs every form, with one kind of operands in each warp."""
    return b"".join(
        struct.pack("I", number) + b"".join(slot(form, kind) for kind in kinds)
        for number, form in enumerate(FORMS.values())
    )


def results(output, kinds):
    """`{(form, kind): (digest, sums)}`. The digest covers all but the sums that depend on rounding."""
    regions = (output[at : at + 4 * REGION] for at in range(0, len(output), 4 * REGION))
    found = {(name, kind): next(regions) for name in FORMS for kind in kinds}
    return {
        (name, kind): _summary(FORMS[name], kind, region) for (name, kind), region in found.items() if kind
    }


def _summary(form, kind, region):
    sums, rest = [], region
    if form.d in FLOATS:
        letter = {16: "e", 32: "f", 64: "d"}[BITS[form.d]]
        values = [value for (value,) in struct.iter_unpack(letter, region[: 4 * FRAGMENTS_AT])]
        rest = region[4 * FRAGMENTS_AT :]
        if kind == "random" and form.d != "f64":
            sums = [value for value in values if value]
            values = [bool(value) for value in values]
        rest += repr(values).encode()  # In this form all NaNs are equal.
    return hashlib.sha256(rest).hexdigest()[:8], sums


def load():
    rows = (line.split() for line in PATH.read_text().splitlines() if not line.startswith("#"))
    return {
        (name, kind): (digest, [float(each) for each in fields[len(KINDS) :] if kind == "random"])
        for name, *fields in rows
        for kind, digest in zip(KINDS, fields, strict=False)
    }


def save(device, output):
    found = results(output, KINDS)
    lines = [f"# {device}. A form, a digest for each kind of operands, and the sums of the random ones."]
    for name in FORMS:
        digests = [found[name, kind][0] for kind in KINDS]
        lines.append(" ".join([name, *digests, *(f"{each:.9g}" for each in found[name, "random"][1])]))
    PATH.write_text("\n".join(lines) + "\n")


def record():
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "forms.cuh").write_text(source())
        flags = ["-std=c++17", "-arch=native", "-DRECORDING", f"-I{folder}", "-o", f"{folder}/run"]
        subprocess.run(["nvcc", *flags, HERE / "programs" / "run_forms.cu"], check=True)
        output = subprocess.check_output([f"{folder}/run"], input=request(KINDS))
    device = subprocess.check_output(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"], text=True)
    save(device.splitlines()[0], output)


if __name__ == "__main__":
    record()
