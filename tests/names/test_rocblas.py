"""`[libraries.cublas] twin = "rocblas"`."""

import pytest
from support import IN_ROCM_ROOT, run
from trees import MAIN, command, load

from hipgen.catalog.names import ROCBLAS
from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.names.rocblas import with_rocblas
from hipgen.mirror.translations import Translations

SETTINGS = 'name = "demo"\nlibraries.cublas.twin = "rocblas"\n'
# `As<T>` is what a type of hipBLAS is in rocBLAS.
TYPES = """#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>
#include <type_traits>
template <class T> struct Twin { using type = T; };
template <class T> using As = typename Twin<T>::type;
template <class T> struct Twin<T*> { using type = As<T>*; };
template <class T> struct Twin<const T> { using type = const As<T>; };
template <class R, class... A> struct Twin<R(A...)> { using type = As<R>(As<A>...); };
#define TWIN(a, b) template <> struct Twin<a> { using type = b; };
TWIN(long long, long)
TWIN(hipblasHalf, rocblas_half)
TWIN(hipComplex, rocblas_float_complex)
TWIN(hipDoubleComplex, rocblas_double_complex)
"""


@pytest.mark.rocm_root
def test_each_twin_has_the_type_of_its_namesake_in_hipblas(tmp_path):
    before, after = builtin_table().names, with_rocblas(builtin_table()).names
    twins = {before[name].hip: row.hip for name, row in after.items() if row.library == ROCBLAS and row.hip}
    assert len(twins) > 350
    lines = [f"TWIN({old}, {new})" for old, new in twins.items() if old.endswith("_t")]
    for old, new in twins.items():
        # These take plain memory as a void*, which is also the type of a handle in hipBLAS.
        if "Vector" in old or "Matrix" in old:
            lines.append(f"using ::{new};")
        elif not old.endswith("_t"):
            lines.append(f"static_assert(std::is_same_v<As<decltype({old})>, decltype({new})>);")
    (tmp_path / "twins.cpp").write_text(TYPES + "\n".join(lines))
    flags = ["-fsyntax-only", "-w", "-D__HIP_PLATFORM_AMD__", "-DHIPBLAS_V2"]
    run("g++", *flags, "twins.cpp", cwd=tmp_path, prefix=IN_ROCM_ROOT)


def test_cublas_becomes_rocblas_and_is_linked_as_such(tmp_path):
    text = "#include <cublas_v2.h>\nvoid f(cublasHandle_t* h) { cublasCreate_v2(h); cublasIsamax_64(*h); }\n"
    project = load(tmp_path, {"hipgen.toml": SETTINGS, "main.cu": text + MAIN})
    translated, topics = Translations(project).translate("main.cu", text.encode())
    assert translated.decode() == (
        "#include <rocblas/rocblas.h>\n"
        "void f(rocblas_handle* h) { rocblas_create_handle(h); rocblas_isamax_64(*h); }\n"
    )
    assert "libraries/blas" not in topics
    assert list(project.plan.needs("rocm")) == ["rocblas"]


def test_a_call_with_other_arguments_there_is_reported(tmp_path, capsys):
    text = "#include <cublas_v2.h>\nint main() { cublasGemmEx(); }\n"
    load(tmp_path, {"hipgen.toml": SETTINGS, "main.cu": text})
    assert (
        "main.cu:2: error: rocBLAS has no cublasGemmEx" in command(capsys, "report", tmp_path, status=1).out
    )
