import runpy

import pytest
from support import REPOSITORY

from hipgen.base.errors import InputError
from hipgen.catalog.architectures import device, devices, override_target, product_key, resolve

NAMES = {
    "gfx1103": ("rocm", "gfx1103"),
    "GFX90A:XNACK+": ("rocm", "gfx90a:xnack+"),
    "gfx11-Generic": ("rocm", "gfx11-generic"),
    "gfx9-4-generic": ("rocm", "gfx9-4-generic"),
    "gfx1250": ("rocm", "gfx1250"),
    "780m": ("rocm", "gfx1103"),
    "Radeon 780M": ("rocm", "gfx1103"),
    "AMD Radeon 780M Graphics": ("rocm", "gfx1103"),
    "MI300X": ("rocm", "gfx942"),
    "Instinct MI250x": ("rocm", "gfx90a"),
    "RX 7900 XTX": ("rocm", "gfx1100"),
    "Radeon PRO W7900": ("rocm", "gfx1100"),
    "sm_90": ("cuda", "90"),
    "SM_90A": ("cuda", "90a"),
    "sm100f": ("cuda", "100f"),
    "8.6": ("cuda", "86"),
    "12.0": ("cuda", "120"),
    "80-real": ("cuda", "80-real"),
    "compute_80": ("cuda", "80-virtual"),
    "h100": ("cuda", "90"),
    "NVIDIA GeForce RTX 4070 Ti SUPER": ("cuda", "89"),
    "Titan V": ("cuda", "70"),
    "all-major": ("cuda", "all-major"),
    "Native": ("", "native"),
}


@pytest.mark.parametrize(("name", "expected"), NAMES.items())
def test_resolves(name, expected):
    assert resolve(name) == expected


def test_cmake_spells_every_name_as_python_does(scratch):
    names = [*NAMES, *(name for known in devices().values() for name in (known.target, *known.products))]
    facts = scratch.search("_hipgen_spell_architectures(HIPGEN_NAMES)", "-DHIPGEN_NAMES=" + ";".join(names))
    assert facts["NAMES"].split(";") == [resolve(name).name for name in names]


@pytest.mark.parametrize(
    "name", ["", "gfx", "gfx9999", "sm_1", "sm_99", "Radeon", "gfx90a;x", "gfx90a:fast+"]
)
def test_refuses_what_is_no_target(name):
    with pytest.raises(InputError) as error:
        resolve(name)
    assert error.value.diagnostic.code == "unknown-architecture"


def test_suggests_a_near_name():
    with pytest.raises(InputError) as error:
        resolve("MI3000X")
    assert error.value.diagnostic.remedy == "did you mean 'MI300X'?"


def test_no_two_products_share_a_key():
    keys = [product_key(name) for known in devices().values() for name in known.products]
    assert len(keys) == len(set(keys))


def test_facts_of_resolved_names():
    assert (device("gfx90a:xnack+").wave, device("gfx1030").wave) == (64, 32)
    assert (device("gfx90a").shared_bytes, device("90a-real").shared_bytes) == (65536, 227 * 1024)
    assert device("native") is None


def test_overrides_name_known_targets():
    assert override_target("9.0.10") == "gfx90a"
    assert override_target("gfx1100") is None
    assert all(
        override_target(value) in devices() for known in devices().values() for value in known.overrides
    )


def test_the_cmake_table_is_current():
    tool = runpy.run_path(str(REPOSITORY / "tools" / "device_table.py"))
    assert tool["MODULE"].read_text() == tool["render"](), "run tools/device_table.py"
