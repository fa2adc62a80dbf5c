"""The households of a family, any of which can be the one in view."""

from typing import NamedTuple

from famgui.domain.people import Person
from famgui.library.kin import FamilyView


class HouseholdChoice(NamedTuple):
    parents: list[Person]  # choosing the first puts this household in view
    in_view: bool


def households(view: FamilyView) -> list[HouseholdChoice]:
    """Those with a parent and a child in the photos, the most photographed first."""
    seen = {id_: person for id_, person in view.shown.items() if person.photos}
    current = view.kinship.household(view.household).parents if view.household else None
    found: dict[frozenset[int], list[Person]] = {}
    for person in sorted(seen.values(), key=lambda each: -each.photos):
        if not seen.keys().isdisjoint(view.kinship.children[person.id]):
            parents = view.kinship.household(person.id).parents
            found.setdefault(
                parents, [person, *(seen[id_] for id_ in sorted(parents - {person.id}) if id_ in seen)]
            )
    return [HouseholdChoice(people, parents == current) for parents, people in found.items()]
