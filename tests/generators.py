"""For the few tests that need a code generator."""

import os
import shutil

import pytest


def needs(program):
    """In CI the test runs anyway, and so fails."""
    return pytest.mark.skipif(
        not shutil.which(program) and not os.environ.get("CI"), reason=f"needs {program}"
    )
