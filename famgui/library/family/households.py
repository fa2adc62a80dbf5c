"""The households of a family, any of which can be the one in view."""

from typing import NamedTuple

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.library.family.kin import FamilyView


class HouseholdChoice(NamedTuple):
    parents: list[Person]  # those with a name; choosing the first puts this household in view
    in_view: bool

    @property
    def title(self) -> str:
        return " & ".join(person.name.split()[0] for person in self.parents if person.name) or _(
            "This family"
        )


def households(view: FamilyView) -> list[HouseholdChoice]:
    """Those with a named parent and a child in the photos, the most photographed first.

    The one in view is among them also if nobody in it has a name yet, and then lists one parent.
    """
    seen = {id_: person for id_, person in view.shown.items() if person.photos}
    current = view.kinship.household(view.household).parents if view.household else None
    found: dict[frozenset[int], list[Person]] = {}
    for person in sorted(seen.values(), key=lambda each: -each.photos):
        if not seen.keys().isdisjoint(view.kinship.children[person.id]):
            parents = view.kinship.household(person.id).parents
            found.setdefault(
                parents, [person, *(seen[id_] for id_ in sorted(parents - {person.id}) if id_ in seen)]
            )
    # A nameless parent's household would be offered under their partner's name, who heads another.
    return [
        HouseholdChoice(named or people[:1], parents == current)
        for parents, people in found.items()
        for named in [[person for person in people if person.name]]
        if parents == current or (named and view.kinship.household(named[0].id).parents == parents)
    ]
