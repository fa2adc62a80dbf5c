"""People as the fronts show them: each with the word that they are called by."""

from famgui.catalog import people
from famgui.catalog.sql import Db
from famgui.domain.people import Person
from famgui.domain.person_words import with_words


def everyone(db: Db) -> list[Person]:
    """A word depends on the whole family, which `people.read` spares corrections from working out."""
    return with_words(people.read(db), people.ties(db), people.household(db))
