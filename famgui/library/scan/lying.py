"""After a scan, looks through each photo for faces that lie on their side. It only ever adds faces."""

from collections.abc import Iterator

from famgui.catalog import analyses, assignments, corrections, embeddings, indexed, meta, stacks
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import FaceState
from famgui.catalog.sql import Db
from famgui.domain.people import ModelKind
from famgui.domain.reports import Phase, Report
from famgui.library.images.renditions import portraits_in
from famgui.library.scan.analysers import MOST_SLOW_WORKERS
from famgui.library.scan.jobs import Failure, FindLying, LyingFaces
from famgui.library.scan.matching import in_another_version, match_boxes
from famgui.library.scan.models import models_at_hand
from famgui.library.scan.pool import Pools
from famgui.library.scan.progress import Meter

ANALYSER, VERSION = "lying faces", "1"


def find_lying_faces(catalog: Catalog, pools: Pools) -> Iterator[Report]:
    """With the full models only: the built-in ones cannot tell a clear face from a pattern."""
    with catalog.reading() as db:
        is_full = meta.get(db, meta.Key.MODELS) == ModelKind.FULL
        waiting = analyses.waiting_since_faces(db, ANALYSER, VERSION, ModelKind.FULL) if is_full else []
    if not waiting or not (models := models_at_hand(catalog)):
        return
    meter, portraits = Meter(Phase.SEARCHING, len(waiting)), portraits_in(catalog.folder)
    with pools.open(models, min(len(waiting), MOST_SLOW_WORKERS)) as pool:
        if pool.start_models():  # they failed; the next scan of new photos reports the reason
            return
        for finished in pool.results(FindLying(*row) for row in waiting):
            done = {
                job.photo: result
                for job, result in finished
                if not (isinstance(result, Failure) and result.is_transient)
            }
            found = {photo: new for photo, new in done.items() if isinstance(new, LyingFaces) and new.faces}
            if done:
                with catalog.writing(visible=bool(found)) as db:
                    for photo in indexed.existing(db, found):
                        for face, portrait in _store(db, photo, found[photo]).items():
                            portraits.write(face, portrait)
                    analyses.store(db, ANALYSER, VERSION, ((photo, None) for photo in done))
            yield meter.advance(len(finished))


def _store(db: Db, photo: int, found: LyingFaces) -> dict[int, bytes]:
    """Returns each added face's portrait. A face that a later reading of the photo lost gets its id back."""
    stored = {face.id: face for face in indexed.faces(db, photo)}
    known = match_boxes({index: face.box for index, face in enumerate(found.faces)}, stored.values())
    added = {}
    for index, (seen, portrait) in enumerate(zip(*found, strict=True)):
        if index in known and stored[known[index]].state != FaceState.LOST:
            continue  # the user drew it meanwhile
        twin = in_another_version(db, photo, seen.box)
        if twin and twin.state == FaceState.FORGOTTEN:
            continue
        face = known.get(index) or indexed.add_face(db, photo, seen.box)
        indexed.set_state(db, [face], FaceState.HERE)
        embeddings.store(db, face, ModelKind.FULL, seen)
        if twin:
            stacks.join(db, [], [(twin.id, face)])
            corrections.copy(db, stacks.shared_kinds(db, "faces"), [(twin.id, face)])
        added[face] = portrait
    assignments.apply_corrections(db, added)
    if added:
        assignments.faces_changed(db, added)
    return added
