"""Simulated libraries in which it is known who was with whom."""

import shutil
from collections import defaultdict

import numpy as np
import pytest

from famgui.domain.roles import Role
from famgui.library.library import Library
from tests.support.libraries import OCCASIONS, make_library
from tests.support.simulate import World

BIRTHS = {"Dad": 1975, "Mum": 1977, "Mia": 2005, "Tom": 2008, "Gran": 1950, "Coach": 1985, "Pal": 2008}
ROLES = {
    "Dad": Role.FATHER,
    "Mum": Role.MOTHER,
    "Mia": Role.CHILD,
    "Tom": Role.CHILD,
    "Gran": Role.GRANDMOTHER,
}
ROLES |= {"Coach": Role.FRIEND, "Pal": Role.FRIEND}
MALE = {"Dad", "Tom", "Coach", "Pal"}
BIRTHDAY, CHRISTMAS, HIKING = (OCCASIONS.index(title) for title in ("Birthday", "Christmas", "Hiking"))


def _developed(world, occasions):
    """`make_library` titles an event by the remainder of its number."""
    table, truth = world.develop()
    table.events[:] = table.events * len(OCCASIONS) + np.array(occasions)[table.events - 1]
    return table, truth


def family_library(folder):
    """Seven named people over six years. `library.ids` maps each name to the person.

    Gran comes each Christmas, and Coach and Pal go hiking with Tom. Dad took all the photos of the last
    Christmas, so he is in none. Gran and Coach share one photo, in 2015, and no other.
    """
    world, occasions = World(), []
    cast = {name: world.person(birth, name in MALE) for name, birth in BIRTHS.items()}

    def event(year, occasion, *photos):
        occasions.append(occasion)
        for hour, names in zip((0, 0.5, 3, 3.5), photos, strict=False):
            world.photo(year + hour / 8766, [cast[name] for name in names.split()], len(occasions))

    for year in range(2015, 2021):
        event(year + 0.3, BIRTHDAY, "Mia Tom", "Mum Dad Mia Tom", "Mia")
        event(year + 0.6, HIKING, "Tom Pal Coach", "Pal Tom", *["Coach Gran"] * (year == 2015))
        event(year + 0.98, CHRISTMAS, "Gran Mia", "Mum Gran Tom", "Mia Tom", "Mum" + " Dad" * (year < 2020))
    library = make_library(folder, simulated=_developed(world, occasions))
    faces = _faces_of_each(library)
    library.ids = {
        name: library.correct.assign_name(faces[who.id], name).person for name, who in cast.items()
    }
    for name, role in ROLES.items():
        library.correct.role([library.ids[name]], role)
    library.inference.after_scan()
    return library


def crowded_library(folder, people, faces, **options):
    """A household of four, and circles of others who each meet it on their own kind of occasion."""
    world, occasions = World(noise=0.5), []
    rng = world.rng
    parents = world.person(1975, True, Role.FATHER), world.person(1977, False, Role.MOTHER)
    home = [*parents, *(world.person(birth, birth > 2005, Role.CHILD, parents) for birth in (2004, 2007))]
    circles = [[]]
    while (left := people - len(world.people)) > 0:
        born = rng.choice([1950, 1976, 2004, 2007])
        size = min(left, rng.integers(4, 20))
        circles.append(
            [world.person(born + rng.normal(0, 2), rng.random() < 0.5, Role.FRIEND) for _ in range(size)]
        )
    while len(world.shots) < faces:
        # Every circle in turn, and in between the household alone or with those it sees most.
        turn, between = divmod(len(occasions), 2)
        number = (rng.geometric(0.4) - 1 if between else turn) % len(circles)
        occasions.append(number % len(OCCASIONS))
        present, year = [*home, *circles[number]], rng.uniform(2011, 2025)
        appeal = np.array([3 if who in home else 1 for who in present])
        for shot in range(2 * len(present)):
            size = min(rng.geometric(0.4), len(present))
            chosen = rng.choice(present, size, replace=False, p=appeal / appeal.sum())
            world.photo(year + shot * 5e-6, list(chosen), len(occasions))
    library = make_library(folder, simulated=_developed(world, occasions), **options)
    # Exactly that many people, whatever inference made of them.
    for theirs in _faces_of_each(library).values():
        library.correct.split(theirs)
    library.inference.after_scan()
    return library


def _faces_of_each(library):
    faces = defaultdict(list)
    for face, person in library.truth.items():
        faces[person].append(face)
    return faces


@pytest.fixture(scope="session")
def first_family(tmp_path_factory):
    with family_library(tmp_path_factory.mktemp("family")) as library:
        return library.folder, library.ids


@pytest.fixture
def library(first_family, tmp_path):
    """A test's own copy of `family_library`."""
    folder, ids = first_family
    shutil.copytree(folder, tmp_path / "library")
    with Library(tmp_path / "library") as library:
        library.ids = ids
        yield library
