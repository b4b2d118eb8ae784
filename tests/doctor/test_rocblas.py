import pytest

from hipgen.doctor import amd
from hipgen.doctor.examine import rocm_section
from hipgen.doctor.model import NeededLibrary
from hipgen.doctor.rocblas import _remedy, check_kernels, kernel_targets
from hipgen.doctor.tree import Wishes


def install(machine, folder="rocm/lib/rocblas/library", targets=("gfx90a", "gfx1030", "gfx1100")):
    machine.add({f"{folder}/TensileLibrary_lazy_{target}.dat": "" for target in targets})
    # Fallback kernels alone do not make a target work.
    machine.add({f"{folder}/TensileLibrary_Type_SS_fallback_gfx1103.hsaco": ""})
    return machine.root / "rocm"


@pytest.mark.parametrize(
    "folder",
    [
        "rocm/lib/rocblas/library",
        "rocm/lib/x86_64-linux-gnu/rocblas/4.4.1/library",
        "rocm/bin/rocblas/library",
        "_rocm_sdk_libraries_gfx110X_all/lib/rocblas/library",
    ],
)
def test_layouts(machine, folder):
    rocm = install(machine.add({"rocm/include/x": ""}), folder)
    assert kernel_targets(rocm) == {"gfx90a", "gfx1030", "gfx1100"}


def test_the_folder_of_the_environment_replaces_the_installed_one(machine, monkeypatch):
    install(machine, "mine", ["gfx1103"])
    monkeypatch.setenv("ROCBLAS_TENSILE_LIBPATH", str(machine.root / "mine"))
    assert kernel_targets(install(machine)) == {"gfx1103"}


def test_an_override_is_offered_only_if_it_is_needed_and_has_kernels(machine):
    def remedies(*targets):
        return [finding.remedy for finding in check_kernels(machine.root / "rocm", "6.4.1", targets, [])]

    assert remedies("gfx1103") == [], "no rocBLAS, no finding"
    install(machine)
    assert remedies("gfx90a:xnack-", "gfx1100") == []
    assert "--arch gfx1030, and run with HSA_OVERRIDE_GFX_VERSION=10.3.0" in remedies("gfx1031")[0]
    assert "11.5.1" not in remedies("gfx1150")[0]
    assert remedies("gfx950", "gfx942") == ["install ROCm 7.0 or newer", "install AMD's build of rocBLAS"]


def test_a_780m_with_a_tree_that_uses_hipblas(machine, monkeypatch):
    hardware = amd.inspect(machine.radeon(110003).root, [], "")
    wish = Wishes(libraries=(NeededLibrary("hipblas", "hipBLAS", "gemm.cu"),))
    facts = {"ROOT": str(install(machine)), "VERSION": "6.4.1", "ARCHITECTURES": "gfx1103"}
    section = rocm_section(facts, wish, hardware)
    assert (section.can_build, section.can_run) == (True, False)
    assert [finding.code for finding in section.findings] == ["no-rocblas-kernels", "integrated-gpu"]
    assert "hipBLAS will abort" in section.findings[0].message
    assert "2048 MiB" in section.findings[1].message

    monkeypatch.setenv(amd.OVERRIDE, "11.0.0")
    assert rocm_section({**facts, "ARCHITECTURES": "gfx1100"}, wish, hardware).can_run


def test_an_idle_integrated_gpu_without_kernels_does_not_block_the_other(machine):
    (finding,) = check_kernels(install(machine), "6.4.1", ["gfx1100", "gfx1036"], ["hipBLAS"])
    assert (finding.message.startswith("rocBLAS has no kernels for gfx1036"), finding.blocks) == (True, None)


def test_a_gpu_that_rocblas_dropped_is_sent_to_the_last_release_that_had_it():
    assert _remedy("gfx906", "6.4.1", frozenset()).startswith("install ROCm 6.3, the last")
