"""Makes recorded.txt. It needs an NVIDIA GPU of compute capability 9.0, but no hipgen on that machine.

python -m tests.ptx.record write FOLDER    writes the programs, and run.sh, which builds and runs them
python -m tests.ptx.record read FOLDER     takes in the results that run.sh has left there
"""

import shutil
import sys
from pathlib import Path

from tests.ptx.probes import PROGRAMS, RECORDING, all_programs, summaries

RUN = """cd "$(dirname "$0")"
nvidia-smi --query-gpu=name --format=csv,noheader > machine.txt
nvcc --version | grep -o 'release [0-9.]*' >> machine.txt
for source in *.cu; do
  name=${source%.cu}
  nvcc -arch=sm_90 -DRECORDING -w "$source" -o "$name" && timeout 10 "./$name" > "$name.out" &
done
wait
"""


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for header in PROGRAMS.glob("*.h"):
        shutil.copy(header, folder)
    for program in all_programs():
        (folder / f"{program.name}.cu").write_text(program.text)
    (folder / "run.sh").write_text(RUN)


def read(folder):
    gpu, release = (folder / "machine.txt").read_text().splitlines()
    lines = [f"# Recorded by record.py on an {gpu}, with nvcc {release}."]
    for program in all_programs():
        results = summaries(program, (folder / f"{program.name}.out").read_bytes())
        lines += map(" ".join, results.items())
    RECORDING.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](Path(sys.argv[2]))
