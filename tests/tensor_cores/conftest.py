"""Builds translated CUDA sources for the simulated wave of tests/warp."""

import shutil
from pathlib import Path

import pytest
from support import run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.translator import Translator

HERE = Path(__file__).parent
WARP = HERE.parent / "warp"
SIMULATED = ("warp/", "groups/", "std/", "tensor/", "ptx/")

# HIP's own types need HIP's headers, and the matrix code asks only for their bits.
NARROW_TYPES = """#pragma once
struct Half {
  _Float16 value;
  Half() = default;
  Half(float wide) : value(wide) {}
};
#define __half Half
#define half Half
struct __hip_bfloat16 { unsigned short bits; };
"""


@pytest.fixture(scope="session")
def build_simulated(tmp_path_factory):
    """Translates `sources`, by name and text, and returns the program that `main` makes with them."""
    folder = tmp_path_factory.mktemp("simulated")
    shutil.copytree(TEMPLATES / "compat" / "hipgen", folder / "hipgen")
    (folder / "hipgen" / "math" / "bfloat16.h").write_text(NARROW_TYPES)
    translator = Translator(load_table(folder))
    compiler = ("c++", "-std=c++14", "-w", "-fno-omit-frame-pointer", f"-I{WARP / 'simulator'}", "-I.")
    run(
        *compiler,
        "-O1",
        "-fno-inline",
        "-fno-optimize-sibling-calls",
        "-c",
        WARP / "simulator" / "wave.cpp",
        cwd=folder,
    )

    def build(name, sources, main, *flags):
        topics = set()
        for file, text in sources.items():
            translation = translator.translate(text.encode())
            (folder / file).write_bytes(translation.text)
            topics |= translation.topics
        # The simulated wave has none of HIP's mathematics, runtime or libraries.
        needed = sorted(topic for topic in topics if topic.startswith(SIMULATED))
        (folder / "prelude.h").write_text("".join(f"#include <hipgen/{topic}.h>\n" for topic in needed))
        includes = ("-include", HERE / "simulator" / "instructions.h", "-include", "prelude.h")
        run(
            *compiler,
            "-O0",
            "-D__HIP__",
            *includes,
            *flags,
            "-x",
            "c++",
            main,
            "-x",
            "none",
            "wave.o",
            "-o",
            name,
            cwd=folder,
        )
        return folder / name

    return build
