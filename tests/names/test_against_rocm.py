"""Every twin that the table calls verified is compiled against real ROCm headers."""

import re
import sys

import pytest
from support import IN_ROCM_ROOT, REPOSITORY, ROCM_ROOT, run

from hipgen.catalog.names.builtin import FOLDER, builtin_table

TABLE = builtin_table()
NAMESPACES = {"hipcub", "thrust::hip", "thrust::system::hip", "thrust::hip_rocprim"}
INVENTED = "hipInventedByThisTest"
HIPCC = ["hipcc", "-x", "hip", "--offload-arch=gfx90a", "--cuda-host-only", "-fsyntax-only", "-std=c++17"]
FLAGS = ["-w", "-ferror-limit=0", "-DHIPBLAS_V2", "-DHIPBLAS_USE_HIP_HALF"]

# Calls whose twins have a namesake or a look-alike with other types.
CALLS = """
CUresult driver(CUmodule module, CUDA_MEMCPY2D* copy, void** arguments) {
  CUfunction kernel; CUstream stream; CUevent event; CUdeviceptr memory; const char* text; int blocks;
  struct CUstream_st* tagged = stream;
  struct cudaGraphicsResource* resource = (CUgraphicsResource) nullptr;
  CUresult result = cuModuleGetFunction(&kernel, module, "k");
  result = cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
  result = cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
  result = cuMemAlloc(&memory, 4);
  result = cuMemcpy2D(copy);
  result = cuGetErrorString(CUDA_ERROR_INVALID_VALUE, &text);
  result = cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, 0);
  return cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, tagged, arguments, nullptr);
}
void libraries(cublasHandle_t handle, cuComplex* z, nv_half* h, curandStateXORWOW_t* state) {
  curandState* same = state;
  cublasDataType_t type = CUDA_R_16F;
  cublasCgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 1, 1, 1, z, z, 1, z, 1, z, z, 1);
  cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 1, 1, 1, h, h, 1, h, 1, h, h, 1);
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, h, h, type, 1, h, type, 1, h, h, type, 1,
               CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
  auto policy = thrust::hip::par;
}
"""


def headers(keep):
    rows = [line.split("\t") for line in (FOLDER / "headers.tsv").read_text().splitlines()[2:]]
    twins = {row[1] for row in rows if row[1:] and row[3] == "compiled" and keep(row[2])}
    # A folder is stood for by one of its headers.
    return sorted(twin + "execution_policy.h" if twin.endswith("/") else twin for twin in twins)


def use(name):
    if name in NAMESPACES:
        return f"namespace {{ using namespace {name}; }}\n"
    declaration = f"namespace probe {{ using ::{name}; }}\n"
    return declaration if "::" in name else f"#ifndef {name}\n{declaration}#endif\n"


def compile_errors(folder, includes, names, *, prefix=(), code=""):
    """The errors other than that for an invented name, which must be there."""
    includes = ["hip/hip_runtime.h", *includes]
    text = "".join(f"#include <{header}>\n" for header in includes) + code
    (folder / "names.cpp").write_text(text + "".join(map(use, [*sorted(names), INVENTED])))
    result = run(
        *HIPCC, *FLAGS, "names.cpp", cwd=folder, status=None, prefix=prefix, env={"HIP_PLATFORM": "amd"}
    )
    errors = re.findall(r"error: .*", result.stderr)
    assert any(INVENTED in error for error in errors), result.stderr
    return [error for error in errors if INVENTED not in error]


@pytest.mark.rocm_root
def test_verified_twins_compile_on_rocm_6_4(tmp_path):
    names = {name.hip for name in TABLE.names.values() if name.verified}
    assert len(names) > 3000
    calls = re.sub(
        r"\w+", lambda word: TABLE.names[word[0]].hip if word[0] in TABLE.names else word[0], CALLS
    )
    includes = [*headers(lambda since: True), "thrust/system/hip/error.h"]
    assert compile_errors(tmp_path, includes, names, prefix=IN_ROCM_ROOT, code=calls) == []


@pytest.mark.rocm
def test_twins_dated_5_2_compile_on_the_distributions_rocm(tmp_path):
    names = {name.hip for name in TABLE.names.values() if name.since == "5.2"}
    assert len(names) > 800
    assert compile_errors(tmp_path, headers(lambda since: since == "5.2"), names) == []


def test_only_what_rocm_6_4_cannot_check_is_unverified():
    unverified = [name for name in TABLE.names.values() if name.hip and not name.verified]
    absent_libraries = {"cublaslt", "nccl"}
    assert {name.since for name in unverified if name.library not in absent_libraries} == {"7.2"}


@pytest.mark.rocm_root
def test_every_disagreement_with_hipify_perl_is_settled():
    script = REPOSITORY / "benchmarks/names_vs_hipify_perl.py"
    result = run(sys.executable, script, ROCM_ROOT / "usr/bin/hipify-perl", cwd=REPOSITORY)
    assert int(re.search(r"(\d+)  the same", result.stdout)[1]) > 4000
