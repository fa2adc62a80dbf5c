"""How old someone was in a photo, in words. Every page, film and export says it this way."""

from famgui.domain.dates import PhotoDate, Precision, span, to_year
from famgui.domain.people import Person
from famgui.i18n import _, ngettext, pgettext

IN_MONTHS_UNTIL = 24
LARGEST_ERROR = 1  # years by which a photo may come before a vague birth, and still show a baby


def birth_month_is_known(person: Person) -> bool:
    return "-" in (person.birth_given or "")


def age_text(person: Person, date: PhotoDate | None) -> str:
    """Exact, such as "age 3" or "7 months", if both dates are known to the month. Otherwise "about 3"."""
    if date is None or person.birth_year is None:
        return ""
    taken, month_is_known = date.moment, date.precision in (Precision.MONTH, Precision.DAY, Precision.SECOND)
    if not (person.birth_given and birth_month_is_known(person) and month_is_known):
        years = to_year(taken) - person.birth_year
        if years < -LARGEST_ERROR:
            return ""
        return pgettext("age in years", "about {age}").format(age=int(years)) if years >= 1 else _("a baby")
    born = span(person.birth_given)[0]
    months = (taken.year - born.year) * 12 + taken.month - born.month - (taken.day < born.day)
    if months < 1:
        return _("newborn") if months == 0 else ""
    if months < IN_MONTHS_UNTIL:
        return ngettext("{count} month", "{count} months", months).format(count=months)
    return pgettext("age in years", "age {age}").format(age=months // 12)
