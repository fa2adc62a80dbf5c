"""Gathers the licence texts of all that a bundle holds. famgui.spec calls it, in the bundle's environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.metadata import Distribution
from pathlib import Path

FOLDER = Path(__file__).parent / "licences"
REFERRED_TO = ("Apache-2.0", "GPL-2.0", "LGPL-2.1", "LGPL-3.0")  # by other texts, which do not repeat them
_LICENCE_NAME = re.compile(r"licen[cs]|copying|notice|third.party", re.IGNORECASE)
_PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # how native code begins
_EXTENSION_MODULE = re.compile(r"(\.cpython-[\w-]+|\.abi3|__init__)\.so$|\.pyd$")

# What the files of libraries say of themselves, whose terms do not go with the GPL.
INCOMPATIBLE = {
    "Intel IPP": re.compile(rb"ippicv|ippStsNoErr|Integrated Performance Primitives"),
    "OpenSSL before 3.0": re.compile(rb"OpenSSL [01]\.\d\.\d[a-z]*[ A-Z-]+\d+ [A-Z][a-z]{2} \d{4}"),
}

Texts = dict[str, Path]  # each file by its path among the licences


class MissingNotice(Exception):
    pass


@dataclass(frozen=True)
class Notice:
    """A line of libraries.toml, which explains the fields."""

    name: str
    libraries: Collection[str] = ()
    packages: Collection[str] = ()
    wheel: str = ""
    source: str = ""

    def texts(self, of_packages: dict[str, Texts]) -> Texts:
        if not self.wheel:
            return _kept_here(self.name)
        word = self.name.lower().encode()
        return {
            name: file
            for name, file in of_packages.get(self.wheel, {}).items()
            if word in file.read_bytes().lower()
        }


def notices() -> list[Notice]:
    table = tomllib.loads((FOLDER / "libraries.toml").read_text("utf-8"))
    return [Notice(name, **fields) for name, fields in table.items()]


def gather(
    modules: Iterable[Path], binaries: Iterable[Path], installed: Iterable[Distribution], work: Path
) -> Texts:
    """For a bundle of the files at these paths. Raises MissingNotice unless every one has a text."""
    of_packages, owners = {"python": _of_python()}, {}
    for package in installed:
        name = re.sub(r"[_.]", "-", package.name.lower())
        root = Path(str(package.locate_file(""))).resolve()
        owners |= {root / file: name for file in package.files or ()}
        of_packages[name] = _of_package(package, root)

    natives = {file.resolve() for file in binaries}
    packages = {"python", *(owners[file] for file in {*map(Path.resolve, modules), *natives} & owners.keys())}
    libraries = {file for file in natives if not _EXTENSION_MODULE.search(file.name)}
    of_system = _of_system(libraries - owners.keys())
    known = notices()

    def joined(own: Texts, applying: Iterable[Notice]) -> Texts:
        parts = [notice.texts(of_packages) for notice in applying]
        return own | {name: file for part in parts for name, file in part.items()} if all(parts) else {}

    index = {
        name: joined(of_packages[name], (notice for notice in known if name in notice.packages))
        for name in packages
    }
    for file in libraries:
        name = _library_name(file)
        applying = (notice for notice in known if any(fnmatchcase(name, each) for each in notice.libraries))
        index[f"{owners.get(file, 'system')}: {file.name}"] = of_system.get(file) or joined({}, applying)

    if missing := sorted(name for name, texts in index.items() if not texts):
        raise MissingNotice(f"Add to {FOLDER / 'libraries.toml'} the licence of:\n  " + "\n  ".join(missing))
    return _with_index(index, work)


def incompatible(bundle: Path) -> list[str]:
    """Looks into the built files, since such a library may be linked into another."""
    found = []
    for file in sorted(bundle.rglob("*")):
        if file.is_file() and not file.is_symlink() and (content := file.read_bytes()).startswith(_PROGRAMS):
            found += [
                f"{name} in {file.relative_to(bundle)}"
                for name, mark in INCOMPATIBLE.items()
                if mark.search(content)
            ]
    return found


def _with_index(index: dict[str, Texts], work: Path) -> Texts:
    listing = work / "INDEX.txt"
    lines = ("\n    ".join([name, *sorted(index[name])]) + "\n" for name in sorted(index, key=str.lower))
    listing.write_text("".join(lines), "utf-8")
    texts = {file.name: file for file in (listing, FOLDER / "README.txt", FOLDER / "libraries.toml")}
    for part in (*index.values(), *map(_kept_here, REFERRED_TO)):
        texts |= part
    debians = Path("/usr/share/common-licenses")  # Debian's texts refer to these
    return texts | {f"system/common/{file.name}": file for file in debians.glob("*")}


def _library_name(file: Path) -> str:
    if {"PySide6", "plugins"} <= set(file.parts):
        return "qt"
    return re.split(r"[.-]", file.name.lower().removeprefix("lib"))[0]


def _kept_here(name: str) -> Texts:
    return {f"texts/{name}.txt": FOLDER / "texts" / f"{name}.txt"}


def _of_python() -> Texts:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    found = [file for folder in folders for file in folder.glob("LICENSE*.txt")]
    return {"python/Python/LICENSE.txt": found[0]} if found else {}


def _of_package(package: Distribution, root: Path) -> Texts:
    return {
        "/".join(["python", package.name, *file.parts[1:]]): root / file
        for file in package.files or ()
        if _LICENCE_NAME.search(file.name) and file.suffix not in (".py", ".pyc", ".pyi", ".xml")
    }


def _of_system(libraries: Collection[Path]) -> dict[Path, Texts]:
    """The texts of those that a package of this Linux system owns."""
    found: dict[Path, Texts] = defaultdict(dict)
    if sys.platform != "linux" or not libraries:
        return found
    if shutil.which("dpkg-query"):
        # By name, since dpkg may know a file of /usr/lib by its path in /lib.
        for line in _lines("dpkg-query", "--search", *(f"*/{file.name}" for file in libraries)):
            package, path = line.split(":")[0], Path(line.rpartition(": ")[2])
            if (text := Path("/usr/share/doc", package, "copyright")).exists():
                found[path.resolve()][f"system/{package}/copyright"] = text
    elif shutil.which("rpm"):
        for file in libraries:
            for text in map(Path, _lines("rpm", "--query", "--licensefiles", "--file", str(file))):
                if text.is_file():
                    found[file][f"system/{text.parent.name}/{text.name}"] = text
    return found


def _lines(*command: str) -> list[str]:
    """A file that no package owns makes the command fail, though it has answered for the rest."""
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
