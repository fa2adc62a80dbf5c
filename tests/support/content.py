"""The real content model and a few real photos, kept in `.cache/` between runs."""

import hashlib
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock

from famgui.vision import content
from famgui.vision.download import CONTENT_MODEL
from tests.support import downloads

# From scikit-image's samples: a cat, a cup of coffee, a rocket, a motorcycle and a printed page.
THINGS = replace(
    downloads.PORTRAITS[1],
    members=tuple(
        f"skimage/data/{name}"
        for name in ("chelsea.png", "coffee.png", "rocket.jpg", "motorcycle_left.png", "page.png")
    ),
)
_FETCH = "import sys, huggingface_hub as hub; hub.hf_hub_download(*sys.argv[1:3], local_dir=sys.argv[3])"


def model_folder():
    """Skips the test, saying why, where the hub does not serve the model."""
    folder = downloads.CACHE / "content"
    folder.mkdir(parents=True, exist_ok=True)
    online = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"}
    with FileLock(folder.with_suffix(".lock")):
        for file in (file for file in CONTENT_MODEL.files if not file.seems_in(folder)):
            command = [sys.executable, "-c", _FETCH, file.repository, file.name, folder]
            fetched = subprocess.run(command, env=online, capture_output=True, text=True)
            if fetched.returncode:
                reason = fetched.stderr.strip().rpartition("\n")[2]
                pytest.skip(
                    f"Search by content is NOT tested: {file.repository} could not be fetched. {reason}"
                )
    return folder


def compiled_cache():
    """A cache folder that lasts until the networks' code changes, as compiling them takes half a minute."""
    package = Path(content.__file__).parent
    sources = [
        package / "layers.py",
        package / "towers.py",
        package / "embedders.py",
        package / "../quantise.py",
    ]
    key = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]
    folder = downloads.CACHE / "content-compiled" / key
    for stale in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(stale, ignore_errors=True)
    return folder


def things():
    return {path.stem: path for path in downloads.fetch(THINGS, downloads.CACHE / "things")}
