"""German, model-written.

Messages can ask for a family word with its article: `{relative:der}`, and so den, dem, des, zum, ein, mein.
"""

from famgui.i18n.language import (
    DEGREES,
    FEMININE,
    GREATS,
    MASCULINE,
    REMOVALS,
    Dates,
    Family,
    Language,
    Nouns,
    Search,
    nouns_in,
)


def _declined(*stems: str, noun: str = "") -> str:
    """An adjective with each of its endings, of which `stems` may begin with the right one."""
    endings = ("en", "e", "er", "es", "em")
    return "|".join(f"{stem}{ending} {noun}".strip() for stem in stems for ending in endings)


DATES = Dates(
    about="um {year}|etwa {year}|ca. {year}|circa {year}|zirka {year}|ungefähr {year}|gegen {year}",
    season="{season} {year}",
    seasons={"winter": "Winter", "spring": "Frühling|Frühjahr", "summer": "Sommer", "autumn": "Herbst"},
    decade="{year}er|{year}ern|{year}er Jahre|{year}er Jahren|{yy}er|{yy}ern|{yy}er Jahre|{yy}er Jahren",
    parts={"early": "Anfang der|frühe|frühen", "mid": "Mitte der", "late": "Ende der|späte|späten"},
    holiday="{holiday} {year}",
    holidays={
        "new year": "Neujahr",
        "epiphany": "Dreikönigstag|Heilige Drei Könige",
        "valentine": "Valentinstag",
        "easter": "Ostern|Ostersonntag",
        "halloween": "Halloween",
        "thanksgiving": "Thanksgiving",
        "nicholas": "Nikolaustag|Nikolaus",
        "christmas eve": "Heiligabend|Heiliger Abend|Heiligen Abend",
        "christmas": "Weihnachten",
        "boxing day": "Zweiter Weihnachtstag|Stephanstag",
        "new year's eve": "Silvester",
    },
    birthday="Geburtstag",
    ordinal="{}.".format,
    ordinals=tuple(
        _declined(stem)
        for stem in ("erst", "zweit", "dritt", "viert", "fünft", "sechst", "siebt", "acht", "neunt", "zehnt")
    ),
    fillers="am|an|im|in|zu|der|den|dem|die|des|Jahr|Uhr",
    day_first=True,
    more_months={1: "Jänner", 2: "Feber", 3: "Maerz|Mrz"},
)

# Masculine, feminine and neuter.
_ARTICLES = {
    "der": ("der", "die", "das"),
    "den": ("den", "die", "das"),
    "dem": ("dem", "der", "dem"),
    "des": ("des", "der", "des"),
    "zum": ("zum", "zur", "zum"),
    "ein": ("ein", "eine", "ein"),
    "mein": ("mein", "meine", "mein"),
}


def _inflect(text: str, gender: str, form: str) -> str:
    """Only the first word changes, as in "des Cousins 2. Grades"."""
    if form not in _ARTICLES:
        return text
    head, space, rest = text.partition(" ")
    if "/" in head:
        his, hers = head.split("/")
        return f"{_inflect(his, MASCULINE, form)}/{_inflect(hers, FEMININE, form)}{space}{rest}"
    ending = head.lower()
    if gender == FEMININE or ending.endswith("schaft"):
        return f"{_ARTICLES[form][1]} {text}"
    if head == "Verwandter" and form not in ("ein", "mein"):
        head = "Verwandte"
    if head.endswith("e") and form not in ("der", "ein", "mein"):  # weak nouns, such as Neffe
        head += "n"
    elif form == "des":
        head += "es" if ending.endswith(("sohn", "kind", "freund", "mann")) else "s"
    return f"{_ARTICLES[form][2 * ending.endswith('kind')]} {head}{space}{rest}"


def _either(masculine: str, feminine: str, more: str = "") -> Nouns:
    """Where German has no word for both."""
    (he, they_men), (she, they_women) = nouns_in(masculine)[0], nouns_in(feminine)[0]
    return masculine, feminine, f"{he}/{she}|{they_men}/{they_women}" + (more and f", {more}")


def _changed(nouns: Nouns, prefix: str = "", suffix: str = "") -> Nouns:
    def word(noun: str) -> str:
        halves = (prefix.capitalize() + half.lower() if prefix else half for half in noun.split("/"))
        return "/".join(halves) + suffix

    masculine, feminine, neutral = (
        ", ".join(f"{word(one)}|{word(many)}" for one, many in nouns_in(entry)) for entry in nouns
    )
    return masculine, feminine, neutral


_PARENT = "Vater|Väter, Papa|Papas, Papi, Vati", "Mutter|Mütter, Mama|Mamas, Mami, Mutti", "Elternteil|Eltern"
_CHILD = "Sohn|Söhne", "Tochter|Töchter", "Kind|Kinder, Kindern"
_SIBLING = "Bruder|Brüder, Brüdern", "Schwester|Schwestern", "Bruder/Schwester|Geschwister, Geschwistern"
_GRANDPARENT = (
    "Großvater|Großväter, Opa|Opas, Opi, Großpapa",
    "Großmutter|Großmütter, Oma|Omas, Omi, Großmama",
    "Großelternteil|Großeltern",
)
_GRANDCHILD = (
    "Enkelsohn|Enkelsöhne",
    "Enkelin|Enkelinnen, Enkeltochter|Enkeltöchter",
    "Enkelkind|Enkelkinder, Enkel, Enkeln, Enkelkindern",
)
_UNCLE, _NEPHEW = _either("Onkel", "Tante|Tanten"), _either("Neffe|Neffen", "Nichte|Nichten")
# "Cousins" is also said of both.
_COUSIN = "Cousin, Vetter|Vettern", "Cousine|Cousinen, Kusine|Kusinen", "Cousin/Cousine|Cousins"

_NOUNS = {
    "parent": _PARENT,
    "child": _CHILD,
    "sibling": _SIBLING,
    "half-sibling": _changed(_SIBLING, "halb"),
    "partner": _either(
        "Partner, Ehemann|Ehemänner, Lebensgefährte",
        "Partnerin|Partnerinnen, Ehefrau|Ehefrauen, Lebensgefährtin",
        "Ehepartner",
    ),
    "former partner": _either("Ex-Partner, Ex-Mann, Ex-Freund", "Ex-Partnerin, Ex-Frau, Ex-Freundin"),
    "step-parent": _changed(_PARENT, "stief"),
    "stepchild": _changed(_CHILD, "stief"),
    "step-sibling": _changed(_SIBLING, "stief"),
    "step-grandparent": _changed(_GRANDPARENT, "stief"),
    "step-grandchild": _changed(_GRANDCHILD, "stief"),
    "parent-in-law": _changed(_PARENT, "schwieger"),
    "child-in-law": _changed(_CHILD, "schwieger"),
    "sibling-in-law": _either("Schwager|Schwäger", "Schwägerin|Schwägerinnen"),
    "in-law": ("Angeheirateter", "Angeheiratete", "Schwiegerfamilie"),
    "cousin": _COUSIN,
    "distant cousin": _changed(_COUSIN, "groß"),
    "ancestor": ("Vorfahre, Vorfahr", "Vorfahrin|Vorfahrinnen", "Vorfahre/Vorfahrin|Vorfahren"),
    "descendant": ("Nachfahre", "Nachfahrin|Nachfahrinnen", "Nachfahre/Nachfahrin|Nachfahren, Nachkommen"),
    "relative": ("Verwandter", "Verwandte", "Verwandtschaft|Verwandte, Verwandten, verwandt"),
    "friend": ("Freund", "Freundin|Freundinnen", "Freund/Freundin|Freunde, Freunden, befreundet"),
}
for _greats in GREATS:
    _great_uncle = "ur" * (_greats - 1) + "groß" * (_greats > 0)
    _NOUNS[f"grandparent {_greats}"] = _changed(_GRANDPARENT, "ur" * _greats)
    _NOUNS[f"grandchild {_greats}"] = _changed(_GRANDCHILD, "ur" * _greats)
    _NOUNS[f"uncle {_greats}"] = _changed(_UNCLE, _great_uncle)
    _NOUNS[f"nephew {_greats}"] = _changed(_NEPHEW, _great_uncle)
for _degree in DEGREES:
    _NOUNS[f"cousin {_degree}"] = _changed(_COUSIN, suffix=f" {_degree}. Grades")
    for _removed in REMOVALS:  # a parent's cousin is an uncle of the second degree
        for _way, _line in (("up", _UNCLE), ("down", _NEPHEW)):
            _NOUNS[f"cousin {_degree} {_way} {_removed}"] = _changed(
                _line, "groß" * (_removed - 1), f" {_degree + 1}. Grades"
            )

FAMILY = Family(
    nouns=_NOUNS, inflect=_inflect, owner="{owner:des}", compound="{relative} {owner}", mine="{relative:mein}"
)

_TIMES = {"today": "heute", "yesterday": "gestern"}
for _english, _noun, _ending in (
    ("week", "Woche", "e"),
    ("month", "Monat", "en"),
    ("year", "Jahr", "es"),
    ("winter", "Winter", "en"),
    ("spring", "Frühling", "en"),
    ("summer", "Sommer", "en"),
    ("autumn", "Herbst", "en"),
    ("{month}", "{month}", "en"),
):
    _TIMES[f"this {_english}"] = f"dies{_ending} {_noun}|" + _declined("dies", noun=_noun)
    _TIMES[f"last {_english}"] = f"letzt{_ending} {_noun}|" + _declined(
        "letzt", "vorig", "vergangen", noun=_noun
    )
for _english, _one, _many in (
    ("day", "einem Tag", "Tage"),
    ("week", "einer Woche", "Wochen"),
    ("month", "einem Monat", "Monate"),
    ("year", "einem Jahr", "Jahre"),
):
    _dative = _many.removesuffix("n") + "n"
    _TIMES[f"1 {_english} ago"] = f"vor {_one}|vor 1 {_one.split()[1]}"
    _TIMES[f"{{n}} {_english}s ago"] = f"vor {{n}} {_dative}"
    _TIMES[f"last {{n}} {_english}s"] = f"letzte {{n}} {_many}|letzten {{n}} {_many}|letzten {{n}} {_dative}"

SEARCH = Search(
    phrases={
        "and": "und",
        "with": "mit|zusammen mit",
        "or": "oder",
        "not": "nicht|kein|keine|außer",
        "without": "ohne",
        "but": "aber",
        "only": "nur",
        "all": "alle",
        "all of": "alle von",
        "any of": "jemand von|einer von|eine von|eins von",
        "none of": "niemand von|keiner von|keine von|keins von",
        "show me": "zeige mir|zeig mir",
        "me": "ich|mich|mir",
        "my": "meine|mein|meinen|meinem|meiner|meines",
        "my husband": "mein Mann|meinen Mann|meinem Mann",
        "my wife": "meine Frau|meiner Frau",
        "our": "unsere|unser|unseren|unserem|unserer|unseres",
        "the boys": "die Jungen|die Jungs|den Jungen|den Jungs|unsere Jungs|die Buben",
        "the girls": "die Mädchen|den Mädchen|unsere Mädchen|die Mädels",
        "at {n}": "mit {n} Jahren|mit {n} Jahr|mit {n}|im Alter von {n} Jahren|im Alter von {n}",
        "{nth} birthday": "{nth} Geburtstag",
        "person {n}": "Person {n}",
        "photos": "Fotos|Foto|Bilder|Bild|Bildern",
        "videos": "Videos|Video|Filme",
        "favourites": "Favoriten|Favorit|Lieblingsfotos",
        "archived": "archiviert|archivierte|Archiv",
        "blurry": "unscharf|unscharfe|verwackelt",
        "screenshots": "Bildschirmfotos|Bildschirmfoto",
        "starred": "bewertet|bewertete|mit Sternen",
        "unrated": "unbewertet|unbewertete|ohne Sterne",
        "1 star": "1 Stern|ein Stern",
        "{n} stars": "{n} Sterne|{n} Sternen|mit {n} Sternen",
        "at least": "mindestens",
        "stars:": "Sterne:",
        "camera:": "Kamera:",
        "keyword:": "Stichwort:",
        "no date": "ohne Datum|kein Datum|undatiert|undatierte",
        "no place": "ohne Ort|kein Ort",
        "before {date}": "vor {date}|vor dem {date}|vor den {date}|vor dem Jahr {date}",
        "after {date}": "nach {date}|nach dem {date}|nach den {date}|nach dem Jahr {date}",
        "since {date}": "seit {date}|ab {date}|seit dem {date}|ab dem {date}|seit den {date}|"
        "seit dem Jahr {date}",
        "until {date}": "bis {date}|bis zum {date}|bis zum Jahr {date}",
        "to {date}": "bis {date}",
        "from {date}": "von {date}|vom {date}|aus dem Jahr {date}|im Jahr {date}|im Jahre {date}|Jahr {date}",
        "between {date}": "zwischen {date}|zwischen dem {date}",
        "album:": "Album:",
        "folder:": "Ordner:",
        "event:": "Ereignis:",
        "caption:": "Bildtext:|Text:|Beschriftung:|Bildunterschrift:",
        "place:": "Ort:",
        "shows:": "zeigt:",
        "role:": "Rolle:",
        "name:": "Name:",
        "like:": "wie:",
        "date:": "Datum:",
    },
    times=_TIMES,
    small_words={
        "of": "von|vom",
        "in": "in|im|nach|aus|bei",
        "on": "am|an|auf|beim|zu|zum|zur",
        "the": "die|der|das|den|dem|des",
        "a": "ein|eine|einen|einem|einer|eines",
        "taken": "aufgenommen",
    },
    genitive="s",
    pets={
        "dog": "Hund|Hunde|Hunden|Hündin",
        "cat": "Katze|Katzen|Kater",
        "pet": "Haustier|Haustiere|Haustieren",
    },
    capital_nouns=True,
)


def _names(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split(", "))


PLACES = {
    "Germany": _names(
        "Munich=München, Nuremberg=Nürnberg, Bavaria=Bayern, Saxony=Sachsen, Thuringia=Thüringen, "
        "State of Berlin=Berlin, City state Bremen=Bremen, Lower Saxony=Niedersachsen, Hesse=Hessen, "
        "Baden-Wurttemberg=Baden-Württemberg, North Rhine-Westphalia=Nordrhein-Westfalen, "
        "Saxony-Anhalt=Sachsen-Anhalt"
    ),
    "Austria": _names(
        "Vienna=Wien, Styria=Steiermark, Carinthia=Kärnten, Lower Austria=Niederösterreich, "
        "Upper Austria=Oberösterreich, Tyrol=Tirol"
    ),
    "Switzerland": _names(
        "Geneva=Genf, Zurich=Zürich, Lucerne=Luzern, Ticino=Tessin, Valais=Wallis, Grisons=Graubünden, "
        "Vaud=Waadt, Saint Gallen=Sankt Gallen, Basel-City=Basel-Stadt"
    ),
    "Italy": _names(
        "Rome=Rom, Milan=Mailand, Naples=Neapel, Florence=Florenz, Venice=Venedig, Genoa=Genua, "
        "Trieste=Triest, Bolzano=Bozen, Merano=Meran, Sardinia=Sardinien, Sicily=Sizilien, "
        "Tuscany=Toskana, Piedmont=Piemont, Lazio=Latium, Calabria=Kalabrien, The Marches=Marken, "
        "Umbria=Umbrien, Liguria=Ligurien, Veneto=Venetien, Aosta Valley=Aostatal, Abruzzo=Abruzzen, "
        "Apulia=Apulien, Campania=Kampanien, Lombardy=Lombardei, Trentino-Alto Adige=Trentino-Südtirol"
    ),
    "Spain": _names(
        "Balearic Islands=Balearen, Canary Islands=Kanarische Inseln, Andalusia=Andalusien, "
        "Catalonia=Katalonien, Basque Country=Baskenland, Seville=Sevilla"
    ),
    "France": _names(
        "Strasbourg=Straßburg, Nice=Nizza, Brittany=Bretagne, Normandy=Normandie, Corsica=Korsika"
    ),
    "Belgium": _names("Brussels=Brüssel, Antwerp=Antwerpen, Flanders=Flandern"),
    "Netherlands": _names("The Hague=Den Haag, North Holland=Nordholland, South Holland=Südholland"),
    "Portugal": _names("Lisbon=Lissabon, Azores=Azoren"),
    "Greece": _names("Athens=Athen, Crete=Kreta"),
    "Poland": _names("Warsaw=Warschau"),
    "Czechia": _names("Prague=Prag"),
    "Denmark": _names("Copenhagen=Kopenhagen"),
    "Romania": _names("Bucharest=Bukarest"),
    "Serbia": _names("Belgrade=Belgrad"),
    "Russia": _names("Moscow=Moskau, Saint Petersburg=Sankt Petersburg"),
    "United Kingdom": _names("Scotland=Schottland, Northern Ireland=Nordirland"),
    "United States": _names("California=Kalifornien"),
    "Egypt": _names("Cairo=Kairo"),
    "South Africa": _names("Cape Town=Kapstadt"),
    "China": _names("Beijing=Peking"),
    "Japan": _names("Tokyo=Tokio"),
}

LANGUAGE = Language("Deutsch", "de", DATES, FAMILY, SEARCH, PLACES)
