"""The background process, as the window drives it."""

from queue import Queue

import pytest

from famgui.domain.reports import Changed, Failed, Finished, ModelsMissing, Paused, Phase, Progress
from famgui.library.engine.background import Background
from famgui.library.library import Library
from tests.support.libraries import write_photo
from tests.support.scans import faces_at

PATIENCE = 120


@pytest.fixture
def start(tmp_path, album):
    started, reports = [], Queue()

    def start(models):
        started.append(Background(library.folder, reports.put, models))
        return library, started[0], wait_for

    def wait_for(kind):
        seen = [reports.get(timeout=PATIENCE)]
        while not isinstance(seen[-1], kind):
            assert not isinstance(seen[-1], Failed), seen[-1]
            seen.append(reports.get(timeout=PATIENCE))
        return seen

    with Library(tmp_path / "library") as library:
        library.upkeep.add_folders([album])
        yield start
        started[0].stop()


def test_it_pauses_resumes_watches_thinks_and_backs_up(start, album, model_dir, portraits):
    library, background, wait_for = start(model_dir)
    background.pause()
    wait_for(Paused)
    assert library.browse.photo_count() < 6
    background.resume()
    assert any(isinstance(each, Progress) and each.phase is Phase.READING for each in wait_for(Finished))
    assert len(library.browse.people()) == 3

    new = write_photo(album / "Spring/new.jpg", [portraits["obama2"], portraits["astronaut"]], backdrop=9)
    while library.browse.photo_count() < 7 or library.inference.is_due():
        wait_for(Finished)
    library.correct.name(faces_at(library, new)[0].person, "Barack")
    background.infer()
    while library.inference.is_due():
        wait_for(Changed)
    assert library.browse.find_person("Barack").photos == 5
    background.stop()
    assert b"Barack" in library.upkeep.backups()[0].read_bytes()


def test_a_folder_without_models_is_reported_and_the_scan_goes_on(start, tmp_path):
    library, _background, wait_for = start(tmp_path)
    assert "does not hold" in wait_for(ModelsMissing)[-1].reason
    wait_for(Finished)
    assert library.browse.photo_count() == 6
