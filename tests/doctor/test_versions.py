import pytest
from support import CUDA_WHEELS

from hipgen.doctor.model import NeededLibrary
from hipgen.doctor.versions import check_cuda, check_rocm, pin_remedy


def wheels(machine, *names):
    machine.add({f"{name}.dist-info/RECORD": "" for name in names})
    folder = machine.root / "nvidia"
    return {"COMPILER_VERSION": "13.0.88", "WHEEL_FOLDERS": str(folder), "CUDA_ROOT": str(folder / "cu13")}


def library(path):
    return [NeededLibrary("key", "the library", "a.cu", found=True, path=str(path))]


def test_an_unpinned_compiler(machine):
    facts = wheels(machine, "nvidia_cuda_nvcc-13.0.88", "nvidia_nvvm-13.5.1", "nvidia_cublas-13.1.0.3")
    (finding,) = check_cuda(facts, [])
    assert finding.message == "nvcc is 13.0, with nvidia-nvvm 13.5"
    assert finding.remedy == 'pip install "cuda-toolkit[nvcc]==13.0.*"'


def test_wheels_of_another_major_version(machine):
    (finding,) = check_cuda(wheels(machine, "nvidia_cudnn_cu12-9.1.0", "nvidia_nccl_cu13-2.27.0"), [])
    assert "leaves out the CUDA 12 wheels here (nvidia-cudnn-cu12)" in finding.message


def test_runtime_headers_of_another_release(machine):
    machine.add({"cuda_runtime_api.h": "#define CUDART_VERSION  13020\n"})
    facts = {"COMPILER_VERSION": "13.0.88", "CUDA_INCLUDES": str(machine.root), "REINSTALL": "reinstall"}
    (finding,) = check_cuda(facts, [])
    assert finding.message == "nvcc is 13.0, but the runtime beside it is 13.2"


@pytest.mark.cuda_wheels
def test_a_real_cublas_under_another_compiler(machine):
    cublas = library(next(CUDA_WHEELS.glob("lib/*/site-packages/nvidia/cu13/lib/libcublas.so.13")))
    assert list(check_cuda({"COMPILER_VERSION": "13.0.88"}, cublas)) == []
    (finding,) = check_cuda({"COMPILER_VERSION": "12.9.86"}, cublas)
    assert finding.message.endswith("belongs to CUDA 13, and the toolchain to CUDA 12")


def test_rocm_libraries_of_two_releases(machine, monkeypatch):
    machine.add({"lib/libamdhip64.so.6": "libamdhip64.so.6\0", "lib/librocblas.so": "libamdhip64.so.5\0"})
    facts = {"VERSION": "6.4.1", "RUNTIME": str(machine.root / "lib/libamdhip64.so.6")}
    (finding,) = check_rocm(facts, library(machine.root / "lib/librocblas.so"))
    assert finding.remedy == "install the library for ROCm 6"

    machine.add({"old/libamdhip64.so.6": "of 6.0"})
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{machine.root}/lib:{machine.root}/old")
    assert list(check_rocm(facts, [])) == []
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{machine.root}/old")
    (finding,) = check_rocm(facts, [])
    assert finding.remedy == f"take {machine.root}/old off LD_LIBRARY_PATH"


def test_remedies_ask_for_the_release_at_hand():
    def pinned(install):
        return pin_remedy(NeededLibrary("key", "name", "a.cu", install=install), "12.9.86").install

    assert pinned("pip install 'cuda-toolkit[cufft]'") == "pip install 'cuda-toolkit[cufft]==12.9.*'"
    assert pinned("pip install nvidia-cudnn-cu13 (or -cu12), or") == "pip install nvidia-cudnn-cu12, or"
