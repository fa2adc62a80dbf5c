"""The menu entry that switches sidecars on, after asking, and off."""

from functools import partial

from PySide6.QtWidgets import QWidget

from famgui.i18n import _
from famgui.ui.editing.command import Command, Target
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog


def _switch(session: Session, on: bool) -> None:
    done = (
        _("Sidecars are on, and will be written shortly.")
        if on
        else _("Sidecars are off. Those written stay.")
    )
    session.editor.write(partial(session.library.sidecars.switch, on), lambda _none: session.toasts.say(done))


class SidecarsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "", _("Turn On"), 500)
        note = _(
            "famgui will add a small .xmp file to your photo folders beside each photo that you name, "
            "date or caption, and keep it current. Other photo programs read these, and so does famgui on "
            "a new computer. They also name hidden people. The photos themselves are not changed."
        )
        self.say(_("Keep names beside your photos?"), note)

    def submit(self) -> None:
        _switch(self.session, True)
        self.accept()


def _is_on(target: Target) -> bool:
    return target.library.sidecars.is_on()


def _run(target: Target) -> None:
    if _is_on(target):
        _switch(target.session, False)
    else:
        SidecarsDialog(target.session, target.window).open()


SIDECARS = Command(
    "sidecars",
    _("Keep Names Beside the Photos…"),
    _run,
    lambda target: True,
    "file-document-multiple-outline",
    reworded=lambda target: _("Stop Keeping Names Beside the Photos") if _is_on(target) else None,
)
