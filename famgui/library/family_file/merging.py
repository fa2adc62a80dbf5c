"""Adds all that a family file states to a library, as one undo step."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from famgui.catalog import albums, assignments, circles, corrections, events, exchange, indexed, people
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import Content, FaceState
from famgui.catalog.sql import Db
from famgui.domain.family_file import FamilyFile, Reach
from famgui.domain.relatives import Arrival, Choices, Join
from famgui.domain.social import FAMILY_CIRCLE
from famgui.domain.text import name_key
from famgui.library.correct.common import Corrector
from famgui.library.family_file import pictures
from famgui.library.family_file.adding import Adder, Intake
from famgui.library.family_file.disagreements import Questions
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.identities import identify
from famgui.library.family_file.kinds import ADDERS
from famgui.library.family_file.pictures import Match
from famgui.library.family_file.rules import travelling
from famgui.library.family_file.statements import (
    Ledger,
    digest,
    face_name,
    keep_ids,
    lasting_ids,
    photo_statement,
)
from famgui.library.history.history import Step
from famgui.media.marks import KEYWORD_ALBUM


@dataclass
class Incoming:
    """A family file, and what is known of its photos beyond their digests. All are by their numbers in it."""

    family: FamilyFile
    alike: dict[int, Match] = field(default_factory=dict)  # recognised in another way
    # Those whose files come later, each with the way from the file's photo to that picture.
    awaited: dict[int, tuple[Content, Placement]] = field(default_factory=dict)
    copied: set[int] = field(default_factory=set)  # the known ones that also come as a file
    arrival: Arrival = field(default_factory=Arrival)  # as far as it is about files
    is_own: bool = False  # it is from the owner's earlier library


class Merging(Corrector):
    @contextmanager
    def step(self) -> Iterator[Step]:
        with self._step() as step:
            yield step

    def preview(self, incoming: Incoming, choices: Choices, pulse: Callable[[], object] = bool) -> Arrival:
        """Does it all and takes it back, so that the preview cannot differ from the result."""
        with self._catalog.writing(visible=False) as db, exchange.on_trial(db):
            return merge(db, incoming, choices, pulse)


def merge(db: Db, incoming: Incoming, choices: Choices, pulse: Callable[[], object] = bool) -> Arrival:
    """`pulse` is called now and then, and may raise to cancel."""
    family, is_own = incoming.family, incoming.is_own
    arrival = replace(incoming.arrival, sender=family.sender, people=[], unknown=family.unknown)
    ledger = Ledger(db, family, choices)
    matches, unread = _photos(db, incoming, ledger, arrival)
    pulse()
    faces = pictures.find_faces(db, family, matches, unread)
    pulse()
    identities = identify(db, family, faces, ledger, choices.apart, is_own)
    faces = {number: face for number, face in faces.items() if face.state != FaceState.FORGOTTEN}
    questions = Questions(db, family, identities.maybe_same)
    intake = Intake(
        db, family, is_own, ledger, questions, matches, faces, identities, arrival, incoming.copied
    )
    intake.ids = {
        "people": identities.ours,
        "photos": {number: match.photo for number, match in matches.items()},
        "faces": {number: face.id for number, face in faces.items()},
    }
    _spell_pictures(intake)
    arrival.joins = _joins(intake)
    arrival.taken_back += identities.taken_back

    # Roles are judged beside the stated ties, and what follows from roles is added only if they do not.
    kinds = [kind for kind in travelling(Reach.OWNER if is_own else Reach.EXPORT) if kind not in _APART]
    for kind in [*kinds, Correction.ROLE]:
        pulse()
        if kind is Correction.ALBUM:
            intake.ids[kind] = _albums(intake)
        elif kind in _MEMBERS:
            intake.ids[kind] = _groups(intake, kind)
            continue
        if rows := family.rows.get(kind):
            ADDERS.get(kind, Adder)(intake, kind).add(rows)
    if family.implied_ties:
        ADDERS[Correction.TIE](intake, Correction.TIE).add(family.implied_ties)
    assignments.renew_anchors(db)
    arrival.questions = questions.store()
    ledger.store(is_own)
    pulse()
    return arrival


_APART = {Correction.ROLE, Correction.PRINT}
_MEMBERS = {Correction.OWN_EVENT: Correction.EVENT_PHOTO, Correction.CIRCLE: Correction.CIRCLE_MEMBER}


def _photos(
    db: Db, incoming: Incoming, ledger: Ledger, arrival: Arrival
) -> tuple[dict[int, Match], set[int]]:
    """The photos that can take corrections, and those among them that no scan has seen."""
    family, rows = incoming.family, incoming.family.rows.get(Correction.PRINT, [])
    found = pictures.find_photos(db, family.photos)
    known = exchange.photos(db, (match.photo for each in (found, incoming.alike) for match in each.values()))
    matches = {
        number: match
        for each in (incoming.alike, found)
        for number, match in each.items()
        if match.photo in known and (known[match.photo].has_file or known[match.photo].is_awaited)
    }
    for number in incoming.awaited.keys() - {row[0] for row in rows}:
        matches[number] = pictures.await_photo(db, *incoming.awaited[number])
    arrival.details += pictures.split_sheets(db, rows, family, matches, ledger)
    known = exchange.photos(db, (match.photo for match in matches.values()))
    pictures.remember_renditions(db, family.photos, matches, known)
    for number, match in matches.items():
        if known[match.photo].has_file or family.photos[number].copy:
            ledger.note(photo_statement(family.photos[number].digest))
    unread = set(exchange.never_analysed(db, known))
    for photo in unread:
        indexed.set_models(db, photo, None)
    return matches, unread


def _spell_pictures(intake: Intake) -> None:
    family, spelling = intake.family, intake.ledger.spelling
    known = exchange.photos(intake.db, intake.ids["photos"].values())
    digests = {photo: each.content.digest or b"" for photo, each in known.items()}
    for number, photo in intake.ids["photos"].items():
        entry = family.photos[number]
        others = (each.digest.hex() for each in entry.renditions)
        spelling.call("photos", photo, entry.digest.hex(), digests[photo].hex(), *others)
    for number, face in intake.faces.items():
        photo, box, _kind, track = family.faces[number]
        theirs = face_name(family.photos[photo].digest, box, track and track[0])
        spelling.call("faces", face.id, theirs, face_name(digests[face.photo], face.box, face.timing.time))


def _joins(intake: Intake) -> list[Join]:
    """Those between two names, which the user may want to turn down."""
    theirs, found = intake.family.values(Correction.NAME), intake.people
    ours = {who.id: who for who in people.read(intake.db, (found.ours[number] for number in found.joined))}
    return [
        Join(number, theirs[number], who.name, who.cover)
        for number in sorted(found.joined)
        if (who := ours.get(found.ours[number])) and who.name and not who.hidden and theirs.get(number)
    ]


def _albums(intake: Intake) -> dict[int, int]:
    """By lasting id, or else by title. One that the user has deleted stays away."""
    db, family, ledger = intake.db, intake.family, intake.ledger
    own_ids = lasting_ids(db, "albums")
    known_as = {lasting: album for album, ids in own_ids.items() for lasting in ids}
    titled = {name_key(title): album for album, title in corrections.rows(db, Correction.ALBUM)}
    for key, album, title in corrections.rows(db, Correction.BROUGHT_ALBUM):  # from the export's own tags
        if key.startswith(KEYWORD_ALBUM) and album in own_ids:
            titled[name_key(title)] = album
    found = {}
    for number, title in family.rows.get(Correction.ALBUM, ()):
        ids = family.albums[number]
        album = next((known_as[each] for each in ids if each in known_as), titled.get(name_key(title)))
        if album is None and (ledger.has_met(map(digest, ids)) or not title):
            intake.arrival.taken_back += 1
            continue
        if album is None:
            album = titled[name_key(title)] = albums.create(db, title)
            intake.new_albums.add(album)
        found[number] = album
        ledger.spelling.call(Correction.ALBUM, album, *ids, *own_ids.get(album, ()))
        ledger.note(digest(ids[0]))
        if album in intake.new_albums:
            ledger.credit(Correction.ALBUM, (album, title))
    intake.arrival.albums += len(intake.new_albums)
    keep_ids(db, "albums", ((album, it) for number, album in found.items() for it in family.albums[number]))
    return found


def _groups(intake: Intake, kind: Correction) -> dict[int, int]:
    """Events and circles. Each is the user's of that title with a member in common, or else a new one."""
    db, ledger, members = intake.db, intake.ledger, _MEMBERS[kind]
    titles, ours = corrections.values(db, kind), {row[0]: row for row in corrections.rows(db, members)}
    for group, title in titles.items():
        ledger.spelling.call(kind, group, title or "")
    ids: Mapping[int, int] = intake.ids["photos" if kind is Correction.OWN_EVENT else "people"]
    theirs: dict[int, list[int]] = defaultdict(list)
    for member, group, *_rest in intake.family.rows.get(members, ()):
        theirs[group] += [ids[member]] if member in ids else []

    def has_room(some: Collection[int]) -> bool:
        return any(
            it not in ours or (ledger.is_newest and ledger.is_senders(members, ours[it])) for it in some
        )

    found = {}
    for number, title in intake.family.rows.get(kind, ()):
        same = (ours[it][1] for it in theirs[number] if it in ours and titles.get(ours[it][1], 0) == title)
        group = FAMILY_CIRCLE if (kind, number) == (Correction.CIRCLE, FAMILY_CIRCLE) else next(same, None)
        if group is None and has_room(theirs[number]):
            group = events.new_key(db) if kind is Correction.OWN_EVENT else circles.unused_id(db)
        if group is not None:
            found[number] = group
            if group not in titles:
                corrections.put(db, kind, group, title if kind is Correction.OWN_EVENT else title or "")
                ledger.spelling.call(kind, group, title or "")
    return found
