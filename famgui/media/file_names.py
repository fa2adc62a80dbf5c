"""What a file's name tells: its date, and whether it is a screenshot."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from famgui.media.moments import FIRST_DIGITAL_YEAR, Dated, from_parts, from_timestamp

Parts = tuple[str | None, ...]  # as `from_parts` takes them

# English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTH_NAMES = (
    "january jan januar janvier enero gennaio januari janeiro",
    "february feb februar février febrero febbraio februari fevereiro",
    "march mar märz mars marzo maart março",
    "april apr avril abril aprile",
    "may mai mayo maggio mei maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: str(month) for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR = r"(?P<year>(?:18[4-9]|19\d|20\d)\d)"
_MONTH = rf"(?<![^\W\d_])(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
# 140322, 063000139, at 2.03.22 PM, 14h03m22s
_CLOCK = (
    r"(?:(?:[-_ t]|, |,? [a-zà]{1,5} )?(?P<hour>\d\d|\d(?=[.]))(?P<mark>[-_.:h]?)(?P<minute>\d\d)"
    r"(?:(?:(?P=mark)|m)(?P<second>\d\d)(?:\d{3})?|(?<=[.:h]\d\d))(?:\W(?P<half>[ap])m)?)?"
)
# The most precise first.
_PATTERNS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR}(?P<gap>[-_. ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d){_CLOCK}",
        rf"{_YEAR}(?P<gap>[-.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?){_CLOCK}",
        rf"{_YEAR}[年년] ?(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日일])?\d*",
        rf"(?P<first>\d\d?)(?P<gap>[-.]|(?<=\d\d)_(?=\d\d))(?P<other>\d\d?)(?P=gap){_YEAR}{_CLOCK}",
        rf"{_MONTH}[-_ ]?{_DAY}(?:, ?|[-_ ]){_YEAR}{_CLOCK}",
        rf"{_DAY}(?:[-_ ]| de | of )?{_MONTH}(?:[-_ ]|, | de )?{_YEAR}{_CLOCK}",
        rf"{_YEAR}[-_ ]{_MONTH}(?:[-_ ](?P<day>\d\d))?(?![^\W\d_])",
        rf"{_MONTH}(?:[-_ ]|, | de )?{_YEAR}",
        rf"(?:^|(?<= )){_YEAR}[-.](?P<month>0[1-9]|1[0-2])(?=$|[ _]|-[^\W\d])",
    )
]
# Three pairs of digits, of which one is the year.
_SHORT_DATE = re.compile(
    rf"(?<![\d.])(?<!\d-)(?P<a>\d\d)(?P<gap>[-._]?)(?P<b>\d\d)(?P=gap)(?P<c>\d\d)(?!\d){_CLOCK}(?!\d)"
)
_IN_UTC = re.compile(r"pxl_\d{8}_\d{9}")  # a Pixel's; other phones name files by the local time
# A lone year counts only among words, since cameras and scanners number their files past 1900.
_LONE_YEAR = re.compile(rf"^{_YEAR}[-_ ]+[^\W\d_]{{3}}|[^\W\d_]{{3}},? \(?(?P<last>(?:19|20)\d\d)\)?(?: |$)")
_NUMBERED = re.compile(
    r"\b(img|image|dsc\w?|pict?|picture|photo|foto|bild|scan|slide|frame|page|untitled)[-_ ]*\(?\d{4}"
)

# Hashes, and the serial numbers that Facebook, Instagram, Flickr and picture agencies name downloads by.
_SERIALS = re.compile(
    r"\d+(?:_\d+){2,4}_[abnoqst](?![a-z])|\d{8,}_[0-9a-f]{10}(?![0-9a-z])|(?:\d+_)+\d{15,}(?:_\d+)*"
    r"|(?:stock|images|photos|pexels-photo|dreamstime_\w+|fotolia)[-_]\d{8}(?![-_]?\d{6})"
    r"|(?=\d*[a-f])[0-9a-f]{12,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}"
)
# Facebook, WeChat and others name a saved picture by the milliseconds since 1970.
_MILLISECONDS = re.compile(r"(?:fb_img_|mmexport|wx_camera_|img_|vid_|)(1[2-9]\d{8})\d{3}(?: ?\(\d+\))?")
_SCREENSHOT = re.compile(
    r"screen[ _-]?(shot|cap|record)|bildschirm(foto|aufnahme)|capture d.écran|captura de (pantalla|tela|ecrã)"
    r"|schermata|schermafbeelding|skärm(avbild|bild)|zrzut ekranu"
    r"|снимок экрана|スクリーンショット|스크린샷|屏幕截图|截屏"
)


def date_in_name(name: str) -> Dated | None:
    stem = unicodedata.normalize("NFC", name.rpartition(".")[0] or name).lower()
    if found := _MILLISECONDS.fullmatch(stem):
        return from_timestamp(int(found[1])) if int(found[1]) <= datetime.now().timestamp() else None
    for parts in _readings(_SERIALS.sub("#", stem)):
        with suppress(ValueError):
            date = from_parts(*parts)  # type: ignore[arg-type]
            if date and date.moment and _IN_UTC.search(stem):
                date = date._replace(moment=date.moment.replace(tzinfo=UTC))
            # Digits in a name may be a mere counter, which a future year gives away.
            return date if int(parts[0] or 0) <= datetime.now().year else None
    return None


def names_a_screenshot(name: str) -> bool:
    return bool(_SCREENSHOT.search(unicodedata.normalize("NFC", name).lower()))


def _readings(stem: str) -> Iterator[Parts]:
    for pattern in _PATTERNS:
        for found in pattern.finditer(stem):
            parts = found.groupdict()
            month, day = _month_and_day(parts)
            if parts.get("gap") == "" and "00" in (month, day):  # a film lab's order and frame numbers
                continue
            yield parts["year"], month, day, *map(parts.get, ("hour", "minute", "second", "half"))
            yield parts["year"], month, day
    yield from filter(None, map(_short_date, _SHORT_DATE.finditer(stem)))
    if (lone := _LONE_YEAR.search(stem)) and not _NUMBERED.search(stem):
        yield (lone["year"] or lone["last"],)


def _short_date(found: re.Match[str]) -> Parts | None:
    """None unless the order of year, month and day is plain, and the digits are no time of day or counter."""
    a, b, c, gap = found.group("a", "b", "c", "gap")
    clock = found.group("hour", "minute", "second", "half")
    could_be_time = int(a) < 24 and int(b) < 60 and int(c) < 60
    if not found["hour"] and (gap not in ("-", ".") or could_be_time):
        return None
    if not gap and not found["second"]:
        return None
    if gap == ".":
        orders = [(c, b, a)]
    elif gap == found["mark"] == "-":  # as Nextcloud names uploads
        orders = [(a, b, c)] if _past_day(a, b, c) else [(c, b, a), (c, a, b)]
    else:
        orders = [(a, b, c), (c, b, a), (c, a, b)]
    days = {day for order in orders if (day := _past_day(*order))}
    if found["hour"]:  # only digital devices put the time in a name
        days = {day for day in days if day.year >= FIRST_DIGITAL_YEAR}
    if len(days) != 1:
        return None
    day = days.pop()
    return str(day.year), str(day.month), str(day.day), *clock


def _past_day(year: str, month: str, day: str) -> datetime | None:
    century = 2000 if 2000 + int(year) <= datetime.now().year else 1900
    try:
        return datetime(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _month_and_day(parts: dict[str, str]) -> tuple[str | None, str | None]:
    if "first" not in parts:
        return _MONTHS.get(parts["month"], parts["month"]), parts.get("day")
    first, other = parts["first"], parts["other"]
    if int(other) > 12:
        return first, other
    if int(first) > 12 or int(first) == int(other) or parts["gap"] == ".":
        return other, first
    return None, None  # 05-06-2019 is May in some countries and June in others
