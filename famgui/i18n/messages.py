"""Messages from the catalogue, and filling them in."""

from string import Formatter
from typing import Any

from famgui.i18n import catalogues
from famgui.i18n.choice import ENGLISH, current
from famgui.i18n.family import inflected
from famgui.i18n.formats import number, with_separators
from famgui.i18n.text import maker


@maker
def _message(context: str, text: str) -> str:
    found = catalogues.translations(current())
    return found.pgettext(context, text) if context else text and found.gettext(text)


@maker
def _plural(context: str, one: str, many: str, count: int) -> str:
    found = catalogues.translations(current())
    return found.npgettext(context, one, many, count) if context else found.ngettext(one, many, count)


def gettext(text: str) -> str:
    return _message("", text)


def pgettext(context: str, text: str) -> str:
    return _message(context, text)


def ngettext(one: str, many: str, count: int) -> str:
    return _plural("", one, many, int(count))


def npgettext(context: str, one: str, many: str, count: int) -> str:
    return _plural(context, one, many, int(count))


def counted(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits the count, with `{count}` and the other values filled in."""
    return ngettext(one, many, count).format(count=number(int(count)), **values)


class _Filler(Formatter):
    def format_field(self, value: Any, form: str) -> str:
        if isinstance(value, str):
            return inflected(value, form)
        return with_separators(format(value, form)) if form or isinstance(value, float) else str(value)


@maker
def _filled(template: str, values: list[tuple[str, object]]) -> str:
    if current() == ENGLISH:
        return str.format(template, **dict(values))
    return _Filler().vformat(template, (), dict(values))
