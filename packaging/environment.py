"""Makes a virtual environment for this checkout, and keeps it in step with the dependencies."""

import hashlib
import importlib.util
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def prepare(folder: Path, extras: Sequence[str] = ()) -> Path:
    """Installs the project and its extras into `folder` unless they are there. Returns the programs' folder.

    A stamp says what the environment holds, and is absent while that changes. One without a stamp may be
    half made, so it is made again; so is one that was moved or belongs to another Python.
    """
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    python = programs / ("python.exe" if os.name == "nt" else "python")
    stamp = folder / "famgui-stamp.json"
    origin = [str(folder), sys.base_prefix, sys.version]
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()).hexdigest()

    held = json.loads(stamp.read_bytes()) if stamp.exists() and python.exists() else {}
    usable = held.get("origin") == origin
    if usable and held["recipe"] == recipe and set(extras) <= set(held["extras"]):
        return programs

    print(f"Setting up {folder}. The first time, this takes a minute or two.", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    if not usable:
        _create(folder)
    wanted = sorted({*extras, *held.get("extras", ())})
    target = f".[{','.join(wanted)}]" if wanted else "."
    # Where a library's tested release has no wheel for this computer, pip would try to compile it.
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    options += ["--constraint", str(CONSTRAINTS), "--upgrade", "--upgrade-strategy=eager"]
    install = [python, "-m", "pip", "install", *options, "--editable", target]
    # pip writes to standard error, so that `app people --json` prints only its result.
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        if usable:
            _write(stamp, held)  # being offline for an update must not cost the working environment
        sys.exit(
            "pip could not install what famgui needs: its reason is above. Setting up needs a network, "
            "and a Python that all of the libraries support: docs/reference/install.md lists those."
        )
    _write(stamp, {"origin": origin, "recipe": recipe, "extras": wanted})
    return programs


def _create(folder: Path) -> None:
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        sys.exit(
            "This Python cannot make virtual environments. On Debian or Ubuntu, add that with:\n\n"
            f"    sudo apt-get install python3.{sys.version_info.minor}-venv\n"
        )
    import venv

    try:
        venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not make {folder}: {error}")


def _write(stamp: Path, contents: dict[str, object]) -> None:
    draft = stamp.with_suffix(".draft")
    draft.write_text(json.dumps(contents))
    draft.replace(stamp)
