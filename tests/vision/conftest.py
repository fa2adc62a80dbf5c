import pytest

from famgui.vision.analyser import load_analyser
from tests.vision.scenes import Studio


@pytest.fixture(scope="session")
def full(model_dir):
    return load_analyser(model_dir)


@pytest.fixture(scope="session")
def builtin():
    return load_analyser(None)


@pytest.fixture(params=["full", "builtin"])
def analyser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def studio(portraits):
    return Studio(portraits)
