"""Users' text in the forms in which it is stored and compared."""

import re
import unicodedata
from functools import lru_cache

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u200b]")


def tidy(text: str) -> str:
    """One line, composed, without stray spaces or characters that no file format can hold."""
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub(" ", text).split()))


def name_key(name: str) -> str:
    """Equal for two spellings of one name. Accents count: René and Rene may be two people."""
    return tidy(name).casefold().replace("’", "'")


def fold(text: str) -> str:
    """For searching, where case and accents do not count."""
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name_key(text)))


@lru_cache(maxsize=2**15)  # every search goes through all album and event titles
def searchable(text: str) -> str:
    """Folded words, each after a space, so that a match can be held to the start of a word."""
    return "".join(" " + word for word in re.findall(r"[^\s!-/:-@\[-`{-~]+", fold(text)))
