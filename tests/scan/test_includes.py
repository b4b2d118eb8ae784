import pytest
from trees import MAIN, load, targets


def included(root, files, path):
    return [(edge.path, edge.folder) for edge in load(root, files).scan.tree.edges[path]]


def test_quoted_and_angle_includes_find_the_nearest_match(tmp_path):
    files = {
        "one/src/x.cc": '#include "own.h"\n#include <util.h>\n#include "lib/api.h"\n#include <vector>\n',
        "one/src/own.h": "",
        "one/inc/util.h": "",
        "two/util.h": "",
        "include/lib/api.h": "",
    }
    assert included(tmp_path, files, "one/src/x.cc") == [
        ("one/src/own.h", None),
        ("one/inc/util.h", "one/inc"),
        ("include/lib/api.h", "include"),
        ("", None),
    ]


def test_a_namesake_of_a_system_or_toolkit_header_is_found_only_beside_its_includer(tmp_path):
    files = {
        "x.cc": "#include <math.h>\n#include <cuda.h>\n#include <sys/time.h>\n",
        "utils/y.cc": '#include "math.h"\n#include "cuda.h"\n',
        **dict.fromkeys(["utils/math.h", "utils/cuda.h", "win32/sys/time.h"], ""),
    }
    assert included(tmp_path, files, "x.cc") == [("", None)] * 3
    assert included(tmp_path, files, "utils/y.cc") == [("utils/math.h", None), ("utils/cuda.h", None)]


def test_a_wrapper_does_not_hide_the_header_that_it_wraps(tmp_path):
    optional = "#ifdef WITH_NUMA\n#include <numa.h>\n#endif\n"
    files = {"util/numa.h": "", "util/numa.cc": "#include <util/numa.h>\n" + optional, "other.cc": optional}
    assert included(tmp_path, files, "util/numa.cc") == [("util/numa.h", ""), ("", None)]
    assert included(tmp_path, files, "other.cc") == [("util/numa.h", "util")]


def test_excluded_headers_are_reached_by_path_or_through_configured_folders(tmp_path):
    files = {
        "hipgen.toml": 'exclude = ["vendor/"]\ninclude_dirs = ["vendor/b"]\n',
        "src/x.cc": '#include "../vendor/a/a.h"\n#include <b.h>\n#include <c.h>\n',
        **dict.fromkeys(["vendor/a/a.h", "vendor/b/b.h", "vendor/c/c.h"], ""),
    }
    assert included(tmp_path, files, "src/x.cc") == [
        ("vendor/a/a.h", None),
        ("vendor/b/b.h", "vendor/b"),
        ("", None),
    ]


def test_each_target_gets_only_the_folders_that_it_needs(tmp_path):
    files = {
        "a/main.cc": "#include <a.h>\n" + MAIN,
        "b/main.cc": MAIN,
        "inc/a.h": '#include "deep.h"\n',
        "d/deep.h": "",
    }
    found = targets(tmp_path, files)
    assert (found["demo.a.main"].include_dirs, found["demo.b.main"].include_dirs) == (("d", "inc"), ())


def test_sources_of_one_target_each_get_their_own_namesake(tmp_path):
    files = {f"{name}/x.cc": "#include <util.h>\n" for name in "ab"} | {
        "a/inc/util.h": "",
        "b/inc/util.h": "",
    }
    library = targets(tmp_path, files)["demo"]
    assert library.include_dirs == ("a/inc", "b/inc")
    assert [source.include_dirs for source in library.sources] == [(), ("b/inc",)]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("#define OF(file) <lib/BACKEND/file>\n#include OF(impl.h)\n", ["cuda", "omp"]),
        ("#define IMPL <LIB_ROOT/impl.h>\n#include IMPL\n", ["cuda", "omp", "other"]),
        ("#define OF(file) <lib/omp/file>\n#include OF(impl.h)\n", ["omp"]),
        ("#define QUOTE(file) #file\n#include QUOTE(lib/cuda/impl.h)\n", ["cuda"]),
    ],
)
def test_an_include_that_macros_put_together_may_be_any_file_that_fits(tmp_path, source, found):
    headers = dict.fromkeys(["include/lib/cuda/impl.h", "include/lib/omp/impl.h", "other/impl.h"], "")
    edges = load(tmp_path, {"a.cc": source, **headers}).scan.tree.edges["a.cc"]
    assert [edge.path.split("/")[-2] for edge in edges] == found
