"""Which language famgui speaks. A process has one, and a part of its work may be done in another."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path

from famgui.assets import RESOURCES
from famgui.i18n.language import Language

ENGLISH = "en"
VARIABLE = "FAMGUI_LANGUAGE"
CATALOGUES = RESOURCES / "locale"

_instead: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def available() -> tuple[str, ...]:
    return ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))


@cache
def language(code: str) -> Language:
    return import_module(f"famgui.i18n.languages.{code}").LANGUAGE


def code_for(name: str) -> str | None:
    """The language that serves a name such as "de", "de-AT" or "es_MX.UTF-8"."""
    parts = re.split(r"[-_.@]", name.strip().lower())
    wanted = "_".join(parts[:2]), parts[0]
    return next((code for each in wanted for code in available() if code.lower() == each), None)


@cache
def chosen() -> str:
    """The user's. It holds until the process ends, since labels are made as their modules load."""
    return code_for(os.environ.get(VARIABLE, "")) or setting() or of_the_system()


def choose(code: str) -> None:
    os.environ[VARIABLE] = code  # which child processes inherit
    chosen.cache_clear()


def take_option(arguments: list[str]) -> list[str]:
    """Follows `--language`, and returns the other arguments. Raises LookupError for an unknown language.

    It is read by hand, since help texts and workers need the language before the command line is parsed.
    """
    rest, named, waiting = [], os.environ.get(VARIABLE) or None, iter(arguments)
    for word in waiting:
        option, equals, value = word.partition("=")
        if option == "--language":
            named = value if equals else next(waiting, "")
        else:
            rest += [word, *waiting] if word == "--" else [word]
    if not (code := chosen() if named is None else code_for(named)):
        raise LookupError(named)
    choose(code)
    return rest


def current() -> str:
    """The one in which text is made just now."""
    return _instead.get() or chosen()


def understood() -> tuple[str, ...]:
    """Those in which the user may type."""
    return tuple(dict.fromkeys((chosen(), ENGLISH)))


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For this thread alone. Do not yield inside it."""
    earlier = _instead.set(code)
    try:
        yield
    finally:
        _instead.reset(earlier)


def _setting_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("famgui", appauthor=False) / "language"


def setting() -> str | None:
    """What was chosen in the window, or None to follow the system."""
    with suppress(OSError):
        return code_for(_setting_file().read_text("utf-8-sig", "replace"))
    return None


def save_setting(code: str | None) -> None:
    _setting_file().parent.mkdir(parents=True, exist_ok=True)
    _setting_file().write_text(code or "", "utf-8")


def of_the_system() -> str:
    return next(filter(None, map(code_for, _system_names())), ENGLISH)


def _system_names() -> list[str]:
    """The most wanted first. As with gettext, the C locale outranks LANGUAGE."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if name.partition(".")[0] in ("C", "POSIX"):
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), name, *(() if name else _desktop_names())]


def _desktop_names() -> list[str]:
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        import plistlib

        with suppress(OSError, plistlib.InvalidFileException):
            preferences = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return plistlib.loads(preferences).get("AppleLanguages", [])
    return []
