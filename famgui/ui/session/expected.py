"""How people will stand once a correction is stored, which takes a moment where it moves many faces."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from famgui.domain.people import Person

# It may also be given people who already have the correction.
Expected = Callable[[Mapping[int, Person]], dict[int, Person]]


def gone(leaving: Collection[int]) -> Expected:
    return lambda people: {id_: person for id_, person in people.items() if id_ not in leaving}


def merged(leaving: Collection[int], into: int) -> Expected:
    def expected(people: Mapping[int, Person]) -> dict[int, Person]:
        staying = gone(leaving)(people)
        for source in (people[id_] for id_ in leaving if id_ in people and into in people):
            target = staying[into]
            staying[into] = replace(
                target,
                name=target.name or source.name,
                cover=target.cover or source.cover,
                photos=target.photos + source.photos,
                hidden=target.hidden or source.hidden,
            )
        return staying

    return expected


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
