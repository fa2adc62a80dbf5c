"""The launcher's set-up, on a tiny project that needs no network and on stand-in package managers."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'

# Builds a `famgui` that prints its arguments as full paths, and fails while a file named "offline" exists.
BACKEND = r"""
import os, zipfile

FILES = {
    "echo.py": "import os, sys\ndef main(): print(*map(os.path.abspath, sys.argv[1:]))",
    "echo-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: echo\nVersion: 1\n",
    "echo-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "echo-1.dist-info/entry_points.txt": "[console_scripts]\nfamgui = echo:main\n",
    "echo-1.dist-info/RECORD": "",
}

def build_editable(folder, config_settings=None, metadata_directory=None):
    assert not os.path.exists("offline")
    with zipfile.ZipFile(os.path.join(folder, "echo-1-py3-none-any.whl"), "w") as wheel:
        for name, text in FILES.items():
            wheel.writestr(name, text)
    return "echo-1-py3-none-any.whl"
"""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Other systems need no packages")


def test_environment_is_made_once_and_survives_interruptions_and_failed_updates(tmp_path):
    project = tmp_path / "my checkout"
    shutil.copytree(PACKAGING, project / "packaging")
    shutil.copytree(PACKAGING.parent / "famgui", project / "famgui", ignore=shutil.ignore_patterns("*.pyc"))
    (project / "pyproject.toml").write_text(PYPROJECT)
    (project / "backend.py").write_text(BACKEND)
    leftover = project / ".venv" / "half-written"
    leftover.parent.mkdir()
    leftover.touch()

    def launch():
        command = [sys.executable, project / "packaging" / "launch.py", "app", "Our photos"]
        no_package_manager = {**os.environ, "PATH": ""}
        return subprocess.run(command, cwd=tmp_path, env=no_package_manager, capture_output=True, text=True)

    first = launch()
    assert first.stdout == f"{tmp_path / 'Our photos'}\n", first.stderr
    assert not leftover.exists()

    (project / "offline").touch()
    (project / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    update = launch()
    assert update.returncode == 1
    assert "pip could not install" in update.stderr

    (project / "pyproject.toml").write_text(PYPROJECT)
    unchanged = launch()
    assert unchanged.stdout == first.stdout
    assert "Setting up" not in unchanged.stderr


@pytest.fixture
def system_packages(monkeypatch, tmp_path):
    """The module, on a system whose only programs are those that a test puts in `tmp_path`."""
    monkeypatch.syspath_prepend(PACKAGING)
    monkeypatch.setenv("PATH", str(tmp_path))
    return importlib.import_module("system_packages")


def stand_in(program, exit_code=0):
    """Makes a program that records its arguments, and returns the record's path."""
    record = program.with_suffix(".calls")
    program.write_text(f'#!/bin/sh\necho "$@" >> "{record}"\nexit {exit_code}\n')
    program.chmod(0o755)
    return record


def exiftool(system_packages):
    return [need for need in system_packages.FOR_THE_TESTS if need.name == "exiftool"]


@linux_only
@pytest.mark.parametrize(
    ("manager", "arguments"),
    [
        ("apt-get", "install -y --no-install-recommends libimage-exiftool-perl"),
        ("dnf", "install -y perl-Image-ExifTool"),
        ("pacman", "-S --needed --noconfirm perl-image-exiftool"),
    ],
)
def test_a_user_is_told_the_command_that_root_runs(
    system_packages, manager, arguments, tmp_path, monkeypatch, capfd
):
    calls = stand_in(tmp_path / manager)

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert not system_packages.provide(exiftool(system_packages))
    assert f"sudo {manager} {arguments}\n" in capfd.readouterr().err
    assert not calls.exists()

    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert system_packages.provide(exiftool(system_packages))
    assert calls.read_text().splitlines()[-1] == arguments


@linux_only
def test_a_failed_install_is_reported(system_packages, tmp_path, monkeypatch, capfd):
    stand_in(tmp_path / "dnf", exit_code=1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)

    assert not system_packages.provide(exiftool(system_packages))
    assert "dnf install -y perl-Image-ExifTool" in capfd.readouterr().err


@linux_only
def test_nothing_is_installed_when_nothing_is_missing(system_packages, tmp_path):
    calls = stand_in(tmp_path / "apt-get")
    stand_in(tmp_path / "exiftool")

    assert system_packages.provide(exiftool(system_packages))
    assert not calls.exists()
