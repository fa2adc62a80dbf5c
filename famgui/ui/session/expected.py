"""Who will be gone or hidden once a correction is stored, so that views need not wait for it.

Merging or dismissing someone who is in 30,000 photos takes 0.4 to 0.7 s to store.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from famgui.domain.people import Person

# It may also be given people who already have the correction.
Expected = Callable[[Mapping[int, Person]], dict[int, Person]]


def gone(leaving: Collection[int]) -> Expected:
    return lambda people: {id_: person for id_, person in people.items() if id_ not in leaving}


def hidden(chosen: Collection[int]) -> Expected:
    return lambda people: {
        id_: replace(person, hidden=True) if id_ in chosen else person for id_, person in people.items()
    }


def undone(expected: Expected, before: Mapping[int, Person]) -> Expected:
    """Puts back those whom the correction changed, each in their place."""
    after = expected(before)
    changed = {id_: person for id_, person in before.items() if after.get(id_) is not person}

    def restored(people: Mapping[int, Person]) -> dict[int, Person]:
        now = {**people, **changed}
        return {id_: now[id_] for id_ in (*before, *now) if id_ in now}

    return restored
