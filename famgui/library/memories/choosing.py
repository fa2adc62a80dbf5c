"""Chooses the pictures of each kind of memory."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from famgui.domain.ages import age_text, birth_month_is_known
from famgui.domain.dates import PhotoDate, Precision, birthday, from_seconds, span, to_seconds, to_year
from famgui.domain.kinship import Kinship
from famgui.domain.memories import Memory, MemoryKind, Slide, SlidePicture
from famgui.domain.people import Person
from famgui.i18n import _, counted, listed, ngettext

GROWN_UP = 21
PARTY_DAYS = 7  # a birthday is often celebrated on the nearest weekend
# A birth year is estimated well enough to compare ages only for someone first seen younger than this.
YOUNG_ENOUGH = 10
FILM_FRAMES, FEWEST_FRAMES, SHORTEST_FILM_YEARS = 48, 4, 2
MOST_SIDE_BY_SIDE = 5
TWINS = 0.7  # years; siblings born closer than this are not compared, being of one age in every photo


class DatedFace(NamedTuple):
    """Someone's best face of one day."""

    face: int
    photo: int
    moment: float
    day_is_known: bool
    merit: float

    @property
    def year(self) -> float:
        return to_year(from_seconds(self.moment))


class DatedPhoto(NamedTuple):
    photo: int
    moment: float
    event: int | None
    merit: float


def on_this_day(photos: Sequence[DatedPhoto], today: date, year: int, titles: Mapping[int, str]) -> Memory:
    """`photos` are of that day in that year, or of the days around it."""
    days = {from_seconds(photo.moment).strftime("%m%d") for photo in photos}
    if days == {today.strftime("%m%d")}:
        when = counted("{count} year ago today", "{count} years ago today", today.year - year)
    else:
        when = counted("{count} year ago this week", "{count} years ago this week", today.year - year)
    event = Counter(photo.event for photo in photos).most_common(1)[0][0]
    count = ngettext("{count} photo", "{count} photos", len(photos)).format(count=len(photos))
    return Memory(
        MemoryKind.ON_THIS_DAY,
        when,
        " · ".join(filter(None, (titles.get(event or 0), count))),
        (),
        tuple(Slide((SlidePicture(photo.photo),)) for photo in photos),
        (SlidePicture(max(photos, key=attrgetter("merit")).photo),),
    )


def growing_up(person: Person, dated_faces: Sequence[DatedFace]) -> Memory | None:
    """The best face of each stretch of time. Stretches are shorter in the years when a child changes fast."""
    if not dated_faces or dated_faces[-1].year - dated_faces[0].year < SHORTEST_FILM_YEARS:
        return None
    start = min(person.birth_year or dated_faces[0].year, dated_faces[0].year)
    growth = [(dated.year - start + 1) ** 0.5 for dated in dated_faces]
    stretches = defaultdict(list)
    for dated, grown in zip(dated_faces, growth, strict=True):
        stretches[round((FILM_FRAMES - 1) * (grown - growth[0]) / (growth[-1] - growth[0]))].append(dated)
    chosen = [max(stretch, key=attrgetter("merit")) for stretch in stretches.values()]
    if len(chosen) < FEWEST_FRAMES:
        return None
    slides = tuple(
        Slide((SlidePicture(each.photo, each.face),), _year_and_age(person, each)) for each in chosen
    )
    is_young = person.birth_year is not None and chosen[0].year - person.birth_year < GROWN_UP - 5
    title = _("{name} growing up") if is_young else _("{name} through the years")
    cover = tuple(slides[at].pictures[0] for at in (0, -1))
    return Memory(
        MemoryKind.GROWING_UP, title.format(name=person.label), _years(chosen), (person.id,), slides, cover
    )


def birthdays(person: Person, dated_faces: Sequence[DatedFace]) -> Memory | None:
    """Needs the day of birth: a guess would show the wrong day."""
    if not person.birth_given or person.birth_given.count("-") < 2:
        return None
    born, slides, chosen = span(person.birth_given)[0], [], []
    for age in range(GROWN_UP + 1):
        day = birthday(born, age)
        start, end = (day + timedelta(days) for days in (-PARTY_DAYS if age else 0, PARTY_DAYS + 1))
        near = [each for each in _between(dated_faces, start, end) if each.day_is_known]
        if near:
            chosen.append(best := min(near, key=lambda each: abs((from_seconds(each.moment) - day).days)))
            caption = _("Turning {age}").format(age=age) if age else _("Just born")
            slides.append(Slide((SlidePicture(best.photo),), f"{caption} · {day.year}"))
    if len(slides) < 2:
        return None
    title = _("{name}’s birthdays").format(name=person.label)
    cover = tuple(SlidePicture(each.photo, each.face) for each in (chosen[0], chosen[-1]))
    return Memory(MemoryKind.BIRTHDAYS, title, _years(chosen), (person.id,), tuple(slides), cover)


def same_ages(
    people: Mapping[int, Person], dated_faces: Mapping[int, Sequence[DatedFace]], kinship: Kinship
) -> Iterator[Memory]:
    """For each row of siblings, and each parent with each child."""
    by_age = {
        id_: ages for id_, person in people.items() if (ages := _by_age(person, dated_faces.get(id_, ())))
    }
    rows = {frozenset({id_} | kinship.siblings(id_) & by_age.keys()) for id_ in by_age}
    groups = [_named_if_enough(row, people) for row in rows if not any(row < other for other in rows)]
    groups += [frozenset((id_, child)) for id_ in by_age for child in kinship.children[id_] & by_age.keys()]
    for group in sorted(set(groups), key=lambda group: (-len(group), sorted(group))):
        eldest_first = sorted((people[id_] for id_ in group), key=lambda person: person.birth_year or 0)
        apart = (eldest_first[-1].birth_year or 0) - (eldest_first[0].birth_year or 0)
        if apart > TWINS and (memory := _side_by_side(eldest_first, by_age)):
            yield memory


def _named_if_enough(siblings: frozenset[int], people: Mapping[int, Person]) -> frozenset[int]:
    """Leaves out unnamed siblings once two are named: an unnamed one is often a duplicate of those."""
    named = frozenset(id_ for id_ in siblings if people[id_].name)
    return named if len(named) > 1 else siblings


def _by_age(person: Person, dated_faces: Sequence[DatedFace]) -> dict[int, DatedFace]:
    """For each age, a good face near the middle of that year of life."""
    born = person.birth_year
    if (
        born is None
        or not dated_faces
        or not (person.birth_given or dated_faces[0].year - born < YOUNG_ENOUGH)
    ):
        return {}
    years = defaultdict(list)
    for dated in dated_faces:
        if (age := dated.year - born) >= 0:
            years[int(age)].append((dated.merit - abs(age % 1 - 0.5) / (1 + age / 2), dated))
    return {age: max(theirs)[1] for age, theirs in years.items()}


def _side_by_side(group: Sequence[Person], by_age: Mapping[int, Mapping[int, DatedFace]]) -> Memory | None:
    slides, shown = [], set()
    for age in sorted({age for person in group for age in by_age[person.id]}):
        there = [person for person in group if age in by_age[person.id]][:MOST_SIDE_BY_SIDE]
        if len(there) > 1:
            shown.update(there)
            faces = ((person, by_age[person.id][age]) for person in there)
            pictures = tuple(
                SlidePicture(at.photo, at.face, f"{p.label} · {int(at.year)}") for p, at in faces
            )
            slides.append(Slide(pictures, _same_age_text(age, all(map(birth_month_is_known, there)))))
    if not slides:
        return None
    *others, last = (person.label for person in group if person in shown)
    title = listed([*others, last])
    several = counted("Side by side at {count} age", "Side by side at {count} ages", len(slides))
    cover = max(slides, key=lambda slide: len(slide.pictures)).pictures[:2]
    people = tuple(person.id for person in group if person in shown)
    subtitle = several if len(slides) > 1 else slides[0].caption
    return Memory(MemoryKind.SAME_AGE, title, subtitle, people, tuple(slides), cover)


def _between(dated_faces: Sequence[DatedFace], start: datetime, end: datetime) -> Sequence[DatedFace]:
    low, high = (bisect_left(dated_faces, to_seconds(at), key=attrgetter("moment")) for at in (start, end))
    return dated_faces[low:high]


def _same_age_text(age: int, is_exact: bool) -> str:
    if not age:
        return _("As babies")
    return (_("At {age}") if is_exact else _("At about {age}")).format(age=age)


def _year_and_age(person: Person, dated: DatedFace) -> str:
    """The age only where the birth is given, as a film is passed on without famgui's question marks."""
    date = PhotoDate(from_seconds(dated.moment), Precision.DAY if dated.day_is_known else Precision.YEAR)
    age = age_text(person, date) if person.birth_given else ""
    return f"{date.moment.year} · {age}" if age else str(date.moment.year)


def _years(dated_faces: Sequence[DatedFace]) -> str:
    return "–".join(str(from_seconds(dated_faces[at].moment).year) for at in (0, -1))
