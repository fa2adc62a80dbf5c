"""Numbers, sizes, lists, dates and countries, as Babel writes them.

This is a door: Babel loads on first use, and English numbers do without it.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

from famgui.i18n.choice import ENGLISH, current, language
from famgui.i18n.language import spellings
from famgui.i18n.text import maker

if TYPE_CHECKING:
    from babel import Locale

_UNITS = ("byte", "kilobyte", "megabyte", "gigabyte", "terabyte")


@cache
def locale_of(code: str) -> "Locale":
    from babel import Locale

    return Locale.parse(language(code).locale)


@cache
def _separators(code: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord(","): get_group_symbol(locale_of(code)), ord("."): get_decimal_symbol(locale_of(code))}


def with_separators(digits: str) -> str:
    """Of a number as Python writes it."""
    is_plain = current() == ENGLISH or digits.isdigit()
    return digits if is_plain else digits.translate(_separators(current()))


@maker
def _number(value: float, decimals: int) -> str:
    return with_separators(f"{value:,.{decimals}f}")


def number(value: float, decimals: int = 0) -> str:
    """For a number that stands alone. In a message, `{count:,}` and `{score:.1f}` follow the language."""
    return _number(float(value), decimals)


@maker
def percent(share: float) -> str:
    if current() == ENGLISH:
        return f"{share:.0%}"
    from babel.numbers import format_percent

    return format_percent(float(share), locale=locale_of(current()))


@maker
def _file_size(size: int, decimals: int) -> str:
    from babel.units import format_unit

    power = max(1, min((len(str(size)) - 1) // 3, len(_UNITS) - 1))
    unit, digits = f"digital-{_UNITS[power]}", "#,##0" + ".0" * decimals
    return format_unit(
        max(size, 1000 * bool(size)) / 1000**power, unit, "short", digits, locale_of(current())
    )


def file_size(size: float, rough: bool = False) -> str:
    return _file_size(int(size), int(size >= (10**9 if rough else 10**6)))


@maker
def _listed(items: list[str], either: bool) -> str:
    from babel.lists import format_list

    return format_list(items, "or" if either else "standard", locale_of(current()))


def listed(items: Iterable[str], either: bool = False) -> str:
    """Ann, Bob and Carl; or with `either`, Ann, Bob or Carl."""
    items = list(items)
    return items[0] if len(items) == 1 else _listed(items, either)


@maker
def day_text(moment: datetime) -> str:
    from babel.dates import format_date

    return format_date(moment, "long", locale_of(current()))


@maker
def month_text(moment: datetime) -> str:
    """With its year."""
    from babel.dates import format_skeleton

    return format_skeleton("yMMMM", moment, locale=locale_of(current()))


@maker
def minute_text(moment: datetime) -> str:
    return f"{day_text(moment)}, {moment:%H:%M}"


@maker
def days_text(first: datetime, last: datetime) -> str:
    """Without repeating the month or the year."""
    from babel.dates import format_interval

    if first.date() == last.date():
        return day_text(last)
    text = format_interval(first.date(), last.date(), "yMMMd", locale=locale_of(current()))
    text = " ".join(text.split())  # many fonts lack Babel's thin spaces
    return re.sub(r"^([0-9]+) – ", r"\1–", text)


@maker
def season_text(season: str, year: int) -> str:
    dates = language(current()).dates
    return dates.season.format(season=spellings(dates.seasons[season])[0], year=year)


@maker
def about_text(year: int) -> str:
    return spellings(language(current()).dates.about)[0].format(year=year)


@cache
def month_names(code: str, width: str = "wide") -> dict[int, str]:
    return dict(locale_of(code).months["stand-alone"][width])


@cache
def _country_codes() -> dict[str, str]:
    names = locale_of(ENGLISH).territories.items()
    found = {name.replace("&", "and").replace("St ", "Saint "): code for code, name in names}
    return found | {
        **{"Turkey": "TR", "Hong Kong": "HK", "Macao": "MO", "Ivory Coast": "CI", "Vatican": "VA"},
        **{"Cabo Verde": "CV", "Palestinian Territory": "PS", "Reunion": "RE", "U.S. Virgin Islands": "VI"},
        **{"Democratic Republic of the Congo": "CD", "Republic of the Congo": "CG"},
    }


@maker
def country_name(in_english: str) -> str:
    """One that Babel spells otherwise stays English."""
    if current() == ENGLISH:
        return in_english
    return locale_of(current()).territories.get(_country_codes().get(in_english), in_english)


@maker
def place_name(in_english: str, country: str) -> str:
    """Of a town, a region or the country itself."""
    if in_english == country:
        return country_name(country)
    return language(current()).places.get(country, {}).get(in_english, in_english)
