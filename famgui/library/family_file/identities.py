"""Finds a family file's people in a library: by their lasting ids, or else by the faces that both have.

A name alone joins nobody, as two libraries may each have their own "Mum". It leads to a question.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from famgui.catalog import corrections, exchange, people, tags
from famgui.catalog.corrections import Correction
from famgui.catalog.exchange import KnownFace
from famgui.catalog.indexed import FaceState
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.family_file import FamilyFile
from famgui.domain.people import PersonKind
from famgui.domain.text import name_key
from famgui.library.family_file.statements import Ledger, digest, keep_ids, lasting_ids

# Evidence is counted in faces that both users confirmed. All are judgements.
SURE_GUESS = 0.5  # a face that this library only guesses, but is sure of
SAME_NAME = 1.5  # beside at least one shared face
DESPITE_NAMES = 3  # joins two people though the name of one belongs to somebody else in the other library


@dataclass
class Identities:
    ours: dict[int, int] = field(default_factory=dict)  # by number in the file
    new: set[int] = field(default_factory=set)  # numbers of those who were added
    joined: set[int] = field(default_factory=set)  # numbers of those who were found by their faces or names
    maybe_same: set[tuple[int, int]] = field(default_factory=set)  # (the library's person, the file's)
    taken_back: int = 0


def identify(
    db: Db,
    family: FamilyFile,
    faces: Mapping[int, KnownFace],
    ledger: Ledger,
    apart: Collection[int],
    is_own: bool,
) -> Identities:
    """Adds those who are new. Leaves out whom the user has forgotten, and whom another owner has hidden."""
    found, evidence = Identities(), _Evidence(db, family, faces)
    own_ids = lasting_ids(db, "people")
    known_as = {lasting: person for person, ids in own_ids.items() for lasting in ids}
    hidden = set() if is_own else {row[0] for row in family.rows.get(Correction.HIDDEN, ())}
    unknown = []
    for number, ids in family.people.items():
        if number in hidden:
            continue
        if linked := [known_as[lasting] for lasting in ids if lasting in known_as]:
            found.ours[number] = first = max(linked, key=evidence.sure[number].__getitem__)
            found.maybe_same.update((other, first) for other in linked if other != first)  # merged over there
        elif evidence.is_forgotten(number):
            continue
        elif ledger.has_met(map(digest, ids)):
            found.taken_back += 1
        else:
            unknown.append(number)

    joins = evidence.joins([it for it in unknown if it not in apart], set(found.ours.values()), is_own)
    found.joined, kinds = set(joins), family.values(Correction.KIND)
    found.ours |= joins
    taken = set(found.ours.values())
    for number in unknown:
        if number not in joins:
            found.ours[number] = person = people.new_person(db, PersonKind(kinds.get(number, "person")))
            found.new.add(number)
            if number not in apart:
                found.maybe_same.update((it, person) for it in evidence.likely(number) if it not in taken)
    for number, person in found.ours.items():
        ledger.spelling.call("people", person, *family.people[number])
        ledger.note(digest(family.people[number][0]))
    for person, own in own_ids.items():
        ledger.spelling.call("people", person, *own)
    keep_ids(db, "people", ((who, it) for number, who in found.ours.items() for it in family.people[number]))
    return found


class _Evidence:
    def __init__(self, db: Db, family: FamilyFile, faces: Mapping[int, KnownFace]) -> None:
        self._db, self._theirs = db, family.values(Correction.NAME)
        self._ours = people.names(db)
        listed = {person.id: person for person in people.read(db)}
        self._known = {who.id for who in listed.values() if who.name or who.role_confirmed or who.hidden}
        self._called = defaultdict(set)
        for person in listed.values():
            for name in person.names:
                self._called[name_key(name)].add(person.id)
        self._their_names = {name_key(name) for name in self._theirs.values()}

        labels = exchange.stated(db, Correction.FACE_LABEL).values()
        confirmed = {face: who for face, label, who in labels if who and label != Label.HELD}
        rejected = defaultdict(list)
        for face, person in corrections.rows(db, Correction.REJECTION):
            rejected[face].append(person)
        # By number in the file, the library's people on its faces.
        self.sure: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._guessed: dict[int, Counter[int]] = defaultdict(Counter)
        self._denied: dict[int, Counter[int]] = defaultdict(Counter)
        self._forgotten = Counter[int]()
        for their_face, _label, number in family.rows.get(Correction.FACE_LABEL, ()):
            if not number or not (face := faces.get(their_face)):
                continue
            self._forgotten[number] += face.state == FaceState.FORGOTTEN
            self._denied[number].update(rejected.get(face.id, ()))
            if face.id in confirmed:
                self.sure[number][confirmed[face.id]] += 1
            elif face.person:
                self._guessed[number][face.person] += 1
                if face.person in self._known and face.confidence >= tags.SURE_OWNER:
                    self.sure[number][face.person] += SURE_GUESS

    def is_forgotten(self, number: int) -> bool:
        if self._forgotten[number] > sum(self.sure[number].values()):
            return True
        return number in self._theirs and tags.is_forgotten(self._db, self._theirs[number])

    def _namesakes(self, number: int) -> set[int]:
        return self._called.get(name_key(self._theirs.get(number, "")), set())

    def joins(self, numbers: list[int], taken: set[int], by_name: bool) -> dict[int, int]:
        """The best founded first, and each person once."""
        offers = []
        for number in numbers:
            sure, guessed, namesakes = self.sure[number], self._guessed[number], self._namesakes(number)
            for person in {*sure, *guessed}:
                support = sure.get(person, 0) + SAME_NAME * (person in namesakes)
                against = sum(sure.values()) - sure.get(person, 0) + self._denied[number][person]
                if support > against and (support >= DESPITE_NAMES or not self._names_differ(number, person)):
                    offers.append((0, -support, number, person))
                elif person not in self._known and 2 * guessed[person] > guessed.total() and not against:
                    offers.append((1, -guessed[person], number, person))
            offers += ((2, 0, number, person) for person in namesakes if by_name)
        joined: dict[int, int] = {}
        for *_rank, number, person in sorted(offers):
            if number not in joined and person not in taken:
                joined[number] = person
                taken.add(person)
        return joined

    def _names_differ(self, number: int, person: int) -> bool:
        """Whether either library has another person by the name that the other gives this one."""
        namesakes = self._namesakes(number)
        if person in namesakes or person not in self._ours:
            return False
        return bool(namesakes) or name_key(self._ours[person]) in self._their_names

    def likely(self, number: int) -> set[int]:
        """Whom it is worth asking about."""
        votes = {who: count for who, count in self._guessed[number].items() if who in self._known}
        votes |= {who: 2 * count for who, count in self.sure[number].items() if count}  # type: ignore[misc]
        return {*sorted(votes, key=votes.__getitem__)[-1:], *sorted(self._namesakes(number))[:2]}
