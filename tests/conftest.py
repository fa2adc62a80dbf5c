"""Fixtures for all tests, and settings that keep them off the screen, the hub and the user's folders."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from famgui.i18n import choice
from tests.support import downloads

# Set on import: Qt, BLAS and the hub's client each read these once, when they load.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where Qt finds no font off the screen, and measures all text as empty
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
# A test with a stand-in hub turns this off: in `huggingface_hub.constants` for its own process,
# in the environment for a child.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["FAMGUI_LANGUAGE"] = "en"
for variable in ("FAMGUI_LIBRARY", "FAMGUI_MODELS", "HF_HUB_CACHE", "HF_TOKEN"):
    os.environ.pop(variable, None)

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def _user_folders(home):
    """The variables that move the user's data, settings and caches to `home`."""
    folders = {
        "XDG_DATA_HOME": "data",
        "XDG_CONFIG_HOME": "config",
        "XDG_CACHE_HOME": "cache",
        "XDG_STATE_HOME": "state",
        "WIN_PD_OVERRIDE_APPDATA": "roaming",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": "local",
        "HF_HOME": "hub",
    }
    return {variable: str(home / folder) for variable, folder in folders.items()}


def pytest_configure(config):
    """Covers imports and the fixtures that outlive one test."""
    home = tempfile.TemporaryDirectory(prefix="famgui-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    os.environ.update(_user_folders(Path(home.name)))


@pytest.fixture(autouse=True)
def _own_user_folders(tmp_path_factory, monkeypatch):
    """Each test starts as a new user."""
    for variable, folder in _user_folders(tmp_path_factory.mktemp("home")).items():
        monkeypatch.setenv(variable, folder)


@pytest.fixture
def choose_language():
    """Call it with a language's code. Labels that were made as their modules loaded stay English."""
    yield choice.choose
    choice.choose("en")


@pytest.fixture(scope="session")
def model_dir():
    """The folder that holds the YuNet and SFace files. Shared: do not write to it."""
    return downloads.model_folder()


@pytest.fixture(scope="session")
def portraits():
    """Paths of public-domain portraits by name. Shared: copy one before changing it.

    `obama`, `obama2` and `obama3` show one man and `biden` another. `astronaut` (Eileen Collins)
    and `grace_hopper` show two women. `astronaut` is a PNG and the rest are JPEGs.
    """
    return downloads.portrait_paths()
