"""The names that someone has beside their present one."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from famgui.i18n import _


class NameKind(StrEnum):
    NICKNAME = "nickname"
    MAIDEN = "maiden"
    FORMER = "former"
    OTHER = "other"  # such as the name of someone who was merged into them

    @property
    def label(self) -> str:
        return {
            NameKind.NICKNAME: _("Nicknames"),
            NameKind.MAIDEN: _("Maiden name"),
            NameKind.FORMER: _("Former names"),
            NameKind.OTHER: _("Also called"),
        }[self]


class OtherName(NamedTuple):
    name: str
    kind: NameKind

    def in_full(self, present: str | None) -> str:
        """The maiden name "Hill" of Rose Marsh is "Rose Hill"."""
        if self.kind is not NameKind.MAIDEN or not present or " " in self.name:
            return self.name
        return f"{present.rpartition(' ')[0] or present} {self.name}"


def every_name(present: str | None, others: Iterable[OtherName]) -> tuple[str, ...]:
    """The present name first. Rose Marsh with the nickname "Rosie" is also "Rosie Marsh"."""
    names = [present or ""]
    for other in others:
        names.append(other.in_full(present))
        if other.kind is NameKind.NICKNAME and present and " " in present and " " not in other.name:
            names.append(f"{other.name} {present.rpartition(' ')[2]}")
    return tuple(filter(None, dict.fromkeys(names)))
