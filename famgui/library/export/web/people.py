"""The people of a web album: what they are called, their faces through the years, and their tree."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from famgui.domain.ages import age_text
from famgui.domain.box import Box
from famgui.domain.dates import PhotoDate
from famgui.domain.exports import ExportItem, ExportTag
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Role, TieKind
from famgui.domain.text import capitalised
from famgui.genealogy.tree import family_tree
from famgui.i18n import _, translated
from famgui.library.export.items import ExportContent

FULL_PORTRAIT = 200  # pixels of face height, beyond which a portrait gets no sharper
ADULT_AGE = 21


@dataclass
class AlbumPerson:
    id: int
    name: str
    role: Role | None
    word: str
    photos: int = 0
    faces: dict[int | None, tuple[ExportItem, Box]] = field(default_factory=dict)  # the best of each year


def people_in(content: ExportContent) -> dict[int, AlbumPerson]:
    """The family by generation, then the others by how often they appear."""
    tags: dict[int, ExportTag] = {}
    counts: Counter[int] = Counter()
    faces: dict[int, dict[int | None, tuple[ExportItem, Box]]] = defaultdict(dict)
    for item in content.items:
        counts.update({tag.person for tag in item.tags})
        for tag in item.tags:
            tags[tag.person] = tag
            year = item.taken.year if item.taken else None
            best, box = faces[tag.person].get(year), tag.box
            if box and not item.is_video and (not best or _height(item, box) > _height(*best)):
                faces[tag.person][year] = item, box
    people = [
        AlbumPerson(
            id_,
            translated(tag.label),
            tag.role,
            tag.kind.label if tag.kind.is_animal else translated(tag.called),
            counts[id_],
            faces[id_],
        )
        for id_, tag in tags.items()
    ]
    unnamed = [person for person in people if not tags[person.id].name]
    _number_namesakes(sorted(unnamed, key=lambda person: _birth_year(content, person.id)))

    def rank(person: AlbumPerson) -> tuple[int, int]:
        return GENERATION.get(person.role, len(GENERATION)) if person.role else len(Role), -person.photos

    return {person.id: person for person in sorted(people, key=rank)}


def person_data(
    person: AlbumPerson, content: ExportContent, files: Mapping[tuple[int, int], str]
) -> dict[str, Any]:
    """`files` holds the portrait of each photo and person, unless the photo could not be read."""
    faces = [face for face in person.faces.values() if (face[0].photo, person.id) in files]
    faces.sort(key=lambda face: face[0].taken.year if face[0].taken else 0)
    portrait = max(reversed(faces), key=lambda face: min(_height(*face), FULL_PORTRAIT), default=None)
    known = content.people.get(person.id)
    years = [
        {
            "photo": item.photo,
            "face": files[item.photo, person.id],
            "year": item.taken.year,
            "age": _age(known, PhotoDate(item.taken, item.precision)),
        }
        for item, _box in faces
        if item.taken
    ]
    is_young = bool(years) and years[0]["year"] - _birth_year(content, person.id) < ADULT_AGE  # type: ignore[operator]
    return {
        "id": person.id,
        "name": person.name,
        "role": "" if person.name.startswith(person.word) else person.word,
        "face": portrait and files[portrait[0].photo, person.id],
        "years": years if len(years) > 1 else [],
        "grows": person.role is Role.CHILD or (is_young and bool(known and known.birth_year)),
    }


def tree_data(content: ExportContent, people: Mapping[int, AlbumPerson]) -> dict[str, Any] | None:
    """Those in the album who are tied to one another, and anyone with a name who links two of them.

    Not someone who was cropped out of its photos, as a former partner often is.
    """
    ties = [tie for tie in content.ties if tie.kind is not TieKind.FRIEND]
    links = Counter(one for tie in ties for one, other in (tie[1:], tie[:0:-1]) if other in people)
    cropped = {name for item in content.items for name in item.left_out}
    between = {
        id_ for id_, it in content.people.items() if it.name and it.name not in cropped and links[id_] > 1
    }
    shown = (people.keys() & content.people.keys()) | between
    ties = [tie for tie in ties if shown.issuperset(tie[1:])]
    if not ties:
        return None
    tree = family_tree(
        {id_: content.people[id_] for tie in ties for id_ in tie[1:]},
        {tie: content.ties[tie] for tie in ties},
    )
    names = {id_: people[id_].name if id_ in people else person.name for id_, person in tree.people.items()}
    return {
        "nodes": [
            {"id": node.person, "name": names[node.person], "x": node.x, "y": node.y} for node in tree.nodes
        ],
        "lines": [{"points": line.points, "kind": line.kind, "guessed": line.guessed} for line in tree.lines],
    }


def _height(item: ExportItem, box: Box) -> float:
    return box.height * item.size[1]


def _birth_year(content: ExportContent, person: int) -> float:
    known = content.people.get(person)
    return (known and known.birth_year) or 0.0


def _number_namesakes(unnamed: Sequence[AlbumPerson]) -> None:
    """Makes "Child 1" and "Child 2" of two children without names."""
    totals, seen = Counter(person.name for person in unnamed), Counter[str]()
    for person in unnamed:
        if totals[person.name] > 1:
            seen[person.name] += 1
            person.name = _("{role} {number}").format(role=person.name, number=seen[person.name])


def _age(person: Person | None, date: PhotoDate) -> str:
    """Only from a birth date that the user gave."""
    return capitalised(age_text(person, date)) if person and person.birth_given else ""
