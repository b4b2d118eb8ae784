import pytest
from trees import KERNEL, MAIN, command, load, sources, targets

from hipgen.base.errors import InputError
from hipgen.pipeline.summary import summarise

LAUNCH = {"launch.h": "void launch(int);\n", "launch.cu": '#include "launch.h"\nvoid launch(int) {}\n'}
CALLER = '#include "launch.h"\nint main() { launch(1); }\n'
GTEST = "#include <gtest/gtest.h>\n"
CASE = GTEST + "TEST(Suite, Case) {}\n"


def test_the_rest_is_one_library_with_a_gpu_part_on_top(tmp_path):
    found = targets(tmp_path, {"a/x.cc": "", "b/x.cc": "", "b/x.c": "", "a/x.cu": KERNEL, "a/y_gpu.cc": ""})
    assert [source.path for source in found["demo"].sources] == ["a/x.cc", "b/x.c", "b/x.cc"]
    for name in ("demo_cuda", "demo_hip"):
        assert [source[:2] for source in found[name].sources] == [("a/x.cu", True), ("a/y_gpu.cc", False)]
        assert found[name].depends == ("demo",)


def test_a_folders_only_program_owns_its_sources(tmp_path):
    files = {"one/main.cc": MAIN, "one/sub/a.cc": "", "two/x.cc": MAIN, "two/y.cc": MAIN, "two/b.cc": ""}
    assert sources(tmp_path, files) == {
        "demo": ["two/b.cc"],
        "demo.one.main": ["one/main.cc", "one/sub/a.cc"],
        "demo.two.x": ["two/x.cc"],
        "demo.two.y": ["two/y.cc"],
    }


def test_what_outside_code_includes_goes_to_the_library_with_all_that_it_needs(tmp_path):
    files = {
        "app/main.cc": MAIN,
        "app/private.cc": "void mine() {}",
        "app/shared.cc": '#include "shared.h"\n#include "detail.h"\n',
        "app/detail.cc": '#include "detail.h"\n',
        "app/shared.h": "",
        "app/detail.h": "",
        "tests/check.cc": '#include "app/shared.h"\n' + MAIN,
    }
    found = sources(tmp_path, files)
    assert found["demo"] == ["app/detail.cc", "app/shared.cc"]
    assert found["demo.app.main"] == ["app/main.cc", "app/private.cc"]


def test_names_come_from_paths_and_a_new_file_renames_nothing(tmp_path):
    files = dict.fromkeys(["a/b_c.cc", "a_b/c.cc", "a/b c.cc", "a.b.cc", "a/b.cc", "test.cc"], MAIN)
    before = sources(tmp_path, files)
    after = sources(tmp_path, dict.fromkeys(["a/b.cu", "a/b/main.cc", "a/b#c.cc"], MAIN))
    assert len(before) == 6
    assert before.items() < after.items()
    assert {"demo.a.b_c", "demo.a_b.c", "demo.a.b", "demo.test"} < before.keys()


def test_hand_written_hip_replaces_its_twin(tmp_path):
    replaced = ["a.cu", "b_gpu.cc", "c_cudnn.cc", "d.cu", "e.cu.cc"]
    twins = ["a_hip.cc", "c_miopen.cc", "d.hip", "e_hip.cc", "hip/b_hip.cc"]
    others = ["c.cu", "other/a.cu"]
    found = sources(tmp_path, dict.fromkeys([*replaced, *twins, *others, "f_cudnn.cc"], ""))
    assert found["demo_cuda"] == sorted([*replaced, *others, "f_cudnn.cc"])
    assert found["demo_hip"] == sorted([*twins, *others])


def test_an_excluded_twin_replaces_nothing(tmp_path):
    config = 'name = "demo"\n[[rocm.exclude]]\npaths = ["a_hip.cc"]\n'
    assert sources(tmp_path, {"hipgen.toml": config, "a.cu": "", "a_hip.cc": ""})["demo_hip"] == ["a.cu"]


def test_plain_cpp_that_calls_gpu_code_is_built_for_gpus_only(tmp_path):
    files = {
        **LAUNCH,
        "model.h": "struct Model { void step(); };\n",
        "model.cc": '#include "model.h"\n#include "launch.h"\nvoid Model::step() { launch(2); }\n',
        "plain.cc": '#include "launch.h"\nvoid f(Rocket r) { r.launch(); int launch = std::launch(1); }\n',
        "apps/train.cc": '#include "model.h"\nint main() { Model().step(); }\n',
        "apps/version.cc": "void launch(int);\n" + MAIN,
    }
    assert sources(tmp_path, files) == {
        "demo": ["plain.cc"],
        "demo.apps.version": ["apps/version.cc"],
        **{f"demo_{suffix}": ["launch.cu", "model.cc"] for suffix in ("cuda", "hip")},
        **{f"demo.apps.train_{suffix}": ["apps/train.cc"] for suffix in ("cuda", "hip")},
    }


def test_a_call_through_an_inline_wrapper_counts(tmp_path):
    header = "void launch(int);\ninline void run() { launch(1); }\n"
    files = {**LAUNCH, "launch.h": header, "main.cc": '#include "launch.h"\nint main() { run(); }\n'}
    assert list(targets(tmp_path, files)) == ["demo.main_cuda", "demo.main_hip"]


@pytest.mark.parametrize(
    ("header", "gpu", "use"),
    [
        ("void launch(int);", "#define MAKE(f) void f {}\nMAKE(launch(int))", "launch(1);"),
        ("template <class T> void launch(T);", "template <> void launch<int>(int) {}", "launch(1);"),
        ("void launch(int);", "void launch(int) {}", "auto pointer = &launch;"),
    ],
)
def test_a_program_that_counts_on_its_gpu_source_gets_no_cpu_variant(tmp_path, header, gpu, use):
    files = {
        "k.h": header,
        "k.cu": '#include "k.h"\n' + gpu,
        "main.cc": f'#include "k.h"\nint main() {{ {use} }}',
    }
    assert list(targets(tmp_path, files)) == ["demo.main_cuda", "demo.main_hip"]


def test_a_program_whose_gpu_source_only_registers_itself_has_a_cpu_variant(tmp_path):
    operator = '#include "registry.h"\nstatic bool added = add("op");\n'
    files = {"registry.h": "bool add(const char*);", "op.cc": operator, "op.cu": operator}
    main = '#include "registry.h"\nbool add(const char*) { return true; }\n' + MAIN
    assert list(targets(tmp_path, {**files, "main.cc": main})) == [
        "demo.main",
        "demo.main_cuda",
        "demo.main_hip",
    ]


def test_a_call_through_an_inline_method_counts(tmp_path):
    header = "void launch(int);\nclass Job final {\n public:\n  void run() { launch(1); }\n  void id() {}\n};"
    programs = {
        f"apps/{use}.cc": f'#include "launch.h"\nint main() {{ Job().{use}(); }}' for use in ("run", "id")
    }
    found = targets(tmp_path, {**LAUNCH, "launch.h": header, **programs})
    assert [name for name in found if "apps" in name] == [
        "demo.apps.id",
        "demo.apps.run_cuda",
        "demo.apps.run_hip",
    ]


def test_a_guarded_call_gives_a_program_for_every_backend(tmp_path):
    main = '#include "launch.h"\nint main() {\n#ifndef DEMO_WITH_CPU\nlaunch(1);\n#endif\n}\n'
    found = targets(tmp_path, {**LAUNCH, "main.cc": main})
    assert {name: target.output for name, target in found.items()} == {
        "demo.main": "main",
        "demo.main_cuda": "main_cuda",
        "demo.main_hip": "main_hip",
    }


def test_a_library_that_tests_the_backend_is_compiled_for_each(tmp_path):
    found = targets(tmp_path, {"dispatch.cc": "#if DEMO_WITH_CUDA\n#endif\n", "k.cu": "", "apps/a.cc": MAIN})
    assert [source.path for source in found["demo_cuda"].sources] == ["dispatch.cc", "k.cu"]
    assert found["demo.apps.a_cuda"].depends == ("demo_cuda",)


def test_an_exclusion_takes_its_callers_along(tmp_path):
    config = 'name = "demo"\n[[rocm.exclude]]\npaths = ["launch.cu"]\nreason = "PTX"\n'
    plan = load(tmp_path, {"hipgen.toml": config, **LAUNCH, "tests/a.cc": CALLER}).plan
    assert plan.on("rocm") == []
    assert {path: why.text for path, why in plan.left_out["rocm"].items()} == {
        "launch.cu": "rocm.exclude matches it: PTX",
        "tests/a.cc": "it calls launch, which only launch.cu defines",
    }


@pytest.mark.parametrize(
    ("guard", "is_kept"), [("USE_CUDA", False), ("USE_CUDA && !__HIP_PLATFORM_AMD__", True)]
)
def test_an_exclusion_takes_along_calls_behind_a_switch_that_is_on(tmp_path, guard, is_kept):
    config = 'cuda.defines = ["USE_CUDA"]\nrocm.defines = ["USE_CUDA"]\nrocm.exclude = [{ paths = ["*.cu"] }]'
    module = MODULE % f'#if {guard}\nm.def("launch", &launch);\n#endif'
    plan = load(tmp_path, {"hipgen.toml": config, **LAUNCH, "python/m.cc": module}).plan
    assert [bool(plan.on(backend)) for backend in ("cpu", "cuda", "rocm")] == [True, True, is_kept]


def test_tests_get_their_frameworks_main_and_their_helpers(tmp_path):
    files = {
        "x.cc": "",
        "tests/a.cc": CASE,
        "tests/b.cc": CASE + MAIN,
        "tests/helper.cc": "",
        "app/main.cc": MAIN,
    }
    found = targets(tmp_path, files)
    assert [need.library for need in found["demo.tests.a"].needs] == ["gtest", "gtest_main"]
    assert [need.library for need in found["demo.tests.b"].needs] == ["gtest"]
    assert found["demo.tests.a"].depends == ("demo.tests.test-support", "demo")
    assert found["demo.app.main"].depends == ("demo",)


def test_a_folders_test_runner_serves_its_test_cases(tmp_path):
    runner = GTEST + "int main() { return RUN_ALL_TESTS(); }\n"
    assert sources(tmp_path, {"tests/a.cc": CASE, "tests/main.cc": runner}) == {
        "demo.tests.a": ["tests/a.cc", "tests/main.cc"]
    }


def test_a_test_that_cannot_start_is_left_out_loudly(tmp_path):
    plan = load(tmp_path, {"x_test.cc": ""}).plan
    assert (plan.targets, [warning.code for warning in plan.diagnostics]) == ((), ["test-without-main"])


def test_openmp_and_threads_are_required_only_outside_an_if(tmp_path):
    files = {
        "a/main.cc": "#include <omp.h>\n#include <thread>\n" + MAIN,
        "b/main.cc": "#ifdef X\n#include <pthread.h>\n#endif\nint main() {\n#pragma omp parallel\n;}",
    }
    found = targets(tmp_path, files)
    assert [need[:2] for need in found["demo.a.main"].needs] == [("openmp", True), ("threads", True)]
    assert [need[:2] for need in found["demo.b.main"].needs] == [("openmp", False), ("threads", False)]


@pytest.mark.parametrize(
    ("user", "provider", "relocatable"),
    [
        ("__device__ int f();\n__global__ void k() { f(); }", "__device__ int f() { return 1; }", True),
        ("__device__ int f();\n__device__ int (*p)() = f;", "__device__ int f() { return 1; }", True),
        ("extern __device__ int count;", "__device__ int count;", True),
        ("__global__ void k() { child<<<1, 1>>>(); }", "", True),
        ("struct S { __device__ void f() { child<<<1, 1>>>(); } };", "", True),
        ("struct S { __device__ void f() {} void g() { child<<<1, 1>>>(); } };", "", False),
        ("#define START(k) k<<<1, 1>>>()\n__global__ void k() { START(child); }", "", True),
        ("#define START(k) k<<<1, 1>>>()\n__global__ void k() {}\nvoid f() { START(k); }", "", False),
        ("__global__ void k(int* p) { cudaMemsetAsync(p, 0, 4); }", "", True),
        ("__host__ __device__ void f(int* p) { cudaFree(p); }", "", False),
        ("static __device__ int f() { return 2; }", "static __device__ int f() { return 1; }", False),
        ("__global__ void k();\nvoid g() { k<<<1, 1>>>(); }", "__global__ void k() {}", False),
    ],
)
def test_device_code_across_files_is_relocatable(tmp_path, user, provider, relocatable):
    found = targets(tmp_path, {"main.cu": f"{user}\n{MAIN}", "other.cu": provider})
    assert [target.relocatable for target in found.values()] == [relocatable] * 2


NAMED = """
name = "demo"
defines = ["ALL"]
standard = 14
[cuda]
flags = ["-O1"]
host_flags = ["-Wall"]
standard = 20
[targets.core]
sources = ["core/"]
defines = ["CORE=2"]
[targets.plugin]
sources = ["plugin/"]
[targets.tool]
sources = ["tool/"]
depends = ["plugin"]
backends = ["cuda"]
cuda.flags = ["-G"]
"""


def test_named_targets_claim_their_files_first(tmp_path):
    files = {"core/c.cc": "", "core/c.h": "", "core/c_test.cc": MAIN, "plugin/p.cu": '#include "core/c.h"\n'}
    found = targets(tmp_path, {"hipgen.toml": NAMED, **files, "tool/t.cc": MAIN, "rest.cc": ""})
    assert list(found) == ["core", "demo", "demo.core.c_test", "plugin_cuda", "tool_cuda", "plugin_hip"]
    tool = found["tool_cuda"]
    assert (tool.type, tool.depends) == ("program", ("plugin_cuda", "core"))
    assert tool.defines == ("DEMO_WITH_CUDA", "ALL", "CORE=2")
    assert (tool.device_flags, tool.host_flags, tool.standard) == (("-O1", "-G"), ("-Wall",), 20)
    assert (found["core"].host_flags, found["core"].standard) == ((), 14)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('[targets.a]\nsources = ["nothing/"]', "matches no file"),
        ('[targets.a]\nsources = ["*.cc"]', "more than one main"),
        ('[targets.install]\nsources = ["l.cc"]', "CMake keeps for itself"),
        ('[targets.a]\nsources = ["x.cc"]\ndepends = ["dem"]', "no library of this project"),
        ('[targets.a]\nsources = ["l.cc"]\ndepends = ["a"]', "circle"),
        ('[targets."demo.x"]\nsources = ["l.cc"]', "two targets"),
    ],
)
def test_wrong_targets_are_refused(tmp_path, config, message):
    files = {"hipgen.toml": f'name = "demo"\n{config}\n', "x.cc": MAIN, "y.cc": MAIN, "l.cc": ""}
    with pytest.raises(InputError, match=message):
        targets(tmp_path, files)


MODULE = '#include "launch.h"\nPYBIND11_MODULE(m, m) {\n%s\n}\n'


@pytest.mark.parametrize(
    ("body", "on_cpu"),
    [
        ('m.def("launch", &launch);', False),
        ('#if OTHER\n#else\nm.def("launch", launch);\n#endif', False),
        ('#ifdef USE_CUDA\nm.def("launch", &launch);\n#endif', True),
        ('m.def("launch", [] {});', True),
    ],
)
def test_a_module_that_binds_a_gpu_function_has_no_cpu_variant(tmp_path, body, on_cpu):
    assert ("demo.python.m" in targets(tmp_path, {**LAUNCH, "python/m.cc": MODULE % body})) == on_cpu


def test_a_test_runner_also_serves_the_folders_below_it(tmp_path):
    runner = GTEST + "int main() { return RUN_ALL_TESTS(); }\n"
    found = sources(tmp_path, {"tests/gpu/a.cc": CASE, "tests/main.cc": runner})
    assert found == {"demo.tests.gpu.a": ["tests/gpu/a.cc", "tests/main.cc"]}


FOREIGN = {
    "core.cc": "",
    "matlab/help.h": "#include <mex.h>\n",
    "matlab/gate.cc": '#include "help.h"\n',
    "maybe.cc": "#ifdef MATLAB_MEX_FILE\n#include <mex.h>\n#endif\n",
    "cmake/check.cu": MAIN,
}


def test_what_another_tool_builds_stays_out_of_the_library(tmp_path):
    assert sources(tmp_path, FOREIGN) == {"demo": ["core.cc", "maybe.cc"]}
    assert "  left out matlab/gate.cc: another tool builds it, as an extension of MATLAB" in summarise(
        load(tmp_path, {})
    )


@pytest.mark.parametrize(
    "config", ['libraries.matlab.headers = ["mex.h"]', 'targets.gate.sources = ["matlab/"]']
)
def test_the_settings_take_a_foreign_source_back(tmp_path, config):
    found = sources(tmp_path, {**FOREIGN, "hipgen.toml": config})
    assert any("matlab/gate.cc" in paths for paths in found.values())


@pytest.mark.parametrize(
    ("header", "others"), [("include/k.cuh", {}), ("src/k.cuh", {}), ("demo/k.cuh", {"apps/a.cc": MAIN})]
)
def test_gpu_headers_alone_are_a_library_for_each_backend(tmp_path, header, others):
    found = targets(tmp_path, {header: KERNEL, **others})
    assert [name for name in found if "apps" not in name] == ["demo", "demo_cuda", "demo_hip"]
    assert (found["demo_hip"].sources, found["demo_hip"].interface.headers) == ((), (header,))


def test_the_report_reads_a_library_of_headers(tmp_path, capsys):
    ptx = '__global__ void f(int* x) { asm("wgmma.fence.sync.aligned;" : "=r"(*x)); }\n'
    load(tmp_path, {"k.cuh": ptx})
    printed = command(capsys, "report", tmp_path, status=1).out
    assert "k.cuh:1: error" in printed and "rocm.exclude" not in printed


@pytest.mark.parametrize(("config", "required"), [("", True), ('include_dirs = ["/opt/eigen"]', False)])
def test_a_third_party_library_is_required_unless_a_folder_may_supply_it(tmp_path, config, required):
    found = targets(tmp_path, {"hipgen.toml": f'name = "demo"\n{config}', "a.cc": "#include <Eigen/Dense>\n"})
    assert [need[:2] for need in found["demo"].needs] == [("eigen", required)]
