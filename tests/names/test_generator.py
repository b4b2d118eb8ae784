"""tools/name_table, on small headers that the real libclang parses."""

import sys

import pytest
from support import REPOSITORY, make_tree

sys.path.insert(0, str(REPOSITORY))
from tools.name_table import rules
from tools.name_table.derive import REFERENCE, Parsed, Rocm, derive_rows
from tools.name_table.fetch import Release
from tools.name_table.parse import parse

CUDA = """
#define CUDA_H_ 1
#define CU_SIZE 64
#define cuOpen cuOpen_v2
typedef enum cudaError_enum { CUDA_SUCCESS, CUDA_ERROR_BUSY, CUDA_ERROR_OCCUPIED = 1 } CUresult;
typedef struct CUqueue_st* CUqueue;
typedef unsigned long long CUdeviceptr;
typedef struct { int width, cuDepth; } CUshape;
typedef int plain_name;
CUresult cuOpen_v2(CUqueue* queue, unsigned flags);
CUresult cuRun(CUqueue queue, CUdeviceptr* memory);
CUresult cuCount(int* count);
CUresult cuGrow(CUqueue queue);
CUresult cuNew(void);
CUresult cuStub(void);
CUresult cuHalt(CUqueue queue);
"""
HIP = """
#define HIP_SIZE 32
typedef enum hipError_t { hipSuccess, hipErrorBusy } hipError_t;
typedef struct ihipQueue_t* hipQueue_t;
typedef void* hipDeviceptr_t;
typedef struct { int width; } hipShape;
hipError_t hipOpen(hipQueue_t* queue, unsigned flags, int more = 0);
hipError_t hipDrvRun(hipQueue_t queue);
hipError_t hipRun(hipQueue_t queue, void** memory);
hipError_t hipCount(long* count);
hipError_t hipStub(void);
hipError_t hipStop(hipQueue_t queue);
"""
NVIDIA_PLATFORM = "inline hipError_t hipStop(hipQueue_t q) { return hipCUResultTohipError(cuHalt(q)); }"
EXCEPTIONS = "cuda\thip\treason\nCUresult\thipError_t\tone type\ncuSt.b\t-\tdoes nothing\n"


def derive(folder, monkeypatch, exceptions=EXCEPTIONS):
    def release(name, version, header, text):
        files = {header: text, "hip/nvidia_detail/api.h": NVIDIA_PLATFORM}
        include = make_tree(folder / name, files)
        declarations = parse(include, [[header]], ["-xc++"], folder / "none/include")
        return Parsed(Release(name, include, {"libamdhip64-dev": version}), declarations)

    real_rules = rules.read_toml("rules.toml")
    make_tree(folder, {"exceptions.tsv": exceptions, "additions.tsv": "cuda\thip\tlibrary\theader\n"})
    monkeypatch.setattr(rules, "DATA", folder)
    later = HIP + "hipError_t hipGrow(hipQueue_t);"
    releases = [
        release("old", "5.2", "hip/api.h", HIP + "hipError_t hipGrow(hipQueue_t, int);"),
        release(REFERENCE, "6.4", "hip/api.h", later),
        release("new", "7.2", "hip/api.h", later + "hipError_t hipNew(void);"),
    ]
    cuda = [release("cuda", "", "cuda.h", CUDA)]
    return {row.cuda: row for row in derive_rows(cuda, Rocm(releases, real_rules["packages"]), real_rules)}


@pytest.fixture
def rows(tmp_path, monkeypatch):
    return derive(tmp_path, monkeypatch)


def test_twins_come_from_rules_aliases_the_nvidia_platform_and_exceptions(rows):
    assert {name: row.hip for name, row in rows.items()} == {
        "CU_SIZE": "HIP_SIZE",
        "CUresult": "hipError_t",
        "cudaError_enum": "hipError_t",
        "CUDA_SUCCESS": "hipSuccess",
        "CUDA_ERROR_BUSY": "hipErrorBusy",
        "CUDA_ERROR_OCCUPIED": "hipErrorBusy",
        "CUqueue": "hipQueue_t",
        "CUqueue_st": "ihipQueue_t",
        "CUdeviceptr": "hipDeviceptr_t",
        "CUshape": "hipShape",
        "cuOpen": "hipOpen",
        "cuOpen_v2": "hipOpen",
        "cuRun": "hipRun",  # hipDrvRun is proposed first
        "cuCount": "",
        "cuGrow": "hipGrow",
        "cuNew": "hipNew",
        "cuStub": "",
        "cuHalt": "hipStop",
    }


def test_differences_are_recorded(rows):
    assert {name: row.note for name, row in rows.items() if row.note} == {
        "CU_SIZE": "32 for 64",
        "CUdeviceptr": "void* for unsigned long long",
        "CUshape": "lacks cuDepth",
        "cuCount": "not hipCount (parameter 1: long* for int*)",
        "cuStub": "not hipStub (an exception)",
    }


def test_a_twin_is_dated_by_the_first_release_in_which_it_fits(rows):
    dates = [(rows[name].since, rows[name].check) for name in ("cuRun", "cuGrow", "cuNew")]
    assert dates == [("5.2", "compiled"), ("6.4", "compiled"), ("7.2", "declared")]


@pytest.mark.parametrize(
    ("row", "message"),
    [("cuTypo\thipRun\tx\n", "matches no CUDA name"), ("cuRun\thipTypo\tx\n", "no ROCm declares")],
)
def test_a_wrong_exception_stops_the_generator(tmp_path, monkeypatch, row, message):
    with pytest.raises(RuntimeError, match=message):
        derive(tmp_path, monkeypatch, EXCEPTIONS + row)
