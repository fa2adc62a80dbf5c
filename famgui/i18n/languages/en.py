"""English. Its keys are those of every other language."""

import re

from famgui.i18n.language import DEGREES, GREATS, REMOVALS, Dates, Family, Language, Nouns, Search


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

DATES = Dates(
    about="about {year}|around {year}|approx {year}|approximately {year}|circa {year}|ca {year}|c {year}"
    "|~{year}|{year}?|{year}ish",
    season="{season} {year}",
    seasons={"winter": "winter", "spring": "spring", "summer": "summer", "autumn": "autumn|fall"},
    decade="{year}s|{yy}s",
    parts={"early": "early", "mid": "mid", "late": "late"},
    holiday="{holiday} {year}",
    holidays={
        "new year": "New Year|New Year’s|New Years|New Year’s Day|New Years Day",
        "epiphany": "Epiphany",
        "valentine": "Valentine’s Day|Valentines Day",
        "easter": "Easter|Easter Sunday",
        "halloween": "Halloween|Hallowe’en",
        "thanksgiving": "Thanksgiving",
        "nicholas": "St Nicholas Day",
        "christmas eve": "Christmas Eve|Xmas Eve",
        "christmas": "Christmas|Xmas|Christmas Day",
        "boxing day": "Boxing Day",
        "new year's eve": "New Year’s Eve|New Years Eve",
    },
    birthday="birthday",
    ordinal=_ordinal,
    ordinals=_ORDINALS,
    fillers="of|the|in|on|at|st|nd|rd|th",
    day_first=False,
)


def _plural(noun: str) -> str:
    for pattern, plural in (
        ("child", "children"),
        ("wife", "wives"),
        ("^ex$", "exes"),
        (r"(dd|mm|nn)y$", r"\1ies"),
        (r"(-in-law| once| twice)", r"s\1"),
        (r"(?= or )|$", "s"),
    ):
        if re.search(pattern, noun):
            return re.sub(pattern, plural, noun)
    return noun


def _nouns(*by_gender: str, prefix: str = "") -> Nouns:
    """From the singulars."""
    masculine, feminine, neutral = (
        ", ".join(f"{prefix}{noun}|{prefix}{_plural(noun)}" for noun in nouns.split(", "))
        for nouns in by_gender
    )
    return masculine, feminine, neutral


def _unisex(noun: str, exactly: str = "") -> Nouns:
    """The longer spellings say what other languages have a word for, as a saved search must."""
    exactly = exactly or noun
    return _nouns(f"{noun}, male {exactly}", f"{noun}, female {exactly}", f"{noun}, {exactly}")


_NOUNS = {
    "parent": _nouns("father, dad, daddy, papa", "mother, mum, mummy, mom", "parent"),
    "child": _nouns("son", "daughter", "child, kid"),
    "sibling": _nouns("brother", "sister", "sibling"),
    "half-sibling": _nouns("half-brother", "half-sister", "half-sibling"),
    "partner": _nouns("partner, husband, boyfriend", "partner, wife, girlfriend", "partner, spouse"),
    "former partner": _nouns(
        "former partner, ex-husband", "former partner, ex-wife", "former partner, ex, ex-partner"
    ),
    "step-parent": _nouns("stepfather, stepdad", "stepmother, stepmum, stepmom", "step-parent"),
    "stepchild": _nouns("stepson", "stepdaughter", "stepchild"),
    "step-sibling": _nouns("stepbrother", "stepsister", "step-sibling"),
    "step-grandparent": _nouns("step-grandfather", "step-grandmother", "step-grandparent"),
    "step-grandchild": _nouns("step-grandson", "step-granddaughter", "step-grandchild"),
    "parent-in-law": _nouns("father-in-law", "mother-in-law", "parent-in-law"),
    "child-in-law": _nouns("son-in-law", "daughter-in-law", "child-in-law"),
    "sibling-in-law": _nouns("brother-in-law", "sister-in-law", "sibling-in-law"),
    "in-law": _unisex("in-law"),
    "cousin": _unisex("cousin"),
    "distant cousin": _unisex("distant cousin"),
    "ancestor": _unisex("ancestor"),
    "descendant": _unisex("descendant"),
    "relative": _nouns("relative", "relative", "relative"),
    "friend": _nouns("friend", "friend", "friend"),
}
for _greats in GREATS:
    _NOUNS |= {
        f"{relation} {_greats}": _nouns(*words, prefix="great-" * _greats)
        for relation, words in {
            "grandparent": ("grandfather, grandpa, grandad", "grandmother, grandma, granny", "grandparent"),
            "grandchild": ("grandson", "granddaughter", "grandchild, grandkid"),
            "uncle": ("uncle", "aunt, auntie", "aunt or uncle"),
            "nephew": ("nephew", "niece", "niece or nephew"),
        }.items()
    }
for _degree in DEGREES:
    _cousin = f"{_ORDINALS[_degree - 1]} cousin"
    _NOUNS[f"cousin {_degree}"] = _unisex(_cousin)
    for _removed, _times in zip(REMOVALS, ("once", "twice"), strict=True):
        for _way in ("up", "down"):
            _noun = f"{_cousin} {_times} removed"
            _NOUNS[f"cousin {_degree} {_way} {_removed}"] = _unisex(_noun, f"{_noun} {_way}wards")

FAMILY = Family(
    nouns=_NOUNS,
    inflect=lambda noun, _gender, _form: noun,
    owner="{owner}’s",
    compound="{owner} {relative}",
    mine="my {relative}",
)

# The parser reads English itself. These are the further spellings of what other languages translate.
SEARCH = Search(
    phrases={
        "no date": "no date|no dates|undated|without date",
        "no place": "no place|no location|without place",
        "at {n}": "at {n}|aged {n}|at age {n}",
        "only": "only|just",
        "unrated": "unrated|no stars",
        "photos": "photos|photo|pictures|picture|pics",
        "videos": "videos|video",
        "favourites": "favourites|favourite|favorites|favorite",
    },
    times={f"1 {unit} ago": f"1 {unit} ago" for unit in ("day", "week", "month", "year")},
    small_words={},
)

LANGUAGE = Language("English", "en_GB", DATES, FAMILY, SEARCH)
