"""What folder names, captions, places and topics say about an occasion."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import PurePath

from famgui.domain.date_words import holiday_names
from famgui.domain.dates import from_seconds
from famgui.domain.text import capitalised, searchable
from famgui.domain.topics import Topic
from famgui.i18n import ENGLISH, _, english, translated
from famgui.i18n.choice import available, chosen
from famgui.i18n.formats import month_names, month_text

LONGEST_TITLE = 60
# A caption speaks for a dated event if this many of its photos have it, or this share. So does a topic.
CAPTIONED, CAPTIONED_SHARE, TOPIC_SHARE = 3, 0.25, 0.3
FOLDERS_REMEMBERED = 2**15  # every regrouping of events goes through all folders

# Subfolders that only sort an occasion's files: the name is in the folder above.
_SORTING = re.compile(
    r"dcim|(?-i:\d{3}[A-Z_][A-Z0-9_]{4})|camera|raw|jpe?g|heic|edit(s|ed)?|originals?|exports?|selects?"
    r"|(day|part|dis[ck]|cd|roll|card) ?\d+",
    re.IGNORECASE,
)
# Words that hold any photos at all, and what cameras write when nobody gave a caption.
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        """my all new old from and folder untitled unsorted misc other tmp temp backup backups import imports
        imported photo photos picture pictures pics image images img dsc dscn dscf pxl fotos bilder album
        albums library camera roll upload uploads saved download downloads desktop documents screenshot
        screenshots whatsapp sent takeout google icloud onedrive dropbox iphone ipad android phone digital
        olympus sony samsung kodak konica minolta sanyo still default created with gimp jpg jpeg
        jan feb mar apr jun jul aug sep sept oct nov dec""",
    )
)
_DATE = re.compile(
    r"(?<!\d)((19|20)\d\d([-_. ]?[01]\d[-_. ]?[0-3]\d|[-_.][01]\d)|\d\d?[-_.]\d\d?[-_.](19|20)\d\d)(?!\d)"
)
_FEASTS = {
    "christmas": ("Christmas Xmas", ((12, 24), (12, 25), (12, 26))),
    "new year": ("New Year", ((12, 31), (1, 1))),
    "halloween": ("Halloween", ((10, 31),)),
}
_NUMBER = re.compile(r" ?\b\d+\b")
_LEADING_NUMBER = re.compile(r"^0\d+[ .)-]+")
_LETTERS = re.compile(r"[^\W\d_]+")


def says_something(text: str) -> bool:
    return any(word not in _empty_words() for word in _LETTERS.findall(text.casefold()))


@cache
def _empty_words() -> frozenset[str]:
    """With the months of every language, so that titles do not depend on the user's."""
    return _EMPTY_WORDS | {name.casefold() for code in available() for name in month_names(code).values()}


@lru_cache(maxsize=FOLDERS_REMEMBERED)
def naming_folder(folder: str) -> PurePath:
    """The folder whose name describes the photos: Wedding, for Wedding/DCIM/100CANON."""
    path = PurePath(folder)
    while _SORTING.fullmatch(path.name):
        path = path.parent
    return path


@lru_cache(maxsize=FOLDERS_REMEMBERED)
def folder_title(folder: PurePath) -> str:
    if ".photoslibrary" in str(folder):  # Apple sorts its files into folders from 0 to F
        return ""
    name = _DATE.sub(" ", unicodedata.normalize("NFC", folder.name)).replace("_", " ")
    name = _LEADING_NUMBER.sub("", " ".join(name.split())).strip(" -–.,").removesuffix(" ( )")
    return capitalised(name) if says_something(name) else ""


def without_numbers(title: str) -> str:
    return _NUMBER.sub("", title).strip(" -–.,")


def shared_caption(captions: Sequence[str | None], is_dated: bool) -> str:
    """Undated photos have only a folder in common, so there it takes most of them."""
    least = min(CAPTIONED, CAPTIONED_SHARE * len(captions)) if is_dated else len(captions) // 2 + 1
    common = (caption for caption, count in Counter(filter(None, captions)).most_common() if count >= least)
    return next(filter(None, map(_caption_title, common)), "")


def shared_topic(topics: Sequence[str | None]) -> str:
    commonest = Counter(filter(None, topics)).most_common(1)
    return next((topic for topic, count in commonest if count >= max(2, TOPIC_SHARE * len(topics))), "")


def trip_title(place: str, start: float) -> str:
    # Translators: the title of a trip, such as "Paris, May 2019".
    return _("{place}, {month}").format(place=place, month=month_text(from_seconds(start // 86400 * 86400)))


def _caption_title(caption: str) -> str:
    if not says_something(caption):
        return ""
    line = textwrap.wrap(caption.strip().splitlines()[0][: 2 * LONGEST_TITLE], LONGEST_TITLE)
    return line[0] + "…" if len(line) > 1 else line[0].rstrip(".")


def calendar_words(moment: float | None) -> str:
    """What the date alone says, so that "Christmas" finds its events in a phone's untitled photos too."""
    return "" if moment is None else _day_words(int(moment // 86400))


@cache
def _day_words(days: int) -> str:
    day = from_seconds(days * 86400)
    feasts = (words for words, days in _FEASTS.values() if (day.month, day.day) in days)
    return " ".join([month_names(ENGLISH)[day.month], *feasts])


def with_english(text: str) -> str:
    """Adds the English of the months, feasts and topics in it, since `calendar_words` are English."""
    if (code := chosen()) == ENGLISH:
        return text
    known = [(name, month_names(ENGLISH)[n]) for n, name in month_names(code).items()]
    known += [
        (name, words) for feast, (words, _on) in _FEASTS.items() for name in holiday_names(feast, [code])
    ]
    known += [(translated(topic.label, code), english(topic.label)) for topic in Topic if topic]
    typed = searchable(text) + " "
    more = (words for name, words in known if name != words and searchable(name) + " " in typed)
    return " ".join([text, *dict.fromkeys(more)])
