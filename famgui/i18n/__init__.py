"""Text for users, in their language.

    _("Rename {name}").format(name=name)
    ngettext("{count:,} photo", "{count:,} photos", count).format(count=count)
    pgettext("verb", "Archive")

A message is a literal, whole sentence with named placeholders. A comment above it that starts with
`Translators:` goes into the catalogue. The result is for showing: never compare, lower-case or store it.
"""

from collections.abc import Iterable
from gettext import NullTranslations

_translation = NullTranslations()
_ = _translation.gettext
ngettext = _translation.ngettext
pgettext = _translation.pgettext
npgettext = _translation.npgettext


def listed(items: Iterable[str]) -> str:
    """Ann, Bob and Carl."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def number(value: float, decimals: int = 0) -> str:
    """For a number that stands alone. In a message, `{count:,}` and `{score:.1f}` follow the language."""
    return f"{value:,.{decimals}f}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def file_size(size: float) -> str:
    power = min(4, (len(str(int(size))) - 1) // 3)
    scaled = size / 1000**power
    return f"{number(scaled, int(power > 0 and scaled < 10))} {('B', 'kB', 'MB', 'GB', 'TB')[power]}"
