"""Short messages to the user. The window shows them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from famgui.domain.reports import Outcome


@dataclass(frozen=True)
class Offer:
    """A second button for the message about a correction, beside its Undo."""

    after: Outcome
    text: str
    action: Callable[[], object]


@dataclass(frozen=True)
class Toast:
    text: str
    doubts: tuple[str, ...] = ()
    action_text: str = ""
    action: Callable[[], object] | None = None
    error: bool = False
    followed: tuple[str, ...] = ()
    outcome: Outcome | None = None  # of the correction that it reports
    offer: Offer | None = None


class Toasts(QObject):
    posted = Signal(Toast)
    offered = Signal(Offer)

    def say(self, text: str, action_text: str = "", action: Callable[[], object] | None = None) -> None:
        self.posted.emit(Toast(text, (), action_text, action))

    def error(self, error: Exception | str) -> None:
        self.posted.emit(Toast(str(error), error=True))
