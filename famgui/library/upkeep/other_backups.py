"""A backup from another library: what restoring it would take away, and adding it instead."""

from collections import Counter

from famgui.catalog import corrections, exchange, folders, journal, meta, people, restore
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.family_file import Reach, Row
from famgui.domain.relatives import Arrival, Choices, Replacement
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.family_file import codec
from famgui.library.family_file.describing import describe
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.merging import Incoming, Merging, merge
from famgui.library.family_file.pictures import find_photos
from famgui.library.family_file.rules import RULES, travelling
from famgui.library.search.grammar import renumbered
from famgui.library.upkeep.backups import RESTORED

_PARTS = {
    Correction.NAME: "people",
    Correction.FACE_LABEL: "faces",
    Correction.TIE: "ties",
    Correction.ALBUM: "albums",
}


def replacement(catalog: Catalog, backup: Db) -> Replacement | None:
    """None for the library's own backup, and where none of the user's own work would go."""
    with catalog.writing(visible=False) as db, exchange.on_trial(db):
        last = journal.next_step(db, redo=False)
        own = [meta.get(db, meta.Key.IDENTITY)]
        if last and last.id == meta.get(db, RESTORED):  # all that it holds is from that library
            own.append(meta.get(db, meta.Key.RESTORED_FROM))
        if meta.get(backup, meta.Key.IDENTITY) in own:
            return None
        before, known = _statements(db), set(folders.paths(db).values())
        restore.restore(db, backup, renumbered)
        lost = Counter(_PARTS.get(kind, "details") for kind, _row in before - _statements(db))
        added = tuple(path for path in folders.paths(db).values() if path not in known)
    return Replacement(lost, added) if lost else None


def _statements(db: Db) -> set[tuple[Correction, Row]]:
    """With names and titles in place of the ids that a restore gives anew."""
    names = {"people": people.names(db)}
    names |= {kind: corrections.values(db, kind) for kind in Correction if table(db, kind).subject == "id"}
    found = set()
    for kind in travelling(Reach.OWNER):
        shape = table(db, kind)
        parents = {"id": kind.value} | shape.parents
        for row in corrections.rows(db, kind):
            if kind is not Correction.FACE_LABEL or row[1] != Label.HELD:
                stating = (
                    it for it in zip(shape.columns, row, strict=True) if it[0] not in RULES[kind].loose
                )
                values = (
                    names[parents[it]].get(at) if parents.get(it) in names else at for it, at in stating
                )
                found.add((kind, tuple(values)))
    return found


def add(catalog: Catalog, backup: Db) -> tuple[Arrival, Outcome]:
    """As a relative's shared file is added. What it says of photos that are not here waits for them."""
    described = describe(backup, exchange.all_photos(backup), Reach.EXPORT, is_whole=True)
    family = codec.decode(backup, codec.encode(backup, described))  # which checks every value
    with Merging(catalog).step() as step:
        known = find_photos(step.db, family.photos)
        awaited = {
            it: (Content(*photo[:6]), Placement()) for it, photo in family.photos.items() if it not in known
        }
        arrival = merge(step.db, Incoming(family, awaited=awaited), Choices())
        return arrival, step.done(_("Add a backup"))
