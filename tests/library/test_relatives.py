"""Sharing, receiving and moving with real pictures."""

import json
import shutil
import zipfile
from datetime import datetime

import pytest
from PIL import Image, ImageDraw, ImageOps

from famgui.cli.app import run
from famgui.domain.box import Box
from famgui.domain.edits import Outline
from famgui.domain.errors import FamguiError, Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.query import EVERYTHING, Chosen, InAlbum
from famgui.domain.relatives import Cancelled
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.family_file import codec
from famgui.library.library import Library
from tests.support.exiftool import exiftool
from tests.support.libraries import ALBUM, write_scenery
from tests.support.scans import corrections_of, faces_at, index, names_at


@pytest.fixture
def other(tmp_path, model_dir, library):
    with Library(tmp_path / "other") as other:
        other.upkeep.choose_models(model_dir)
        yield other


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_her_photos_and_people_are_recognised_and_only_the_new_ones_come(named, album, other, tmp_path):
    hers, inbox, file = tmp_path / "Hers", tmp_path / "Inbox", tmp_path / "to.famshare"
    hers.mkdir()
    shutil.copy(album / "Summer/two.jpg", hers)
    with Image.open(album / "Winter/five.jpg") as picture:
        picture.resize((picture.width * 5 // 4, picture.height * 5 // 4)).save(hers / "large.jpg", quality=95)
    index(other, hers)
    other.correct.assign_name([faces_at(other, hers / "large.jpg")[2].id], "Mum")
    named.correct.accept(EVERYTHING)
    eileen, three, four = (
        named.browse.find_person("Eileen").id,
        *(named.browse.photo_at(album / name) for name in ("Summer/three.jpg", "Winter/four.jpg")),
    )
    named.correct.birth(eileen, "1956")
    named.correct.rotate([three], 1)
    named.correct.caption([four], "Joe at the door")
    named.correct.crop(four, Box(0.47, 0, 0.53, 1))
    named.relatives.share(EVERYTHING, file)
    with zipfile.ZipFile(file) as archive:
        assert not any(b"at the door" in archive.read(name) for name in archive.namelist())

    delivery, before = other.relatives.open(file), corrections_of(other)
    preview = delivery.preview()
    assert (preview.photos, preview.known, preview.smaller) == (4, 2, 1)
    assert [join.text for join in preview.joins] == ["Eileen is your Mum"]
    assert corrections_of(other) == before
    folder = delivery.accept(inbox)[0].folder
    index(other)
    assert files_in(inbox) == ["four.jpg", "one.jpg", "six.jpg", "three.jpg"]
    assert names_at(other, hers / "large.jpg") == ["Joe", "Barack", "Mum"]
    assert names_at(other, folder / "four.jpg") == ["Mum"]
    assert sorted(names_at(other, folder / "three.jpg")) == ["Barack", "Mum"]
    assert other.browse.photos([it := other.browse.photo_at(folder / "three.jpg")])[it].turns == 0
    mum = other.browse.find_person("Mum")
    assert (mum.names, mum.birth_given) == (("Mum", "Eileen"), "1956")
    assert other.relatives.open(file).preview().is_empty

    other.relatives.share(EVERYTHING, tmp_path / "back.famshare")
    back = named.relatives.open(tmp_path / "back.famshare").preview()
    assert (back.photos, back.people, back.faces, back.questions) == (0, ["Mum"], 0, 0)

    assert other.history.undo().startswith("Receive")
    index(other)
    assert other.browse.photo_count() == 2
    assert [person.names for person in other.browse.people() if person.name] == [("Mum",)]
    other.relatives.open(file).accept(inbox)
    index(other)
    assert (other.browse.photo_count(), len(files_in(inbox))) == (6, 4)

    (folder / "six.jpg").unlink()
    index(other)
    named.correct.birth(eileen, "1957")
    named.relatives.share(EVERYTHING, file)
    arrival, _outcome = other.relatives.open(file).accept(inbox)
    assert (arrival.photos, arrival.taken_back, arrival.questions) == (0, 1, 0)
    assert other.browse.find_person("Mum").birth_given == "1957"


def test_a_crop_tells_nothing_of_who_is_cut_away_and_cuts_nobody_out_of_hers(named, album, other, tmp_path):
    two, four = (named.browse.photo_at(album / name) for name in ("Summer/two.jpg", "Winter/four.jpg"))
    (hers := tmp_path / "Hers").mkdir()
    shutil.copy(album / "Winter/four.jpg", hers)
    index(other, hers)
    other.correct.assign_name([faces_at(other, hers / "four.jpg")[0].id], "Dad")
    named.correct.accept(EVERYTHING)
    named.correct.crop(four, Box(0.47, 0, 0.53, 1))
    named.correct.create_album("Joe retires", [four])
    named.correct.create_album("Joe at 70", [two, four])
    named.relatives.share(Chosen((four,)), file := tmp_path / "to.famshare")
    with zipfile.ZipFile(file) as archive:
        assert b"Joe" not in archive.read(codec.NAME)
    named.relatives.share(Chosen((two, four)), file)
    other.relatives.open(file).accept(tmp_path / "Inbox")
    assert names_at(other, hers / "four.jpg") == ["Dad", "Eileen"]
    assert [it.title for it in other.browse.albums()] == ["Joe at 70"]


def test_a_plain_picture_is_known_at_another_size_and_a_page_with_another_word_is_not(
    library, other, tmp_path
):
    for folder, scale, word in (("Mine", 0.7, "Paid"), ("Hers", 1, "Owed")):
        for seed, text in enumerate(("", word)):
            page = Image.new("RGB", (1200, 900), "white")
            with Image.open(write_scenery(path := tmp_path / folder / f"{seed}.jpg", seed)) as picture:
                page.paste(picture, (250, 150))
            ImageDraw.Draw(page).text((500, 750), text, "black", font_size=16)
            ImageOps.scale(page, scale).save(path, quality=90)
    index(library, tmp_path / "Mine", models="builtin")
    index(other, tmp_path / "Hers", models="builtin")
    library.relatives.share(EVERYTHING, file := tmp_path / "to.famshare")
    arrival = other.relatives.open(file).preview()
    assert (arrival.known, arrival.smaller, arrival.photos) == (1, 1, 1)


def overview(library):
    browse = library.browse
    everyone = browse.people(hidden=True)
    name = {who.id: who.name for who in everyone}
    found = browse.photos(browse.timeline().ids)
    day = {photo.id: photo.taken for photo in found.values()}
    return {
        "people": {
            (who.name, who.role, who.birth_given, who.is_me, who.note)
            for who in everyone
            if who.name and not who.hidden
        },
        "hidden": [who.photos for who in everyone if who.hidden],
        "ties": {
            (tie.kind, frozenset(map(name.get, tie[1:]))) for tie, given in browse.ties().items() if given
        },
        "albums": [
            (it.title, day[it.cover], [day[photo] for photo in browse.timeline(InAlbum(it.id)).ids])
            for it in browse.albums()
        ],
        "photos": {
            (it.taken, it.favourite, it.rating or 0, it.width, it.height, bool(it.edit), bool(it.sheet))
            for it in found.values()
        },
        "count": browse.photo_count(),
        "titles": {photo.title for photo in found.values()},
        "searches": library.search.saved(),
    }


def test_a_complete_export_gives_a_new_library_all_of_it_back(named, album, other, tmp_path):
    fix, moved = named.correct, tmp_path / "Moved"
    joe, barack, eileen = (named.browse.find_person(name).id for name in ("Joe", "Barack", "Eileen"))
    one, two, three, four, five, six = (named.browse.photo_at(album / name) for name in ALBUM)
    for who, role in ((joe, Role.FRIEND), (barack, Role.FATHER), (eileen, Role.MOTHER)):
        fix.role([who], role)
    fix.me(eileen)
    fix.birth(eileen, "1956-11")
    fix.names_and_note(joe, note="From work")
    fix.tie(Tie(TieKind.PARENT, fix.add_person("Gran").person, barack))
    fix.name(
        grace := faces_at(named, album / "Winter/six.jpg")[0].person
        or fix.split([faces_at(named, album / "Winter/six.jpg")[0].id]).person,
        "Grace",
    )
    fix.hide([grace])
    fix.album_cover(fix.create_album("Best/of 2015", [five, one, two]).album, one)
    fix.create_album("With Grace", [six])
    fix.favourite([one, two])
    fix.rate([two], 3)
    fix.rotate([two], 1)
    fix.crop(two, Box(0, 0, 1, 0.5))
    fix.split_sheets(
        {
            four: [
                Outline(((0, 0), (0.45, 0), (0.45, 1), (0, 1))),
                Outline(((0.5, 0), (1, 0), (1, 1), (0.5, 1))),
            ]
        }
    )
    fix.date([three], datetime(1999, 1, 1))
    fix.title([one], "Noon")
    fix.save_search("Two", "Joe and Eileen")
    index(named)
    list(named.exports.write(EVERYTHING, moved, ExportOptions(complete=True)))
    assert not [path for path in moved.rglob("*.*") if b"Grace" in path.read_bytes()]
    assert str(tmp_path).encode() not in (moved / codec.NAME).read_bytes()

    index(other, moved)
    expected = overview(named)
    del expected["albums"][1]
    assert overview(other) == expected
    assert other.browse.keyword_list() == []
    other.correct.keywords([other.browse.photo_at(moved / "Summer/one.jpg")], ["Joe"])
    assert [it.word for it in other.browse.keyword_list()] == ["Joe"]
    rows = corrections_of(other)
    index(other)
    assert corrections_of(other) == rows

    (moved / codec.NAME).unlink()  # as another program sees it
    with Library(tmp_path / "third") as third:
        index(third, moved / "Summer", models="builtin")
        assert [it.title for it in third.browse.albums()] == ["Best/of 2015"]
        photo = third.browse.photos([it := third.browse.photo_at(moved / "Summer/one.jpg")])[it]
        assert photo.favourite
        assert not {"Best/of 2015", "Albums", "Favourite"} & set(photo.keywords)


def test_a_bad_file_or_a_cancelled_one_changes_nothing(library, other, tmp_path):
    for number in range(2):
        write_scenery(tmp_path / f"Photos/{number}.jpg", number)
    index(library, tmp_path / "Photos")
    good, bad, inbox = tmp_path / "good.famshare", tmp_path / "bad.famshare", tmp_path / "In/box"
    library.relatives.share(EVERYTHING, good)
    with zipfile.ZipFile(good) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def renamed(name):
        listing = members[codec.NAME].replace(b'"photos/0.jpg"', json.dumps(name).encode())
        return members | {name: members["photos/0.jpg"], codec.NAME: listing}

    def refused(reason):
        with pytest.raises(FamguiError, match=reason):
            other.relatives.open(bad).accept(inbox)

    before, whole = corrections_of(other), good.read_bytes()
    for content, reason in (
        *(
            (renamed(name), "damaged")
            for name in ("../out.jpg", "..\\out.jpg", "C:/out.jpg", "photos/run.exe")
        ),
        ({codec.NAME: members[codec.NAME]}, "damaged"),
        (members | {codec.NAME: b"[" * 5000}, "damaged"),
        (members | {codec.NAME: members[codec.NAME].replace(b'"version":1', b'"version":2')}, "newer"),
        (members | {"padding": bytes(30_000_000)}, "limit of 100 times"),
    ):
        with zipfile.ZipFile(bad, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in content.items():
                archive.writestr(name, data)
        refused(reason)
    for data in (b"", whole[:-100], whole[:5000] + b"changed" + whole[5007:]):
        bad.write_bytes(data)
        refused("damaged")

    def cancel(stage):
        if stage.text.startswith("Adding"):
            raise Cancelled

    delivery = other.relatives.open(good)
    with pytest.raises(Cancelled):
        delivery.accept(inbox, watch=cancel)
    assert (corrections_of(other), other.browse.folders(), inbox.parent.exists()) == (before, [], False)

    (mine := inbox / "good/0.jpg").parent.mkdir(parents=True)
    mine.write_bytes(b"mine")
    delivery.accept(inbox)
    assert (mine.read_bytes(), files_in(inbox / "good (2)")) == (b"mine", ["0.jpg", "1.jpg"])
    with pytest.raises(Refused, match="exists already"):
        library.relatives.share(Chosen((1,)), mine)


def test_another_librarys_backup_replaces_own_work_only_when_asked_to(named, album, other, tmp_path, capsys):
    def famgui(*arguments):
        code = run([*map(str, arguments), "--library", str(other.folder)], lambda *given: 0)
        return code, "".join(capsys.readouterr())

    backup = named.upkeep.backup(tmp_path / "hers.famgui")
    index(other, shutil.copytree(album / "Winter", tmp_path / "Mine"))
    assert other.upkeep.replacement(backup) is None
    other.correct.assign_name([faces_at(other, tmp_path / "Mine/six.jpg")[0].id], "Grace")
    before = corrections_of(other)
    code, said = famgui("restore", backup)
    assert (code, corrections_of(other)) == (1, before)
    assert "1 name and 1 confirmed face" in said
    assert str(album) in said
    other.upkeep.restore(other.upkeep.backup(tmp_path / "mine.famgui"))
    assert other.upkeep.replacement(backup)
    assert famgui("restore", backup, "--add")[0] == 0
    assert {"Grace", "Joe"} <= {who.name for who in other.browse.people()}
    assert len(other.browse.folders()) == 1
    assert famgui("restore", backup, "--replace")[0] == 0
    assert "Grace" not in {who.name for who in other.browse.people()}
    assert famgui("restore", backup)[0] == 0


def test_a_zipped_export_is_read_and_its_albums_become_no_keywords_through_iptc(library, other, tmp_path):
    exiftool("-IPTC:Keywords=Lake", "-overwrite_original", path := write_scenery(tmp_path / "Ours/a.jpg", 0))
    index(library, path.parent, models="builtin")
    library.correct.birth(library.correct.add_person("Gran").person, "1931")
    for title in ("Lake", "Summer"):
        library.correct.create_album(title, library.browse.timeline().ids)
    list(library.exports.write(EVERYTHING, moved := tmp_path / "Moved.zip", ExportOptions(complete=True)))
    index(other, moved, models="builtin")
    assert other.browse.find_person("Gran").birth_given == "1931"
    assert [it.keywords for it in other.browse.photos(other.browse.timeline().ids).values()] == [("Lake",)]


def test_a_file_that_is_fetched_back_from_a_complete_export_makes_no_second_album(library, tmp_path):
    path = write_scenery(tmp_path / "Photos/sea.jpg", 1)
    index(library, path.parent)
    photo = library.browse.photo_at(path)
    album = library.correct.create_album("Sea", [photo]).album
    list(library.exports.write(EVERYTHING, tmp_path / "Out", ExportOptions(complete=True)))
    shutil.copy(tmp_path / "Out/sea.jpg", path)
    index(library)
    library.correct.delete_album(album)
    index(library)
    assert library.browse.albums() == []
