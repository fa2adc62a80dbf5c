"""Scans for tests, and ways to look at their results."""

from contextlib import closing
from functools import cache

from famgui.catalog.corrections import Correction
from famgui.catalog.database import connect
from famgui.domain.reports import Finished
from famgui.library.scan import scan, worker
from famgui.vision.analyser import load_analyser

_analyser = cache(load_analyser)


class _PoolOfThisProcess:
    """The real worker and models, without the second that a new process takes to start."""

    def __init__(self, library, models, _jobs):
        self._worker = worker.Worker(library, models)

    def start_models(self, meanwhile):
        meanwhile()

    def results(self, jobs):
        return ([(job, self._worker.do(job))] for job in jobs)

    def stop(self):
        pass

    join = stop


def scan_in_this_process(monkeypatch):
    monkeypatch.setattr(worker, "load_analyser", _analyser)
    monkeypatch.setattr(scan, "Pool", _PoolOfThisProcess)


def index(library, *folders, models=None, method=None):
    library.upkeep.add_folders(folders)
    *_reports, finished = library.scan(models, method)
    assert isinstance(finished, Finished)
    return finished


def faces_at(library, path):
    """Left to right."""
    return library.browse.faces_in([library.browse.photo_at(path)], hidden=True)


def names_at(library, path):
    names = {person.id: person.name for person in library.browse.people(hidden=True)}
    return [names.get(face.person) for face in faces_at(library, path)]


def corrections_of(library):
    return rows_of(library, *Correction)


def rows_of(library, *tables):
    with closing(connect(library.catalog.path, "ro")) as db:
        return {table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in tables}
