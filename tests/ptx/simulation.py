"""Translates the probes as a ROCm build does, and runs them on the simulated wave of tests/warp."""

import subprocess
from pathlib import Path

from support import run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.translator import Translator
from tests.ptx.probes import PROGRAMS

HERE = Path(__file__).parent
WAVE = HERE.parent / "warp" / "simulator"
FLAGS = ("-std=c++17", "-O0", "-fno-omit-frame-pointer", "-w", "-D__HIP__", f"-I{WAVE}")


class Simulation:
    def __init__(self, folder):
        self.folder, self.translator = folder, Translator(load_table(folder))
        self._results = {}
        run("c++", *FLAGS, "-c", WAVE / "wave.cpp", cwd=folder)

    def results(self, program):
        """The program's output on waves of 32 and of 64 lanes."""
        if program.name not in self._results:
            self._results[program.name] = self._run(program)
        return self._results[program.name]

    def _run(self, program):
        translation = self.translator.translate(program.text.encode())
        assert [each.message for each in translation.findings if each.level == "error"] == []
        (self.folder / f"{program.name}.cpp").write_bytes(translation.text)
        headers = [
            HERE / "simulator" / "device.h",
            *(f"hipgen/{topic}.h" for topic in sorted(translation.topics)),
        ]
        run(
            *("c++", *FLAGS, f"-I{HERE / 'simulator'}", f"-I{TEMPLATES / 'compat'}", f"-I{PROGRAMS}"),
            *(word for header in headers for word in ("-include", header)),
            *(f"{program.name}.cpp", "wave.o", "-o", program.name),
            cwd=self.folder,
        )
        path = self.folder / program.name
        return {wave: subprocess.check_output([path, str(wave)], timeout=60) for wave in (32, 64)}
