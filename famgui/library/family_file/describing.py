"""Describes a library, or some of its photos, as a family file."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from itertools import combinations

from famgui.catalog import corrections, edits, exchange, meta, people, prints
from famgui.catalog.corrections import Correction
from famgui.catalog.exchange import KnownFace
from famgui.catalog.indexed import FaceState
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.edits import is_in_picture
from famgui.domain.family_file import Copy, FaceEntry, FamilyFile, PhotoEntry, Reach, Rendition, Row
from famgui.domain.roles import IS_MALE, Tie, TieKind, Wording
from famgui.domain.text import name_key
from famgui.library.family_file import frames
from famgui.library.family_file.codec import MAX_IDS
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.rules import RULES, travelling
from famgui.library.family_file.statements import BOX_DIGITS, lasting_ids, library_id
from famgui.library.search.people import ID
from famgui.library.search.tokens import tokenize

_GROUPS = {  # the rows that put something in each
    Correction.ALBUM: Correction.ALBUM_PHOTO,
    Correction.OWN_EVENT: Correction.EVENT_PHOTO,
    Correction.CIRCLE: Correction.CIRCLE_MEMBER,
}


def describe(
    db: Db,
    chosen: Collection[int],
    reach: Reach,
    copies: Mapping[int, str] | None = None,
    side: int | None = None,
    is_whole: bool = False,
    left_out: Mapping[int, Collection[str]] | None = None,
) -> FamilyFile:
    """The chosen photos and the people in them or, if it `is_whole`, everyone.

    `copies` names the file that goes with each photo, whose longest `side` may be limited. Of someone who
    is hidden, a relative gets nothing, and the owner only which faces are to stay hidden. `left_out` has the
    names that a photo's texts must not mention, as those people are cropped away.
    """
    return _Describer(db, reach, is_whole, left_out or {}).describe(chosen, copies or {}, side)


def wordings(db: Db) -> list[Row]:
    """With those that roles state, so that a grandmother stays a woman when seen from another household."""
    by_role = {
        who: Wording.MASCULINE if IS_MALE[role] else Wording.FEMININE
        for who, role in corrections.rows(db, Correction.ROLE)
        if role in IS_MALE
    }
    return list((by_role | corrections.values(db, Correction.WORDING)).items())


class _Describer:
    def __init__(self, db: Db, reach: Reach, is_whole: bool, left_out: Mapping[int, Collection[str]]) -> None:
        self._db, self._reach, self._is_whole = db, reach, is_whole
        self._is_shared = reach is Reach.RELATIVES
        self._hidden = corrections.values(db, Correction.HIDDEN).keys()
        self._withheld = people.withholding(db)
        self._withheld_in = {
            photo: self._withheld.adding(names) for photo, names in left_out.items() if names
        }
        self._rows = {kind: list(exchange.stated(db, kind).values()) for kind in travelling(reach)}

    def describe(self, chosen: Collection[int], copies: Mapping[int, str], side: int | None) -> FamilyFile:
        db = self._db
        identity, serial = meta.get(db, meta.Key.IDENTITY), meta.get(db, meta.Key.WRITES)
        family = FamilyFile(library_id(identity), serial, self._reach)
        if not self._is_shared:
            chosen = {*chosen, *(each.photo for each in prints.of_sheets(db, chosen) if each.is_there)}
            self._rows[Correction.PRINT] = list(map(_within_sheet, self._rows[Correction.PRINT]))
        family.photos = self._photos(chosen, copies, side)
        faces = {face.id: face for face in exchange.faces(db, family.photos) if self._may_go(face, family)}
        self._rows[Correction.FACE_LABEL] = labels = list(self._labels(faces))
        persons = self._people(labels)
        self._leave_out_keywords()
        if self._is_shared:
            self._rows[Correction.WORDING] = wordings(db)
        elif self._reach is Reach.OWNER:
            self._add_lack_of_stars()

        present: dict[str, Container[int]] = {"people": persons, "photos": family.photos, "faces": faces}
        for kind in self._rows:
            family.rows[kind] = rows = list(filter(self._filter(kind, present), self._rows[kind]))
            if kind in _GROUPS:
                present[kind] = {row[0] for row in rows}
        if not self._is_whole:
            self._drop_empty_groups(family.rows)
        family.rows = {kind: rows for kind, rows in family.rows.items() if rows}
        family.implied_ties = self._implied_ties(persons - self._hidden)

        family.faces = {
            face: _face_entry(faces[face]) for face in sorted(self._used_in(family.rows, "faces"))
        }
        for parent, entries, used in (
            ("people", family.people, persons),
            ("albums", family.albums, {row[0] for row in family.rows.get(Correction.ALBUM, ())}),
        ):
            ids = lasting_ids(db, parent)
            entries.update({number: tuple(ids[number][:MAX_IDS]) for number in sorted(used)})
        me = corrections.values(db, Correction.ME).keys() - self._hidden
        family.sender = next((name for who, name in self._rows[Correction.NAME] if who in me), "")
        return family

    def _photos(
        self, chosen: Collection[int], copies: Mapping[int, str], side: int | None
    ) -> dict[int, PhotoEntry]:
        db, renditions = self._db, defaultdict(list)
        for photo, digest, orientation, matrix, edited in corrections.rows(db, Correction.RENDITION, chosen):
            renditions[photo].append(Rendition(digest, orientation, tuple(json.loads(matrix)), bool(edited)))
        turns, edit_of = exchange.extra_turns(db), edits.of_photos(db, chosen)
        entries = {}
        for photo, known in sorted(exchange.photos(db, chosen).items()):
            content, copy = known.content, None
            if photo in copies:
                size, edit = (content.width, content.height), edit_of.get(photo)
                longest = max(edit.size_of(size) if edit else size)
                shown = frames.as_shown(edit, size, turns.get(photo, 0))
                copy = Copy(copies[photo], min(longest, side or longest), *shown)
            entries[photo] = PhotoEntry(*content[:6], tuple(renditions[photo][:MAX_IDS]), copy)  # type: ignore[arg-type]
        return entries

    def _may_go(self, face: KnownFace, family: FamilyFile) -> bool:
        """A relative learns nothing of what was cropped away."""
        if face.state != FaceState.HERE or not face.is_there or not face.box.clipped().area:
            return False
        copy = family.photos[face.photo].copy
        is_cropped = self._is_shared and copy and copy.edited
        return not (copy and is_cropped) or is_in_picture(Placement(copy.matrix).box(face.box), face.kind)

    def _labels(self, faces: Container[int]) -> Iterator[Row]:
        """A relative gets no guess but those that the user took, and may well know the user's strangers."""
        labels = {row[0]: row for row in self._rows[Correction.FACE_LABEL] if row[0] in faces}
        if not self._is_shared:
            return iter(labels.values())
        given = {face: row for face, row in labels.items() if row[1] not in (Label.HELD, Label.STRANGER)}
        trusted = exchange.trusted(self._db).items()
        return iter(
            ({face: (face, Label.HELD, who) for face, who in trusted if face in faces} | given).values()
        )

    def _people(self, labels: Iterable[Row]) -> set[int]:
        db = self._db
        persons = {row[2] for row in labels if row[2]}
        if self._is_shared:
            known = {
                row[0] for kind in (Correction.NAME, Correction.ROLE) for row in self._rows[kind] if row[1]
            }
            persons &= known
        elif self._is_whole:  # with all who are listed, and are more than a guess
            persons |= self._used_in(self._rows, "people") & {who.id for who in people.read(db)}
        return persons if self._reach is Reach.OWNER else persons - self._hidden

    def _leave_out_keywords(self) -> None:
        """Taggers repeat the names among the keywords, also of people who are cropped away or rejected."""
        names = {name_key(name) for _who, name in self._rows[Correction.NAME]}
        typed = set(corrections.rows(self._db, Correction.KEYWORD))
        self._rows[Correction.KEYWORD] = [
            row
            for row in self._rows[Correction.KEYWORD]
            if (row in typed or name_key(row[1]) not in names) and (row[2] or not self._is_shared)
        ]

    def _add_lack_of_stars(self) -> None:
        """The copy of a favourite without stars has five, since that is what other programs look for."""
        none = {photo: 0 for photo, is_favourite in self._rows[Correction.FAVOURITE] if is_favourite}
        self._rows[Correction.RATING] = list((none | dict(self._rows[Correction.RATING])).items())

    def _filter(self, kind: Correction, present: Mapping[str, Container[int]]) -> Callable[[Row], bool]:
        shape = table(self._db, kind)
        references = [(shape.columns.index(name), parent) for name, parent in shape.parents.items()]
        words = [shape.columns.index(name) for name in RULES[kind].words]
        about = shape.about
        keeps_hidden = kind in (Correction.HIDDEN, Correction.FACE_LABEL, Correction.KIND)

        def may_go(row: Row) -> bool:
            for at, parent in references:
                if row[at] is not None and row[at] not in present[parent]:
                    return False
                if parent == "people" and row[at] in self._hidden and not keeps_hidden:
                    return False
            if kind is Correction.SEARCH and not self._can_search(row[1], present["people"]):
                return False
            withheld = self._withheld_in.get(row[0], self._withheld) if about == "photos" else self._withheld
            return not any(row[at] and withheld.is_in(row[at]) for at in words)

        return may_go

    def _can_search(self, query: str, persons: Container[int]) -> bool:
        named = (int(found[1]) for token in tokenize(query) if (found := ID.fullmatch(token.word)))
        return self._is_whole and all(who in persons and who not in self._hidden for who in named)

    def _drop_empty_groups(self, rows: dict[str, list[Row]]) -> None:
        """Also one whose title names someone who is cropped away from each of its photos that go."""
        for group, members in _GROUPS.items():
            if group in rows:
                titles = {row[0]: row[1] for row in rows[group]}
                withheld_in = self._withheld_in if group is not Correction.CIRCLE else {}
                used = {
                    number
                    for member, number, *_rest in rows[members]
                    if not (member in withheld_in and withheld_in[member].is_in(titles[number] or ""))
                }
                rows[group] = [row for row in rows[group] if row[0] in used]
                rows[members] = [row for row in rows[members] if row[1] in used or row[1] not in titles]

    def _implied_ties(self, persons: Collection[int]) -> list[Row]:
        """Those that roles state, and siblings whose parents do not go."""
        skeleton, stated = people.skeleton(self._db), people.stated_ties(self._db)
        ties, kinship = set(skeleton.facts), skeleton.kinship
        for parent, children in list(kinship.children.items()):
            if parent not in persons and self._is_shared:
                for pair in combinations(sorted(children.intersection(persons)), 2):
                    if (kinship.parents[pair[0]] & kinship.parents[pair[1]]).isdisjoint(persons):
                        ties.add(Tie.between(TieKind.SIBLING, *pair))
        return [
            (tie.first, tie.second, tie.kind, 1)
            for tie in sorted(ties - stated.keys())
            if tie.first in persons and tie.second in persons
        ]

    def _used_in(
        self, rows: Mapping[str, list[Row]] | Mapping[Correction, list[Row]], parent: str
    ) -> set[int]:
        used = set[int]()
        for kind, some in rows.items():
            shape = table(self._db, kind)
            for at in map(shape.columns.index, shape.referring_to(parent)):
                used.update(row[at] for row in some)
        return used


def _within_sheet(row: Row) -> Row:
    """A print's corners can lie outside a sheet that another program has trimmed."""
    return (*row[:3], *(min(max(side, 0.0), 1.0) for side in row[3:]))


def _face_entry(face: KnownFace) -> FaceEntry:
    time, start, end, path = face.timing
    track = None if time is None else (time, start or 0, end or 0, path or b"")
    return FaceEntry(face.photo, Box(*(round(side, BOX_DIGITS) for side in face.box)), face.kind, track)
