"""Spanish, model-written.

Messages can ask for a family word with its article: `{relative:el}`, and so del, al and un.
"""

from famgui.i18n.language import (
    DEGREES,
    FEMININE,
    GREATS,
    REMOVALS,
    Dates,
    Family,
    Language,
    Nouns,
    Search,
)

_ORDINALS = (
    *("primer|primero", "segundo", "tercer|tercero", "cuarto", "quinto"),
    *("sexto", "séptimo", "octavo", "noveno", "décimo"),
)

DATES = Dates(
    about="hacia {year}|alrededor de {year}|sobre {year}|cerca de {year}|aprox. {year}|aproximadamente {year}"
    "|en torno a {year}|{year} aprox.|{year} aproximadamente",
    season="{season} de {year}",
    seasons={"winter": "invierno", "spring": "primavera", "summer": "verano", "autumn": "otoño"},
    decade="años {year}|años {yy}|década de {year}|década de los {yy}",
    parts={"early": "principios de los", "mid": "mediados de los", "late": "finales de los"},
    holiday="{holiday} de {year}",
    holidays={
        "new year": "Año Nuevo",
        "epiphany": "Día de Reyes|Reyes|Reyes Magos",
        "valentine": "San Valentín",
        "easter": "Pascua|Semana Santa",
        "halloween": "Halloween",
        "thanksgiving": "Acción de Gracias",
        "nicholas": "Día de San Nicolás",
        "christmas eve": "Nochebuena",
        "christmas": "Navidad|Navidades",
        "boxing day": "Día de San Esteban",
        "new year's eve": "Nochevieja|Fin de Año",
    },
    birthday="cumpleaños|cumple",
    ordinal="{}.º".format,
    ordinals=_ORDINALS,
    fillers="de|del|el|la|los|las|en|a|o|º|er|ro|do|to|mo|vo|no",
    day_first=True,
    more_months={9: "setiembre"},
)

_ARTICLES = {"el": ("el", "la"), "del": ("del", "de la"), "al": ("al", "a la"), "un": ("un", "una")}


def _inflect(text: str, gender: str, form: str) -> str:
    if form not in _ARTICLES:
        return text
    head, (his, hers) = text.split()[0].lower(), _ARTICLES[form]
    is_feminine = gender == FEMININE or head.endswith("pareja")
    return f"{f'{his}/{hers}' if '/' in head else hers if is_feminine else his} {text}"


def _regular(stem: str, masculine: str = "", feminine: str = "") -> Nouns:
    """@ stands for o or a. The masculine plural is said of both. The others are further nouns."""

    def ending(letters: str) -> str:
        return stem.replace("@", letters)

    return (
        f"{ending('o')}, {masculine}",
        f"{ending('a')}|{ending('as')}, {feminine}",
        f"{ending('o/a')}|{ending('os')}",
    )


_NOUNS = {
    "parent": ("padre, papá, papi", "madre|madres, mamá, mami", "padre/madre|padres, progenitor"),
    "child": (*_regular("hij@")[:2], "hijo/a|hijos, niño/a|niños"),
    "sibling": _regular("herman@"),
    "half-sibling": _regular("medi@ herman@"),
    "partner": ("pareja, marido, esposo, novio", "pareja, esposa, novia", "pareja|parejas, cónyuge"),
    "former partner": ("expareja, exmarido, exnovio", "expareja, exmujer, exesposa", "expareja|exparejas"),
    "step-parent": ("padrastro", "madrastra|madrastras", "padrastro/madrastra|padrastros"),
    "stepchild": _regular("hijastr@"),
    "step-sibling": _regular("hermanastr@"),
    "step-grandparent": _regular("abuelastr@"),
    "step-grandchild": _regular("nietastr@"),
    "parent-in-law": _regular("suegr@"),
    "child-in-law": ("yerno|yernos", "nuera|nueras", "yerno/nuera"),
    "sibling-in-law": _regular("cuñad@"),
    "in-law": ("pariente político", "pariente política", "familia política"),
    "cousin": _regular("prim@"),
    "distant cousin": _regular("prim@ lejan@"),
    "ancestor": _regular("antepasad@"),
    "descendant": ("descendiente", "descendiente", "descendiente|descendientes"),
    "relative": ("pariente", "pariente", "pariente|parientes, familiar|familiares"),
    "friend": _regular("amig@"),
}
_ABOVE = ("abuel@", "bisabuel@", "tatarabuel@", "trastatarabuel@", "pentabuel@")
_BELOW = ("niet@", "bisniet@", "tataraniet@", "trastataraniet@", "pentaniet@")
_UNCLES = ("tí@", *(f"tí@ {noun}" for noun in _ABOVE))
_NEPHEWS = ("sobrin@", *(f"sobrin@ {noun}" for noun in _BELOW))
_DEGREES = ("", "herman@", "segund@", "tercer@", "cuart@", "quint@")
for _greats in GREATS:
    _NOUNS[f"grandparent {_greats}"] = _regular(_ABOVE[_greats])
    _NOUNS[f"grandchild {_greats}"] = _regular(_BELOW[_greats])
    _NOUNS[f"uncle {_greats}"] = _regular(_UNCLES[_greats])
    _NOUNS[f"nephew {_greats}"] = _regular(_NEPHEWS[_greats])
_NOUNS["grandparent 0"] = _regular("abuel@", "abuelito, yayo", "abuelita, yaya")
for _degree in DEGREES:
    _NOUNS[f"cousin {_degree}"] = _regular(f"prim@ {_DEGREES[_degree]}")
    for _removed in REMOVALS:  # a parent's cousin is a second uncle
        for _way, _line in (("up", _UNCLES), ("down", _NEPHEWS)):
            _NOUNS[f"cousin {_degree} {_way} {_removed}"] = _regular(
                f"{_line[_removed - 1]} {_DEGREES[_degree + 1]}"
            )

FAMILY = Family(
    nouns=_NOUNS, inflect=_inflect, owner="{owner:del}", compound="{relative} {owner}", mine="mi {relative}"
)

_TIMES = {"today": "hoy", "yesterday": "ayer"}
for _english, _noun in (("week", "semana"), ("spring", "primavera")):
    _TIMES[f"this {_english}"] = f"esta {_noun}"
    _TIMES[f"last {_english}"] = f"la {_noun} pasada|{_noun} pasada|pasada {_noun}"
for _english, _noun in (
    ("month", "mes"),
    ("year", "año"),
    ("winter", "invierno"),
    ("summer", "verano"),
    ("autumn", "otoño"),
    ("{month}", "{month}"),
):
    _TIMES[f"this {_english}"] = f"este {_noun}"
    _TIMES[f"last {_english}"] = f"el {_noun} pasado|{_noun} pasado|pasado {_noun}"
for _english, _one, _many, _last in (
    ("day", "un día", "días", "últimos"),
    ("week", "una semana", "semanas", "últimas"),
    ("month", "un mes", "meses", "últimos"),
    ("year", "un año", "años", "últimos"),
):
    _TIMES[f"1 {_english} ago"] = f"hace {_one}|hace 1 {_one.split()[1]}"
    _TIMES[f"{{n}} {_english}s ago"] = f"hace {{n}} {_many}"
    _TIMES[f"last {{n}} {_english}s"] = f"{_last} {{n}} {_many}"

SEARCH = Search(
    phrases={
        "and": "y|e",
        "with": "con|junto con",
        "or": "o|u",
        "not": "no|ni|excepto|menos",
        "without": "sin",
        "but": "pero",
        "only": "solo|solamente",
        "all": "todas|todos|todas las|todos los",
        "all of": "todos de",
        "any of": "alguno de|alguna de|cualquiera de",
        "none of": "ninguno de|ninguna de",
        "show me": "muéstrame|enséñame",
        "me": "yo|conmigo",
        "my husband": "mi marido",
        "my wife": "mi mujer",
        "my": "mis|mi",
        "our": "nuestros|nuestras|nuestro|nuestra",
        "the boys": "los chicos|los varones",
        "the girls": "las niñas|las chicas",
        "at {n}": "a los {n} años|a los {n}|con {n} años|con {n} año",
        "{nth} birthday": "{nth} cumpleaños|{nth} cumple",
        "person {n}": "Persona {n}",
        "photos": "fotos|foto|imágenes",
        "videos": "vídeos|vídeo",
        "favourites": "favoritos|favoritas|favorito|favorita",
        "archived": "archivadas|archivados|archivo",
        "blurry": "borrosas|borrosa|movidas",
        "screenshots": "capturas|capturas de pantalla",
        "starred": "valoradas|con estrellas",
        "unrated": "sin valorar|sin estrellas",
        "1 star": "1 estrella|una estrella",
        "{n} stars": "{n} estrellas",
        "at least": "al menos",
        "stars:": "estrellas:",
        "camera:": "cámara:",
        "keyword:": "etiqueta:",
        "no date": "sin fecha",
        "no place": "sin lugar|sin ubicación",
        "before {date}": "antes de {date}|antes del {date}|antes de los {date}|antes del año {date}",
        "after {date}": "después de {date}|después del {date}|después de los {date}|después del año {date}",
        "since {date}": "desde {date}|desde el {date}|desde el año {date}|"
        "a partir de {date}|a partir del {date}",
        "until {date}": "hasta {date}|hasta el {date}|hasta el año {date}",
        "to {date}": "a {date}|al {date}",
        "from {date}": "de {date}|del {date}|del año {date}|en el año {date}|el año {date}|año {date}",
        "between {date}": "entre {date}|entre el {date}",
        "album:": "álbum:",
        "folder:": "carpeta:",
        "event:": "evento:",
        "caption:": "texto:|pie:|descripción:",
        "place:": "lugar:",
        "shows:": "muestra:",
        "role:": "rol:|papel:",
        "name:": "nombre:",
        "person:": "persona:",
        "like:": "como:",
        "date:": "fecha:",
    },
    times=_TIMES,
    small_words={
        "of": "de|del",
        "in": "en",
        "on": "al|sobre|por",
        "the": "el|la|los|las",
        "a": "un|una|unos|unas",
        "taken": "tomadas|hechas",
    },
    pets={"dog": "perro|perra|perros", "cat": "gato|gata|gatos", "pet": "mascota|mascotas"},
)

LANGUAGE = Language("Español", "es", DATES, FAMILY, SEARCH)
