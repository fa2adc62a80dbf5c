"""Compiles the parts of OpenCV that famgui calls, for the bundle.

OpenCV's wheels have Intel's IPP linked in, whose terms do not go with the GPL, and are ten times the size.
The source is that of the tested wheel. A build is kept, and the next one compiles only what has changed.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from environment import CONSTRAINTS, ROOT

DISTRIBUTION = "opencv-contrib-python-headless"
CASCADE = "haarcascade_frontalface_alt2.xml"  # the built-in face detector
# Each module's sources that are compiled, by their names up to the first dot; "!" leaves one out again. Any
# that defines a function which famgui names is compiled too. If the linker misses a helper, add its file.
SOURCES = {
    "opencv/modules/core": "* !command_line_parser !conjugate_gradient !downhill_simplex !lda "
    "!linear_assignment !lpsolver !pca",
    "opencv/modules/imgproc": "box_filter color* !colormap connectedcomponents contours_* "
    "demosaicing deriv drawing equalize_hist filter grabcut imgwarp morph resize smooth sumpixels tables "
    "templmatch thresh warp_kernels",
    "opencv/modules/geometry": "approx convhull geometry levmarq linefit moments ptsetreg "
    "rotcalipers shapedescr",
    "opencv/modules/video": "ecc",
    "opencv_contrib/modules/xobjdetect": "cascadedetect* hog",
    # The modules above cannot be configured without these.
    "opencv/modules/features": "",
    "opencv/modules/flann": "",
    "opencv/modules/imgcodecs": "",
}
OFF = """
    WITH_IPP WITH_ITT WITH_OPENCL WITH_LAPACK WITH_EIGEN WITH_PROTOBUF WITH_FLATBUFFERS WITH_ADE WITH_VA
    WITH_VA_INTEL WITH_DIRECTX WITH_DIRECTML WITH_FFMPEG WITH_GSTREAMER WITH_GTK WITH_V4L WITH_1394 WITH_VTK
    WITH_OBSENSOR WITH_JPEG WITH_PNG WITH_TIFF WITH_WEBP WITH_AVIF WITH_OPENJPEG WITH_JASPER WITH_OPENEXR
    WITH_UNIFONT WITH_HARFBUZZ WITH_KLEIDICV CV_TRACE BUILD_SHARED_LIBS BUILD_TESTS BUILD_PERF_TESTS
    BUILD_JAVA BUILD_opencv_apps
""".split()  # noqa: SIM905
# Appended to the parser of OpenCV's headers, so that Python gets only what famgui names, and the constants.
ONLY_NAMED = """
def _parse_named(self, header, *arguments, parse=CppHeaderParser.parse, **options):
    def is_wanted(kind, _space, name):
        is_type_of_core = kind in ("class", "struct") and "modules/core/" in header.replace(os.sep, "/")
        return kind in ("enum", "const") or is_type_of_core or (name or kind).split(".")[1] in {names}
    return [each for each in parse(self, header, *arguments, **options) if is_wanted(*each[0].partition(" "))]
CppHeaderParser.parse = _parse_named
"""
# What functions that famgui does not call would bring along: USAC and camera calibration, both large.
REPLACED = {
    "usac/ransac_solvers.cpp": b"""
#include "../precomp.hpp"
#include "../usac.hpp"
#define ABSENT { CV_Error(cv::Error::StsNotImplemented, "not in the bundle"); }
namespace cv {
void projectPoints(InputArray, InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray,
                   double) ABSENT
namespace usac {
Mat estimateAffine2D(InputArray, InputArray, OutputArray, int, double, int, double, int) ABSENT
void saveMask(OutputArray, const std::vector<bool>&) ABSENT
void setParameters(Ptr<Model>&, EstimationMethod, const UsacParams&, bool) ABSENT
bool run(Ptr<Model>&, InputArray, InputArray, Ptr<RansacOutput>&, InputArray, InputArray, InputArray,
         InputArray) ABSENT
}}
"""
}
DATA_MODULE = b"import os\n\nhaarcascades = os.path.join(os.path.dirname(__file__), '')\n"


@dataclass(frozen=True)
class Target:
    """The Python that will load it."""

    headers: Path
    numpy_headers: Path
    windows_library: Path | None = None  # python311.lib


def version() -> str:
    return re.findall(rf"^{DISTRIBUTION}<=(.+)$", CONSTRAINTS.read_text("utf-8"), re.MULTILINE)[0]


def names_in_use() -> list[str]:
    texts = (file.read_text("utf-8") for file in (ROOT / "famgui").rglob("*.py"))
    return sorted({name for text in texts for name in re.findall(r"\bcv2\.(\w+)", text)} - {"data"})


def build(folder: Path, target: Target) -> Path:
    """Returns a folder for Python's path, which has `cv2`."""
    work = folder / version()
    source, objects = work / "source", work / "objects"
    if not source.exists():
        _unpack(source)
    _trim(source)
    options = _options(source, target)
    if _update(work / "options", "\n".join(options).encode()) or not (objects / "build.ninja").exists():
        _run(
            "cmake",
            "-GNinja",
            "--log-level=WARNING",
            "-Wno-dev",
            f"-S{source / 'opencv'}",
            f"-B{objects}",
            *options,
        )
    _run("cmake", "--build", objects, "--target", "opencv_python3", "--", "-k0")
    return _install(source, objects, folder / "site")


def _unpack(source: Path) -> None:
    scratch = source.with_name("download")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", f"--dest={scratch}"]
    _run(*download, f"--no-binary={DISTRIBUTION}", f"{DISTRIBUTION}=={version()}")
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
        archive.extractall(scratch, filter="data")
    next(each for each in scratch.iterdir() if each.is_dir()).rename(source)
    shutil.rmtree(scratch)


def _trim(source: Path) -> None:
    """Empties the sources that are not needed. Deleting them would trip the lists in OpenCV's CMake files."""
    definition = re.compile(rf"^\w[\w:<> ]* (cv::)?({'|'.join(names_in_use())}) ?\(".encode(), re.MULTILINE)
    for module, patterns in SOURCES.items():
        folder = source / module / "src"
        files = (*folder.rglob("*.cpp"), *folder.glob("*.simd.hpp"))
        originals = {file.relative_to(folder).as_posix(): _original(file) for file in files}
        called = [name.partition(".")[0] for name, text in originals.items() if definition.search(text)]
        for name, text in originals.items():
            is_needed = patterns and _is_listed(name.partition(".")[0], [*patterns.split(), *called])
            _update(folder / name, text if is_needed else REPLACED.get(name, b""))
        if not patterns:
            shutil.rmtree(source / module / "misc" / "python", ignore_errors=True)
    parser = source / "opencv/modules/python/src2/hdr_parser.py"
    _update(parser, _original(parser) + ONLY_NAMED.format(names=names_in_use()).encode())


def _is_listed(name: str, patterns: Iterable[str]) -> bool:
    matching = [pattern for pattern in patterns if fnmatchcase(name, pattern.removeprefix("!"))]
    return bool(matching) and not matching[-1].startswith("!")


def _original(file: Path) -> bytes:
    kept = file.with_name(f"{file.name}.original")
    if not kept.exists():
        shutil.copyfile(file, kept)
    return kept.read_bytes()


def _update(file: Path, content: bytes) -> bool:
    """Leaves an equal file alone, so that it is not compiled again. True if it changed."""
    if file.exists() and file.read_bytes() == content:
        return False
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return True


def _options(source: Path, target: Target) -> list[str]:
    options: dict[str, object] = dict.fromkeys(OFF, "OFF") | {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
        "BUILD_LIST": ",".join([*(Path(module).name for module in SOURCES), "python3"]),
        "BUILD_ZLIB": "ON",
        "OPENCV_EXTRA_MODULES_PATH": (source / "opencv_contrib/modules/xobjdetect").as_posix(),
        "OPENCV_SKIP_PYTHON_LOADER": "ON",
        "PYTHON3_EXECUTABLE": sys.executable,
        "PYTHON3_INCLUDE_PATH": target.headers.as_posix(),
        "PYTHON3_NUMPY_INCLUDE_DIRS": target.numpy_headers.as_posix(),
        "PYTHON3_CVPY_SUFFIX": ".pyd" if target.windows_library else ".so",
    }
    if platform.machine().lower() in ("x86_64", "amd64"):
        options |= {"CPU_BASELINE": "SSE4_2", "CPU_DISPATCH": ""}  # which NumPy needs as well
    if target.windows_library:
        options["PYTHON3_LIBRARIES"] = target.windows_library.as_posix()
    if target.windows_library and os.name != "nt":
        options |= {
            "CMAKE_SYSTEM_NAME": "Windows",
            "CMAKE_SYSTEM_PROCESSOR": "AMD64",
            "CMAKE_C_COMPILER": "x86_64-w64-mingw32-gcc-posix",
            "CMAKE_CXX_COMPILER": "x86_64-w64-mingw32-g++-posix",
            "CMAKE_CXX_FLAGS": "-DMS_WIN64",
            "CMAKE_MODULE_LINKER_FLAGS": "-static -s",
        }
    return [f"-D{name}={value}" for name, value in options.items()]


def _install(source: Path, objects: Path, site: Path) -> Path:
    """With a record of its files, by which the bundle finds its licence."""
    module = next(file for file in objects.glob("lib/**/cv2.*") if file.suffix in (".so", ".pyd"))
    record = f"opencv-{version()}.dist-info"
    files = {
        f"cv2/__init__{module.suffix}": module.read_bytes(),
        "cv2/data/__init__.py": DATA_MODULE,
        f"cv2/data/{CASCADE}": next(source.rglob(f"haarcascades/{CASCADE}")).read_bytes(),
        f"{record}/LICENSE": (source / "opencv/LICENSE").read_bytes(),
        f"{record}/LICENSE-3RD-PARTY.txt": (source / "LICENSE-3RD-PARTY.txt").read_bytes(),
        f"{record}/METADATA": f"Metadata-Version: 2.1\nName: opencv\nVersion: {version()}\n".encode(),
    }
    for outdated in set(site.glob("*.dist-info")) - {site / record}:
        shutil.rmtree(outdated)
    for name, content in (
        files | {f"{record}/RECORD": "".join(f"{name},,\n" for name in files).encode()}
    ).items():
        _update(site / name, content)
    return site


def _run(*command: str | Path) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit("OpenCV could not be built: the reason is above.")
