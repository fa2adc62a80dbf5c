"""Corrections, changes to files, outages, scans and restores in any order, against a simple model."""

import io
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

import exiv2
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import ExifTags, Image, ImageEnhance

from famgui.domain.box import Box
from famgui.domain.edits import WHOLE, Edit
from famgui.domain.errors import Refused
from famgui.domain.exports import ExportFormat, ExportOptions
from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from tests.support.scans import faces_at, index

picks = st.integers(0, 99)
# Too long to turn up in a picture's bytes by chance.
NAMES = ["Annabelle Quist", "Bobsworth Smithers", "Cyprian Oddfellow"]
GPS_MARK = "satellites-in-view"


def pick(items, number):
    return sorted(items)[number % len(items)]


def with_metadata(data, exif=(), xmp=()):
    image = exiv2.ImageFactory.open(data)
    image.readMetadata()
    for key, value in dict(exif).items():
        image.exifData()[key] = value
    for key, value in dict(xmp).items():
        if key in image.xmpData():
            del image.xmpData()[key]
        image.xmpData()[key] = value
    image.writeMetadata()
    return bytes(image.io().data())


@dataclass(frozen=True)
class Corrected:
    faces: dict = field(default_factory=dict)  # (picture, cell): a name, or "stranger"
    favourites: frozenset = frozenset()
    hidden: frozenset = frozenset()
    edits: dict = field(
        default_factory=dict
    )  # picture: (whether only its first cell is kept, angle, strength)


class Machine(RuleBasedStateMachine):
    """The model knows a picture by its first file name, and a face by its picture and its cell in that."""

    def __init__(self, start, album, folder):
        super().__init__()
        self.album, self.folder, self.away, self.numbers = album, folder, folder / "away", count()
        shutil.rmtree(album)
        shutil.copytree(start / "Photos", album)
        self.library = Library(shutil.copytree(start / "library", folder / "library"))
        self.on_disk = {path.relative_to(album): path.name for path in album.rglob("*.jpg")}
        self.data = {picture: (album / path).read_bytes() for path, picture in self.on_disk.items()}
        self.scanned, self.offline = dict(self.on_disk), False
        self.history, self.undone, self.saved = [Corrected()], [], None
        self.tagged, self.scanned_tags, self.forgotten, self.exported_at = {}, {}, set(), None

    # Files

    @property
    def root(self):
        return self.away if self.away.exists() else self.album

    def _write(self, path, picture):
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_bytes(self.data[picture])
        self.on_disk[(self.root / path).relative_to(self.root)] = picture

    def _save_over(self, picture, data):
        self.data[picture] = data
        for path in [path for path, held in self.on_disk.items() if held == picture]:
            self._write(path, picture)

    @rule(which=picks, where=picks)
    def copy_or_bring_back(self, which, where):
        folder = f"{pick(NAMES, where).split()[0]} birthday"
        self._write(f"{folder}/{next(self.numbers)}.jpg", pick(self.data, which))

    @precondition(lambda self: len(self.on_disk) > 1)
    @rule(which=picks)
    def delete(self, which):
        (self.root / (path := pick(self.on_disk, which))).unlink()
        del self.on_disk[path]

    @rule(which=picks, where=picks)
    def move(self, which, where):
        path = pick(self.on_disk, which)
        (target := self.root / f"moved {next(self.numbers)}").mkdir()
        moved = (self.root / path).rename(target / (path.name if where % 2 else "renamed.jpg"))
        self.on_disk[moved.relative_to(self.root)] = self.on_disk.pop(path)

    @rule(first=picks, second=picks)
    def swap(self, first, second):
        first, second = pick(self.on_disk, first), pick(self.on_disk, second)
        for path, picture in ((first, self.on_disk[second]), (second, self.on_disk[first])):
            self._write(path, picture)

    @rule(which=picks)
    def renumber(self, which):
        """Each picture moves on to the next file's name, and another is put in front."""
        paths = [*sorted(self.on_disk), f"last {next(self.numbers)}.jpg"]
        pictures = [pick(self.data, which), *(self.on_disk[path] for path in paths[:-1])]
        for path, picture in zip(paths, pictures, strict=True):
            self._write(path, picture)

    @rule(which=picks, trim=st.booleans())
    def edit(self, which, trim):
        image = Image.open(io.BytesIO(self.data[picture := pick(self.on_disk.values(), which)]))
        edited = (
            image.crop((0, 0, image.width, image.height - 6))
            if trim
            else ImageEnhance.Color(image).enhance(0.9)
        )
        edited.save(data := io.BytesIO(), "JPEG", quality=92, exif=image.getexif(), xmp=image.info["xmp"])
        self._save_over(picture, data.getvalue())

    @rule(which=picks)
    def retag(self, which):
        picture = pick(self.on_disk.values(), which)
        self.tagged[picture] = f"Guest{next(self.numbers)}"
        self._save_over(
            picture,
            with_metadata(self.data[picture], xmp={"Xmp.iptcExt.PersonInImage": self.tagged[picture]}),
        )

    @rule(mounted_empty=st.booleans())
    def unplug_or_plug_in(self, mounted_empty):
        if self.away.exists():
            shutil.rmtree(self.album, ignore_errors=True)
            self.away.rename(self.album)
        else:
            self.album.rename(self.away)
            if mounted_empty:
                self.album.mkdir()

    @rule()
    def scan(self):
        index(self.library)
        self.offline = self.away.exists()
        if not self.offline:
            self.scanned, self.scanned_tags = dict(self.on_disk), dict(self.tagged)

    # Corrections

    def _faces(self, path):
        (photo,) = self.library.browse.photos([self.library.browse.photo_at(self.album / path)]).values()
        size = photo.whole_size
        return {
            int(photo.edit.original_box(face.box, size).centre[0] * size[0] // 320): face
            for face in faces_at(self.library, photo.path)
        }

    def _corrected(self, **changes):
        self.library.infer()
        self.history.append(replace(self.history[-1], **changes))
        self.undone = []

    def _named(self):
        return set(self.history[-1].faces.values()) - {"stranger"}

    @rule(which=picks, cell=picks, label=st.sampled_from([*NAMES, "stranger"]))
    def correct(self, which, cell, label):
        if faces := self._faces(path := pick(self.scanned, which)):
            face = faces[cell := pick(faces, cell)].id
            if label == "stranger":
                self.library.correct.stranger([face])
            else:
                self.library.correct.assign_name([face], label)
            self._corrected(faces=self.history[-1].faces | {(self.scanned[path], cell): label})

    @rule(which=picks)
    def favourite(self, which):
        self.library.correct.favourite(
            [self.library.browse.photo_at(self.album / (path := pick(self.scanned, which)))]
        )
        self._corrected(favourites=self.history[-1].favourites | {self.scanned[path]})

    @rule(which=picks, crops=st.booleans(), angle=st.sampled_from([0, 3]), strength=st.sampled_from([0, 0.5]))
    def crop_and_enhance(self, which, crops, angle, strength):
        photo = self.library.browse.photo_at(self.album / (path := pick(self.scanned, which)))
        width = self.library.browse.photos([photo])[photo].whole_size[0]
        box = Box(0, 0, min(1, 320 / width), 1) if crops else WHOLE
        self.library.correct.edit(photo, Edit(box, angle, strength))
        self._corrected(edits=self.history[-1].edits | {self.scanned[path]: (crops, angle, strength)})

    @precondition(_named)
    @rule(which=picks)
    def hide(self, which):
        self.library.correct.hide([self.library.browse.find_person(name := pick(self._named(), which)).id])
        self._corrected(hidden=self.history[-1].hidden | {name})

    @precondition(_named)
    @rule(which=picks)
    def forget(self, which):
        self.library.upkeep.forget(self.library.browse.find_person(name := pick(self._named(), which)).id)
        now = self.history[-1]
        faces = {face: label for face, label in now.faces.items() if label != name}
        self._corrected(faces=faces, hidden=now.hidden - {name})
        self.history, self.saved = self.history[-1:], None
        self.forgotten.add(name)

    @rule()
    def back_up(self):
        self.saved = self.library.upkeep.backup(), self.history[-1]

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        self.library.upkeep.restore(self.saved[0])
        self._corrected(**vars(self.saved[1]))

    @precondition(lambda self: len(self.history) > 1)
    @rule()
    def undo(self):
        self.library.history.undo()
        self.library.infer()
        self.undone.append(self.history.pop())

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.library.history.redo()
        self.history.append(self.undone.pop())

    @rule()
    def restart(self):
        self.library.close()
        self.library = Library(self.library.folder)

    # What must always hold

    @invariant()
    def each_picture_is_one_photo(self):
        browse = self.library.browse
        stacks = browse.versions(browse.timeline().ids)
        shown = [{(file.path, file.offline) for file in browse.files(stack)} for stack in stacks.values()]
        wanted = [
            {(self.album / path, self.offline) for path, held in self.scanned.items() if held == picture}
            for picture in set(self.scanned.values())
        ]
        assert sorted(map(sorted, shown)) == sorted(map(sorted, wanted))

    @invariant()
    def no_correction_is_lost(self):
        browse, now = self.library.browse, self.history[-1]
        everyone = {person.id: person for person in browse.people(hidden=True)}
        assert {person.name for person in everyone.values() if person.hidden} == now.hidden
        for path, picture in self.scanned.items():
            labels = {
                (picture, cell): "stranger" if face.stranger else everyone[face.person].name
                for cell, face in self._faces(path).items()
                if face.stranger or face.confirmed
            }
            crops, *tilt_and_tone = now.edits.get(picture, (False, 0, 0))
            in_sight = (face for face in now.faces if face[0] == picture and not (crops and face[1]))
            assert labels == {face: now.faces[face] for face in in_sight}
            (photo,) = browse.photos([browse.photo_at(self.album / path)]).values()
            assert photo.favourite == (picture in now.favourites)
            assert [photo.edit.angle, photo.edit.strength] == tilt_and_tone
            assert not crops or photo.width < 330
            if picture in self.scanned_tags:
                present = browse.present([photo.stack])[photo.stack]
                assert self.scanned_tags[picture] in [everyone[person].name for person in present]

    @invariant()
    def a_default_export_leaks_nothing(self):
        if self.exported_at == (stamp := self.library.browse.stamp()):
            return
        self.exported_at, out = stamp, self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        for name, format_ in (("copies", ExportFormat.COPIES), ("list.json", ExportFormat.JSON)):
            with suppress(Refused):  # every original may be out of reach
                list(self.library.exports.write(EVERYTHING, out / name, ExportOptions(format_)))
        reused = {person.name for person in self.library.browse.people()} | self._named()
        withheld = self.history[-1].hidden | (self.forgotten - reused - self._ever_named())
        secrets = [GPS_MARK, str(self.album), *(word for name in withheld for word in name.split())]
        for path in (path for path in out.rglob("*") if path.is_file()):
            content = str(path.relative_to(out)).encode() + path.read_bytes()
            assert [secret for secret in secrets if secret.encode() in content] == []
            assert path.suffix != ".jpg" or not Image.open(path).getexif().get_ifd(ExifTags.IFD.GPSInfo)

    def _ever_named(self):
        return {label for state in self.history for label in state.faces.values()}

    def teardown(self):
        self.library.close()
        if self.away.exists():
            self.unplug_or_plug_in(False)


def test_the_library_agrees_with_a_simple_model(library, album, tmp_path, tmp_path_factory):
    gps = {"Latitude": "51/1 30/1 0/1", "LatitudeRef": "N", "Longitude": "0/1 7/1 0/1", "LongitudeRef": "W"}
    exif = {f"Exif.GPSInfo.GPS{key}": value for key, value in (gps | {"Satellites": GPS_MARK}).items()}
    for path, name in zip(sorted(album.rglob("*.jpg")), NAMES * 2, strict=True):
        first, last = name.split()
        words = {"Xmp.dc.description": f"{first}'s last summer", "Xmp.dc.subject": f"{last}, {first}"}
        path.write_bytes(with_metadata(path.read_bytes(), exif, words))
    index(library, album)
    library.close()
    for folder in (album, library.folder):
        shutil.copytree(folder, tmp_path / "start" / folder.name)
    run_state_machine_as_test(
        lambda: Machine(tmp_path / "start", album, tmp_path_factory.mktemp("run")),
        settings=settings(max_examples=12, stateful_step_count=40, phases=[Phase.generate]),
    )
