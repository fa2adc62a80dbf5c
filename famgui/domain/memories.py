"""Memories: photos that famgui brings back because it knows who is in them, and how old they were."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from famgui.i18n import _


class MemoryKind(StrEnum):
    ON_THIS_DAY = "on this day"
    GROWING_UP = "growing up"
    SAME_AGE = "same age"
    BIRTHDAYS = "birthdays"

    @property
    def heading(self) -> str:
        return {
            MemoryKind.ON_THIS_DAY: _("On this day"),
            MemoryKind.GROWING_UP: _("Growing up"),
            MemoryKind.SAME_AGE: _("At the same age"),
            MemoryKind.BIRTHDAYS: _("Birthdays"),
        }[self]


class SlidePicture(NamedTuple):
    """A photo, or just one face in it."""

    photo: int
    face: int | None = None
    caption: str = ""


class Slide(NamedTuple):
    pictures: tuple[SlidePicture, ...]  # side by side
    caption: str = ""


@dataclass(frozen=True)
class Memory:
    kind: MemoryKind
    title: str
    subtitle: str
    people: tuple[int, ...]
    slides: tuple[Slide, ...]
    cover: tuple[SlidePicture, ...]  # side by side
