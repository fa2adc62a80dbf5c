"""Which language is spoken, and that nothing kept depends on it."""

import json
import pickle
import re
from datetime import datetime

import pytest

from famgui.cli.app import run
from famgui.domain import query as q
from famgui.domain.dates import Precision
from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportFormat, ExportOptions
from famgui.domain.roles import Role
from famgui.i18n import _, catalogues, choice, counted, file_size, listed, restored, stored
from famgui.library.scan.jobs import Failure
from tests.support.libraries import make_library

GERMAN = """msgid ""
msgstr "Language: de\\n"
"Content-Type: text/plain; charset=utf-8\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Rotate {count} photo"
msgid_plural "Rotate {count} photos"
msgstr[0] "Ein Foto drehen"
msgstr[1] "{count} Fotos drehen"

msgid "Hide {person}"
msgstr "{Person} ausblenden"

msgid "Family album"
msgstr "Familienalbum"

msgid "List the people, the family first."
msgstr "Listet die Personen auf."

msgctxt "command line"
msgid "Missing argument '{name}'."
msgstr "Das Argument {name} fehlt."
"""


@pytest.fixture(autouse=True)
def _small_catalogue(tmp_path, monkeypatch, choose_language):
    (tmp_path / "de.po").write_text(GERMAN, "utf-8")
    (tmp_path / "es.po").write_text(GERMAN.partition("\n\n")[0], "utf-8")
    monkeypatch.setattr(catalogues, "CATALOGUES", tmp_path)
    catalogues.translations.cache_clear()
    yield
    catalogues.translations.cache_clear()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with make_library(tmp_path_factory.mktemp("family")) as library:
        roles = {person.role: person.id for person in library.browse.people()}
        library.mother, library.father = roles[Role.MOTHER], roles[Role.FATHER]
        yield library


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "fr_FR.UTF-8", "LANGUAGE": "fr:es"}, "es"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C", "LANGUAGE": "de"}, "en"),
        ({"LANG": "ja_JP.UTF-8"}, "en"),
    ],
)
def test_the_systems_language(monkeypatch, variables, code):
    for name in ("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert choice.of_the_system() == code


def test_a_changed_catalogue_is_read_again_and_a_faulty_message_stays_english(tmp_path, choose_language):
    choose_language("de")
    assert (_("Family album"), _("Hide {person}").format(person="Ann")) == ("Familienalbum", "Hide Ann")
    (tmp_path / "de.po").write_text(GERMAN.replace("Familienalbum", "Fotobuch"), "utf-8")
    catalogues.translations.cache_clear()
    assert _("Family album") == "Fotobuch"


def test_text_is_stored_without_its_language(choose_language):
    def said():
        return counted("Rotate {count} photo", "Rotate {count} photos", 1200), listed("abc"), file_size(1.5e6)

    kept = list(map(stored, said()))
    choose_language("de")
    assert list(map(stored, said())) == kept
    assert list(map(restored, kept)) == ["1.200 Fotos drehen", "a, b und c", "1,5 MB"]


def test_undo_and_saved_searches_follow_the_language(library, choose_language):
    choose_language("de")
    library.correct.save_search("Hers", "Mutter nicht Vater")
    found = library.search.find("Mutter nicht Vater").ids
    library.correct.rotate(found[:2])
    assert library.history.labels()[0] == "2 Fotos drehen"
    choose_language("en")
    assert library.history.labels()[0] == "Rotate 2 photos"
    assert library.search.saved() == {"Hers": "mother not father"}
    assert library.search.find("mother not father").ids == found


def test_commands_are_translated_but_not_their_json(library, capsys):
    def printed(*arguments):
        run([*arguments, "--library", str(library.folder)], None)
        return "".join(capsys.readouterr())

    assert printed("people", "--json", "--language", "de") == printed("people", "--json", "--language", "en")
    assert "Mutter" in printed("people", "--language=de")
    assert "Listet die Personen auf." in printed("people", "--help")
    assert re.search("Das Argument .* fehlt", printed("name"))
    assert "en, de oder es" in printed("people", "--language", "xx")


def test_a_web_album_has_its_own_language_and_a_list_none(library, tmp_path, choose_language):
    library.correct.role([library.mother], Role.MOTHER)
    chosen = q.Chosen(tuple(library.search.find("mother").ids[:1]))
    library.correct.accept(chosen)
    list(library.exports.write(chosen, tmp_path / "web", ExportOptions(ExportFormat.WEB, language="de")))
    page = (tmp_path / "web" / "index.html").read_text("utf-8")
    assert all(words in page for words in ('lang="de"', "Familienalbum", '"Mutter"'))
    choose_language("de")
    list(library.exports.write(chosen, tmp_path / "list.json", ExportOptions(ExportFormat.JSON)))
    [photo] = json.loads((tmp_path / "list.json").read_text("utf-8"))
    assert "Mother" in [person["word"] for person in photo["people"]]


def test_a_search_reads_months_birthdays_and_whole_titles(library):
    first, second, third = library.search.find(f"not #{library.father}").ids[:3]
    library.correct.name(library.father, "Bob")
    library.correct.birth(library.father, "1950-08-17")
    library.correct.date([first], datetime(1955, 8, 17, 15))
    library.correct.date([second], datetime(1960, 7, 2), Precision.YEAR)
    assert (
        library.search.find("Bob's 5th birthday").ids == library.search.find("17 August 1955").ids == [first]
    )
    assert first in library.search.find("August").ids
    assert second not in library.search.find("July").ids
    event = library.browse.photos([third])[third].event
    photos = set(library.browse.timeline(q.InEvent(event)).ids)
    library.correct.rename_event(event, "Bob and the class of 1931")
    assert set(library.search.find("bob and the class of 1931").ids) == photos


def test_a_workers_problem_is_kept_without_its_language(tmp_path, choose_language):
    (tmp_path / "de.po").write_text(GERMAN + '\nmsgid "The file is empty"\nmsgstr "Leer"\n', "utf-8")
    choose_language("de")
    sent = pickle.dumps(Failure(str(UnreadableFile(_("The file is empty")))))
    kept = stored(pickle.loads(sent).reason)
    assert restored(kept) == "Leer"
    choose_language("en")
    assert restored(kept) == "The file is empty"
