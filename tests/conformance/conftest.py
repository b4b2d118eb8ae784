import pytest
from support import IN_ROCM_7_ROOT, IN_ROCM_ROOT

PREFIXES = {"5.2": (), "6.4": IN_ROCM_ROOT, "7.2": IN_ROCM_7_ROOT}
MARKS = {"5.2": pytest.mark.rocm, "6.4": pytest.mark.rocm_root, "7.2": pytest.mark.rocm_7_root}


@pytest.fixture(params=[pytest.param(version, marks=mark) for version, mark in MARKS.items()])
def version(request):
    return request.param


@pytest.fixture
def prefix(version):
    return PREFIXES[version]
