"""Search by content, with the real model."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image

from famgui.catalog import content_analysis as stored
from famgui.catalog import meta
from famgui.domain.errors import ModelsUnavailable, QueryError
from famgui.domain.reports import Notice
from famgui.domain.topics import Topic
from famgui.library.library import Library
from famgui.library.scan import analysers
from famgui.vision.content.embedders import PictureEmbedder
from famgui.vision.download import SIGLIP, SIGLIP_WORDS
from tests.support import content
from tests.support.scans import index, scan_in_this_process
from tests.support.siglip import Reference


@pytest.fixture(scope="module")
def _indexed(tmp_path_factory, model_dir, portraits):
    """One library for all, so that the model is loaded once. Its files' names say nothing."""
    model, folder = content.model_folder(), tmp_path_factory.mktemp("content")
    sources = content.things() | {name: portraits[name] for name in ("obama", "obama2", "astronaut")}
    (folder / "Photos").mkdir()
    paths = {
        name: shutil.copy(source, folder / f"Photos/{number}{source.suffix}")
        for number, (name, source) in enumerate(sources.items())
    }
    with pytest.MonkeyPatch.context() as patch, Library(folder / "library") as library:
        scan_in_this_process(patch)
        patch.setattr(analysers, "NICENESS", 0)
        patch.setenv("XDG_CACHE_HOME", str(content.compiled_cache()))
        library.search.content.switch(True, model)
        index(library, folder / "Photos", models=model_dir)
        library.named = {library.browse.photo_at(path): name for name, path in paths.items()}
        library.ids = {name: photo for photo, name in library.named.items()}
        yield library


@pytest.fixture
def things(_indexed, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(content.compiled_cache()))
    yield _indexed
    while _indexed.history.undo():
        pass


def found(library, text):
    return [library.named[photo] for photo in library.search.find(text).ids]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("cat", ["chelsea"]),
        ('shows:"a cup of coffee"', ["coffee"]),
        ("shows:a red motorbike in a garage", ["motorcycle_left"]),
        ("a rocket on a launch pad", ["rocket"]),
        ("giraffe", []),
        ("shows:wedding", []),
        ("children playing in the snow", []),
        ('shows:"?!"', []),
    ],
)
def test_a_description_finds_its_photo_and_an_absent_thing_finds_none(things, text, names):
    assert found(things, text) == names


def test_content_combines_with_people_and_follows_captions(things):
    (face,) = things.browse.faces_in([things.ids["astronaut"]])
    things.correct.assign([face.id], things.correct.add_person("Eileen").person)
    assert found(things, "Eileen in a space suit") == ["astronaut"]
    assert found(things, "Eileen with a cat") == []
    things.correct.caption([things.ids["coffee"]], "At the cat café")
    assert found(things, "cat") == ["coffee", "chelsea"]
    assert found(things, "shows:cat") == ["chelsea"]
    assert not things.search.find("cat").by_date
    things.correct.archive([things.ids["chelsea"]])
    assert (found(things, "shows:cat"), found(things, "archived cat")) == ([], ["chelsea"])


def test_a_word_that_leaves_nothing_out_is_refused_as_it_may_be_a_forgotten_name(things):
    assert "chelsea" not in found(things, "not cat")
    with pytest.raises(QueryError, match="No photo has"):
        things.search.find("not gregor")


def test_more_like_this(things):
    assert found(things, things.search.like(things.ids["obama"]))[:2] == ["obama", "obama2"]
    assert found(things, things.search.like(things.ids["chelsea"])) == ["chelsea"]
    with pytest.raises(QueryError, match="not in the library"):
        things.search.find("like:999")


def test_a_page_is_a_document_and_photos_are_not(things):
    with things.catalog.reading() as db:
        assert stored.topics(db) == {things.ids["page"]: Topic.DOCUMENT}


def test_a_search_says_how_much_it_covers(things, tmp_path):
    assert things.search.read("cat").notes == ()
    with Library(shutil.copytree(things.folder, tmp_path / "library")) as copy:
        with copy.catalog.writing() as db:
            db.execute("DELETE FROM analyses WHERE photo = ?", (things.ids["rocket"],))
        assert "7 of 8 photos" in copy.search.read(f"like:{things.ids['coffee']}").notes[0]


def test_the_fast_network_agrees_with_the_published_one(things):
    folder = content.model_folder()
    fast, exact = PictureEmbedder(folder), Reference(folder / SIGLIP.name, "vision")
    with Image.open(content.things()["coffee"]) as image:
        pixels = np.array(image.resize((224, 224)))
    assert fast(pixels) @ exact(pixels) > 0.97


def test_without_the_model_the_rest_of_a_scan_works(library, album):
    library.search.content.switch(True)
    library.upkeep.add_folders([album])
    (notice,) = (report for report in library.scan() if isinstance(report, Notice))
    assert "Could not download the model for search by content" in notice.message
    assert library.search.find("Summer").ids
    assert "0 of 6" in library.search.read("shows:dog").notes[0]


def test_a_chosen_folder_that_is_unplugged_starts_no_download(library, album, tmp_path):
    drive = tmp_path / "drive"
    with library.catalog.writing() as db:
        meta.put(db, meta.Key.CONTENT, 1)
        meta.put(db, meta.Key.CONTENT_FOLDER, os.fsencode(drive))
    library.upkeep.add_folders([album / "Summer"])
    (notice,) = (report for report in library.scan() if isinstance(report, Notice))
    assert f"{drive} does not hold" in notice.message


def test_a_folder_with_another_model_is_refused(library, tmp_path):
    for file in (SIGLIP, SIGLIP_WORDS):
        (tmp_path / file.name).touch()
        os.truncate(tmp_path / file.name, min(file.size, SIGLIP_WORDS.size))
    with pytest.raises(ModelsUnavailable, match="damaged or is another version"):
        library.search.content.switch(True, tmp_path)
    assert library.search.content.choice() is None
