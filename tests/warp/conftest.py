"""Translates CUDA sources as a ROCm build does, so that the rows of warp.tsv are under test too."""

import shutil
from pathlib import Path

import pytest

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.context import Destination
from hipgen.port.preludes import prelude
from hipgen.port.translator import Translator


@pytest.fixture(scope="session")
def translated(tmp_path_factory):
    """Makes a folder with the layer, the calls and `extra` files translated, and the extras' preludes."""

    def translate(extra=None, *, native_warps=False):
        folder = tmp_path_factory.mktemp("mirror")
        shutil.copytree(TEMPLATES / "compat" / "hipgen", folder / "hipgen")
        translator = Translator(load_table(folder), Destination(native_warps=native_warps))
        for path in (Path(__file__).parent / "calls").iterdir():
            (folder / path.name).write_bytes(translator.translate(path.read_bytes()).text)
        topics = set()
        for name, text in (extra or {}).items():
            translation = translator.translate(text.encode())
            (folder / name).write_bytes(translation.text)
            topics |= translation.topics
        for name, device in (("prelude.h", True), ("host_prelude.h", False)):
            (folder / name).write_text(prelude(topics, device=device))
        return folder

    return translate
