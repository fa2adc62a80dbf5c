"""How old someone was in a photo, as exactly as is known."""

from datetime import datetime

from famgui.domain.dates import span, to_year
from famgui.domain.people import Person
from famgui.i18n import _, ngettext

MONTHS_COUNT_UNTIL = 24


def age_text(person: Person, taken: datetime | None) -> str:
    if taken is None or person.birth_year is None:
        return ""
    if not person.birth_given or "-" not in person.birth_given:
        years = to_year(taken) - person.birth_year
        if years < -1:
            return ""
        return _("about {age}").format(age=int(years)) if years >= 1 else _("a baby")
    born = span(person.birth_given)[0]
    months = (taken.year - born.year) * 12 + taken.month - born.month - (taken.day < born.day)
    if months < 1:
        return _("newborn") if months == 0 else ""
    if months < MONTHS_COUNT_UNTIL:
        return ngettext("{count} month", "{count} months", months).format(count=months)
    return _("age {age}").format(age=months // 12)
