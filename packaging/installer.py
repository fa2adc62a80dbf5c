"""Packs a Windows bundle into an installer, with NSIS."""

import subprocess
import tempfile
import tomllib
from pathlib import Path, PureWindowsPath

from environment import ROOT


def commands(bundle: Path) -> tuple[list[str], list[str]]:
    """NSIS's lines for installing each file, and for removing it again."""

    def installed(path: Path) -> str:
        return str("$INSTDIR" / PureWindowsPath(path.relative_to(bundle).as_posix().replace("$", "$$")))

    install, uninstall = [], []
    folders = sorted(path for path in bundle.rglob("*") if path.is_dir())
    for folder in (bundle, *folders):
        install.append(f'SetOutPath "{installed(folder)}"')
        for file in sorted(path for path in folder.iterdir() if path.is_file()):
            install.append(f'File "{file}"')
            uninstall.append(f'Delete "{installed(file)}"')
    return install, uninstall + [f'RMDir "{installed(folder)}"' for folder in reversed(folders)]


def build(bundle: Path, icon: Path, quick: bool) -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    output = ROOT / "dist" / f"famgui-{version}-setup.exe"
    size = sum(file.stat().st_size for file in bundle.rglob("*") if file.is_file())
    with tempfile.TemporaryDirectory() as lists:
        for name, lines in zip(("install", "uninstall"), commands(bundle), strict=True):
            Path(lists, f"{name}.nsh").write_text("\n".join(lines) + "\n", "utf-8")
        values = {
            "VERSION": version,
            "OUTPUT": output,
            "ICON": icon,
            "LISTS": lists,
            "KILOBYTES": size // 1024,
        }
        options = ["-V2", "-INPUTCHARSET", "UTF8", f"-XSetCompressor {'zlib' if quick else '/SOLID lzma'}"]
        options += [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run(["makensis", *options, ROOT / "packaging" / "installer.nsi"], check=True)
    return output
