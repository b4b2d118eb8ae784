"""Builds translated CUDA sources for the simulated wave of tests/warp."""

from pathlib import Path

import pytest
from support import run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.translator import Translator

TESTS = Path(__file__).parent.parent
WAVE, DEVICE = TESTS / "warp" / "simulator", TESTS / "ptx" / "simulator"
INSTRUCTIONS = TESTS / "tensor_cores" / "simulator" / "instructions.h"
COMPILER = ("c++", "-std=c++17", "-O0", "-w", "-fno-omit-frame-pointer", "-D__HIP__", f"-I{WAVE}")
# The simulated wave has none of HIP's mathematics, runtime or libraries.
SIMULATED = ("warp/", "groups/", "std/", "tensor/", "ptx/")


def prelude(topics):
    headers = "".join(
        f"#include <hipgen/{each}.h>\n" for each in sorted(topics) if each.startswith(SIMULATED)
    )
    return f'''#include "{DEVICE / "device.h"}"
        #define __HIP_DEVICE_COMPILE__ 1
        #include "{INSTRUCTIONS}"
        {headers}
        #define __half Half
        #define half Half
        '''


@pytest.fixture(scope="session")
def build_simulated(tmp_path_factory):
    """Translates `sources`, by name and text, and returns the program that `main` makes with them."""
    folder = tmp_path_factory.mktemp("simulated")
    translator = Translator(load_table(folder))
    run(*COMPILER, "-c", WAVE / "wave.cpp", cwd=folder)

    def build(name, sources, main, *flags):
        topics = set()
        for file, text in sources.items():
            translation = translator.translate(text.encode())
            (folder / file).write_bytes(translation.text)
            topics |= translation.topics
        (folder / "prelude.h").write_text(prelude(topics))
        includes = ("-I.", f"-I{DEVICE}", f"-I{TEMPLATES / 'compat'}", "-include", "prelude.h")
        run(*COMPILER, *includes, *flags, "wave.o", "-x", "c++", main, "-o", name, cwd=folder)
        return folder / name

    return build
