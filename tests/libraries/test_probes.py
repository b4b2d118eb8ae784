"""Probes, and exclusions by version: what only CMake can decide."""

import pytest
from support import make_tree


def probing(probes, source_name, more=""):
    """A tree whose program prints the defines that are set."""
    config = more + "".join(f'\n[[probes]]\ndefine = "{name}"\n{body}' for name, body in probes.items())
    lines = "".join(f'#if {name}\nstd::puts("{name}");\n#endif\n' for name in probes)
    return {"hipgen.toml": config, source_name: f"#include <cstdio>\nint main() {{\n{lines}}}\n"}


def of(header, symbol=""):
    return f'header = "{header}"' + (f'\nsymbol = "{symbol}"' if symbol else "")


def expected(probes):
    return [name for name in probes if name.startswith("YES")]


@pytest.mark.cxx
def test_headers_and_every_kind_of_name(project):
    probes = {
        "YES_HEADER": of("stdio.h"),
        "YES_FUNCTION": of("stdio.h", "puts"),
        "YES_MACRO": of("stdio.h", "EOF"),
        "YES_TYPE": of("stdio.h", "FILE"),
        "YES_TEMPLATE": of("utility", "std::pair"),
        "YES_MEMBER": of("time.h", "tm::tm_year"),
        "YES_BEHIND_A_DEFINE": of("api.h", "beta"),
        "NO_HEADER": of("invented.h"),
        "NO_FUNCTION": of("stdio.h", "invented"),
        "NO_MEMBER": of("time.h", "tm::invented"),
    }
    project.write(probing(probes, "show.cpp", 'defines = ["BETA"]\ninclude_dirs = ["other dir"]'))
    said = project.write({"other dir/api.h": "#if BETA\nenum { beta };\n#endif\n"}).build("cpu")
    assert project.output("show").split() == expected(probes)
    assert "YES_FUNCTION: yes" in said and "NO_FUNCTION: no" in said


@pytest.mark.cuda
def test_on_cuda(project):
    probes = {
        "YES_FUNCTION": of("cuda_runtime.h", "cudaMallocAsync"),
        "YES_FOR_DEVICES_ONLY": of("cuda_runtime.h", "__shfl_sync"),
        "YES_DRIVER": of("cuda.h", "cuInit"),
        "YES_VERSION": 'min_version = "11.2"\nbackends = ["cuda"]',
        "NO_FUNCTION": of("cuda_runtime.h", "cudaInvented"),
        "NO_VERSION": of("cuda_runtime.h") + '\nmin_version = "99"',
        "NO_OTHER_BACKEND": of("miopen/miopen.h"),
    }
    exclusion = 'cuda.exclude = [{ paths = ["future_gpu.cpp"], below = "99" }]'
    project.write(probing(probes, "tools/show_gpu.cpp", exclusion) | {"future_gpu.cpp": "#error\n"}).build(
        "cuda"
    )
    assert project.output("tools/show_gpu").split() == expected(probes)


@pytest.mark.rocm_root
def test_on_rocm_with_names_as_written_and_translated(project):
    probes = {
        "YES_FIND_2": of("miopen/miopen.h", "miopenFindSolutions"),
        "YES_TRANSLATED": of("cublas_v2.h", "cublasSgemm"),
        "YES_SUPPLIED": of("cuda_runtime.h", "__shfl_sync"),
        "YES_VERSION": 'min_version = "6.2"\nbackends = ["rocm"]',
        "NO_INVENTED": of("miopen/miopen.h", "miopenInvented"),
        "NO_VERSION": of("miopen/miopen.h") + '\nmin_version = "99"',
        "NO_OTHER_BACKEND": of("cudnn.h"),
    }
    project.beside_rocm_6().write(probing(probes, "show_gpu.cpp")).build("rocm")
    assert project.output("show_gpu").split() == expected(probes)
    assert "MIOpen" not in project.needed("show_gpu")


@pytest.mark.rocm
def test_an_answer_is_kept_until_the_header_changes(project, tmp_path):
    config = 'libraries.api = { headers = ["api.h"], backends = ["rocm"] }'
    header = make_tree(tmp_path / "prefix", {"include/api.h": "void fresh();\n"}) / "include/api.h"
    project.write(probing({"YES_FRESH": of("api.h", "fresh")}, "show_gpu.cpp", config))
    search = f"CMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    project.build("rocm", search)
    log = next(project.root.glob("build/rocm/**/YES_FRESH/probe.cpp.log"))
    log.unlink()
    assert "YES_FRESH: yes" in project.build("rocm", search, "RUN_AGAIN=1")
    assert not log.exists()

    header.write_text("void other();\n")
    assert "YES_FRESH: no" in project.build("rocm", search, "RUN_AGAIN=1")
    assert project.output("show_gpu") == ""


def test_a_version_must_be_about_one_toolkit(project):
    project.write(probing({"NEW": 'min_version = "6"'}, "show.cpp"))
    assert "must be about one toolkit" in project.hipgen("configure", project.root, status=2).stderr


@pytest.mark.rocm
def test_exclusions_apply_below_their_version(project):
    config = """
        libraries.absent.headers = ["absent.h"]
        rocm.exclude = [
          { paths = ["never_gpu.cpp"], reason = "not ported" },
          { paths = ["future_gpu.cpp"], reason = "needs a newer toolkit; really", below = "99.1" },
          { paths = ["past_gpu.cpp"], reason = "was broken", below = "4" },
        ]
    """
    project.write(
        {
            "hipgen.toml": config,
            "never_gpu.cpp": "#error never\n",
            "future_gpu.cpp": "#include <absent.h>\nint Future() { return 1; }\n",
            "past_gpu.cpp": "int Past() { return 0; }\n",
            "tools/old_gpu.cpp": "int Past();\nint main() { return Past(); }\n",
            "tools/new_gpu.cpp": "int Future();\nint main() { return Future(); }\n",
        }
    )
    said = project.build("rocm")
    project.output("tools/old_gpu")
    assert not project.program("tools/new_gpu").exists()
    assert "excludes never_gpu.cpp: not ported" in said
    assert "-- excludes future_gpu.cpp below version 99.1: needs a newer toolkit" in said
    assert "-- excludes past_gpu.cpp" not in said
    explained = project.hipgen("explain", project.root / "future_gpu.cpp").stdout
    assert "excluded below version 99.1 (needs a newer toolkit; really)" in explained
    assert "not ported" in project.hipgen("explain", project.root / "never_gpu.cpp").stdout
