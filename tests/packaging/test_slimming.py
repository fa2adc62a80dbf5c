"""What is taken out of the bundle, tried on small libraries that are compiled here."""

import ast
import ctypes
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import PySide6
import pytest

needs_compiler = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs a C compiler on Linux"
)
WITH_PLACEHOLDERS = """
import placeholders; placeholders.install()
import numpy as np
from scipy import linalg, optimize, spatial
from scipy.sparse import csgraph, csr_array
from sklearn import cluster, linear_model, preprocessing, svm

points, sides = np.array([[0.0, 0], [0, 1], [0, 3], [9, 0], [9, 1], [9, 3]]), [0, 0, 0, 1, 1, 1]
scaled = preprocessing.StandardScaler().fit_transform(points)
distances = spatial.distance.cdist(points, points)
for model in (svm.SVC(kernel="linear"), svm.LinearSVC(dual=False), linear_model.LogisticRegression()):
    assert model.set_params(class_weight="balanced").fit(scaled, sides).predict(scaled).tolist() == sides
assert cluster.affinity_propagation(-distances, damping=0.7, random_state=0)[1].tolist() == sides
assert spatial.KDTree(points).query([8, 1])[1] == 4
assert optimize.linear_sum_assignment(distances)[1].tolist() == list(range(6))
assert linalg.hadamard(2).tolist() == [[1, 1], [1, -1]]
assert len(csgraph.reverse_cuthill_mckee(csr_array(distances))) == 6
"""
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
def test_a_second_copy_becomes_a_link_and_what_only_it_needed_goes(slimming, compiled, heif, tmp_path):
    other = compiled("av.libs/libx265-a.so.217", "void encode(void) {}")

    kept, _made, links = slimming.slim_linux([*heif, other], tmp_path)

    assert kept == [heif[-1], other]
    assert links == [(COPY, "../av.libs/libx265-a.so.217", "SYMLINK")]


@needs_compiler
@pytest.mark.parametrize(("version", "function"), [(216, "encode"), (217, "renamed")])
def test_a_copy_stays_if_the_other_cannot_do_its_work(slimming, compiled, heif, version, function, tmp_path):
    binaries = [*heif, compiled(f"av.libs/libx265-a.so.{version}", f"void {function}(void) {{}}")]

    assert slimming.slim_linux(binaries, tmp_path) == (binaries, [], [])


@needs_compiler
def test_a_library_that_is_never_called_becomes_a_stub_that_loads(slimming, compiled, tmp_path):
    curl, ssl = "exiv2.libs/libcurl-a.so.4", "exiv2.libs/libssl-a.so.1.1"
    code = "int fetch(void); extern int limit; int read_tags(void) { return 7 + limit + fetch(); }"
    binaries = [
        compiled(ssl, "int encrypt(void) { return 1; }"),
        compiled(curl, "int limit = 1, encrypt(void); int fetch(void) { return encrypt(); }", ssl),
        compiled("exiv2.libs/libexiv2.so", code, curl),
    ]

    kept, [(target, stub, _kind)], _links = slimming.slim_linux(binaries, tmp_path / "work")

    assert (kept, target) == (binaries[-1:], curl)
    ctypes.CDLL(stub)
    assert ctypes.CDLL(kept[0][1]).read_tags() == 7


@needs_compiler
def test_qt_sorts_alike_with_the_smaller_unicode_data(script, tmp_path):
    library = next(Path(PySide6.__file__).parent.rglob("libicudata.so.*"))
    script("icu").write_smaller(library, smaller := tmp_path / library.name)
    code = f"""if True:
        import ctypes, functools; ctypes.CDLL({str(smaller)!r})
        from PySide6.QtCore import QCollator, QLocale
        compare = QCollator(QLocale("es")).compare
        assert sorted("o ñz Z é nz".split(), key=functools.cmp_to_key(compare)) == "é nz ñz o Z".split()
        assert {str(library)!r} not in open("/proc/self/maps").read()
    """

    subprocess.run([sys.executable, "-c", code], check=True)
    assert smaller.stat().st_size < library.stat().st_size / 4


def test_famgui_needs_nothing_of_scipy_and_scikit_learn_that_is_left_out(script, tmp_path):
    placeholders, root = script("placeholders"), Path(__file__).parents[2]
    imports = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for file in (root / "famgui").rglob("*.py")
        if re.search("scipy|sklearn", text := file.read_text("utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert "sklearn.svm.SVC" in imports
    assert not list(filter(placeholders.is_left_out, imports))

    # A name can also come from a part that is left out, as scipy.spatial.Delaunay does.
    theirs = [name for name in imports if name.startswith(("scipy.", "sklearn."))]
    code = WITH_PLACEHOLDERS + "".join("from {} import {}\n".format(*name.rsplit(".", 1)) for name in theirs)
    if sys.platform == "linux" and shutil.which("cc"):
        site = Path(numpy.__file__).parents[1]
        [scipys], [numpys] = (site.glob(f"{name}.libs/*openblas*") for name in ("scipy", "numpy"))
        script("blas").write(scipys, numpys, small := tmp_path / scipys.name, "linux")
        code = f"import ctypes; ctypes.CDLL({str(small)!r}){code}"
        code += f"assert {str(scipys)!r} not in open('/proc/self/maps').read()"
    subprocess.run([sys.executable, "-c", code], cwd=root / "packaging", check=True)


def test_famgui_imports_no_module_that_is_left_out(slimming):
    sources = (file.read_text("utf-8") for file in (Path(__file__).parents[2] / "famgui").rglob("*.py"))
    imported = {name for text in sources for name in re.findall(r"^ *(?:from|import) ([\w.]+)", text, re.M)}
    left_out = tuple(f"{name}." for name in slimming.UNUSED_MODULES)

    assert "openvino.frontend.onnx" in imported
    assert [name for name in imported if f"{name}.".startswith(left_out)] == []


def test_unused_files_go_and_their_neighbours_stay(slimming):
    used = [
        "PySide6/Qt/plugins/imageformats/libqjpeg.so",
        "PySide6/Qt/plugins/multimedia/libffmpegmediaplugin.so",
        "PySide6/plugins/platforms/qwindows.dll",
        "av-18.1.1.dist-info/METADATA",
        "PySide6/translations/qtbase_de.qm",
        "babel/locale-data/de_AT.dat",
        "babel/locale-data/root.dat",
        "babel/global.dat",
        "qtawesome/fonts/materialdesignicons6-webfont-6.9.96.ttf",
        "sklearn/svm/_libsvm.cpython-311-x86_64-linux-gnu.so",
        "sklearn/utils/_repr_html/estimator.css",  # read on import
    ]
    unused = [
        "PySide6/Qt/plugins/imageformats/libqpdf.so",
        "PySide6/translations/designer_de.qm",
        "PySide6/Qt/translations/qtbase_fr.qm",
        "babel/locale-data/dev.dat",
        "qtawesome/fonts/phosphor-1.3.0.ttf",
        "av-18.1.1.dist-info/sboms/auditwheel.cdx.json",
        "sklearn/svm/_libsvm.pyx",
    ]

    kept = slimming.without_unused([(name, "", "") for name in used + unused], languages={"en", "de"})
    assert [entry[0] for entry in kept] == used
