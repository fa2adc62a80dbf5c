"""Each shipped catalogue is complete, and its placeholders are those of the source."""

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
