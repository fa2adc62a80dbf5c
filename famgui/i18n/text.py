"""Text that knows how it was made, so that it can be stored without a language and said in any."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import wraps
from typing import Any, ParamSpec

from famgui.i18n.choice import ENGLISH, chosen, current, speaking

Arguments = ParamSpec("Arguments")

_RECIPE = "\x1e"  # begins a stored recipe. No name or title can hold a control character
_MAKERS: dict[str, Callable[..., Any]] = {"moment": datetime.fromisoformat}


class Text(str):
    maker: str
    arguments: tuple[Any, ...]

    def format(self, *positional: object, **values: object) -> str:
        if positional:
            return str.format(self, *positional, **values)
        # Of a path or an error only the words are kept.
        kept = [(name, v if isinstance(v, int | float | str) else str(v)) for name, v in values.items()]
        return _MAKERS["filled"](self, kept)


def maker(make: Callable[Arguments, str]) -> Callable[Arguments, str]:
    """Has a function give `Text`. Its name and its arguments, which go by position, are stored."""
    name = make.__name__.lstrip("_")

    @wraps(make)
    def making(*arguments: Any) -> str:
        text = Text(make(*arguments))  # type: ignore[call-arg]
        text.maker, text.arguments = name, arguments
        return text

    _MAKERS[name] = making
    return making  # type: ignore[return-value]


@maker
def _joined(between: str, parts: list[str]) -> str:
    return between.join(parts)


def joined(between: str, parts: Iterable[str | None]) -> str:
    """Whole sentences or separate facts, without the empty ones."""
    kept = [part for part in parts if part]
    return kept[0] if len(kept) == 1 else _joined(between, kept) if kept else ""


@maker
def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def translated(text: str, code: str | None = None) -> str:
    """In that language, or the present one. Plain text, such as a name, stays as it is."""
    if not isinstance(text, Text):
        return text
    with speaking(code or current()):
        return _made(_recipe(text))


def english(text: str) -> str:
    """For tags and data files."""
    return text if chosen() == current() == ENGLISH else translated(text, ENGLISH)


def stored(text: str) -> str:
    """The same in every language. `restored` reads it."""
    return _RECIPE + json.dumps(_recipe(text), separators=(",", ":")) if isinstance(text, Text) else text


def restored(text: str) -> str:
    return _made(json.loads(text[1:])) if text.startswith(_RECIPE) else text


def _recipe(value: Any) -> Any:
    if isinstance(value, Text):
        return {value.maker: _recipe(value.arguments)}
    if isinstance(value, datetime):
        return {"moment": [value.isoformat()]}
    return list(map(_recipe, value)) if isinstance(value, list | tuple) else value


def _made(recipe: Any) -> Any:
    if isinstance(recipe, dict):
        ((name, arguments),) = recipe.items()
        return _MAKERS[name](*_made(arguments))
    return list(map(_made, recipe)) if isinstance(recipe, list) else recipe
