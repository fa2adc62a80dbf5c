"""What is particular to adding some kinds of correction."""

from collections import defaultdict
from collections.abc import Iterable

from famgui.catalog import assignments, corrections, exchange, indexed, labels, people, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import STILL
from famgui.catalog.labels import Label
from famgui.domain.box import Box
from famgui.domain.edits import SMALLEST_SIDE, Edit, is_in_picture
from famgui.domain.family_file import Reach, Row
from famgui.domain.names import NameKind
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.domain.text import name_key
from famgui.library.correct.statements import keep_parents
from famgui.library.family_file.adding import Adder, Intake
from famgui.library.family_file.describing import wordings
from famgui.library.family_file.rules import lines
from famgui.library.search.grammar import renumbered

_PARENTS_AND_CHILDREN = {Role.FATHER, Role.MOTHER, Role.CHILD}


class Names(Adder):
    """A second name for someone who has one becomes one of their other names."""

    counts_as = None

    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._others = {
            (who, name_key(name)) for who, name, _ in corrections.rows(self.db, Correction.OTHER_NAME)
        }

    def local(self, row: Row) -> Row | None:
        return super().local(row) if row[1] else None

    def holds(self, ours: Row | None, row: Row) -> bool:
        is_other = (row[0], name_key(row[1])) in self._others and not (ours and self.is_senders(ours))
        return is_other or (ours is not None and name_key(ours[1]) == name_key(row[1]))

    def gives_way(self, ours: Row, row: Row) -> bool:
        return False

    def write(self, row: Row) -> None:
        if former := self.ours.get(row[:1]):
            corrections.put(self.db, Correction.FORMER_NAME, *former)
        super().write(row)
        self.intake.arrival.people.append(row[1])

    def differs(self, row: Row) -> None:
        if self.ours[row[:1]][1]:  # or else the user has taken the name away
            corrections.put(self.db, Correction.OTHER_NAME, *row, NameKind.OTHER)
            self.intake.arrival.people.append(row[1])


class OtherNames(Adder):
    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._names = people.names(self.db)

    def holds(self, ours: Row | None, row: Row) -> bool:
        return ours is not None or name_key(row[1]) in ("", name_key(self._names.get(row[0], "")))


class LifeDates(Adder):
    """A date that is only less exact than the user's is no news."""

    def holds(self, ours: Row | None, row: Row) -> bool:
        return ours is not None and (
            ours == row or (ours[1].startswith(row[1]) and not self.is_senders(ours))
        )


class Captions(Adder):
    """A family file's texts are tidied, and a copy without a caption shows its title as one."""

    def holds(self, ours: Row | None, row: Row) -> bool:
        return ours is not None and lines(ours[1]) == lines(row[1])

    def gives_way(self, ours: Row, row: Row) -> bool:
        return self.intake.is_own and not row[1] and not corrections.rows(self.db, self.kind, ours[:1])


class Wordings(Adder):
    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        if not intake.is_own:
            self.ours = {self.key(row): row for row in wordings(self.db)}


class OnlyOne(Adder):
    """Such as who "me" is."""

    def is_barred(self, row: Row) -> bool:
        return bool(self.ours)


class DifferentPeople(Adder):
    def local(self, row: Row) -> Row | None:
        pair = super().local(row)
        return tuple(sorted(pair)) if pair and pair[0] != pair[1] else None


class Ties(Adder):
    counts_as = "ties"

    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._skeleton = people.skeleton(self.db)
        self._pets = {
            who for who, what in exchange.stated(self.db, Correction.KIND).values() if what != "person"
        }

    def local(self, row: Row) -> Row | None:
        found = super().local(row)
        if not found or found[0] == found[1] or not self._pets.isdisjoint(found[:2]):
            return None
        tie = _tie(found)
        return tie.first, tie.second, tie.kind, row[3]

    def holds(self, ours: Row | None, row: Row) -> bool:
        if ours:
            return ours[3] == row[3]
        tie = _tie(row)
        are_siblings = tie.kind is TieKind.SIBLING and tie.second in self._skeleton.kinship.siblings(
            tie.first
        )
        return bool(row[3]) and (tie in self._skeleton.facts or (are_siblings and not self.intake.is_own))

    def is_barred(self, row: Row) -> bool:
        tie = _tie(row)
        if not row[3]:
            return tie in self._skeleton.facts and self.key(row) not in self.ours  # the user's roles state it
        if (ended := self._ended_by(tie)) and not (self.is_senders(ended) and self.intake.ledger.is_newest):
            return True
        return not ended and self._skeleton.contradicts(tie)

    def _ended_by(self, tie: Tie) -> Row | None:
        """Two people are partners or former partners, never both."""
        found = tie.replaced and self.ours.get((tie.first, tie.second, tie.replaced.kind))
        return found if found and found[3] else None

    def write(self, row: Row) -> None:
        tie, kinship = _tie(row), self._skeleton.kinship
        if row[3] and (ended := self._ended_by(tie)):
            del self.ours[self.key(ended)]
            kinship.remove(_tie(ended))
        people.state_tie(self.db, tie, bool(row[3]))
        if row[3]:
            kinship.add(tie)
        elif tie in kinship.ties:
            kinship.remove(tie)

    def finish(self) -> None:
        by_roles = {tie for tie in self._skeleton.facts if (tie.first, tie.second, tie.kind) not in self.ours}
        if by_roles := {tie for tie in by_roles if tie.kind is TieKind.PARENT}:
            keep_parents(self.db, by_roles, people.skeleton(self.db))


def _tie(row: Row) -> Tie:
    return Tie.between(TieKind(row[2]), row[0], row[1])


class Roles(Adder):
    """A role is a place in one household. Those of another household arrive as the ties that they state."""

    def add(self, rows: Iterable[Row]) -> None:
        pets = {who for who, what in exchange.stated(self.db, Correction.KIND).values() if what != "person"}
        rows = [row for row in rows if (found := self.local(row)) and found[0] not in pets]
        self._is_first = self.intake.is_own and not self.ours
        self._denied = set(corrections.rows(self.db, Correction.DENIED_ROLE))
        self._tied = {person for tie in people.stated_ties(self.db) for person in tie[1:]}
        if self._is_first or self._is_same_household(dict(filter(None, map(self.local, rows)))):
            super().add(rows)

    def _is_same_household(self, theirs: dict[int, str]) -> bool:
        everyone = people.read(self.db)
        ours = {who.id: who.role for who in everyone if who.role and who.role in _PARENTS_AND_CHILDREN}
        core = {who: role for who, role in theirs.items() if role in _PARENTS_AND_CHILDREN}
        me = next((who.id for who in everyone if who.is_me), None)
        if not self.ours and me is None:  # the user has yet to say whose family this is
            return not ours or not ours.keys().isdisjoint(theirs) or (not core and not self.intake.people.new)
        if not core:
            return self._knows_sender(ours)
        generations = {who: GENERATION[Role(role)] for who, role in core.items()}
        agree = sum(generations.get(who) == GENERATION[role] for who, role in ours.items())
        stated = dict(self.ours.values())
        others = {role for who, role in stated.items() if who not in core} - {Role.CHILD}  # another mother
        differ = sum(stated.get(who, role) != role or role in others for who, role in core.items())
        return agree > differ

    def _knows_sender(self, household: Iterable[int]) -> bool:
        """Whether the sender is one of these parents and children."""
        names = people.names(self.db)
        return bool(self.intake.family.sender) and self.intake.family.sender in map(names.get, household)

    def is_barred(self, row: Row) -> bool:
        if row in self._denied:
            return True
        if self._is_first or (row[1] not in GENERATION and row[0] not in self._tied):
            return False
        before = people.skeleton(self.db).contradictions
        with exchange.on_trial(self.db):
            corrections.put(self.db, self.kind, *row)
            return len(people.skeleton(self.db).contradictions) > len(before)

    def write(self, row: Row) -> None:
        corrections.put(self.db, self.kind, *row)


class _OfFaces(Adder):
    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._faces = {face.id: face for face in intake.faces.values()}
        self._written: list[int] = []

    def write(self, row: Row) -> None:
        super().write(row)
        self._written.append(row[0])

    def differs(self, row: Row) -> None:
        """Whether two people are one is asked once, and not for each of their faces."""
        ours = self._faces[row[0]].person
        if (ours, row[-1]) not in self.intake.people.maybe_same:
            super().differs(row)

    def finish(self) -> None:
        super().finish()
        assignments.apply_corrections(self.db, self._written)


class Labels(_OfFaces):
    counts_as = None

    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._rejected = set(corrections.rows(self.db, Correction.REJECTION))
        self._labelled = {row[0] for row in corrections.rows(self.db, kind, self._faces)}
        self._names = people.names(self.db)
        # Nobody is in a still twice, so a face that the user confirmed bars the others in its photo.
        self._confirmed = defaultdict(set)
        for face in exchange.faces(self.db, {face.photo for face in self._faces.values()}):
            row = self.ours.get((face.id,))
            if row and row[2] and row[1] != Label.HELD and face.timing == STILL and not self.is_senders(row):
                self._confirmed[face.photo, row[2]].add(face.id)

    def add(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        self._agreed = {(it[0], it[2]) for it in map(self.local, rows) if it}  # as in a mirror
        super().add(rows)

    def local(self, row: Row) -> Row | None:
        return None if row[1] == Label.STRANGER and not self.intake.is_own else super().local(row)

    def holds(self, ours: Row | None, row: Row) -> bool:
        if ours is None or row[1] == Label.HELD:
            return ours is not None
        return ours[1] != Label.HELD and ours[2] == row[2] and (bool(row[2]) or ours[1] == row[1])

    def gives_way(self, ours: Row, row: Row) -> bool:
        """Tags cannot tell two people of one name apart, and the owner's own file can."""
        is_tag = self.intake.is_own and row[0] not in self._labelled
        return ours[1] == Label.HELD or (is_tag and self._names.get(ours[2]) == self._names.get(row[2]))

    def is_barred(self, row: Row) -> bool:
        beside = self._confirmed.get((self._faces[row[0]].photo, row[2]), ())
        return (row[0], row[2]) in self._rejected or any(
            (face, row[2]) not in self._agreed for face in beside
        )

    def differs(self, row: Row) -> None:
        if row[1] != Label.HELD:
            super().differs(row)

    def write(self, row: Row) -> None:
        super().write(row)
        if not (face := self._faces[row[0]]).is_there:
            corrections.put(self.db, Correction.DRAWN, face.id)
            indexed.set_models(self.db, face.photo, None)
        if row[2] and row[1] != Label.HELD:
            self.intake.arrival.faces += 1
        else:
            self.intake.arrival.details += 1

    def finish(self) -> None:
        assignments.mark_leaving(
            self.db, [it for it in self._written if self._faces[it].person != self.ours[it,][2]]
        )
        super().finish()


class Rejections(_OfFaces):
    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._labels = exchange.stated(self.db, Correction.FACE_LABEL)

    def _label_against(self, row: Row) -> Row | None:
        label = self._labels.get(row[:1])
        return label if label and label[2] == row[1] else None

    def is_barred(self, row: Row) -> bool:
        if not (label := self._label_against(row)) or label[1] == Label.HELD:
            return False
        ledger = self.intake.ledger
        return not (ledger.is_newest and ledger.is_senders(Correction.FACE_LABEL, label))

    def write(self, row: Row) -> None:
        if self._label_against(row):
            labels.remove(self.db, row[:1])
        super().write(row)

    def differs(self, row: Row) -> None:
        if not self.intake.questions.is_asked(Correction.FACE_LABEL, row[:1]):
            super().differs(row)


class Turns(Adder):
    def __init__(self, intake: Intake, kind: Correction) -> None:
        super().__init__(intake, kind)
        self._turns = exchange.extra_turns(self.db)

    def local(self, row: Row) -> Row | None:
        match = self.intake.photos.get(row[0])
        return match and (match.photo, (row[1] - match.placement.turns) % 4)

    def holds(self, ours: Row | None, row: Row) -> bool:
        return self._turns.get(row[0], 0) == row[1]


class Edits(Adder):
    """Only for the same frame, so and never where a copy has the edit in its pixels."""

    def local(self, row: Row) -> Row | None:
        if not (match := self.intake.photos.get(row[0])) or not match.placement.is_only_turned:
            return None
        if row[0] in self.intake.copied:
            return None
        content = indexed.content(self.db, match.photo)
        edit = Edit(Box(*row[1:5]), *row[5:]).turned(match.placement.turns)
        size = content.width, content.height
        if content.seconds is not None or not all(0 < side < 1 for side in edit.box.centre):
            return None
        edit = edit.fitted(size)
        if edit.crops and min(edit.size_of(size)) < SMALLEST_SIDE:
            return None
        return (
            (match.photo, *(round(side, 9) for side in edit.box), edit.angle, edit.strength) if edit else None
        )

    def is_barred(self, row: Row) -> bool:
        """A relative's edit cuts nobody out of the user's photo, and puts no lesser version in its place."""
        if self.intake.family.reach is not Reach.RELATIVES:
            return False
        content, edit = indexed.content(self.db, row[0]), Edit(Box(*row[1:5]), *row[5:])
        size = content.width, content.height
        seen = (face for face in exchange.faces(self.db, row[:1]) if face.person and edit.crops)
        return stacks.best_of(self.db, row[:1]) != [row[0]] or not all(
            is_in_picture(edit.edited_box(face.box, size), face.kind) for face in seen
        )


class AlbumTitles(Adder):
    def holds(self, ours: Row | None, row: Row) -> bool:
        return ours is not None and name_key(ours[1]) == name_key(row[1])

    def is_barred(self, row: Row) -> bool:
        return name_key(row[1]) in (name_key(title) for _album, title in self.ours.values())


class AlbumPhotos(Adder):
    """They follow the album's own photos, in the sender's order."""

    counts_as = None

    def add(self, rows: Iterable[Row]) -> None:
        self._last = defaultdict[int, float](float)
        for _photo, album, rank, _is_cover in self.ours.values():
            self._last[album] = max(self._last[album], rank)
        self._covered = {album for _photo, album, _rank, is_cover in self.ours.values() if is_cover}
        self._added_to: set[int] = set()
        rows = sorted(rows, key=lambda row: row[2])
        ledger = self.intake.ledger
        if self.intake.is_own:  # the copies' tags have filled the albums, and know no order
            for row in filter(None, map(self.local, rows)):
                if not ledger.has_met(ledger.spelling.all(self.kind, row)):
                    self.ours.pop(self.key(row), None)
        super().add(rows)
        self.intake.arrival.albums += len(self._added_to - self.intake.new_albums)

    def write(self, row: Row) -> None:
        photo, album, _rank, is_cover = row
        self._last[album] += 1
        self._added_to.add(album)
        super().write((photo, album, self._last[album], is_cover and album not in self._covered))


class Searches(Adder):
    def local(self, row: Row) -> Row | None:
        return row[0], renumbered(row[1], lambda person: self.intake.people.ours.get(person, 0))


ADDERS: dict[Correction, type[Adder]] = {
    Correction.NAME: Names,
    Correction.OTHER_NAME: OtherNames,
    Correction.BIRTH: LifeDates,
    Correction.DEATH: LifeDates,
    Correction.WORDING: Wordings,
    Correction.ME: OnlyOne,
    Correction.HOUSEHOLD: OnlyOne,
    Correction.DIFFERENT: DifferentPeople,
    Correction.TIE: Ties,
    Correction.ROLE: Roles,
    Correction.FACE_LABEL: Labels,
    Correction.REJECTION: Rejections,
    Correction.CAPTION: Captions,
    Correction.ROTATION: Turns,
    Correction.EDIT: Edits,
    Correction.ALBUM: AlbumTitles,
    Correction.ALBUM_PHOTO: AlbumPhotos,
    Correction.SEARCH: Searches,
}
