from pathlib import Path

import pytest
from support import CUDA_WHEELS, ROCM_ROOT, run

FIND_2, IMMEDIATE = "miopenRunSolution", "miopenConvolutionForwardImmediate"


@pytest.mark.rocm_root
def test_convolution_links_both_paths_of_miopen(project):
    said = project.copy_example("convolution").beside_rocm_6().build("rocm")
    assert "CONVOLUTION_HAS_FIND_2: yes" in said
    assert "100% tests passed" in said
    test = "tests/convolution_gpu_test"
    assert "MIOpen" in project.needed(test) - project.needed("tests/reference_test")
    assert project.symbols(test, "miopen") & {FIND_2, IMMEDIATE} == {FIND_2}

    project.build("rocm", "HIPGEN_PROBE_CONVOLUTION_HAS_FIND_2=OFF")
    assert project.symbols(test, "miopen") & {FIND_2, IMMEDIATE} == {IMMEDIATE}


@pytest.mark.rocm_root
def test_eigensolver_calls_rocsolver_where_it_is_and_starts_where_it_is_not(project, tmp_path):
    said = project.copy_example("eigensolver").beside_rocm_6().build("rocm")
    assert "excludes eigensolver/gram_kernel.cu: uses NVIDIA's tensor cores" in said
    assert "100% tests passed" in said
    assert not project.program("tests/gram_gpu_test").exists()
    tool, test = "tools/eigenvalues_gpu", "tests/solver_gpu_test"
    assert "rocsolver" not in project.needed(tool) | project.needed(test)
    assert project.symbols(tool, "rocsolver_") == {
        "rocsolver_get_version_string",
        "rocsolver_dsyevd_strided_batched",
    }
    printed = project.output(tool)
    assert printed.startswith("rocSOLVER 3.") and printed.endswith(": 1 3 5\n")

    absent = without_rocsolver(tmp_path / "libraries")
    printed = run(*absent, project.program(tool), cwd=tmp_path).stdout
    assert printed.startswith("rocSOLVER (librocsolver.so.0) could not be loaded")
    assert printed.endswith("on the CPU: 1 3 5\n")
    complaint = run(*absent, project.program(test), cwd=tmp_path, status=127).stderr
    assert "Cannot call rocsolver_get_version_string: rocSOLVER" in complaint
    assert "Searched:" in complaint and str(tmp_path / "libraries") in complaint


def without_rocsolver(folder):
    """The command that runs a program with all of ROCm 6.4's libraries but that one."""
    if list(Path("/usr/lib").glob("*/librocsolver.so.0")):
        pytest.skip("this system has a rocSOLVER of its own")
    folder.mkdir()
    for library in ROCM_ROOT.glob("usr/lib/*-linux-gnu/*.so*"):
        if not library.name.startswith("librocsolver"):
            (folder / library.name).symlink_to(library)
    return next(folder.glob("ld-linux*")), "--inhibit-cache", "--library-path", folder


@pytest.mark.cuda_wheels
@pytest.mark.parametrize(
    ("example", "test", "library"),
    [("convolution", "convolution_gpu_test", "cudnn"), ("eigensolver", "solver_gpu_test", "cusolver")],
)
def test_on_cuda(project, example, test, library):
    assert "100% tests passed" in project.copy_example(example).with_toolchain(CUDA_WHEELS).build("cuda")
    assert library in project.needed(f"tests/{test}")
