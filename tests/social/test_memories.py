from datetime import date

import av
import numpy as np
import pytest
from PIL import Image

from famgui.domain.box import Box
from famgui.domain.dates import parse_date
from famgui.domain.errors import FamguiError
from famgui.domain.memories import MemoryKind
from famgui.domain.query import Shows
from famgui.domain.roles import Role, Tie, TieKind
from famgui.media.film import FADING, HELD, LAST_HELD
from famgui.vision.analyser import load_analyser
from famgui.vision.eyes import EYES, eyes_aligned

TODAY = date(2024, 4, 20)  # the birthday parties of 2015 to 2020 were on the 19th or the 20th


def of_kind(library, kind, today=TODAY):
    return {memory.title: memory for memory in library.memories.all(today) if memory.kind is kind}


def photos_in(memories):
    return {
        shown.photo
        for memory in memories
        for slide in memory.slides
        for shown in (*slide.pictures, *memory.cover)
    }


def test_on_this_day_goes_back_year_by_year_and_knows_no_vague_dates(library):
    found = of_kind(library, MemoryKind.ON_THIS_DAY)
    assert len(found) >= 3
    days = {photo.taken.date() for photo in library.browse.photos(photos_in(found.values())).values()}
    assert {(day.month, day.day) for day in days} == {(4, 20)}
    assert not of_kind(library, MemoryKind.ON_THIS_DAY, date(2024, 2, 29))
    library.correct.date([1], *parse_date("1985"))
    assert not of_kind(library, MemoryKind.ON_THIS_DAY, date(2024, 7, 2))


def test_birthdays_need_the_day_of_birth(library):
    assert not of_kind(library, MemoryKind.BIRTHDAYS)
    library.correct.birth(library.ids["Mia"], "2005-04-17")
    [memory] = of_kind(library, MemoryKind.BIRTHDAYS).values()
    assert [slide.caption for slide in memory.slides] == [f"Turning {n} · {2005 + n}" for n in range(10, 16)]


def test_siblings_stand_side_by_side_at_the_same_age(library):
    for name, born in (("Mia", "2005-01-01"), ("Tom", "2008-01-01")):
        library.correct.birth(library.ids[name], born)
    memory = of_kind(library, MemoryKind.SAME_AGE)["Mia and Tom"]
    assert [slide.caption for slide in memory.slides] == ["At 10", "At 11", "At 12"]
    assert [shown.caption for shown in memory.slides[0].pictures] == ["Mia · 2015", "Tom · 2018"]


def test_an_unnamed_sibling_is_left_out_once_two_are_named(library):
    mia, tom, third = (library.ids[name] for name in ("Mia", "Tom", "Coach"))
    library.correct.tie(Tie.between(TieKind.SIBLING, mia, third))
    for person, born in ((mia, "2005"), (tom, "2008"), (third, "2006")):
        library.correct.birth(person, born)
    library.correct.role([third], Role.CHILD)
    assert "Mia, Coach and Tom" in of_kind(library, MemoryKind.SAME_AGE)
    library.correct.name(third, "")
    assert "Mia and Tom" in of_kind(library, MemoryKind.SAME_AGE)


def test_hidden_people_and_archived_photos_are_in_no_memory(library):
    library.correct.birth(library.ids["Tom"], "2008-04-20")
    with_mia = set(library.browse.timeline(Shows(library.ids["Mia"])).ids)
    archived = min(photos_in(library.memories.all(TODAY)) - with_mia)
    library.correct.hide([library.ids["Mia"]])
    library.correct.archive([archived])
    memories = library.memories.all(TODAY)
    assert memories
    assert photos_in(memories).isdisjoint({archived, *with_mia})
    assert not any("Mia" in memory.title for memory in memories)
    with pytest.raises(FamguiError):
        library.memories.growing_up(library.ids["Mia"])


def test_a_film_is_a_video_with_a_still_for_each_slide(library, tmp_path, monkeypatch):
    monkeypatch.setattr("famgui.library.memories.memories.FILM_SIDE", 96)
    monkeypatch.setattr("famgui.vision.eyes.MOST_TURNED", 99)  # simulated faces have no nose
    memory = library.memories.growing_up(library.ids["Gran"])
    library.social.save(tmp_path / "gran.mp4", library.memories.film(memory))
    with av.open(tmp_path / "gran.mp4") as video:
        assert (video.streams.video[0].codec.name, video.streams.video[0].width) == ("h264", 96)
        assert video.streams.video[0].frames == (len(memory.slides) - 1) * (HELD + FADING) + LAST_HELD


@pytest.mark.parametrize(("turn", "scale"), [(0, 0.9), (18, 0.6)])
def test_the_eyes_land_on_the_same_points_however_the_photo_was_taken(model_dir, portraits, turn, scale):
    models = load_analyser(model_dir).models
    photo = Image.open(portraits["astronaut"]).convert("RGB").rotate(turn, Image.Resampling.BILINEAR)
    pixels = np.asarray(photo.resize((int(photo.width * scale), int(photo.height * scale))))
    box = max(models.detect(pixels), key=lambda face: face.score).box
    height, width = pixels.shape[:2]
    fractions = Box(box.left / width, box.top / height, box.width / width, box.height / height)
    frame = eyes_aligned(models, pixels, fractions, 320)
    seen = models.refine(frame, max(models.detect(frame), key=lambda face: face.score))
    assert np.abs(seen.landmarks[:2] / 320 - EYES).max() < 0.025, "more than the detector’s own scatter"
