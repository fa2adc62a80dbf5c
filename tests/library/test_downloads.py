"""Google Takeout, Apple's download of an iCloud library, Picasa's albums, and what is typed into tags."""

import json
import shutil
import zipfile
from datetime import datetime

import pytest

from famgui.domain.exports import ExportOptions
from famgui.domain.moving_in import Offer, Program
from famgui.domain.query import EVERYTHING
from famgui.library.moving_in import finding
from tests.library.test_moving_in import albums_of, contents, photo_at
from tests.support.bins import use_bin
from tests.support.libraries import write_scenery
from tests.support.other_programs import Listed, write_apple, write_digikam
from tests.support.pictures import bag, xmp
from tests.support.scans import index

YEAR, ALBUM = "Takeout/Google Fotos/Fotos von 2014", "Takeout/Google Fotos/Am See"
DETAILS = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate\n"
DAYS = '"Saturday May 12,2018 1:30 PM GMT",2,"Monday May 14,2018 8:00 AM GMT"'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text), "utf-8")


def zipped(folder):
    shutil.make_archive(str(folder), "zip", folder)
    shutil.rmtree(folder)
    return folder.with_suffix(".zip")


@pytest.fixture
def parts(tmp_path):
    """The first has the pictures, and the second what Google knew of them."""
    first, second = (tmp_path / "Downloads" / f"takeout-2024-00{number}" for number in (1, 2))
    stated = {"photoTakenTime": {"timestamp": "1404216000"}, "description": "Am Wehr", "favorited": True}
    for folder in (YEAR, ALBUM):
        write_scenery(first / folder / "Größe.jpg", 1)
        write(second / folder / "Größe.jpg.supplemental-metadata.json", stated)
    write_scenery(second / YEAR / "walk.jpg", 2)
    write(second / ALBUM / "Metadaten.json", {"title": "Am See!", "access": "protected"})
    write(second / YEAR / "Metadaten.json", {"title": "Fotos von 2014"})
    return first, second


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_takeout_in_parts_is_read_where_it_is(library, parts, tmp_path, is_zipped, monkeypatch):
    first, second = map(zipped, parts) if is_zipped else parts
    before = contents(first.parent)
    index(library, first, second)
    photo = photo_at(library, first / YEAR / "Größe.jpg")
    assert (photo.taken, photo.caption, photo.favourite) == (datetime(2014, 7, 1, 12), "Am Wehr", True)
    assert albums_of(library) == {"Am See!": 1} and library.browse.photo_count() == 2
    assert library.images.picture(photo.id, 640).shape == (480, 640, 3)
    assert index(library).read == 0 and not library.browse.problems()
    list(library.exports.write(EVERYTHING, tmp_path / "out", ExportOptions()))
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.jpg")) == ["Größe.jpg", "walk.jpg"]
    assert library.exports.files_to_hand_over([photo.id])[0].is_file()
    if is_zipped:
        use_bin(monkeypatch, tmp_path / "bin")
        library.sidecars.switch(True)
        library.correct.caption([photo.id], "Mine")
        assert library.sidecars.sync() == []
    assert contents(first.parent) == before


def test_unpacking_a_takeout_later_adds_nothing_and_a_deleted_album_stays_deleted(library, parts):
    archives = [zipped(part) for part in parts]
    index(library, archives[0].parent)
    library.correct.delete_album(library.browse.albums()[0].id)
    for archive in archives:
        shutil.unpack_archive(archive, archive.with_suffix(""))
        archive.unlink()
    index(library)
    assert library.browse.photo_count() == 2 and not albums_of(library)


def test_bad_zips_are_named_and_other_zips_are_left_alone(library, parts, tmp_path):
    first, second = map(zipped, parts)
    shutil.copy(first, first.with_name("holiday.zip"))
    first.write_bytes(first.read_bytes()[:-200])
    with zipfile.ZipFile(second, "a") as archive:
        archive.writestr("../outside.jpg", write_scenery(tmp_path / "x.jpg", 5).read_bytes())
    index(library, first.parent)
    [problem] = library.browse.problems()
    assert problem.path == first and "not finished" in problem.reason and library.browse.photo_count() == 1


@pytest.mark.parametrize(
    "as_saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n").replace(" ", "\xa0")]
)
def test_an_icloud_download_in_parts_brings_albums_dates_and_what_was_hidden(library, tmp_path, as_saved):
    first, second = (tmp_path / "Downloads" / f"iCloud Photos Part {number} of 2" for number in (1, 2))
    files = [first / "Photos/A.JPG", second / "Photos/B.JPG", second / "Photos/C.JPG"]
    for seed, path in enumerate([*files, second / "Recently Deleted/D.JPG"]):
        write_scenery(path, seed)
    write(first / "Photos/Photo Details.csv", as_saved(f"{DETAILS}A.JPG,x,yes,no,no,{DAYS}\n"))
    write(second / "Photos/Photo Details-1.csv", as_saved(f"{DETAILS}C.JPG,x,no,yes,no,{DAYS}\n"))
    write(first / "Albums/Lake.csv", as_saved("Images\nB.JPG\n"))
    write(first / "Albums/Lake-1.csv", as_saved("Images\nA.JPG\n"))
    files[1] = zipped(second) / "Photos/B.JPG"
    index(library, first.parent)
    one, other = (photo_at(library, path) for path in files[:2])
    assert (one.taken, one.favourite) == (datetime(2018, 5, 12, 13, 30), True)
    [album] = library.browse.albums()
    assert (album.photos, album.cover, library.browse.photo_count()) == (2, other.id, 2)


def test_icloud_lists_that_are_no_albums_and_names_that_two_parts_have(library, tmp_path):
    first, second = (tmp_path / "Downloads" / f"iCloud Fotos Teil {number} von 2" for number in (1, 2))
    files = [first / "Photos/A.JPG", second / "Photos/A.JPG", second / "Photos/B.JPG", first / "Photos/C.JPG"]
    for seed, path in enumerate(files):
        write_scenery(path, seed)
    write(first / "Photos/Photo Details.csv", f"{DETAILS}A.JPG,x,yes,no,no,{DAYS.replace('2018', '2011')}\n")
    write(second / "Photos/Photo Details.csv", f"{DETAILS}A.JPG,x,no,no,no,{DAYS}\nB.JPG,x,no,no,no,{DAYS}\n")
    for title, names in {"Lake": "A.JPG\nB.JPG", "Favoriten": "A.JPG", "Hidden": "C.JPG"}.items():
        write(first / f"Albums/{title}.csv", f"imgName\n{names}\n")
    index(library, first.parent)
    old, new, _other, hidden = (photo_at(library, path) for path in files)
    assert albums_of(library) == {"Lake": 2} and library.browse.albums()[0].cover == new.id
    assert old.favourite and not new.favourite and hidden.archived


def test_takeouts_bin_and_locked_folder_stay_hidden_without_their_json(library, tmp_path):
    for seed, folder in enumerate(("Google Fotos/Papierkorb", "Google Photos/Locked Folder", "Garden/Bin")):
        shown = write_scenery(tmp_path / "Takeout" / folder / "a.jpg", seed)
    index(library, tmp_path / "Takeout")
    assert library.browse.timeline().ids == [photo_at(library, shown).id]


def test_picasas_album_spans_folders_and_leaves_the_users_own_alone(library, tmp_path):
    for seed, (folder, ini) in enumerate({"2004": "PICASA.INI", "2005": ".picasa.ini"}.items()):
        write_scenery(tmp_path / "Photos" / folder / "a.jpg", seed)
        write(tmp_path / "Photos" / folder / ini, "[.album:5F0c]\nname=Sea\n[a.jpg]\nalbums=9,5f0c\n")
    library.correct.create_album("sea")
    index(library, tmp_path / "Photos")
    assert albums_of(library) == {"sea": 0, "Sea (2)": 2}


def test_a_title_a_place_in_words_and_parent_keywords_are_read(library, tmp_path):
    path = write_scenery(tmp_path / "Photos/a.jpg", 1)
    place = "<photoshop:City>Porto</photoshop:City><photoshop:State>Nowhere</photoshop:State>"
    place += "<photoshop:Country>Portugal</photoshop:Country>"
    words = bag("dc:title", "Bridge") + bag("dc:description", "At dusk")
    packet = xmp(place + words + bag("digiKam:TagsList", "Holidays/Coast"))
    path.with_suffix(".xmp").write_bytes(packet if isinstance(packet, bytes) else packet.encode())
    index(library, path.parent)
    photo = photo_at(library, path)
    assert (photo.title, photo.caption) == ("Bridge", "At dusk")
    assert library.places.of([photo.id])[photo.id].place.town == "Porto"
    for query in ("bridge", "place:Portugal", "Nowhere", "Holidays"):
        assert library.search.find(query).ids == [photo.id]


def test_what_is_on_this_computer_is_offered_until_it_is_added(library, parts, tmp_path, monkeypatch):
    pictures, downloads = tmp_path / "Pictures", parts[0].parent
    for kind, folder in (("pictures", pictures), ("downloads", downloads), ("desktop", tmp_path / "none")):
        monkeypatch.setattr(finding, f"user_{kind}_path", lambda folder=folder: folder)
    write_apple(apple := pictures / "Photos Library.photoslibrary", [])
    write_digikam(pictures / "digikam4.db", [Listed("a.jpg")], collection=str(pictures))
    write(downloads / "takeout-mail/Takeout/Mail/all.mbox", "")
    archives = tuple(map(zipped, parts))
    takeout = Offer(Program.TAKEOUT, archives)
    assert library.moving_in.offers() == [
        Offer(Program.APPLE, (apple,)),
        Offer(Program.DIGIKAM, (pictures,)),
        takeout,
    ]
    library.upkeep.add_folders([pictures])
    assert library.moving_in.offers() == [takeout]
