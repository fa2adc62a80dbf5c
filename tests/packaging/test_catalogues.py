"""Each shipped catalogue is complete, and its placeholders are those of the source."""

import ast
import re
from pathlib import Path

import pytest

from famgui.domain.reports import Outcome
from famgui.i18n import _, pgettext, speaking
from famgui.i18n.catalogues import forms
from famgui.i18n.choice import available


def test_each_catalogue_that_was_begun_is_complete(script):
    translations = script("translations")
    catalogues = {code: translations.read(code) for code in available()[1:]}
    begun = {
        code: each for code, each in catalogues.items() if any(m.id and all(forms(m.string)) for m in each)
    }
    if not begun:
        pytest.skip("No translation has begun")
    source = translations.in_source()
    assert [f"{code}: {gap}" for code, each in begun.items() for gap in translations.gaps(each, source)] == []


@pytest.mark.parametrize("code", available())
def test_each_answer_has_a_letter_of_its_own(code):
    with speaking(code):
        keys = {pgettext(f"key for {answer}", answer[0]) for answer in ("Yes", "No", "Skip")}
    assert re.fullmatch("[A-Z]{3}", "".join(keys))


def test_a_german_step_that_is_done_does_not_read_as_an_instruction():
    with speaking("de"):
        assert Outcome(_("Hide {person}").format(person="Ann")).report == "Erledigt: Ann ausblenden"


def test_every_message_can_be_found():
    """Babel does not look inside f-strings."""
    hidden = [
        f"{path}:{node.lineno}"
        for path in (Path(__file__).parents[2] / "famgui").rglob("*.py")
        if re.search(r"\{[^{}]*\b(_|n?p?gettext|counted)\('", text := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.JoinedStr) and re.search(r"\b(_|n?p?gettext|counted)\('", ast.unparse(node))
    ]
    assert hidden == []


def test_no_message_is_passed_through_a_variable():
    """Only these files may, and they are given messages that are found elsewhere."""
    package = Path(__file__).parents[2] / "famgui"
    passing = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r"(?<![\w.])(?<!def )(_|n?p?gettext|counted)\(\s*[a-z]+[,()]", path.read_text("utf-8"))
    }
    assert passing <= {"i18n/messages.py", "library/export/web/album.py"}
