"""Corrections, file moves, outages and scans in any order, against a simple model."""

import shutil
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from famgui.library.library import Library
from tests.support.scans import faces_at, index

picks = st.integers(0, 99)


def pick(items, number):
    return sorted(items)[number % len(items)]


class Machine(RuleBasedStateMachine):
    """The model knows a photo by its first name, and a face by its photo and its place from the left."""

    def __init__(self, start, album, folder):
        super().__init__()
        self.album, self.away, self.numbers = album, folder / "away", count()
        shutil.rmtree(album)
        shutil.copytree(start / "Photos", album)
        self.library = Library(shutil.copytree(start / "library", folder / "library"))
        self.on_disk = {path.relative_to(album): path.name for path in album.rglob("*.jpg")}
        self.data = {photo: (album / path).read_bytes() for path, photo in self.on_disk.items()}
        self.scanned, self.offline = dict(self.on_disk), False
        self.history, self.undone = [{}], []

    @property
    def root(self):
        return self.away if self.away.exists() else self.album

    def _put(self, photo, number):
        path = self.root / f"folder {number % 3}" / f"{next(self.numbers)}.jpg"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(self.data[photo])
        self.on_disk[path.relative_to(self.root)] = photo

    @rule(which=picks, where=picks)
    def copy_or_bring_back(self, which, where):
        self._put(pick(self.data, which), where)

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
        self.on_disk[first], self.on_disk[second] = self.on_disk[second], self.on_disk[first]
        for path in (first, second):
            (self.root / path).write_bytes(self.data[self.on_disk[path]])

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
        self.scanned = self.scanned if self.offline else dict(self.on_disk)

    @rule(which=picks, place=picks, verdict=st.sampled_from(["Ann", "Bob", "Cy", "stranger"]))
    def correct(self, which, place, verdict):
        faces = faces_at(self.library, self.album / (path := pick(self.scanned, which)))
        face = faces[place % len(faces)].id
        if verdict == "stranger":
            self.library.correct.stranger([face])
        else:
            self.library.correct.assign_name([face], verdict)
        self.library.infer()
        self.history.append(self.history[-1] | {(self.scanned[path], place % len(faces)): verdict})
        self.undone = []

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

    @invariant()
    def the_library_agrees(self):
        browse = self.library.browse
        files = browse.files(browse.timeline().ids)
        assert {(file.path, file.offline) for file in files} == {
            (self.album / p, self.offline) for p in self.scanned
        }
        assert browse.photo_count() == len(set(self.scanned.values()))
        names = {person.id: person.name for person in browse.people()}
        for path, photo in self.scanned.items():
            for place, face in enumerate(faces_at(self.library, self.album / path)):
                verdict = "stranger" if face.stranger else names[face.person] if face.confirmed else None
                assert verdict == self.history[-1].get((photo, place))

    def teardown(self):
        self.library.close()
        if self.away.exists():
            self.unplug_or_plug_in(False)


def test_the_library_agrees_with_a_simple_model(library, album, tmp_path, tmp_path_factory):
    index(library, album)
    library.close()
    for folder in (album, library.folder):
        shutil.copytree(folder, tmp_path / "start" / folder.name)
    run_state_machine_as_test(
        lambda: Machine(tmp_path / "start", album, tmp_path_factory.mktemp("run")),
        settings=settings(max_examples=20, stateful_step_count=30),
    )
