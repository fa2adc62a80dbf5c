"""After the faces, looks through each photo for dogs and cats. It never touches a person's face."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from famgui.catalog import analyses, assignments, corrections, indexed, journal, pets, stacks
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import FaceState
from famgui.catalog.sql import Db
from famgui.domain.errors import ModelsUnavailable
from famgui.domain.reports import Changed, FeatureStalled, Phase, Report
from famgui.i18n import _
from famgui.library.images.renditions import portraits_in
from famgui.library.pets.switch import Pets
from famgui.library.scan.analysers import MOST_SLOW_WORKERS, models_of
from famgui.library.scan.jobs import Failure, FindPets, FoundPets
from famgui.library.scan.matching import in_another_version, match_boxes
from famgui.library.scan.models import in_background
from famgui.library.scan.pool import Pools
from famgui.library.scan.progress import Meter

FIRST_GROUPING = 100  # animals, after which pets first appear. Then each time that their number has doubled
MOST_FAILURES = 5  # in a row, which is no longer the photos' fault


def find_pets(
    catalog: Catalog, pools: Pools, may_download: bool, infer: Callable[[], object]
) -> Iterator[Report]:
    """A failure is reported, and leaves the rest of the scan as it is."""
    if not (switch := Pets(catalog)).is_on():
        return
    with catalog.reading() as db:
        jobs = [FindPets(*still) for still in pets.waiting(db)]
    try:
        if not jobs or not (folder := (yield from models_of(switch, may_download, is_due=True))):
            return
        yield from in_background(Phase.PETS, lambda _progress: _prepare(folder))
        yield from _search(catalog, pools, folder, jobs, infer)
    except ModelsUnavailable as error:
        yield FeatureStalled(str(error))
    infer()
    yield Changed()


def _prepare(folder: Path) -> None:
    """Compiles the networks into the cache, which the first time could outlast a worker's time limit."""
    from famgui.vision.pets.models import PetModels  # door: it brings OpenVINO

    PetModels(folder)


def _search(
    catalog: Catalog, pools: Pools, folder: Path, jobs: list[FindPets], infer: Callable[[], object]
) -> Generator[Report, None, None]:
    meter, animals, grouped, failures = Meter(Phase.PETS, len(jobs)), 0, FIRST_GROUPING // 2, 0
    with pools.open(folder, min(len(jobs), MOST_SLOW_WORKERS)) as pool:
        for finished in pool.results(jobs):
            animals += store_all(
                catalog, {job.photo: it for job, it in finished if isinstance(it, FoundPets)}
            )
            for _job, result in finished:
                failures = failures + (not result.is_transient) if isinstance(result, Failure) else 0
                if isinstance(result, Failure) and failures >= MOST_FAILURES:
                    raise ModelsUnavailable(
                        _("The search for pets stopped. {reason}").format(reason=result.reason)
                    )
            if animals >= 2 * grouped:
                grouped = animals
                infer()
                yield Changed()
            yield meter.advance(len(finished))


def store_all(catalog: Catalog, found: dict[int, FoundPets]) -> int:
    """Returns the number of animals."""
    count, portraits = sum(len(each.animals) for each in found.values()), portraits_in(catalog.folder)
    if found:
        with catalog.writing(visible=bool(count)) as db:
            for photo in indexed.existing(db, found):
                for face, portrait in _store(db, photo, found[photo]).items():
                    portraits.write(face, portrait)
            analyses.store(db, pets.ANALYSER, pets.VERSION, ((photo, None) for photo in found))
    return count


def _store(db: Db, photo: int, found: FoundPets) -> dict[int, bytes]:
    """Returns the new portraits. An animal seen before keeps its id, and a forgotten one stays so."""
    stored = {face.id: face for face in indexed.faces(db, photo, animals=True)}
    forgotten = [
        face.box for face in stored.values() if face.state == FaceState.FORGOTTEN and face.kind.is_animal
    ]
    for face, seen in zip(found.marked, found.animals, strict=False):
        if face in stored and stored[face].state == FaceState.HERE:
            pets.store(db, face, seen)
    others = found.animals[len(found.marked) :]
    earlier = [face for face in stored.values() if face.kind.is_animal and face.id not in found.marked]
    known = match_boxes({index: seen.box for index, seen in enumerate(others)}, earlier)
    portraits = {}
    for index, (seen, portrait) in enumerate(zip(others, found.portraits, strict=True)):
        face = known.get(index, 0)
        twin = None if face else in_another_version(db, photo, seen.box, animal=True)
        if any(seen.box.is_same_animal(box) for box in forgotten) or (
            twin and twin.state == FaceState.FORGOTTEN
        ):
            continue
        if not face:
            face = indexed.add_face(db, photo, seen.box, kind=seen.kind)
        elif not stored[face].is_marked:
            indexed.move_face(db, face, seen.box)
        indexed.set_state(db, [face], FaceState.HERE)
        pets.store(db, face, seen)
        if twin:
            stacks.join(db, [], [(twin.id, face)])
            corrections.copy(db, stacks.shared_kinds(db, "faces"), [(twin.id, face)])
        portraits[face] = portrait
    unseen = (face for face in earlier if face.id not in portraits and face.state == FaceState.HERE)
    indexed.set_state(db, lost := [face.id for face in unseen if not face.is_marked], FaceState.LOST)
    if changed := [*found.marked, *portraits, *lost]:
        assignments.apply_corrections(db, changed)
        # Not `faces_changed`, which would have the people inferred afresh.
        assignments.mark_pending(db, changed, corrected=False)
        journal.outdate(db)
    return portraits
