import pytest
from support import make_tree

from hipgen import settings
from hipgen.base.errors import InputError

# The keys that the first release fixed. Every later one must read this file the same way.
FORMAT_1 = """
name = "demo"
exclude = ["third_party/"]

[classify]
hip = ["*_hipdev.cc"]

[rocm]
architectures = ["gfx90a", "780M"]

[[rocm.exclude]]
paths = ["gpu/svd_kernel.cu"]
reason = "needs a batched SVD"

[[probes]]
define = "DEMO_HAS_FIND_2"
header = "miopen/miopen.h"
symbol = "miopenFindSolutions"

[libraries.rocsolver]
link = "lazy"
"""


def load(root, files):
    return settings.load(make_tree(root, files)).settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_reads_the_fixed_keys_however_the_file_was_saved(tmp_path, encoding, line_end):
    found = load(tmp_path, {"hipgen.toml": FORMAT_1.replace("\n", line_end).encode(encoding)})
    assert (found.name, found.exclude, found.classify.hip) == ("demo", ("third_party/",), ("*_hipdev.cc",))
    assert found.rocm.architectures == ("gfx90a", "780M")
    assert found.rocm.exclude[0].reason == "needs a batched SVD"
    assert found.probes[0].symbol == "miopenFindSolutions"
    assert found.libraries["rocsolver"].link == "lazy"


def test_reads_pyproject(tmp_path):
    found = load(
        tmp_path, {"pyproject.toml": '[project]\nname = "my pkg"\n[tool.hipgen.cuda]\nstandard = 20\n'}
    )
    assert (found.name, found.cuda.standard) == ("my_pkg", 20)


def test_the_name_of_an_unpacked_release_has_no_version(tmp_path):
    assert load(tmp_path / "kmeans-6.2.3", {"x.cc": ""}).name == "kmeans"


def test_a_broken_pyproject_that_is_not_about_hipgen_is_no_obstacle(tmp_path):
    assert load(tmp_path / "Café $x", {"pyproject.toml": "[oops"}).name == "Cafe_x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'name = "x"\nexlude = []',
            "hipgen.toml:2: error: 'exlude' is not a setting; did you mean 'exclude'?",
        ),
        (
            "[cuda]\nflags = []\n[rocm]\n\nflag = []",
            "hipgen.toml:5: error: 'rocm.flag' is not a setting; did",
        ),
        ("[targets.a]\nsourcez = []", "'targets.a.sourcez' is not a setting; did you mean 'sources'?"),
        ('exclude = "x/"', "'exclude' must be a list; put it in [brackets]"),
        ("version = 1.2", "must be a string, not 1.2; put it in quotes"),
        ("standard = 18", "cannot be 18; use one of 11, 14, 17, 20, 23"),
        ('[rocm.exclude]\npaths = ["x"]', "[[double brackets]]"),
        (
            '[[rocm.exclude]]\npaths = []\n[[rocm.exclude]]\nreason = ""',
            ":3: error: 'rocm.exclude[1]' lacks 'paths'",
        ),
        ('[rocm]\narchitectures = ["gfx90aa"]', "did you mean 'gfx90a'?"),
        ('[rocm]\narchitectures = ["H100"]', "move it to cuda.architectures"),
        ('name = "a)\\nmessage(FATAL_ERROR x"', "'name' cannot hold"),
        ('defines = ["-DX"]', "without -D"),
        ('defines = ["X=a;b"]', "does not pass ';' on as text"),
        ('flags = ["$(shell id)"]', "does not pass '$' on as text"),
        ('exclude = ["./x"]', "start the pattern with /"),
        ('[rocm]\nmirror = "../elsewhere"', "inside the project"),
        ("format = 2", "upgrade hipgen"),
        ('name = "x"\n[oops', "hipgen.toml: error: not valid TOML"),
        ('name = "x"\nname = "y"\n', "hipgen.toml:2: error: not valid TOML"),
    ],
)
def test_a_mistake_gets_its_place_and_a_remedy(tmp_path, text, expected):
    with pytest.raises(InputError) as raised:
        load(tmp_path, {"hipgen.toml": text})
    assert expected in str(raised.value.diagnostic)


def test_two_configs_are_refused(tmp_path):
    with pytest.raises(InputError, match="both here and in"):
        load(tmp_path, {"hipgen.toml": "", "pyproject.toml": "[tool.hipgen]\n"})
