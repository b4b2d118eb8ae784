"""Translates a text, and hands the result to the real compilers."""

import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.compile.recipe import Recipe
from hipgen.port.context import Context
from hipgen.port.preludes import prelude
from hipgen.port.translator import Translator

HIP_LANGUAGE = ("hipcc", "-x", "hip", "--offload-arch=gfx90a", "-std=c++14", "-O1")
COMMANDS = {"hip": HIP_LANGUAGE, "c++": ("g++", "-x", "c++", "-std=c++14"), "c": ("gcc", "-x", "c")}


@pytest.fixture(scope="session")
def translator():
    return Translator(load_table(Path(__file__).parent))


@pytest.fixture
def hipify(translator):
    def translate(text, **options):
        result = translator.translate(text.encode(), Context(**options)).text
        assert translator.translate(result, Context(**options)).text == result, (
            "a second translation changed it"
        )
        return result.decode()

    return translate


@pytest.fixture(
    params=[
        pytest.param((), id="distribution", marks=pytest.mark.rocm),
        pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root),
    ]
)
def rocm(request):
    """The prefix of a command that is to run beside one ROCm."""
    return request.param


@pytest.fixture
def compile_translated(translator, rocm, tmp_path):
    # A copy, because the folder of ROCm 6.4 sees little besides the working folder.
    shutil.copytree(TEMPLATES / "compat", tmp_path / "compat")

    def compile_text(source, *flags, language="hip", status=0):
        translation = translator.translate(source)
        (tmp_path / "unit").write_bytes(translation.text)
        (tmp_path / "prelude.h").write_text(prelude(translation.topics, device=language == "hip"))
        defines = [f"-D{define}" for define in (*Recipe().defines, "__HIP_PLATFORM_AMD__")]
        command = [*COMMANDS[language], *defines, "-Icompat", "-include", "prelude.h"]
        environment = {"HIP_PLATFORM": "amd"}
        return run(*command, "unit", *flags, cwd=tmp_path, prefix=rocm, env=environment, status=status)

    return compile_text
