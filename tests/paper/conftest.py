import pytest

from famgui.domain.roles import Role
from tests.support.simulate import World


@pytest.fixture(scope="session")
def household():
    """Faces and truth of forty photos. People 1 to 5: father, mother, two children and a grandmother."""
    world = World(seed=1)
    parents = world.person(1984, True, Role.FATHER), world.person(1986, False, Role.MOTHER)
    family = [
        *parents,
        world.person(2011, True, Role.CHILD, parents),
        world.person(2015, False, Role.CHILD, parents),
        world.person(1950, False, Role.GRANDMOTHER),
    ]
    for shot in range(40):
        world.photo(2020.5, [family[index] for index in world.rng.permutation(5)[: 1 + shot % 3]], event=1)
    return world.develop()
