"""Users' text in the forms in which it is stored and compared."""

import re
import unicodedata
from functools import lru_cache

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u200b]")
# Letters that Unicode does not split into a base and an accent, as a keyboard without them would type them.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "þ": "th", "æ": "ae", "œ": "oe"}
)


def tidy(text: str) -> str:
    """One line, composed, without stray spaces or characters that no file format can hold."""
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub(" ", text).split()))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=2**12)  # a scan asks it of every name in every file
def name_key(name: str) -> str:
    """Equal for two spellings of one name. Accents count: René and Rene may be two people."""
    return tidy(name).casefold().replace("’", "'")


def fold(text: str) -> str:
    """For searching, where case and accents do not count."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name_key(text)))
    return bare.translate(_PLAIN_LETTERS)


@lru_cache(maxsize=2**15)  # every search goes through all album and event titles
def searchable(text: str) -> str:
    """Folded words, each after a space, so that a match can be held to the start of a word.

    "Dad's" becomes "dads", as folders' names often have it.
    """
    words = re.findall(r"[^\s!-/:-@\[-`{-~]+", re.sub(r"'(?=s\b)", "", fold(text)))
    return "".join(" " + word for word in words)
