"""What is taken out of the bundle, tried on small libraries that are compiled here."""

import shutil
import subprocess
import sys

import pytest

needs_compiler = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs a C compiler on Linux"
)
COPY, HELPER = "pillow_heif.libs/libx265-b.so.217", "pillow_heif.libs/libhelper.so.1"


@pytest.fixture
def slimming(script):
    return script("slimming")


@pytest.fixture
def compiled(tmp_path):
    def compiled(target, code, *links):
        file = tmp_path / target
        file.parent.mkdir(exist_ok=True)
        options = ["-shared", "-fPIC", f"-Wl,-soname,{file.name},--no-as-needed", "-o", file]
        inputs = [*(tmp_path / link for link in links), "-xc", "-"]
        subprocess.run(["cc", *options, *inputs], input=code, text=True, check=True)
        return target, str(file), "BINARY"

    return compiled


@pytest.fixture
def heif(compiled):
    """A library, its wheel's copy of x265, and one that only that copy needs."""
    return [
        compiled(HELPER, "void help(void) {}"),
        compiled(COPY, "void encode(void) {} void uncalled(void) {}", HELPER),
        compiled("pillow_heif.libs/libheif.so.1", "void encode(void); void save(void) { encode(); }", COPY),
    ]


@needs_compiler
def test_a_second_copy_becomes_a_link_and_what_only_it_needed_goes(slimming, compiled, heif):
    other = compiled("av.libs/libx265-a.so.217", "void encode(void) {}")

    kept, links = slimming.without_copies([*heif, other])

    assert kept == [heif[-1], other]
    assert links == [(COPY, "../av.libs/libx265-a.so.217", "SYMLINK")]


@needs_compiler
@pytest.mark.parametrize(("version", "function"), [(216, "encode"), (217, "renamed")])
def test_a_copy_stays_if_the_other_cannot_do_its_work(slimming, compiled, heif, version, function):
    binaries = [*heif, compiled(f"av.libs/libx265-a.so.{version}", f"void {function}(void) {{}}")]

    assert slimming.without_copies(binaries) == (binaries, [])


def test_unused_files_go_and_their_neighbours_stay(slimming):
    used = [
        "PySide6/Qt/plugins/imageformats/libqjpeg.so",
        "PySide6/Qt/plugins/multimedia/libffmpegmediaplugin.so",
        "PySide6/plugins/platforms/qwindows.dll",
        "av-18.1.1.dist-info/METADATA",
        "sklearn/svm/_libsvm.cpython-311-x86_64-linux-gnu.so",
        "sklearn/utils/_repr_html/estimator.css",  # read on import
    ]
    unused = [
        "PySide6/Qt/plugins/imageformats/libqpdf.so",
        "PySide6/translations/qt_de.qm",
        "av-18.1.1.dist-info/sboms/auditwheel.cdx.json",
        "sklearn/svm/_libsvm.pyx",
    ]

    assert [entry[0] for entry in slimming.without_unused((name, "", "") for name in used + unused)] == used
