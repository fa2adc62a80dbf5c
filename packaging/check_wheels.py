"""Tells on which computers famgui installs without a compiler. Nothing is installed, but it needs uv.

python packaging/check_wheels.py

Prints a table for docs/reference/install.md, and fails if a computer lacks a wheel that is not in KNOWN_GAPS.
"""

import os
import re
import subprocess
import sys
import tomllib

from environment import CONSTRAINTS, ROOT

PYPROJECT = ROOT / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
MACOS = "14.0"
SYSTEMS = {
    "Windows x64": "x86_64-pc-windows-msvc",
    "macOS 14, Apple silicon": "aarch64-apple-darwin",
    "macOS 14, Intel": "x86_64-apple-darwin",
    "Linux x86-64, glibc 2.28": "x86_64-manylinux_2_28",
    "Linux x86-64, glibc 2.34": "x86_64-manylinux_2_34",
    "Linux ARM64, glibc 2.35": "aarch64-manylinux_2_35",
    "Linux ARM64, glibc 2.39": "aarch64-manylinux_2_39",
}
PURE_SOURCES = ("pymeeus",)  # published without a wheel, but with nothing to compile
# An older Qt refuses these Pythons. pip heeds such an upper limit, and uv overlooks it.
QT_FOR_NEW_PYTHONS = [
    f"PySide6-{part}>=6.10.1; python_version >= '3.14'" for part in ("Addons", "Essentials")
]
KNOWN_GAPS = {
    ("macOS 14, Intel", "3.14"),
    ("Linux x86-64, glibc 2.28", "3.14"),
    ("Linux ARM64, glibc 2.35", "3.14"),
    *((system, "3.15") for system in SYSTEMS),
}


def lacking(requirements: list[str], platform: str, python: str) -> list[str]:
    """The names of those that cannot be installed there."""
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "-",
        "--only-binary=:all:",
        "--no-python-downloads",
        f"--constraint={CONSTRAINTS}",
    ]
    command += [f"--no-binary={name}" for name in PURE_SOURCES]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    result = subprocess.run(
        command,
        input="\n".join(requirements),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS},
        capture_output=True,
        text=True,
    )
    if not result.returncode:
        return []
    blamed = re.findall(r"you\s+require\s+(?:one\s+of:\s+)?([\w.-]+)", result.stderr)
    others = [each for each in requirements if re.split(r"[^\w.-]", each)[0].lower() not in blamed[-1:]]
    if others == requirements:
        sys.exit(result.stderr)
    return [blamed[-1], *lacking(others, platform, python)]


def main() -> None:
    requirements = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]["dependencies"]
    requirements += QT_FOR_NEW_PYTHONS
    print(f"| System | {' | '.join(PYTHONS)} |\n|---|{'---|' * len(PYTHONS)}")
    gaps = set()
    for system, platform in SYSTEMS.items():
        missing = {python: lacking(requirements, platform, python) for python in PYTHONS}
        gaps |= {(system, python) for python, names in missing.items() if names}
        cells = (f"No {', '.join(names)}" if names else "Yes" for names in missing.values())
        print(f"| {system} | {' | '.join(cells)} |", flush=True)
    if new := gaps - KNOWN_GAPS:
        sys.exit(f"No longer installs on: {sorted(new)}")


if __name__ == "__main__":
    main()
