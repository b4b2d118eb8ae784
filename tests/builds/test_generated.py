"""Generated files, options that users switch, and the settings of single files and outputs."""

import shutil
from pathlib import Path

import pytest
from generators import needs
from support import hipgen, make_tree, run
from trees import MAIN, command, load

from hipgen.base.errors import InputError

pytestmark = pytest.mark.cxx
CPU = ("build", "--backend", "cpu")

CONFIG = r"""
name = "demo"
[options.LOUD]
defines = ["VOLUME=11"]
sources = ["/extra.cc"]

[generate."config.h"]
template = "config.h.in"
values.GREETING = 'a "b"; ${c} ]] \n'

[generate."parts/text.h"]
text = "#define TEXT \"]] @x@ ${y}\"\n"

[generate."kernel.cu"]
command = ["{python}", "make kernel.py", "{output}", "a;b $x \"c\""]
includes = ["config.h"]

[generate."table.h"]
command = ["tool", "{generated}/parts/text.h"]
stdout = true
inputs = ["parts/text.h"]

[targets.tool]
sources = ["/tool/"]
"""
TREE = {
    "hipgen.toml": CONFIG,
    "config.h.in": '#define GREETING R"(@GREETING@)"\n'
    "#cmakedefine01 LOUD\ninline auto status = cudaSuccess;\n",
    "make kernel.py": "import sys\n"
    "open(sys.argv[1], 'w').write('#include \"config.h\"\\n#include \"value.h\"\\n'\n"
    "  'const char* made() { cudaFree(0); return VALUE R\"(%s)\"; }\\n' % sys.argv[2])\n",
    "value.h": '#define VALUE "1"\n',
    "tool/main.cc": "#include <cstdio>\n"
    'int main(int, char** a) { printf("#define OPENS %d\\n", !!fopen(a[1], "r")); }',
    "extra.cc": '#include <cstdio>\nstatic int early = printf("extra ");\n',
    "main.cu": '#include <cstdio>\n#include "config.h"\n#include "parts/text.h"\n#include "table.h"\n'
    "#ifndef VOLUME\n#define VOLUME 0\n#endif\nconst char* made();\n"
    'int main() { printf("%s|%s|%s|%d%d%d", GREETING, TEXT, made(), OPENS, LOUD, VOLUME); }\n',
}


@pytest.mark.parametrize(
    ("backend", "generator"),
    [
        pytest.param("cuda", "Unix Makefiles", marks=pytest.mark.cuda),
        pytest.param("rocm", "Ninja", marks=pytest.mark.rocm),
    ],
)
def test_generated_files_are_made_translated_and_kept_current(tmp_path, backend, generator):
    root = make_tree(tmp_path / "a b", TREE)

    def built(*more):
        said = hipgen(
            "build", "--backend", backend, *more, cwd=root, env={"CMAKE_GENERATOR": generator}
        ).stdout
        return said, run(root / f"build/{backend}/bin/main", cwd=root).stdout

    assert built()[1] == r'a "b"; ${c} ]] \n|]] @x@ ${y}|1a;b $x "c"|100'
    make_tree(root, {"README": ""})
    assert "Building" not in built()[0]
    make_tree(root, {"make kernel.py": TREE["make kernel.py"].replace("VALUE", 'VALUE "2"')})
    output = built("-DLOUD=ON")[1]
    assert output.startswith("extra a") and output.endswith('|12a;b $x "c"|1111')


def test_configure_runs_no_generator(tmp_path, capsys):
    config = '[generate."a.h"]\ncommand = ["touch", "{root}/ran"]\n'
    make_tree(tmp_path, {"hipgen.toml": config, "main.cu": '#include "a.h"\n' + MAIN})
    for name in ("configure", "check", "report"):
        assert command(capsys, name, tmp_path).err == ""
    assert not (tmp_path / "ran").exists()


@pytest.mark.cxx
@pytest.mark.parametrize(("includer", "is_found"), [("lib/main.cc", True), ("main.cc", False)])
def test_a_copy_of_a_generated_file_counts_only_beside_its_includer(tmp_path, capsys, includer, is_found):
    config = '[generate."lib/a.h"]\ntext = "int a();"\n'
    make_tree(
        tmp_path, {"hipgen.toml": config, includer: '#include "a.h"\n' + MAIN, "lib/a.h": "#error stale"}
    )
    assert ("[generated-copy]" in command(capsys, "configure", tmp_path).err) == is_found
    command(capsys, "build", tmp_path, "--backend", "cpu", status=int(is_found))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('[generate."a.h"]', "one way to make"),
        ('[generate."../a.h"]\ntext = "x"', "plain path"),
        ('[generate."a.h"]\ntext = "x"\nstdout = true', "no meaning beside 'text'"),
        ('[generate."a.h"]\ntemplate = "gone.in"', "no such file"),
        ('[generate."a.cc"]\nprotobuf = "m.proto"', "end it in m.pb.cc"),
        ('[generate."a.h"]\ncommand = ["x"]\ninputs = ["gone"]', "not in the tree"),
        ('[generate."a.h"]\ncommand = ["t"]\n[targets.t]\nsources = ["main.cu"]', "program for the CPU"),
        ('rocm.mirror = "amd"\n[generate."a.h"]\ntext = "x"', "cannot hold generated"),
        ("[options.USE_CUDA]", "which CMake or hipgen uses"),
        ('[targets.t]\nsources = ["main.cu"]\nwhen = "X"', "no option"),
        ('nvcc_flags = ["--fast"]', "'nvcc_flags' is wrong"),
    ],
)
def test_wrong_settings_are_refused(tmp_path, config, message):
    with pytest.raises(InputError) as raised:
        _ = load(tmp_path, {"hipgen.toml": config, "m.proto": "", "main.cu": MAIN}).plan
    assert message in str(raised.value.diagnostic) and raised.value.diagnostic.path


@needs("protoc")
def test_protobuf(tmp_path):
    config = "".join(
        f'[generate."gen/pkg/{name}.pb.cc"]\nprotobuf = "proto/pkg/{name}.proto"\nimport_dirs = ["proto"]\n'
        for name in "ab"
    )
    files = {
        "hipgen.toml": config + '[cpu]\nflags = ["-O0"]\n',
        "proto/pkg/a.proto": 'syntax = "proto3";\nmessage A { int32 n = 1; }\n',
        "proto/pkg/b.proto": 'syntax = "proto3";\nimport "pkg/a.proto";\nmessage B { A a = 1; }\n',
        "main.cc": '#include "pkg/b.pb.h"\nint main() { B b; b.mutable_a()->set_n(7); return b.a().n(); }\n',
    }
    hipgen(*CPU, cwd=make_tree(tmp_path, files))
    run(tmp_path / "build/cpu/bin/main", cwd=tmp_path, status=7)


@needs("cython3")
def test_cython(tmp_path):
    files = {
        "hipgen.toml": '[generate."fast.cpp"]\ncython = "fast.pyx"\nflags = ["-3"]\n[cpu]\nflags = ["-O0"]\n',
        "fast.pyx": 'cdef extern from "lib/seven.h":\n    int seven()\ndef get():\n    return seven()\n',
        "lib/seven.h": "int seven();\n",
        "lib/seven.cc": "int seven() { return 7; }\n",
    }
    python = shutil.which("python3", path="/usr/bin")  # the one that the distribution's Cython is for
    hipgen(*CPU, f"-DPython_EXECUTABLE={python}", cwd=make_tree(tmp_path, files))
    folder = next(Path(tmp_path).rglob("fast*.so")).parent
    assert run(python, "-c", "import fast; print(fast.get())", cwd=folder).stdout == "7\n"


NAMED = """
name = "demo"
infer_targets = false
[options.TOOLS]
[targets.core]
sources = ["/core.cc", "/unused.cc"]
output = "pretty"
whole_archive = false
[[targets.core.files]]
paths = ["core.cc"]
defines = ['WHERE="{root}, x"']
[targets.other]
sources = ["/core.cc"]
shared = true
defines = ['WHERE="other"']
[targets.app]
sources = ["/main.cc"]
output = "test"
depends = ["core"]
asserts = true
[targets.tool]
sources = ["/main.cc"]
depends = ["other"]
when = "TOOLS"
"""


def test_outputs_and_the_options_of_single_files(tmp_path):
    files = {
        "hipgen.toml": NAMED,
        "core.cc": "const char* where() { return WHERE; }\n",
        "unused.cc": "void nowhere();\nvoid unused() { nowhere(); }\n",
        "dead.cc": "not compiled",
        "main.cc": "#include <cassert>\n"
        "#include <cstdio>\nconst char* where();\nint main() { assert(puts(where())); }\n",
    }
    hipgen(*CPU, cwd=make_tree(tmp_path, files))
    built = tmp_path / "build/cpu"
    assert run(built / "bin/test", cwd=tmp_path).stdout == f"{tmp_path}, x\n"
    assert (built / "libpretty.a").exists() and (built / "libother.so").exists()
    assert not (built / "bin/tool").exists()
    hipgen(*CPU, "-DTOOLS=ON", cwd=tmp_path)
    assert run(built / "bin/tool", cwd=tmp_path).stdout == ""


def test_nvcc_flags_mean_the_same_on_rocm(tmp_path):
    config = 'nvcc_flags = ["--fmad=false", "--default-stream", "per-thread", "-Xptxas=-v"]\n'
    cuda, rocm = load(tmp_path, {"hipgen.toml": config, "main.cu": MAIN}).plan.targets
    assert (
        cuda.device_flags
        == rocm.nvidia_flags
        == ("--fmad=false", "--default-stream", "per-thread", "-Xptxas=-v")
    )
    assert rocm.device_flags == ("-Xarch_device", "-ffp-contract=off")
    assert all("CUDA_API_PER_THREAD_DEFAULT_STREAM=1" in each.defines for each in (cuda, rocm))


def test_without_inference_a_target_links_only_what_it_names(tmp_path):
    config = 'infer_targets = false\n[targets.a]\nsources = ["x.cc"]\n[targets.b]\nsources = ["x.cc"]\n'
    files = {"hipgen.toml": config, "x.h": "void f();\n", "x.cc": '#include "x.h"\nvoid f() {}\n'}
    assert [target.depends for target in load(tmp_path, files).plan.targets] == [(), ()]
