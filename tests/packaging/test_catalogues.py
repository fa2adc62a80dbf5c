"""Each shipped catalogue is complete, and its placeholders are those of the source."""

import ast
import re
from pathlib import Path

import pytest

from famgui.i18n.choice import available


@pytest.fixture
def translations(script):
    return script("translations")


@pytest.fixture
def source(translations):
    return translations.in_source()


@pytest.mark.parametrize("code", available()[1:])
def test_a_catalogue_is_complete(code, translations, request):
    catalogue = translations.read(code)
    if not any(message.id and message.string and all(message.string) for message in catalogue):
        pytest.skip("Its translation has not begun")
    assert list(translations.gaps(catalogue, request.getfixturevalue("source"))) == []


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
