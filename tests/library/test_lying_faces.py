"""The search for faces that lie on their side, which follows a scan."""

from contextlib import closing

import pytest
from PIL import Image

from famgui.domain.box import Box
from famgui.domain.reports import Finished, Phase, Progress
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions
from tests.support.libraries import write_photo


def _scan(library, model_dir, thorough=True):
    return list(library.scan_with(ScanOptions(model_dir, thorough=thorough)))


def _searches(report):
    return isinstance(report, Progress) and report.phase is Phase.SEARCHING


def _faces(library):
    return sorted(library.browse.faces_in(library.browse.timeline().ids), key=lambda face: face.box.left)


@pytest.fixture
def library(portraits, model_dir, tmp_path):
    """One photo: a woman who stands, and a man beside her who lies."""
    path = write_photo(tmp_path / "Photos/nap.jpg", [portraits["astronaut"], portraits["obama"]])
    with Image.open(path) as image:
        image.paste(image.crop((340, 10, 640, 310)).rotate(90), (340, 10))
        image.save(path, quality=90, exif=image.getexif())
    with Library(tmp_path / "library") as library:
        library.upkeep.add_folders([path.parent])
        _scan(library, model_dir, thorough=False)
        yield library


def test_a_lying_face_is_added_once_and_no_correction_is_disturbed(library, model_dir):
    [standing] = _faces(library)
    library.correct.assign_name([standing.id], "Eileen")
    with closing(library.scan_with(ScanOptions(model_dir, thorough=True))) as scan:
        next(report for report in scan if isinstance(report, Finished))
    assert len(_faces(library)) == 1

    _scan(library, model_dir)
    same, lying = _faces(library)
    assert (same.id, same.box, same.confirmed) == (standing.id, standing.box, True)
    assert 0.5 < lying.box.centre[0] < 0.85
    assert library.images.portrait(lying.id)
    assert not any(map(_searches, _scan(library, model_dir)))

    library.correct.draw(lying.photo, Box(0.9, 0.8, 0.08, 0.15))  # which has the photo read again
    _scan(library, model_dir)
    assert [face.id for face in _faces(library)][:2] == [standing.id, lying.id]
