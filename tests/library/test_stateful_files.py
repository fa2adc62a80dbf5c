"""Clearing duplicates, deleting, importing, unplugging and exporting again lose no picture or sound unasked.

The oracle decodes the files with Pillow and FFmpeg, and shares nothing with the proof.
"""

import io
import os
import random
import shutil
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import count

import av
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image, ImageSequence

from famgui.domain.errors import NotAllMoved, Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from tests.support.bins import use_system_bin
from tests.support.layered import with_sound, write_clip, write_pages
from tests.support.scans import index

picks = st.integers(0, 99)
AFTER_DELETING = ("undo", "redo", "take a name", "leave it")
MEDIA = (".jpg", ".tif", ".gif", ".mp4", ".mov")


def write_shots(folder):
    """Lists of files that belong together. Those of one kind start alike, and differ only further in."""
    still = write_pages(folder / "still.jpg", 1).read_bytes()
    clips = [write_clip(folder / "clip.mov", seed).read_bytes() for seed in (2, 3, 11, 12)]
    muted = write_clip(folder / "muted.mp4", 4, 10)
    return [
        {".jpg": still},
        *({".jpg": still + clip} for clip in clips[:2]),
        *({".jpg": still, ".mov": clip} for clip in clips[2:]),
        *({".tif": write_pages(folder / "a.tif", 5, *later).read_bytes()} for later in ((), (6,), (7,))),
        *({".gif": write_pages(folder / "a.gif", 8, later).read_bytes()} for later in (9, 10)),
        {".mp4": muted.read_bytes()},
        *({".mp4": with_sound(muted, folder / "a.mp4", 5, later).read_bytes()} for later in (5, 9)),
    ]


@cache
def contents_of(data):
    """Every page, frame and piece of sound."""
    found = set()
    if (start := data.find(b"ftyp") - 4) >= 0:
        with av.open(io.BytesIO(data[start:])) as video:
            found |= {hash(frame.to_ndarray().tobytes()) for frame in video.decode()}
    if start:
        pages = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
        found |= {hash(page.convert("RGB").tobytes()) for page in pages}
    return found


def files_in(*folders):
    paths = (path for folder in folders for path in folder.rglob("*"))
    return sorted(path for path in paths if path.suffix in MEDIA and path.is_file() and not path.is_symlink())


class Machine(RuleBasedStateMachine):
    """The user erases the card when told that it is safe, and a drive that is unplugged may be dead."""

    def __init__(self, shots, folder, models):
        super().__init__()
        self.shots, self.folder, self.numbers = shots, folder, count()
        self.home, self.drive, self.card, self.out = (
            folder / name for name in ("home", "drive", "card", "out")
        )
        for each in (self.home, self.drive, self.card):
            each.mkdir()
        self.library = Library(folder / "library")
        self.library.upkeep.choose_models(models)
        self.library.upkeep.add_folders([self.home, self.drive])
        self.existed = set()

    def held(self):
        """What is in real files that are within reach and outside the bin."""
        paths = files_in(self.home, self.drive, self.card, self.out, self.folder / "library/last copies")
        return set().union(*(contents_of(path.read_bytes()) for path in paths))

    def by_the_users_hand(self):
        """What they removed themselves is not famgui's loss."""
        self.existed &= self.held()

    @initialize(seed=picks)
    def spread_the_shots(self, seed):
        """Each once, so that a file which is lost has no twin to hide that."""
        order = random.Random(seed).sample(range(len(self.shots)), len(self.shots))
        for place in range(3):
            self.add(order[place::3], place, scan=place == 2)

    @rule(shots=st.lists(picks, min_size=1, max_size=2), place=picks, scan=st.booleans())
    def add(self, shots, place, scan):
        places = [each for each in (self.home, self.drive, self.card) if each.exists()]
        for shot in shots:
            (folder := places[place % len(places)] / str(next(self.numbers))).mkdir()
            for suffix, data in self.shots[shot % len(self.shots)].items():
                (folder / f"IMG_1{suffix}").write_bytes(data)
                self.existed |= contents_of(data)
        if scan:
            index(self.library)

    @precondition(lambda self: files_in(self.home, self.drive, self.card))
    @rule(which=picks, how=st.sampled_from(["copy", "link", "link the folder", "delete", "cut short"]))
    def handle(self, which, how):
        paths = files_in(self.home, self.drive, self.card)
        path, new = paths[which % len(paths)], self.home / str(next(self.numbers))
        if how == "copy":
            shutil.copytree(path.parent, new, symlinks=True)
        elif how == "link":
            new.with_suffix(path.suffix).symlink_to(path)
        elif how == "link the folder":
            new.symlink_to(path.parent)
        elif how == "delete":
            path.unlink()
        elif path.suffix == ".jpg":  # to its still, so that only its size tells
            before = path.stat()
            path.write_bytes(self.shots[0][".jpg"])
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.by_the_users_hand()

    @rule()
    def unplug_or_plug_in(self):
        away = self.folder / "away"
        if self.drive.exists():
            self.drive.rename(away)
            self.by_the_users_hand()
        else:
            away.rename(self.drive)
            self.existed |= self.held()

    @rule(scan=st.booleans(), check=st.booleans())
    def clear_duplicates(self, scan, check):
        if scan:
            index(self.library)
        before, duplicates = self.in_photo_folders(), self.library.duplicates
        duplicates.keep_best(list(duplicates.checked(duplicates.sets())) if check else duplicates.sets())
        assert self.in_photo_folders() == before

    def in_photo_folders(self):
        return set().union(*(contents_of(path.read_bytes()) for path in files_in(self.home, self.drive)))

    @rule(which=picks)
    def choose_a_file_to_go(self, which):
        if sets := self.library.duplicates.sets():
            group = sets[which % len(sets)]
            chosen, before = group.copies[which % len(group.copies)], files_in(self.home, self.drive)
            self.library.duplicates.discard(group, [chosen.file])
            assert set(before) - set(files_in(self.home, self.drive)) <= {chosen.path.resolve()}
            self.by_the_users_hand()

    @rule(
        which=st.lists(picks, min_size=1, max_size=3),
        scan=st.booleans(),
        then=st.sampled_from(AFTER_DELETING),
    )
    def delete(self, which, scan, then):
        """Only what was listed goes, and undo brings all of it back without replacing anything."""
        if not (photos := self.library.browse.timeline().ids):
            return
        before = self.everything()
        plan = self.library.deleting.plan(photos[each % len(photos)] for each in which)
        listed = {file.path.parent.resolve() / file.path.name for file in plan.going}
        deleted = self.library.deleting.delete(plan)
        after = self.everything()
        assert after.items() <= before.items()
        gone = before.keys() - after.keys()
        assert gone <= listed
        assert bool(gone) == bool(deleted.files)
        if scan:
            index(self.library)
        if gone and then == "take a name":
            (taken := min(gone)).write_bytes(newcomer := self.shots[0][".jpg"] + b"new")
            with suppress(NotAllMoved):
                self.library.history.undo()
            assert taken.read_bytes() == newcomer
            assert Counter(self.everything().values()) == Counter([*before.values(), newcomer])
            taken.unlink()
        elif gone and then != "leave it":
            self.library.history.undo()
            if then == "redo":
                self.library.history.redo()
                assert self.everything() == after
                self.library.history.undo()
            assert self.everything() == before
        else:
            self.by_the_users_hand()

    def everything(self):
        paths = (path for folder in (self.home, self.drive, self.card) for path in folder.rglob("*"))
        return {
            path: path.readlink() if path.is_symlink() else path.read_bytes()
            for path in paths
            if path.is_symlink() or path.is_file()
        }

    @precondition(lambda self: files_in(self.card))
    @rule(scan=st.booleans(), erase=st.booleans())
    def import_the_card(self, scan, erase):
        if scan:
            index(self.library)
        with suppress(Refused):
            *_earlier, report = self.library.importer.run(self.card, self.home)
            assert report.is_safe_to_erase
            if erase:
                shutil.rmtree(self.card)
                self.card.mkdir()

    @rule(complete=st.booleans(), scan=st.booleans())
    def export_again(self, complete, scan):
        if scan:
            index(self.library)
        with suppress(Refused):
            list(self.library.exports.write(EVERYTHING, self.out, ExportOptions(complete=complete)))

    @invariant()
    def nothing_is_lost(self):
        assert self.existed <= self.held()

    def teardown(self):
        """Every run ends with the steps that could lose something, which chance may have left out."""
        with self.library:
            self.import_the_card(scan=False, erase=True)
            self.nothing_is_lost()
            self.clear_duplicates(scan=True, check=False)
            for then in AFTER_DELETING:
                self.delete([0, 3, 5], scan=then == "undo", then=then)
                self.nothing_is_lost()


def test_no_page_frame_or_sound_is_ever_lost(library, model_dir, tmp_path, tmp_path_factory, monkeypatch):
    use_system_bin(monkeypatch, tmp_path / "bin")
    shots = write_shots(tmp_path)
    run_state_machine_as_test(
        lambda: Machine(shots, tmp_path_factory.mktemp("run"), model_dir),
        settings=settings(max_examples=4, stateful_step_count=25, phases=[Phase.generate]),
    )
