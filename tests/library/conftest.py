import shutil

import pytest

from famgui.domain.roles import Role
from famgui.library.library import Library
from tests.support.libraries import family_album, make_library
from tests.support.scans import faces_at, index, scan_in_this_process


@pytest.fixture(scope="session")
def _simulated(tmp_path_factory):
    with make_library(tmp_path_factory.mktemp("simulated"), 400) as library:
        return library


@pytest.fixture
def family(_simulated, tmp_path):
    """A simulated family's library. Its photos are shared with other tests: do not change them."""
    with Library(shutil.copytree(_simulated.folder, tmp_path / "library")) as library:
        library.truth = _simulated.truth
        for person in library.browse.people():
            if person.role in (Role.FATHER, Role.MOTHER):
                setattr(library, person.role, person.id)
        library.children = [person.id for person in library.browse.people() if person.role is Role.CHILD]
        yield library


@pytest.fixture
def album(portraits, tmp_path):
    return family_album(portraits, tmp_path / "Photos")


@pytest.fixture
def library(tmp_path, model_dir, monkeypatch):
    """Empty, with the full models at hand."""
    scan_in_this_process(monkeypatch)
    with Library(tmp_path / "library") as library:
        library.upkeep.choose_models(model_dir)
        yield library


@pytest.fixture
def named(library, album):
    """The album indexed, with Joe, Barack and Eileen named."""
    index(library, album)
    for face, name in zip(
        faces_at(library, album / "Winter/five.jpg"), ("Joe", "Barack", "Eileen"), strict=True
    ):
        library.correct.name(face.person, name)
    library.infer()
    return library
