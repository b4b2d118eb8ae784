"""custom_hipify_mappings.json."""

import json
import os

import pytest

from hipgen.base.errors import InputError
from hipgen.catalog.names import Name, layer_files, load_table

FILE = "custom_hipify_mappings.json"


def write(root, mappings, file=FILE, encoding="utf-8"):
    (root / file).write_text(json.dumps({"custom_map": mappings}), encoding=encoding)


def test_names_and_headers_are_the_users_own(tmp_path):
    write(
        tmp_path,
        {
            "cudaFree": "myFree",
            "lib::cuda::": "lib::hip::",
            "lib/cuda_ops.cuh": "lib/hip_ops.h",
            "#include <gpu.h>": "#include <amd/gpu.h>",
        },
    )
    table = load_table(tmp_path)
    assert table.names["cudaFree"] == Name("myFree", "", "", False)
    assert table.names["lib::cuda"].hip == "lib::hip"
    assert (table.header("lib/cuda_ops.cuh"), table.header("gpu.h")) == ("lib/hip_ops.h", "amd/gpu.h")
    assert table.diagnostics == ()


def test_the_settings_beat_the_file_which_beats_its_other_spelling(tmp_path):
    write(tmp_path, {"a": "singular", "b": "singular", "c": "singular"}, "custom_hipify_mapping.json")
    write(tmp_path, {"b": "plural", "c": "plural"})
    names = load_table(tmp_path, names={"c": "settings"}).names
    assert [names[name].hip for name in "abc"] == ["singular", "plural", "settings"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks(tmp_path, encoding):
    write(tmp_path, {"a": "b"}, encoding=encoding)
    assert load_table(tmp_path).names["a"].hip == "b"


@pytest.mark.parametrize(
    ("old", "new"),
    [("define N 200", "define N 64"), ("a", "b\nc"), ("a", ""), ("a", "\ud800"), ("a.h", 'b">.h')],
)
def test_an_entry_that_cannot_be_applied_gets_a_warning(tmp_path, old, new):
    write(tmp_path, {old: new, "good": "fine"})
    table = load_table(tmp_path)
    assert [(note.path, note.code) for note in table.diagnostics] == [(FILE, "mapping-ignored")]
    assert repr(old) in table.diagnostics[0].message
    assert old not in table.names
    assert table.header(old) is None
    assert table.names["good"].hip == "fine"


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b'{"custom_map": {\n"a": "b",,\n}}', 2, "not valid JSON"),
        (b"", 1, "not valid JSON"),
        (b'{"custom_map": {"caf\xe9": "b"}}', 0, "not Unicode"),
        (b"[" * 200_000, 0, "nesting"),
        (b"[]", 0, '"custom_map"'),
        (b'{"a": "b"}', 0, '"custom_map"'),
        (b'{"custom_map": {"a": 1}}', 0, "'a'"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, line, cause):
    (tmp_path / FILE).write_bytes(content)
    with pytest.raises(InputError, match=cause) as caught:
        load_table(tmp_path)
    diagnostic = caught.value.diagnostic
    assert (diagnostic.path, diagnostic.line, diagnostic.code) == (FILE, line, "bad-mappings")
    assert diagnostic.remedy


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("nowhere", path)])
def test_what_is_no_file_is_refused_without_being_opened(tmp_path, make):
    make(tmp_path / FILE)
    with pytest.raises(InputError, match="not a regular file"):
        load_table(tmp_path)


def test_the_file_is_watched_before_it_exists_and_changes_the_fingerprint(tmp_path):
    assert tmp_path / FILE in layer_files(tmp_path, torch=False)
    fingerprints = {load_table(tmp_path).fingerprint}
    for twin in "bc":
        write(tmp_path, {"a": twin})
        fingerprints.add(load_table(tmp_path).fingerprint)
    assert len(fingerprints) == 3
