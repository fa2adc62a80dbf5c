"""Albums with known family trees, to fit and to score the family model.

Real families have no friends or strangers in their albums, so copies of them get some. Simulated albums add
what they lack altogether: dates, adoption, two mothers, and groups that are no family.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.accuracy import STRANGERS, joined, with_strangers
from benchmarks.faces_cache import MISSED, Album, load, load_all
from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.roles import Role, TieKind
from famgui.inference.arrays import dense, unit
from famgui.inference.clustering import Identities, identify
from tests.support.simulate import Someone, Truth, World

FOLDS = 5
ALL = None  # the fold that leaves nothing out
CHILDHOOD_CHANGE = 0.6
OUTSIDERS = ("face ", "friend ")  # how the names of those outside the family start
MINGLING = 0.4  # the share of a loner's group photos that a mingled album restores
SIMULATED, REGROUPINGS = 170, 10


@dataclass(eq=False)
class Example:
    kind: str
    fold: int
    album: Album
    parents: dict[str, set[str]] = field(default_factory=dict)
    siblings: set[frozenset[str]] = field(default_factory=set)
    guests: np.ndarray = field(default_factory=lambda: np.array([], str))  # who the last faces are

    @cached_property
    def who(self) -> np.ndarray:
        """(faces,) each one's true person. An unlabelled face is a person of its own."""
        who = np.array([f"face {row}" for row in range(len(self.album.faces))], object)
        who[self.album.rows[self.album.rows != MISSED]] = self.album.who[self.album.rows != MISSED]
        who[len(who) - len(self.guests) :] = self.guests
        return who

    @cached_property
    def identities(self) -> Identities:
        return identify(self.album.faces, Constraints(), np.full(len(self.album.faces), NOBODY))

    def is_made_up(self, persons: np.ndarray, person: int) -> bool:
        """Whether they were simulated or added, so that their ties are known for certain."""
        return self.kind == "simulated" or self.true_person(persons, person).startswith(OUTSIDERS)

    def true_person(self, persons: np.ndarray, person: int) -> str:
        return Counter(self.who[persons == person].tolist()).most_common(1)[0][0]


def real_families(cache: Path) -> list[Example]:
    """Of kind "labelled" where the roles came with the album, and "derived" where fiw_trees found them."""
    trees, examples = json.loads((cache / "trees.json").read_text()), []
    for folder in ("families", "more_families"):
        for album in load_all(cache / folder):
            tree = trees.get(album.name, {"ties": [], "roles": {}})
            if not tree["ties"] and folder != "families":
                continue
            kind = "labelled" if any(album.roles) else "derived" if folder == "families" else "more"
            roles = np.array([tree["roles"].get(who, "") for who in album.who], str)
            example = Example(kind, len(examples) % FOLDS, replace(album, roles=roles))
            for tie, first, second in tree["ties"]:
                if tie == TieKind.PARENT:
                    example.parents.setdefault(second, set()).add(first)
                else:
                    example.siblings.add(frozenset((first, second)))
            examples.append(example)
    return examples


def as_candid(families: list[Example], albums: list[Album]) -> list[Example]:
    """The same families as dim snapshots, in which every second member is only ever photographed alone."""
    by_name, found = {family.album.name: family for family in families}, []
    for album in albums:
        family = by_name[album.name]
        role_of = dict(zip(family.album.who, family.album.roles, strict=True))
        roles = np.array(
            [role_of.get(who, "") if family.kind == "labelled" else "" for who in album.who], str
        )
        found.append(replace(family, kind="candid", album=replace(album, roles=roles)))
    return found


def mingled(candid: Example, rng: np.random.Generator) -> Example:
    """With those who were always alone put back into some of the group photos that they were cut from."""
    faces, files = candid.album.faces, candid.album.files
    # A cut-out is named after its photo: P01-MID3.jpg is from P01.jpg.
    sources = dense(np.array([re.split(r"[-.]", name)[0] for name in files]))
    stays_apart = (np.char.find(files, "-") >= 0) & (rng.random(faces.photos.max() + 1) > MINGLING)[
        faces.photos
    ]
    photos = 1 + dense(np.where(stays_apart, len(faces) + faces.photos, sources))
    return replace(candid, kind="mingled", album=replace(candid.album, faces=replace(faces, photos=photos)))


def among_strangers(families: list[Example], strangers: FaceTable, kind: str = "strangers") -> list[Example]:
    shares = np.array_split(np.arange(len(strangers)), len(families))
    return [
        replace(family, kind=kind, album=with_strangers(family.album, strangers.take(rows)))
        for family, rows in zip(families, shares, strict=True)
    ]


def with_friends(family: Example, others: list[Example], rng: np.random.Generator) -> Example:
    """A few people from other families of the same fold each join a few of this family's photos."""
    faces, tables, guests = family.album.faces, [], []
    photos = np.unique(faces.photos)
    for friend in range(rng.integers(1, 4)):
        other = rng.choice([e for e in others if e.fold == family.fold and e is not family])
        rows = rng.permutation(np.flatnonzero(other.who == rng.choice(other.who)))
        rows = rows[: min(rng.integers(2, 5), max(len(photos) // 3, 1))]
        theirs = other.album.faces.take(rows)
        events = np.full(len(rows), faces.events[0])
        tables.append(replace(theirs, photos=rng.choice(photos, len(rows), replace=False), events=events))
        guests += [f"friend {friend}"] * len(rows)
    album = replace(family.album, faces=joined([faces, *tables]))
    return replace(family, kind="friends", album=album, guests=np.array(guests))


def regrouped(albums: list[Example], rng: np.random.Generator) -> Example:
    """Another album of four of the people in these, which have one face a photo."""
    people = [(example, who) for example in albums for who in np.unique(example.album.who)]
    chosen = [people[index] for index in rng.permutation(len(people))[:4]]
    faces = joined([example.album.faces.take(np.flatnonzero(example.who == who)) for example, who in chosen])
    who = np.concatenate([example.who[example.who == who] for example, who in chosen]).astype(str)
    album = Album("", replace(faces, photos=faces.ids), who, np.arange(len(who)), who, np.full(len(who), ""))
    return Example("more prints", albums[0].fold, album)


def as_portraits(family: Example) -> Example:
    """With every face in a photo of its own, so that nothing shows relatives to be two people."""
    faces = family.album.faces
    return replace(
        family, kind="portraits", album=replace(family.album, faces=replace(faces, photos=faces.ids))
    )


def _outings(
    world: World, cast: list[Someone], count: int, years: tuple[float, float], most: int = 4
) -> None:
    for year in world.rng.uniform(*years, count):
        event, born = world.photos + 1, [who for who in cast if who.birth < year]
        for _ in range(world.rng.integers(1, 5) if born else 0):
            chosen = world.rng.permutation(len(born))[: world.rng.integers(1, most + 1)]
            world.photo(year, [born[index] for index in chosen], event)


def _household(world: World, born: float, *sides: tuple[Someone, ...]) -> tuple[list, list]:
    """Two parents and their children. `sides` are the parents' own parents, where there are any."""
    rng, male, sides = world.rng, world.rng.random() < 0.5, (*sides, (), ())
    partner = world.person(
        born + rng.normal(4 * male - 2, 3), male == (rng.random() < 0.08), parents=sides[1]
    )
    couple = world.person(born, male, parents=sides[0]), partner
    children = []
    for birth in born + rng.uniform(23, 35) + np.cumsum(rng.uniform(1, 4, rng.choice([1, 2, 2, 3, 4, 5]))):
        child = world.person(birth, rng.random() < 0.5, parents=couple if rng.random() > 0.06 else ())
        world.people[-1] = child = replace(child, parents=couple)  # also if adopted
        children.append(child)
    return list(couple), children


def _family_life(world: World) -> dict[Someone, Role]:
    """Gives the roles of the household and its grandparents."""
    rng = world.rng
    sides = [(world.person(born, True), world.person(born + 3, False)) for born in rng.normal(1950, 4, 2)]
    couple, children = _household(world, 1980, *sides)
    start = children[0].birth + rng.uniform(-1, 22)
    years, count = (start, start + rng.uniform(1, 12)), rng.integers(3, 40)
    home = couple[: rng.choice([2, 2, 2, 2, 2, 1, 1, 0])] + children
    _outings(world, home, count, years)
    if len(home) > 2 and rng.random() < 0.3:  # the first is mostly behind the camera
        _outings(world, home[1:], count, years)
    if rng.random() < 0.4:  # most photos are of the children
        _outings(world, children, count, years, 2)
    if start < children[0].birth + 9 and rng.random() < 0.6:  # and grown up, after missing years
        _outings(world, home, count // 2, (children[-1].birth + 22, children[-1].birth + 26))
    circles = [*([world.stranger(start)] for _ in range(3)), *2 * [list(elders) for elders in sides]]
    circles += [[elders[rng.integers(2)]] for elders in sides]
    circles += [[world.person(rng.normal(1981, 5), rng.random() < 0.5, parents=elders)] for elders in sides]
    for elders in (*sides, (), ()):  # the households of aunts and uncles, and of friends
        heads, young = _household(world, rng.normal(1980, 4), elders)
        circles.append([*elders, *heads, *young[:2]])
    circles += [[world.person(who.birth + rng.normal(0, 2), rng.random() < 0.5)] for who in couple + children]
    sociable = rng.uniform(0.1, 0.8)
    for circle in circles:
        if rng.random() < sociable:
            hosts = children if rng.random() < 0.15 else home  # as with a babysitter
            _outings(world, hosts + circle, rng.integers(1, count // 4 + 2), years)
    roles = {who: Role.GRANDFATHER if who.male else Role.GRANDMOTHER for elders in sides for who in elders}
    roles |= {who: Role.FATHER if who.male else Role.MOTHER for who in couple}
    return roles | dict.fromkeys(children, Role.CHILD)


def _no_family(world: World) -> None:
    rng = world.rng
    shape = rng.choice(["colleagues", "colleagues", "class", "couple", "pictures"])
    if shape == "pictures":
        for _ in range(rng.integers(15, 40)):
            cast = [world.stranger(2020) for _ in range(rng.integers(1, 4))]
            for _ in range(rng.integers(1, 3)):
                world.photo(2020, cast)
        return
    births = {
        "colleagues": rng.uniform(1958, 1998, rng.integers(4, 9)),
        "class": [rng.uniform(1965, 1992), *(rng.uniform(2004, 2014) + rng.random(rng.integers(7, 16)))],
        "couple": rng.normal(rng.uniform(1955, 1995), 2, 2),
    }[shape]
    cast = [world.person(birth, index % 2 == 0) for index, birth in enumerate(births)]
    _outings(world, cast, count := rng.integers(6, 24), (2019, 2022), 8 if shape == "class" else 4)
    for _ in range(rng.integers(3)):
        _outings(world, [*cast, world.stranger(2019)], count // 5, (2019, 2022))


def with_changed_children(world: World, faces: FaceTable, truth: Truth) -> FaceTable:
    """Where the years between are missing, a child looks as unlike their adult self as real ones do."""
    ages = faces.years - np.array([truth.births[person] for person in truth.persons.tolist()])
    skips_youth = ~np.isin(truth.persons, truth.persons[(ages > 14) & (ages < 21)])
    skips_youth &= np.isin(truth.persons, truth.persons[ages >= 21])
    change = CHILDHOOD_CHANGE * world.directions(len(world.people))[truth.persons - 1]
    return replace(faces, embeddings=unit(faces.embeddings + change * (skips_youth & (ages <= 14))[:, None]))


def simulated(seed: int, models: ModelKind) -> Example:
    world = World(seed, noise=np.random.default_rng(seed).uniform(0.7, 1.5))
    roles = {who.id: role for who, role in ((_family_life if seed % 3 else _no_family)(world) or {}).items()}
    faces, truth = world.develop()
    if seed % 2 == 0:
        faces = with_changed_children(world, faces, truth)
    if seed % 4 == 0:
        faces = replace(faces, years=faces.years * np.nan)
    # Unrelated people resemble each other by chance and by background, most with the built-in models.
    common = (0.65 if models is ModelKind.BUILTIN else world.rng.uniform(0, 0.35)) * world.directions()
    chance = 0.35 * unit(world.rng.normal(size=(len(world.people), 6)).astype("f") @ world.directions(6))
    faces = replace(
        faces, embeddings=unit(faces.embeddings + common + chance[truth.persons - 1]), models=models
    )
    names = {who.id: f"{'member' if who.id in roles else 'friend'} {who.id}" for who in world.people}
    who = np.array([names[person] for person in truth.persons.tolist()])
    true_roles = np.array([roles.get(person, "") for person in truth.persons.tolist()], str)
    album = Album(str(seed), faces, who, np.arange(len(faces)), who, true_roles)
    parents = {names[person.id]: {names[parent.id] for parent in person.parents} for person in world.people}
    return Example("simulated", seed % FOLDS, album, parents)


def examples(cache: Path, every: int = 1) -> list[Example]:
    """A family and all its copies are in one fold. `every` thins out the small and the simulated families."""
    families, strangers = real_families(cache), load(cache / "strangers.npz").faces
    large = [family for family in families if family.kind != "more"]
    rng, models = np.random.default_rng(0), strangers.models
    found = large + [family for family in families if family.kind == "more"][::every]
    candid, mingling = as_candid(large, load_all(cache / "candid")), np.random.default_rng(1)
    found += candid + [mingled(example, mingling) for example in candid]
    found += [with_friends(family, families, rng) for family in families[:: 3 * every]]
    found += among_strangers(large, strangers.take(np.arange(min(len(strangers), STRANGERS))))
    for kind in ("growing", "prints"):
        albums = load_all(cache / kind)
        found += [Example(kind, number % FOLDS, album) for number, album in enumerate(albums)]
    for fold in range(FOLDS):
        prints = [example for example in found if example.kind == "prints" and example.fold == fold]
        found += [regrouped(prints, rng) for _ in range(REGROUPINGS if prints else 0)]
    found += [simulated(seed, models) for seed in range(0, SIMULATED, every)]
    return found + [as_portraits(family) for family in families[::7]]
