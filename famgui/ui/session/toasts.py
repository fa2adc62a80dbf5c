"""Short messages to the user. The window shows them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True)
class Toast:
    text: str
    doubts: tuple[str, ...] = ()
    action_text: str = ""
    action: Callable[[], object] | None = None
    error: bool = False
    followed: tuple[str, ...] = ()


class Toasts(QObject):
    posted = Signal(Toast)

    def say(self, text: str, action_text: str = "", action: Callable[[], object] | None = None) -> None:
        self.posted.emit(Toast(text, (), action_text, action))

    def error(self, error: Exception | str) -> None:
        self.posted.emit(Toast(str(error), error=True))
