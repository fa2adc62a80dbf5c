"""Kills a process, or fills its disk, while it works on a library, and checks what is left."""

import multiprocessing
import os
import shutil
import signal
import sys
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from random import Random
from unittest import mock

from PIL import Image

from famgui.catalog import migrations
from famgui.catalog.backup import is_sound
from famgui.catalog.corrections import Correction
from famgui.catalog.database import connect
from famgui.domain.errors import FamguiError, Refused
from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from tests.support.corrections import correct_at_random
from tests.support.libraries import make_library, write_photo

ACTIVITIES = ("correcting", "indexing", "exporting", "migrating")
NEW_PHOTOS, CORRECTIONS = 8, 30
WRITERS = "famgui.catalog", "famgui.library", "famgui.media", __name__  # the other packages only compute
# The most calls that they make before the kill: about as many as the work takes.
CALLS = {"correcting": 100_000, "indexing": 16_000, "exporting": 29_000, "migrating": 8_000}


def corrected(folder):
    """The number of the latest step, and all that the user said outright."""
    with closing(connect(folder / "catalogue.sqlite", "ro")) as db:
        rows = {(kind, *row) for kind in Correction for row in db.execute(f"SELECT * FROM {kind}")}
        rows = {
            row for row in rows if not (row[0] is Correction.FACE_LABEL and row[2] in ("held", "accepted"))
        }
        return db.execute("SELECT max(id) FROM steps WHERE NOT undone").fetchone()[0], rows


def _rewrite_names(db):
    """A migration that passes through states in which everything would be lost."""
    for _round in range(100):
        db.execute("CREATE TABLE spare AS SELECT * FROM names")
        db.execute("DELETE FROM names")
        db.execute("INSERT INTO names SELECT * FROM spare")
        db.execute("DROP TABLE spare")


@dataclass
class Killed:
    place: str


def _die_at(last_call, with_workers, pipe):
    """Counts calls instead of seconds, so that a seed kills at the same line again."""
    calls = count()

    def watch(frame, event, _argument):
        module = frame.f_globals.get("__name__", "")
        if event.endswith("call") and module.startswith(WRITERS) and next(calls) == last_call:
            pipe.send(Killed(f"{module}:{frame.f_lineno}"))
            (os.killpg if with_workers else os.kill)(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)


def _work(activity, folder, models, export, seed, file_limit, last_call, pipe):
    """Sends what was said after each correction, and the text of any failure."""
    os.setsid()
    for module in (
        "famgui.library.inferring.runner",
        "famgui.library.correct",
        "famgui.library.export.writer",
    ):
        import_module(module)  # or most kills would only cut short an import
    if file_limit:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    random = Random(seed)
    if last_call is not None:
        _die_at(last_call, random.random() < 0.5, pipe)
    try:
        if activity == "migrating":
            migrations.UPGRADES.append(_rewrite_names)
        with Library(folder) as library:
            if activity == "indexing":
                list(library.scan(models))
            elif activity == "exporting":
                list(library.exports.write(EVERYTHING, export))
            elif activity == "correcting":
                _correct(library, random, pipe)
    except FamguiError as error:
        pipe.send(str(error))
    sys.setprofile(None)


def _correct(library, random, pipe):
    for _correction in range(CORRECTIONS):
        with suppress(Refused):
            correct_at_random(library, random)
            pipe.send(corrected(library.folder))
        random.choice([library.infer, library.infer, library.upkeep.roll_backups])()


class Trials:
    """One library that goes through fault after fault. It lies in `disk`, and its photos in `scratch`."""

    def __init__(self, scratch, disk, models, portraits, seed=0):
        self.models, self.portraits, self.random = models, list(portraits.values()), Random(seed)
        self.album, self.disk, self.folder = scratch / "More", disk, disk / "library"
        self.context, self.photos = multiprocessing.get_context("spawn"), 0
        self.album.mkdir()
        with make_library(scratch / "start", 300) as library:
            library.upkeep.add_folders([self.album])
            library.correct.name(library.browse.people()[0].id, "First")
            self.start = library.folder
        self.reset()

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)
        for path in self.album.iterdir():
            path.unlink()

    def kill(self, activity):
        """Returns where it died, or None if the work ended first.

        The seed decides that, except while the work waits for other processes, as a scan does.
        """
        process, pipe, folder = self._start(activity, last_call=self.random.randrange(CALLS[activity]))
        messages = _drained(pipe)
        process.join()
        assert self._check(activity, folder, self.before, messages) is None
        return next((each.place for each in messages if isinstance(each, Killed)), None)

    def fill_disk(self, activity, really):
        """Returns the message that the user saw. Unless `really`, a limit on file size stands in."""
        room = self.random.randrange(40_000, 200_000)
        process, pipe, folder = self._start(activity, None if really else room, room if really else None)
        messages = _drained(pipe)
        process.join()
        (self.disk / "ballast").unlink(missing_ok=True)
        assert process.exitcode == 0
        return self._check(activity, folder, self.before, messages)

    def _start(self, activity, file_limit=None, room=None, last_call=None):
        folder, self.before = self.folder, corrected(self.folder)
        for leftover in ("export", "copy"):
            shutil.rmtree(self.disk / leftover, ignore_errors=True)
        if activity == "migrating":
            folder = shutil.copytree(self.folder, self.disk / "copy", ignore=shutil.ignore_patterns("*.jpg"))
        for _photo in range(NEW_PHOTOS * (activity == "indexing")):
            self.photos += 1
            write_photo(
                self.album / f"{self.photos}.jpg", self.random.sample(self.portraits, 2), None, self.photos
            )
        if room:
            with (self.disk / "ballast").open("wb") as ballast:
                os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(self.disk).free - room)
        ours, theirs = self.context.Pipe(duplex=False)
        export, seed = self.disk / "export", self.random.random()
        arguments = activity, folder, self.models, export, seed, file_limit, last_call, theirs
        process = self.context.Process(target=_work, args=arguments)
        with mock.patch.dict(os.environ, PYTHONHASHSEED="0"):  # so that sets keep their order
            process.start()
        theirs.close()
        return process, ours, folder

    def _check(self, activity, folder, acknowledged, messages):
        step, rows = [acknowledged, *(each for each in messages if isinstance(each, tuple))][-1]
        assert is_sound(folder / "catalogue.sqlite")
        migrations.UPGRADES.extend([_rewrite_names] * (activity == "migrating"))
        try:
            with Library(folder) as library:
                assert library.notice is None
                if corrected(folder)[0] != step:  # stored, but cut off before it could say so
                    library.history.undo()
                assert corrected(folder)[0] == step
                assert rows <= corrected(folder)[1]
                self._carry_on(activity, library)
        finally:
            del migrations.UPGRADES[len(migrations.UPGRADES) - (activity == "migrating") :]
        return next((each for each in messages if isinstance(each, str)), None)

    def _carry_on(self, activity, library):
        library.infer()
        assert library.browse.people(hidden=True)
        if activity == "indexing":
            list(library.scan(self.models))
            stacks = library.browse.versions(library.browse.timeline().ids).values()
            indexed = {file.path for stack in stacks for file in library.browse.files(stack)}
            assert indexed >= set(self.album.iterdir())
            assert library.browse.problems() == []
        for path in (self.disk / "export").rglob("[!.]*.jpg"):
            with Image.open(path) as image:
                image.load()


def _drained(pipe):
    messages = []
    with suppress(EOFError):
        while True:
            messages.append(pipe.recv())
    return messages
