"""Runs commands with one of the PyTorch builds that tools/torch-environments makes."""

import sys

import pytest
from support import IN_ROCM_7_ROOT, REPOSITORY, TORCH_ENVIRONMENTS, run


class Torch:
    """The build for ROCm goes with ROCm 7.2, because PyTorch's headers need its hipBLASLt."""

    def __init__(self, backend, cache):
        self.python = TORCH_ENVIRONMENTS / backend / "bin" / "python"
        self._prefix = IN_ROCM_7_ROOT if backend == "rocm" else ()
        shared = (REPOSITORY, sys.prefix, sys.base_prefix, TORCH_ENVIRONMENTS)
        self._variables = {
            "ROCM_ROOT_SHARE": ":".join(map(str, shared)),
            "PYTHONPATH": str(REPOSITORY),
            "HIPGEN_CACHE_DIR": str(cache),
            "MAX_JOBS": "1",
        }

    def run(self, *command, env=None, **options):
        return run(*command, prefix=self._prefix, env={**self._variables, **(env or {})}, **options)

    def hipgen(self, *arguments, **options):
        return self.run(sys.executable, "-m", "hipgen", *arguments, **options)


@pytest.fixture(scope="session")
def torch_for(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    return lambda backend: Torch(backend, cache)
