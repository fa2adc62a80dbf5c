"""Scans for tests, and ways to look at their results."""

from contextlib import closing
from functools import cache

from famgui.catalog.corrections import Correction
from famgui.catalog.database import connect
from famgui.domain.reports import Finished
from famgui.library.scan import pool, worker
from famgui.library.scan.jobs import FindPets, StartModels
from famgui.library.scan.pets_worker import PetsWorker
from famgui.vision.analyser import load_analyser

_analyser = cache(load_analyser)


class _PoolOfThisProcess:
    """The real worker and models, without the second that a new process takes to start."""

    def __init__(self, library, models, _jobs):
        self._worker, self._arguments = worker.Worker(library, models), (library, models)

    def start_models(self):
        try:
            self._worker.do(StartModels(0))
        except Exception as error:
            return str(error)

    def results(self, jobs):
        if any(isinstance(job, FindPets) for job in (jobs if isinstance(jobs, list) else ())):
            self.stop()
            self._worker = PetsWorker(*self._arguments)
        return ([(job, self._worker.do(job))] for job in jobs)

    def stop(self):
        self._worker._catalog.close()  # as the end of its process would

    join = stop


def scan_in_this_process(monkeypatch):
    monkeypatch.setattr(worker, "load_analyser", _analyser)
    monkeypatch.setattr(pool, "Pool", _PoolOfThisProcess)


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


def sidecar(path, *regions, present=()):
    """`regions` are (name, box)."""
    items = "".join(
        f'<rdf:li rdf:parseType="Resource"><r:Name>{name}</r:Name><r:Type>Face</r:Type>'
        f'<r:Area a:unit="normalized" a:x="{box.centre[0]}" a:y="{box.centre[1]}"'
        f' a:w="{box.width}" a:h="{box.height}"/></rdf:li>'
        for name, box in regions
    )
    path.with_name(path.name + ".xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"'
        ' xmlns:a="http://ns.adobe.com/xmp/sType/Area#" xmlns:i="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">'
        f'<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag>{items}</rdf:Bag>'
        "</r:RegionList></r:Regions>"
        f"<i:PersonInImage><rdf:Bag>{''.join(f'<rdf:li>{name}</rdf:li>' for name in present)}</rdf:Bag>"
        "</i:PersonInImage></rdf:Description></rdf:RDF></x:xmpmeta>"
    )
