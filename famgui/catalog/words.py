"""People as the fronts show them: each with the word that they are called by."""

from dataclasses import replace

from famgui.catalog import people
from famgui.catalog.sql import Db
from famgui.domain.people import Person
from famgui.domain.person_words import with_words


def everyone(db: Db, by_looks: bool = True) -> list[Person]:
    """A word depends on the whole family, which `people.read` spares corrections from working out.

    Exports do not go `by_looks`, and so say "Child" where the window guesses "Son".
    """
    found = people.read(db) if by_looks else [replace(person, male=None) for person in people.read(db)]
    return with_words(found, people.ties(db), people.household(db))
