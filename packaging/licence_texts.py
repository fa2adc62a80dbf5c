"""Gathers the licence texts of all that a bundle holds. famgui.spec calls it, in the bundle's environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

COMMON = Path(__file__).parent / "licences"
_LICENCE_NAME = re.compile(r"licen[cs]|copying|notice|third.party", re.IGNORECASE)

Text = tuple[Path, str]  # a file, and its path among the licences


def licence_texts(bundled: Iterable[Path]) -> list[Text]:
    """For the modules, libraries and other files that were copied from these paths."""
    sources = {path.resolve() for path in bundled}
    python = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    own = [file for folder in python if (file := folder / "LICENSE.txt").exists()]
    return [
        *((file, file.name) for file in COMMON.iterdir()),
        *((file, "python/Python/LICENSE.txt") for file in own[:1]),
        *_of_python_packages(sources),
        *_of_system_packages(
            [path for path in sources if not path.is_relative_to(Path(sys.prefix).resolve())]
        ),
    ]


def _of_python_packages(sources: set[Path]) -> Iterator[Text]:
    for package in distributions():
        files = package.files or []
        root = Path(str(package.locate_file(""))).resolve()
        if any(root / file in sources for file in files):
            for file in files:
                if _LICENCE_NAME.search(file.name) and file.suffix not in (".py", ".pyc", ".pyi"):
                    yield root / file, "/".join(["python", package.name, *file.parts[1:]])


def _of_system_packages(libraries: list[Path]) -> Iterator[Text]:
    if sys.platform != "linux":
        return
    names = sorted({library.name for library in libraries if ".so" in library.name})
    if shutil.which("dpkg-query"):
        owners = _lines("dpkg-query", "--search", *(f"*/{name}" for name in names))
        for package in {line.split(":")[0] for line in owners}:
            if (file := Path("/usr/share/doc", package, "copyright")).exists():
                yield file, f"system/{package}/copyright"
        # Debian's texts refer to these.
        yield from (
            (file, f"system/common/{file.name}") for file in Path("/usr/share/common-licenses").iterdir()
        )
    elif shutil.which("rpm"):
        for file in map(
            Path, set(_lines("rpm", "--query", "--licensefiles", "--file", *map(str, libraries)))
        ):
            if file.is_file():
                yield file, f"system/{file.parent.name}/{file.name}"
    else:
        print("The licences of the system's libraries are gathered only with dpkg or rpm.", file=sys.stderr)


def _lines(*command: str) -> list[str]:
    """A file that no package owns makes the command fail, though it has answered for the rest."""
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
