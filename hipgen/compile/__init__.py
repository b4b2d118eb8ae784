"""Compiles one CUDA file for AMD: translates it in its context, and gives the compiler's command.

    command = CompileCommand("src/add.cu", "cuda", include_folders=("include",), flags=("-O2",))
    prepared = prepare(command, compiler, Store(cache_folder()))
    subprocess.run([*prepared.arguments, "-c", "-o", "add.o"])

The stand-in for nvcc starts once for each file of a build, so this package imports the translator only
when a translation is not in the store.
"""

from hipgen.compile.command import CompileCommand, HipCompiler
from hipgen.compile.prepare import Prepared, prepare
from hipgen.compile.recipe import Recipe
from hipgen.compile.store import Store, TranslationSettings, cache_folder

__all__ = [
    "CompileCommand",
    "HipCompiler",
    "Prepared",
    "Recipe",
    "Store",
    "TranslationSettings",
    "cache_folder",
    "prepare",
]
