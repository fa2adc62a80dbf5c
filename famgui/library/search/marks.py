"""Reads star ratings and cameras' names in a search."""

import re
from collections.abc import Iterable

from famgui.domain import query as q
from famgui.domain.photos import ALL_STARS
from famgui.domain.text import fold
from famgui.i18n import _
from famgui.library.search.meanings import Meanings, written
from famgui.library.search.tokens import Cursor, ParseError

MOST_STAR_WORDS, MOST_CAMERA_WORDS = 5, 7
_NUMBERS = {word: str(n) for n, word in enumerate(("no", "one", "two", "three", "four", "five"))}
_STARS = r"[ -]?(?:stars|★|(?<=\b1 )star|(?<=-)star|star$)"
_AMOUNT = r"(?P<least>at least |>= ?)?(?P<first>\d+)(?: ?(?:-|–|to) ?(?P<last>\d+))?(?P<more>\+| or more)?"
_RATING = re.compile(rf"{_AMOUNT}{_STARS}(?P<up> or more| and up)?|(?P<signs>★+)")
_RATING_FIELD = re.compile(rf"(?:stars|rating): ?{_AMOUNT}")
_WORDS = {"starred": q.Stars(1, ALL_STARS), "rated": q.Stars(1, ALL_STARS), "unrated": q.Stars(0, 0)}
# Brands that are also everyday words, and mean a camera only with the model after them.
_EVERYDAY = ("apple", "google", "sharp", "nothing", "light", "digital", "honor")


def read_stars(cursor: Cursor) -> q.Query | None:
    """`3 stars` is just three, and `3+ stars` or `at least 3 stars` three or more."""
    if cursor.take(*_WORDS):
        return _WORDS[cursor.last.word]
    for length in range(min(MOST_STAR_WORDS, len(cursor.tokens) - cursor.at), 0, -1):
        if not cursor.word(length - 1):
            continue
        text = cursor.words(length)
        text = re.sub(r"[a-z]+", lambda word: _NUMBERS.get(word[0], word[0]), " ".join(text.lower().split()))
        is_last = cursor.word(length) in (None, "photos", "and", "or", ",", ")")
        found = _RATING.fullmatch(text) or _RATING_FIELD.fullmatch(text)
        if found and (is_last or not text.endswith("star") or text == "1 star"):  # not a five star hotel
            cursor.at += length
            return _stars(found.groupdict(), cursor, length)
    return None


def _stars(parts: dict[str, str | None], cursor: Cursor, length: int) -> q.Stars:
    first = len(signs) if (signs := parts.get("signs")) else int((parts["first"] or "")[:9])
    is_open = parts["least"] or parts["more"] or parts.get("up")
    last = ALL_STARS if is_open else int((parts["last"] or "")[:9] or first)
    if max(first, last) > ALL_STARS:
        message = _("A photo can have from 0 to {most} stars.")
        raise ParseError(message, cursor.since(cursor.at - length), most=ALL_STARS)
    return q.Stars(min(first, last), max(first, last))


def read_camera(cursor: Cursor, meanings: Meanings) -> q.Query | None:
    """The start of a camera's name or model, such as `Canon` or `iPhone 12`; after `camera:`, any part."""
    if cursor.word() == "camera:":
        return _camera_field(cursor, meanings.cameras())
    if not cursor.word() or not (known := meanings.cameras()):
        return None
    for text, length in cursor.runs(MOST_CAMERA_WORDS):
        found = _called(known, text, at_start=True) if fold(text) not in _EVERYDAY else ()
        if found and text[-1].isalnum() and not meanings.knows_place(text):
            cursor.at += length
            return q.AnyOf((q.TakenWith(found), written(text)))
    return None


def _camera_field(cursor: Cursor, known: list[str]) -> q.Query:
    cursor.at += 1
    if cursor.word() in (None, "(", ")", ","):
        raise ParseError(_("Something is missing after “{text}”."), cursor.last)
    runs = [(text, n) for text, n in cursor.runs(MOST_CAMERA_WORDS) if n > 1 and text[-1].isalnum()]
    for text, length in (*runs, (cursor.next.text, 1)):
        if found := _called(known, text, at_start=False):
            cursor.at += length
            return q.TakenWith(found)
    if known:
        raise ParseError(_("No photo was taken with a camera called “{text}”."), cursor.next)
    cursor.at += 1
    return q.TakenWith(())


def _called(cameras: Iterable[str], text: str, at_start: bool) -> tuple[str, ...]:
    """By whole words, so that the D90 is not the D900."""
    wanted = _words(text)

    def is_named(words: list[str]) -> bool:
        starts = range(2 if at_start else len(words))  # the brand or the model
        return any(words[start : start + len(wanted)] == wanted for start in starts)

    if not wanted or (at_start and not text[0].isalpha()):
        return ()
    return tuple(camera for camera in cameras if is_named(_words(camera)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
