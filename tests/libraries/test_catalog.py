import pytest
from support import make_tree

from hipgen import settings
from hipgen.base.errors import InputError
from hipgen.catalog.names import load_table
from hipgen.settings.libraries import load_catalog


def catalog_of(tmp_path, config=""):
    return load_catalog(settings.load(make_tree(tmp_path, {"hipgen.toml": 'name = "demo"\n' + config})))


def test_every_reference_of_a_record_is_a_record(tmp_path):
    records = catalog_of(tmp_path).records
    for record in records.values():
        assert {record.twin, record.main, record.on_nvidia, *record.requires} - {""} <= records.keys()
        assert record.install or record.runtime or record.key in ("threads", "dl")


def test_a_translated_include_belongs_to_the_twin_or_to_what_that_requires(tmp_path):
    catalog, table = catalog_of(tmp_path), load_table(tmp_path)
    checked = 0
    for record in catalog.records.values():
        for header in record.headers if record.twin else ():
            translated = table.header(header)
            if translated and translated != header and not header.endswith("/"):
                allowed = {library.key for library in catalog.with_requirements([record.twin])}
                assert catalog.of_header(translated).key in allowed, header
                checked += 1
    assert checked > 25


def test_the_innermost_folder_decides(tmp_path):
    catalog = catalog_of(tmp_path)
    assert catalog.of_header("hip/hiprtc.h").key == "hiprtc"
    assert catalog.of_header("hip/amd_detail/amd_hip_fp16.h").key == "hip"
    assert catalog.of_header("hipgen/lazy/cublas.h").key == "cublas"
    assert catalog.of_header("vector") is None


def test_what_is_asked_of_a_library_holds_for_its_twin_unless_that_is_set(tmp_path):
    config = """
        libraries.cublas = { link = "lazy", optional = true }
        libraries.cufft = { link = "lazy" }
        libraries.hipfft = { link = "normal" }
        libraries.cuda_driver = { link = "lazy" }
    """
    catalog = catalog_of(tmp_path, config)
    assert (catalog["hipblas"].link, catalog["hipblas"].define) == ("lazy", "DEMO_HAS_CUBLAS")
    assert catalog["hipfft"].link == catalog["hip"].link == "normal"


def test_a_declared_pair_is_like_a_known_one(tmp_path):
    config = """
        libraries.cutensor = { headers = ["cutensor.h"], files = ["cutensor"], twin = "ht", link = "lazy" }
        libraries.ht = { headers = ["hiptensor/"], files = ["hiptensor"], backends = ["rocm"] }
    """
    catalog = catalog_of(tmp_path, config)
    assert catalog.on("cpu", "cutensor") is None
    assert catalog.on("rocm", "cutensor") == catalog.of_header("hiptensor/hiptensor.hpp")
    assert catalog["ht"].link == "lazy"


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ('libraries.rocsolvr = { link = "lazy" }', "did you mean 'rocsolver'"),
        ('libraries.cudart = { link = "lazy" }', "every GPU target links"),
        ('libraries.thrust = { link = "lazy" }', "no library file to load"),
        ('libraries.z = { package = "ZLIB", files = ["z"] }', "both package and files"),
        ('libraries.z = { headers = ["zlib.h"], targets = ["ZLIB::ZLIB"] }', "no package"),
        ('libraries.z = { files = ["z"], requires = ["cublass"] }', "did you mean 'cublas'"),
        ('libraries.z = { files = ["z"], twin = "cublas" }', "not a library of ROCm"),
        ('libraries.rocblas = { requires = ["rocsolver"] }', "circle: rocblas, rocsolver"),
        ('links = ["cublass"]', "did you mean 'cublas'"),
    ],
)
def test_a_wrong_declaration_is_refused(tmp_path, config, complaint):
    with pytest.raises(InputError) as caught:
        catalog_of(tmp_path, config)
    diagnostic = caught.value.diagnostic
    assert diagnostic.path.endswith("hipgen.toml")
    assert complaint in f"{diagnostic.message} {diagnostic.remedy}"
