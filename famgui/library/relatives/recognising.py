"""Finds the photos of a shared file that the library has at another size."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from famgui.catalog import exchange, versions
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import START_BYTES
from famgui.catalog.stacks import best_of
from famgui.catalog.versions import Candidate
from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.pictures import Match
from famgui.library.images.renditions import thumbnails_in
from famgui.library.relatives.looking import Likely, Look, Workers, lay_on
from famgui.library.stacking import rules
from famgui.library.stacking.matching import is_within_reach
from famgui.media.versions.candidates import candidate_pairs
from famgui.media.versions.fingerprints import VERSION
from famgui.media.versions.originals import Original

MOST_CANDIDATES = 8  # of one picture, the likeliest


def at_other_sizes(
    catalog: Catalog, path: Path, names: Mapping[int, str], looks: Mapping[int, Look], workers: Workers
) -> dict[int, Match]:
    """By number in the file, with the way from its copy. One that passes for two shots is neither."""
    stills = {it: look for it, look in looks.items() if not look.is_screenshot}
    with catalog.reading() as db:
        # The file's pictures are numbered on from the library's.
        first = max(exchange.all_photos(db), default=0) + 1
        numbers = dict(enumerate(stills, first))
        new = {key: stills[number].fingerprint for key, number in numbers.items()}
        pairs = candidate_pairs(new, versions.fingerprints(db, VERSION, 2**62)).tolist() if new else []
        pairs = [(photo, numbers[key]) for photo, key in pairs if photo < first]
        ours = versions.candidates(db, {photo for photo, _number in pairs})
        prints = versions.fingerprints_of(db, VERSION, ours)
    likely = defaultdict(list)
    for photo, number in pairs:
        if ours[photo].path and rules.may_be_one_shot(
            ours[photo], _like(ours[photo], stills[number], names[number])
        ):
            likely[number].append(photo)

    thumbnails = thumbnails_in(catalog.folder)

    def arguments(number: int) -> tuple[object, ...]:
        found = ((photo, thumbnails.read(photo)) for photo in likely[number][:MOST_CANDIDATES])
        alike = {photo: Likely(data, prints[photo], _original(ours[photo])) for photo, data in found if data}
        return path, names[number], alike

    matches = {}
    for number, same in workers.each(_("Looking for photos that you have…"), lay_on, list(likely), arguments):
        if isinstance(same, UnreadableFile) or not same:
            continue
        with catalog.reading() as db:
            shots = best_of(db, same)
        if len(shots) == 1:
            photo = shots[0] if shots[0] in same else next(iter(same))
            matches[number] = Match(photo, Placement(same[photo]))
    return matches


def _original(photo: Candidate) -> Original | None:
    return Original(photo.path, photo.turns) if photo.path and is_within_reach(photo) else None


def _like(ours: Candidate, look: Look, name: str) -> Candidate:
    """The file's picture, as far as the rules for versions read it."""
    content = look.content
    return ours._replace(
        width=content.width,
        height=content.height,
        seconds=None,
        has_pages=len(content.digest or b"") > START_BYTES,
        is_screenshot=False,
        exposed=look.exposed,
        camera=look.camera,
        path=Path(PurePosixPath(name).name),
    )
