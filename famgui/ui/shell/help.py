"""The Help menu's dialogs."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from famgui.i18n import _, pgettext
from famgui.ui.session import Session
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import app_icon
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label

SEARCHES = (
    # Translators: each example must work, by the words in your language's module.
    (pgettext("example search", "Ann and Bob"), _("Both are in the photo")),
    (pgettext("example search", "Ann or Bob"), _("At least one of them is")),
    (pgettext("example search", "Ann without Bob"), _("One is, and the other is not")),
    (pgettext("example search", "only Ann and Bob"), _("The two of them and nobody else")),
    (pgettext("example search", "mother and child"), _("People by their role")),
    (pgettext("example search", "Ann at 3"), _("Someone at an age")),
    (pgettext("example search", "me, my brothers, Ann’s cousins"), _("Relatives, from the family tree")),
    (pgettext("example search", "May 2019, 2015-2018, before 2010"), _("Dates, in any of these forms")),
    (pgettext("example search", "last year, last summer, no date"), _("Dates, as you would say them")),
    (pgettext("example search", "in Italy, place:London, no place"), _("Where they were taken")),
    (pgettext("example search", "dog on a beach"), _("What they show, and words in captions and titles")),
    (pgettext("example search", "videos, favourites, archived"), _("Kinds of photo")),
    (pgettext("example search", "blurry, screenshots, 4+ stars, Canon"), _("For thinning them out")),
    (pgettext("example search", "album:Holidays"), _("An album or a folder")),
)


def _notice(session: Session, parent: QWidget, title: str, note: str) -> Dialog:
    dialog = Dialog(session, parent, title, _("Close"), 480)
    dialog.say(title, note)
    dialog.cancel_button.hide()
    return dialog


def search_tips(session: Session, parent: QWidget) -> None:
    dialog = _notice(
        session, parent, _("Searching"), _("Combine any of these, or click portraits above the photos.")
    )
    table = QGridLayout()
    table.setHorizontalSpacing(24)
    for row, (example, meaning) in enumerate(SEARCHES):
        typed = label(example)
        typed.setFont(font(bold=True))
        table.addWidget(typed, row, 0)
        table.addWidget(label(meaning, "muted"), row, 1)
    dialog.body.addLayout(table)
    dialog.open()


def about(session: Session, parent: QWidget) -> None:
    title = _("famgui {version}").format(version=version("famgui"))
    dialog = _notice(session, parent, title, _("Works out who your family is, on your own computer."))
    logo = QLabel()
    logo.setPixmap(app_icon().pixmap(96, 96))
    dialog.body.addWidget(logo, alignment=Qt.AlignmentFlag.AlignCenter)
    for paragraph in (
        _("Free software under the GNU General Public License, version 3 or later, with no warranty."),
        _(
            "Faces are found by YuNet and told apart by SFace. Ages were learned from FairFace (CC BY 4.0). "
            "Built with Qt, OpenCV and Material Design Icons."
        ),
        _("Your library is kept in {folder}").format(folder=session.library.folder),
    ):
        words = label(paragraph, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dialog.body.addWidget(words)
    dialog.open()
