"""Brings the catalogues in resources/locale up to date with the source, and lists what they lack.

python packaging/translations.py        all languages
python packaging/translations.py fr     that one, which is begun if it is new
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import typer
from babel.messages import Catalog, extract, pofile

from famgui.cli import app, wording
from famgui.i18n.catalogues import fault
from famgui.i18n.choice import CATALOGUES, available

ROOT = Path(__file__).parent.parent
KEYWORDS = {
    "_": None,
    "ngettext": (1, 2),
    "counted": (1, 2),
    "pgettext": ((1, "c"), 2),
    "npgettext": ((1, "c"), 2, 3),
}
SOURCES = {"famgui/**/*.py": "python", "resources/templates/**/*.html": "jinja2.ext:babel_extract"}


def in_source() -> Catalog:
    found = Catalog()
    for pattern, method in SOURCES.items():
        for path in sorted(ROOT.glob(pattern)):
            place = [(path.relative_to(ROOT).as_posix(), None)]
            messages = extract.extract_from_file(method, path, KEYWORDS, ["Translators:"], None, True)
            for _line, text, comments, context in messages:
                known = found.get(text, context)
                if known and known.pluralizable and isinstance(text, tuple) and known.id != text:
                    print(f"{path}: {text[0]!r} has two plurals. Give one a context.")
                found.add(text, locations=place, auto_comments=comments, context=context)
    for holder in wording.helps_in(typer.main.get_command(app._build(lambda *_arguments: 0))):
        note = "Help on the command line. Commands, options and their values stay English."
        found.add(wording.as_message(getattr(*holder)), auto_comments=[note])
    for message in found:
        message.flags.discard("python-format")
    return found


def read(code: str) -> Catalog:
    path = CATALOGUES / f"{code}.po"
    if not path.exists():
        return Catalog(code, header_comment="# famgui's messages.", fuzzy=False)
    return pofile.read_po(BytesIO(path.read_bytes()))


def gaps(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    for wanted in source:
        if wanted.id:
            found = catalogue.get(wanted.id, wanted.context)
            is_current = found is not None and found.id == wanted.id and not found.fuzzy
            if reason := fault(found) if is_current else "not translated":
                yield f"{wanted.id!r}: {reason}"


def update(code: str, source: Catalog) -> None:
    catalogue, written = read(code), BytesIO()
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    catalogue.project, catalogue.fuzzy = "famgui", False
    pofile.write_po(written, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    (CATALOGUES / f"{code}.po").write_bytes(written.getvalue())
    lacking = list(gaps(catalogue, source))
    print(f"{code}: {len(source) - len(lacking)} of {len(source)} messages", *lacking[:20], sep="\n  ")


if __name__ == "__main__":
    messages = in_source()
    for each in sys.argv[1:] or available()[1:]:
        update(each, messages)
