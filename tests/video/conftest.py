import pytest

from tests.support.videos import write_scene
from tests.vision.scenes import Studio


@pytest.fixture(scope="session")
def clip(tmp_path_factory, portraits):
    return write_scene(tmp_path_factory.mktemp("clips") / "scene.mp4", Studio(portraits))
