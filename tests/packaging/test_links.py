"""What the wheels need of the system, read from their files, since this computer may have it by chance."""

import re
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import famgui

GLIBC = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so")  # Python itself needs it
QT_PLUGINS = re.compile(
    r"/plugins/(iconengines|imageformats|multimedia|platform\w*|printsupport|styles|xcbglintegrations"
    r"|wayland-(\w+-)+client|wayland-shell-integration)/"
)
UNUSED = re.compile(r"openvino_intel_[gn]pu")  # the models run on the processor
# Qt's FFmpeg links to stubs, which load the real library if it is there. It plays files without these.
OPTIONAL = {"libssl.so.3", "libcrypto.so.3", "libva-x11.so.2"}
STUB = "Qt6FFmpegStub-"


def is_binary(file):
    """A library, or a program such as the Node.js inside Playwright."""
    if not re.fullmatch(r"[^.]+|.+\.so(\.\d\w*)*", file.name) or not Path(file.locate()).is_file():
        return False
    with Path(file.locate()).open("rb") as content:
        return content.read(4) == b"\x7fELF"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems need no packages")
@pytest.mark.parametrize(("extras", "needs"), [((), "FOR_THE_WINDOW"), (("test", "lint"), "FOR_THE_TESTS")])
def test_each_library_that_the_wheels_link_to_has_a_system_package(script, extras, needs):
    slimming = script("slimming")
    binaries = {
        file.as_posix(): Path(file.locate())
        for wheel in script("constraints").installed(extras).values()
        for file in wheel.files
        if is_binary(file)
    }
    source = "".join(file.read_text("utf-8") for file in Path(famgui.__file__).parent.rglob("*.py"))
    qt_modules = {f"PySide6/{name}.abi3.so" for name in re.findall(r"PySide6\.(Qt\w+)", source)}

    def is_loaded(name):
        if name.startswith("PySide6/"):
            return name in qt_modules or (QT_PLUGINS.search(name) and not slimming.UNUSED.match(name))
        return not UNUSED.search(name)

    shipped = {file.name: file for file in binaries.values()}
    waiting = [file for name, file in binaries.items() if is_loaded(name)]
    seen, users = set(waiting), {}
    while waiting:
        file = waiting.pop()
        stood_in_for = {file.name.replace(STUB, "")} - OPTIONAL if STUB in file.name else set()
        for library in slimming.elf_links(str(file)) | stood_in_for:
            if library not in shipped:
                users[library] = file.name
            elif shipped[library] not in seen:
                seen.add(shipped[library])
                waiting.append(shipped[library])

    assert {"libpulse.so.0", "libxcb-cursor.so.0", "libXrandr.so.2"} <= users.keys()  # the plugins were read
    listed = {need.name for need in getattr(script("system_packages"), needs)}
    unlisted = {name: user for name, user in users.items() if name not in listed and not GLIBC.match(name)}
    assert unlisted == {}, f"Add these to {needs}"


def test_each_dependency_has_a_tested_version_that_the_project_allows(script):
    environment, remedy = script("environment"), "Run packaging/constraints.py"
    lines = environment.CONSTRAINTS.read_text("utf-8").splitlines()
    tested = dict(line.split("<=") for line in lines if not line.startswith("#"))

    for requirement in map(Requirement, script("constraints").declared(("test", "lint"))):
        if not requirement.marker:
            version = tested.get(canonicalize_name(requirement.name))
            assert version and version in requirement.specifier, f"{requirement}: {remedy}"
