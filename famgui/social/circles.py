"""The graph's circles once the user's corrections are applied, and a title for each that no other has."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from famgui.domain.people import Person
from famgui.domain.social import FAMILY_CIRCLE, Circle, StatedCircles
from famgui.domain.text import name_key
from famgui.i18n import _


def corrected(
    found: Iterable[Sequence[int]], family: Collection[int], stated: StatedCircles, people: Sequence[int]
) -> list[Circle]:
    """Without titles. The family's is first, then the largest; each has its people in the order of `people`.

    Newcomers join a circle that the user named if most of their company was in it then. Someone whom the
    user moved brings nobody along.
    """
    circle_of: dict[int, int | None] = dict.fromkeys(family, FAMILY_CIRCLE)
    guessed = []
    for group in found:
        staying = [who for who in group if who not in family and who not in stated.moved]
        votes = Counter(stated.circle_of[who] for who in staying if who in stated.circle_of)
        if votes and 2 * votes.most_common(1)[0][1] >= len(staying):
            circle_of |= dict.fromkeys(staying, votes.most_common(1)[0][0])
        elif len(free := {who for who in staying if who not in stated.circle_of}) > 1:
            guessed.append(Circle(tuple(filter(free.__contains__, people)), ""))
    circle_of |= stated.circle_of
    ids = {id_ for who in people if (id_ := circle_of.get(who)) is not None}
    fixed = [Circle(tuple(who for who in people if circle_of.get(who) == id_), "", id_) for id_ in ids]
    return sorted(
        fixed + guessed, key=lambda each: (each.id != FAMILY_CIRCLE, -len(each.people), min(each.people))
    )


def titled(
    circles: Sequence[Circle],
    stated: StatedCircles,
    people: Mapping[int, Person],
    occasion: Callable[[Sequence[int]], str],
) -> Iterator[Circle]:
    """`occasion` says what most meetings of those people are called. Two circles may meet at the same."""
    taken = set(map(name_key, stated.titles.values()))
    for circle in circles:
        if circle.id is None or not (title := stated.titles.get(circle.id)):
            title = _("Family") if circle.id == FAMILY_CIRCLE else occasion(circle.people)
            name = next(filter(None, (people[who].name for who in circle.people)), None)
            if title and name and name_key(title) in taken - {name_key(_("Family"))}:
                title = _("{occasion} with {name}").format(occasion=title, name=name)
            title = "" if name_key(title) in taken else title
            taken.add(name_key(title))
        yield circle._replace(title=title)
