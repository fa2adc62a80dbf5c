"""How far each kind of correction travels, and which values a file may state for it.

All else follows from the kind's table: what a row refers to, which columns are its key, and their types.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.tables import Table
from famgui.domain.dates import Precision, span, to_seconds
from famgui.domain.edits import LARGEST_ANGLE
from famgui.domain.family_file import Reach
from famgui.domain.names import NameKind
from famgui.domain.people import PersonKind
from famgui.domain.roles import Role, TieKind, Wording
from famgui.domain.text import tidy
from famgui.library.correct.common import LONGEST_NAME
from famgui.library.correct.names import LONGEST_NOTE
from famgui.library.correct.photos import EARLIEST, LATEST

Check = Callable[[Any], Any]  # returns the value to store, or raises ValueError or TypeError
LARGEST_ID = 2**53


def line(value: Any) -> str:
    """Longer ones come from other programs' tags, and are cut."""
    return tidy(value[:LONGEST_NAME])


def lines(value: Any) -> str:
    return "\n".join(map(tidy, value[:LONGEST_NOTE].splitlines())).strip()


def _between(kinds: tuple[type, ...], least: float, most: float, value: Any) -> Any:
    if type(value) not in kinds or not least <= value <= most:
        raise ValueError(value)
    return value


def whole(least: int, most: int) -> Check:
    return partial(_between, (int, bool), least, most)


def real(least: float, most: float) -> Check:
    return partial(_between, (int, float), least, most)


def one_of(choices: Iterable[str]) -> Check:
    def check(value: Any) -> str:
        if value not in allowed:
            raise ValueError(value)
        return value

    allowed = set(choices)
    return check


def maybe(check: Check) -> Check:
    return lambda value: None if value is None else check(value)


def _life_date(value: Any) -> str:
    return span(line(value))[0].isoformat()[: 4 + 3 * value.count("-")]


any_id = whole(-LARGEST_ID, LARGEST_ID)
fraction = real(0, 1)
_BY_TYPE: dict[str, Check] = {"TEXT": line, "INTEGER": whole(0, 1), "REAL": fraction}


@dataclass(frozen=True)
class Rule:
    reach: Reach
    asks: bool = False  # whether a difference is worth a question. Otherwise the owner's just stays
    checks: Mapping[str, Check] = field(default_factory=dict)  # by column, in place of that for its type
    words: tuple[str, ...] = ()  # the columns of free text, which must not name a hidden person
    loose: tuple[str, ...] = ()  # the columns in which two rows may differ and still state the same

    def checks_for(self, shape: Table) -> list[Check]:
        return [
            self.checks.get(name) or (any_id if name in shape.parents else _BY_TYPE[kind])
            for name, kind in shape.types.items()
        ]


_shared, _exported = partial(Rule, Reach.RELATIVES), partial(Rule, Reach.EXPORT)
_personal, _STAYS = partial(Rule, Reach.OWNER), Rule(Reach.NOWHERE)
_ROLE = one_of([*Role, ""])

RULES = {
    Correction.NAME: _shared(),
    Correction.OTHER_NAME: _shared(checks={"kind": one_of(NameKind)}, words=("name",), loose=("kind",)),
    Correction.KIND: _shared(checks={"kind": one_of(PersonKind)}),
    Correction.ROLE: _shared(True, {"role": _ROLE}),
    Correction.BIRTH: _shared(True, {"date": _life_date}),
    Correction.DEATH: _shared(True, {"date": _life_date}),
    Correction.PORTRAIT: _shared(),
    Correction.WORDING: _shared(checks={"wording": one_of(Wording)}),
    Correction.DIFFERENT: _shared(),
    Correction.TIE: _shared(True, {"kind": one_of(TieKind)}),
    Correction.FACE_LABEL: _shared(True, {"label": one_of(Label), "person": maybe(any_id)}, loose=("label",)),
    Correction.REJECTION: _shared(True),
    Correction.DATE: _shared(
        True,
        {
            "moment": maybe(real(to_seconds(EARLIEST), to_seconds(LATEST))),
            "precision": maybe(one_of(Precision)),
        },
    ),
    Correction.CAPTION: _shared(True, {"caption": lines}, ("caption",)),
    Correction.TITLE: _shared(True, words=("title",)),
    Correction.KEYWORD: _shared(words=("keyword",)),
    Correction.FAVOURITE: _shared(),
    Correction.RATING: _shared(checks={"stars": whole(0, 5)}),
    Correction.ROTATION: _shared(checks={"turns": whole(0, 3)}),
    Correction.EDIT: _shared(
        checks={"angle": real(-LARGEST_ANGLE, LARGEST_ANGLE)}
        # A straightened box may reach beyond the upright picture.
        | dict.fromkeys(("x", "y"), real(-1, 1))
        | dict.fromkeys(("width", "height"), real(1e-5, 2))
    ),
    Correction.OWN_EVENT: _shared(checks={"id": any_id, "title": maybe(line)}, words=("title",)),
    Correction.EVENT_PHOTO: _shared(),
    Correction.ALBUM: _shared(checks={"id": any_id}, words=("title",)),
    Correction.ALBUM_PHOTO: _shared(
        checks={"rank": real(-LARGEST_ID, LARGEST_ID)}, loose=("rank", "is_cover")
    ),
    # A relative gets only the people in the photos, no notes on them, and no locations.
    Correction.ADDED_PERSON: _exported(),
    Correction.NOTE: _exported(checks={"note": lines}, words=("note",)),
    Correction.PLACE: _exported(True, {"place": maybe(whole(0, 2**31 - 1))}),
    Correction.PRINT: _exported(checks={"number": whole(0, 1000)}),  # a relative gets each as a picture
    Correction.WHOLE_PHOTO: _exported(),
    Correction.UNSTACKED: _exported(),
    Correction.BEST_VERSION: _exported(),
    Correction.EVENT_COVER: _exported(),
    # These say how the owner sees the library, not what is so.
    Correction.ME: _personal(),
    Correction.HOUSEHOLD: _personal(),
    Correction.OTHER_ROLE: _personal(checks={"household": whole(1, LARGEST_ID), "role": one_of(Role)}),
    Correction.DENIED_ROLE: _personal(checks={"role": one_of(Role)}),
    Correction.HIDDEN: _personal(),
    Correction.FORMER_NAME: _personal(words=("name",)),
    Correction.CIRCLE: _personal(checks={"id": any_id}, words=("title",)),
    Correction.CIRCLE_MEMBER: _personal(checks={"circle": maybe(any_id)}),
    Correction.TRUSTED: _personal(),
    Correction.ARCHIVE: _personal(),
    Correction.ARCHIVED_VERSION: _personal(),
    Correction.SEARCH: _personal(checks={"query": lines}, words=("title", "query")),
    Correction.DRAWN: _STAYS,  # a library draws any face of the file that it has not found itself
    Correction.BINNED_DETAILS: _STAYS,  # the copies state them
    Correction.FORMER_PRINT: _STAYS,  # it is in no view
    Correction.EXCLUDED_FOLDER: _STAYS,  # a path
    # Each library's own records of what came from elsewhere.
    Correction.BROUGHT_ALBUM: _STAYS,
    Correction.BROUGHT_ALBUM_PHOTO: _STAYS,
    Correction.LASTING_ID: _STAYS,  # in the file's lists of people and albums
    Correction.RENDITION: _STAYS,  # in the file's list of photos
    Correction.RECEIVED_FILE: _STAYS,
    Correction.RECEIVED: _STAYS,
    Correction.DISAGREEMENT: _STAYS,
}


def travelling(reach: Reach) -> list[Correction]:
    """The kinds that go at least that far. Each comes after those that it refers to."""
    return [kind for kind in Correction if RULES.get(kind, _STAYS).reach >= reach]
