"""Libraries that the user declares or makes optional."""

import pytest

pytestmark = pytest.mark.cxx

CHECKSUM = {
    "checksum.h": "unsigned long Checksum();\n",
    "checksum.cpp": """
        #include <zlib.h>
        #include "checksum.h"
        unsigned long Checksum() { return crc32(0, reinterpret_cast<const Bytef*>("123456789"), 9); }
    """,
    "tools/show.cpp": """
        #include <cstdio>
        #include "../checksum.h"
        int main() {
        #if DEMO_HAS_ZLIB
          std::printf("%lx", Checksum());
        #else
          std::printf("without");
        #endif
        }
    """,
    "tools/needs_it.cpp": '#include "../checksum.h"\nint main() { return Checksum() == 0; }\n',
}


@pytest.mark.parametrize("where", ['package = "ZLIB"', 'files = ["z"]'])
def test_an_optional_library_comes_and_goes_with_its_files_and_define(project, where):
    project.write(
        CHECKSUM | {"hipgen.toml": f'[libraries.zlib]\nheaders = ["zlib.h"]\n{where}\noptional = true'}
    )
    said = project.build("cpu", "HIPGEN_WITHOUT=zlib")
    assert "uses zlib (optional)" in said and "zlib: not found, so built without it" in said
    assert project.output("tools/show") == "without"
    assert "z" not in project.needed("tools/show")
    assert not project.program("tools/needs_it").exists()
    assert "only where zlib is found" in project.hipgen("explain", project.root / "checksum.cpp").stdout

    assert "zlib: found" in project.build("cpu", "HIPGEN_WITHOUT=")
    assert project.output("tools/show") == "cbf43926"
    project.output("tools/needs_it")


def test_a_missing_library_says_what_is_missing_and_keeps_the_users_text(project):
    config = """
        libraries.a = { headers = ["a.h"], package = "NoSuchPackage", install = 'get "${it}" @here@; \\ now' }
        libraries.b = { headers = ["b.h"], package = "ZLIB", targets = ["ZLIB::Wrong"] }
        libraries.c = { headers = ["no-such-folder/"] }
        libraries.d = { headers = ["zlib.h"], files = ["no-such-file"] }
    """
    source = "#include <a.h>\n#include <b.h>\n#include <no-such-folder/c.h>\n#include <zlib.h>\n"
    said = project.write({"hipgen.toml": config, "all.cpp": source}).build("cpu", status=1)
    assert "all.cpp:1 needs a, which was not found: CMake finds no package NoSuchPackage" in said
    assert 'Remedy: get "${it}" @here@, \\ now' in said
    assert "the package ZLIB has no target ZLIB::Wrong" in said
    assert "there is no header no-such-folder" in said
    assert "there is no library file libno-such-file" in said


def test_a_file_that_drops_out_does_not_require_its_other_libraries(project, tmp_path):
    config = """
        libraries.extra = { headers = ["extra/"], optional = true }
        libraries.absent = { headers = ["absent.h"] }
    """
    files = {
        "hipgen.toml": config,
        "both.cpp": "#include <extra/extra.h>\n#include <absent.h>\n",
        "plain.cpp": "int Plain() { return 0; }\n",
    }
    header = tmp_path / "prefix/include/extra/extra.h"
    header.parent.mkdir(parents=True)
    header.touch()
    search = f"CMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    assert "both.cpp:2 needs absent" in project.write(files).build("cpu", search, status=1)

    header.unlink()
    header.parent.rmdir()
    assert "extra: not found" in project.build("cpu", search)


def test_link_none_gives_headers_alone(project):
    source = """
        #include <dlfcn.h>
        #include <zlib.h>
        int main() {
          void* version = dlsym(dlopen("libz.so.1", RTLD_LAZY), "zlibVersion");
          return reinterpret_cast<decltype(&zlibVersion)>(version)()[0] != ZLIB_VERSION[0];
        }
    """
    config = 'libraries.zlib = { headers = ["zlib.h"], files = ["no-such-file"], link = "none" }'
    assert "zlib: headers only" in project.write({"hipgen.toml": config, "own.cpp": source}).build("cpu")
    assert "z" not in project.needed("own")
    project.output("own")
