"""The stand-in reads nvcc's command line as nvcc does, and keeps its meaning."""

import re
import shlex

import pytest
from support import run

from hipgen.base.errors import InputError
from hipgen.compile.host import arguments as host
from hipgen.compile.nvcc import flags
from hipgen.compile.nvcc.arguments import parse
from hipgen.compile.nvcc.options import options


def command_of(line, clang=21):
    call = parse(shlex.split(line))
    flags.refuse_what_cannot_be_kept(call)
    return flags.command_for(call, flags.as_host_call(call), *call.sources[0], clang)


def flags_of(line):
    return " ".join(command_of(f"a.cu {line}").flags)


@pytest.mark.cuda
def test_the_table_has_each_option_of_nvccs_help(tmp_path):
    text = run("nvcc", "--help", cwd=tmp_path).stdout
    listed = re.findall(r"^(--\S+) *(.*?) +\((-\S+)\)", text, re.MULTILINE)
    assert len(listed) > 120
    for long, value, short in listed:
        option = options()[long]
        assert options()[short] is option
        # The help forgets the values of these two.
        assert bool(option.takes) == bool(value or short in ("-MF", "-qpp-config")), long
        assert (option.takes == "list") == value.endswith(",..."), long
        if value.startswith("{"):
            assert set(value.strip("{}").split("|")) <= set(option.takes.split("|")), long


@pytest.mark.cuda
def test_lists_and_quotes_reach_the_preprocessor_as_they_do_from_nvcc(tmp_path):
    words = [
        *("-DA=1,B", r"-DC=1\,2", '-DD="x,y"', r"-DE=\"x\"", "-DF='x'", "-D", "G=a b", "-I", "one,two"),
        *("-Xcompiler", ',"-DH=1,2","-DI"', r"--compiler-options=-DJ=3\,4 -DK", '-I="a b"', "-isystem=three"),
    ]
    (tmp_path / "a.cu").touch()
    said = run("nvcc", "--dryrun", "-c", "a.cu", *words, cwd=tmp_path).stderr
    real = host.parse(shlex.split(next(line for line in said.splitlines() if " -E " in line)))
    command = command_of(shlex.join(["a.cu", *words]))
    assert set(command.defines) == {define for define in real.all("-D") if re.match("[A-K](=|$)", define)}
    assert len(command.defines) == 11
    assert command.include_folders == real.all("-I")[:3] == ("one", "two", "a b")
    assert command.system_folders == ("three",)


@pytest.mark.parametrize(
    ("line", "mode"),
    [
        ("a.o", "link"),
        ("-dc a.cu", "compile"),
        ("-c -M a.cu", "dependencies"),
        ("-shared -dlink a.o", "device-link"),
        ("-lib -dlink a.o", "archive"),
    ],
)
def test_the_mode(line, mode):
    assert parse(line.split()).mode == mode


def test_options_that_begin_like_a_library_are_options():
    call = parse(["a.o", "-lineinfo", "-lib", "-lm,z", "-Xlinker", "-rpath,/x", "b.a"])
    assert call.link_inputs == ["a.o", "b.a", "-lm", "-lz", "-Xlinker", "-rpath", "-Xlinker", "/x"]


def test_x_names_the_language_of_sources_only():
    assert parse(["-x", "cu", "a.cpp", "b.o", "libc.so.1"]).sources == [("a.cpp", "cuda")]


def test_response_files_nest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer").write_bytes(b'\xef\xbb\xbf-I"a b"\r\n@inner\r\n')
    (tmp_path / "inner").write_text("-DX a.cu")
    command = command_of("--options-file outer")
    assert (command.source, command.include_folders, command.defines) == ("a.cu", ("a b",), ("X",))
    (tmp_path / "inner").write_text("-optf outer")
    with pytest.raises(InputError, match="includes itself"):
        command_of("@outer")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("-fPIC", "bad-option"),
        ("-rdc=maybe", "bad-option"),
        ("-o", "bad-option"),
        ("-Xcompiler '\"-a'", "bad-option"),
        ("-m32", "unsupported-option"),
        ("--optix-ir", "unsupported-option"),
    ],
)
def test_what_nvcc_or_rocm_cannot_take_is_an_error(line, code):
    with pytest.raises(InputError) as raised:
        flags_of(line)
    assert raised.value.diagnostic.code == code


def test_options_without_a_meaning_change_nothing():
    idle = "-gencode arch=compute_30,code=[sm_30,compute_30] -Xptxas=-v -Xfatbin -compress-all -m64 -t0"
    assert flags_of(f"{idle} -Werror all-warnings -Xcompiler -Werror,-flto") == flags_of("")


def test_the_hosts_optimization_stays_off_the_gpu():
    said = flags_of("-forward-unknown-to-host-compiler -Ofast -Xcompiler -ffast-math,-fPIC")
    assert "-Xarch_host -Ofast -Xarch_host -ffast-math -fPIC -Xarch_device -O3" in said
    assert "-Xarch_device -O0 -Xarch_device -g" in flags_of("-G -O3")


def test_fast_math_is_nvccs_and_not_clangs():
    assert "-fgpu-flush-denormals-to-zero" in flags_of("--use_fast_math")
    assert "-ffast-math" not in flags_of("--use_fast_math")
    assert "denormals" not in flags_of("--use_fast_math -ftz=false")
    assert "correctly-rounded" not in flags_of("-prec-div=false")
    for line in ("-fmad=false", "-Xptxas --fmad=false"):
        assert "-Xarch_device -ffp-contract=off" in flags_of(line)


def test_the_per_thread_stream_reaches_host_files_too():
    assert command_of("a.cpp --default-stream per-thread").defines == (
        "CUDA_API_PER_THREAD_DEFAULT_STREAM=1",
    )


def test_the_last_word_on_a_macro_holds():
    command = host.parse(["-DA", "-UA", "-UB", "-DB=2", "-L", "x", "-MD", "-c"]).command("a.c", "c")
    assert (command.undefines, command.defines, command.flags) == (("A", "B"), ("B=2",), ())
