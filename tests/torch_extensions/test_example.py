"""examples/torch-extension, built through generated CMake with each kind of PyTorch."""

import zipfile

import pytest
from trees import example

pytestmark = pytest.mark.torch
# Unoptimized code compiles in half the time.
QUICKLY = ("-DCMAKE_BUILD_TYPE=None", "-GNinja")


@pytest.fixture
def tree(tmp_path, torch_for):
    root = example("torch-extension", tmp_path)
    torch_for("cpu").hipgen("configure", cwd=root)
    return root


def configure(torch, tree, *options, **more):
    command = ("cmake", "-B", "build/here", f"-DPython_EXECUTABLE={torch.python}", *QUICKLY, *options)
    return torch.run(*command, cwd=tree, **more)


@pytest.mark.cxx
def test_the_wheel_for_the_cpu_computes_the_right_numbers(tree, torch_for):
    torch = torch_for("cpu")
    options = ("--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir", "-Ccmake.build-type=None")
    torch.run(torch.python, "-m", "pip", "wheel", *options, ".", cwd=tree)
    with zipfile.ZipFile(next(tree.glob("*.whl"))) as wheel:
        wheel.extractall(tree / "site")

    result = torch.run(
        torch.python, "-m", "unittest", "discover", "tests", cwd=tree, env={"PYTHONPATH": "site"}
    )

    assert "Ran 10 tests" in result.stderr and "OK (skipped=5)" in result.stderr


@pytest.mark.parametrize(
    ("backend", "target", "code"),
    [
        pytest.param("cuda", "cuda", b"-arch sm_86", marks=pytest.mark.cuda, id="cuda"),
        pytest.param("rocm", "hip", b"amdhsa--gfx90a", marks=pytest.mark.rocm_7_root, id="rocm"),
    ],
)
def test_it_builds_for_the_gpus_of_the_installed_torch(tree, torch_for, backend, target, code):
    torch = torch_for(backend)
    configure(torch, tree, env={"TORCH_CUDA_ARCH_LIST": "8.6", "PYTORCH_ROCM_ARCH": "gfx90a"})

    torch.run("ninja", "-j1", "-Cbuild/here", f"fused-norm.csrc.add_rms_norm_{target}", cwd=tree)

    library = next(tree.glob("build/here/python/fused_norm/_C.*.so")).read_bytes()
    assert code in library and b"backward_kernel" in library


@pytest.mark.cxx
def test_a_torch_that_does_not_fit_is_named(tree, torch_for):
    result = configure(torch_for("cuda"), tree, "-DUSE_ROCM=ON", status=1)
    assert "is built for cuda, and this build is for rocm" in " ".join(result.stderr.split())
