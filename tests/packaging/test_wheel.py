"""The project as a user gets it: a wheel built from the source archive, used away from the checkout."""

import ast
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tests.support.videos import write_scene
from tests.vision.scenes import Studio

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """`build` makes the source archive first, and the wheel from that."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def famgui(wheel, tmp_path):
    """The program in an environment of its own, with the libraries of this one but not the checkout."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=os.name != "nt")
    pip = (sys.executable, "-m", "pip", "--python", folder)
    run(*pip, "install", "--no-deps", "--no-index", wheel, env=without_import_path(os.environ), cwd=tmp_path)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (own / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / ("Scripts" if os.name == "nt" else "bin") / "famgui"


def without_import_path(environment):
    return {name: value for name, value in environment.items() if name != "PYTHONPATH"}


def test_wheel_holds_the_resources_and_nothing_for_development(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    resources = {
        f"famgui/{file.relative_to(ROOT).as_posix()}"
        for file in (ROOT / "resources").rglob("[!.]*")
        if file.is_file() and not {"training", "__pycache__"} & set(file.relative_to(ROOT).parts)
    }

    assert "famgui/resources/icons/famgui.svg" in resources
    assert {name for name in names if name.startswith("famgui/resources/")} == resources
    assert {name.split("/")[0] for name in names} == {"famgui"}


def test_every_library_that_is_imported_is_declared_with_a_lower_bound():
    def plain(name):
        return name.lower().replace("_", "-")

    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    declared = {plain(requirement.split(">=")[0]) for requirement in requirements}
    imported = set()
    for file in (ROOT / "famgui").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                )
                imported.update(name.partition(".")[0] for name in names)
    imported -= {*sys.stdlib_module_names, "famgui", "shiboken6"}  # the last is a part of PySide6
    providers = packages_distributions()

    assert "numpy" in imported
    assert [name for name in imported if declared.isdisjoint(map(plain, providers.get(name, ())))] == []
    assert all(">=" in requirement for requirement in requirements)


def test_installed_wheel_indexes_photos_and_a_video(famgui, portraits, model_dir, tmp_path):
    (tmp_path / "album").mkdir()
    for portrait in portraits.values():
        shutil.copy(portrait, tmp_path / "album")
    write_scene(tmp_path / "album" / "clip.mp4", Studio(portraits))
    away = {"cwd": tmp_path, "env": without_import_path(os.environ)}

    run(famgui, "index", "album", "--library", "library", "--models", model_dir, **away)
    faces = json.loads(run(famgui, "faces", "--json", "--library", "library", **away))

    # Sorted so that each photo's largest face has the last word.
    sitter = {Path(face["photo"]).stem: face["person"] for face in sorted(faces, key=lambda f: f["box"][2])}
    assert sitter.keys() == {*portraits, "clip"}
    one_man = {name for name in portraits if sitter[name] == sitter["obama"]}
    assert sitter["obama"] is not None
    assert one_man == {"obama", "obama2", "obama3"}
