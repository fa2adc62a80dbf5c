"""Best of: an album started from the best photos of whatever is shown or selected."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.query import EVERYTHING, Chosen, Query, Shows
from famgui.domain.reports import Outcome
from famgui.domain.text import tidy
from famgui.i18n import _, listed, ngettext
from famgui.library.best_of.best_of import LARGEST_COUNT, USUAL_COUNT, Picked
from famgui.ui.editing.command import Command, Target
from famgui.ui.routes import AlbumRoute
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.portraits import paint_picture
from famgui.ui.widgets.text import label

GAP, RADIUS = 4, 4
MOST_NAMES = 4


class _ContactSheet(QWidget):
    """All the photos at once, as large as they fit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.photos: list[int] = []
        self.setMinimumHeight(340)

    def paintEvent(self, event: QPaintEvent) -> None:
        def side_with(columns: int) -> float:
            return min(
                (self.width() + GAP) / columns, (self.height() + GAP) / -(-len(self.photos) // columns)
            )

        if not self.photos:
            return
        columns = max(range(1, len(self.photos) + 1), key=side_with)
        side = side_with(columns)
        left = (self.width() + GAP - columns * side) / 2
        with QPainter(self) as painter:
            for index, photo in enumerate(self.photos):
                area = QRectF(left + index % columns * side, index // columns * side, side - GAP, side - GAP)
                paint_picture(painter, area, self._session.thumbnails.get(photo, self, side), RADIUS)


class BestOfDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, query: Query, title: str) -> None:
        super().__init__(session, parent, _("Best of"), _("Make Album"), 700)
        self._query, self._asked = query, 0
        self.title = QLineEdit(_("Best of {title}").format(title=title) if title else _("The best photos"))
        self.title.setAccessibleName(_("Title"))
        self.count = QSpinBox(minimum=1, maximum=LARGEST_COUNT, value=USUAL_COUNT)
        self.count.setAccessibleName(_("About how many photos"))
        self.sheet, self.cast = _ContactSheet(session), label(kind="muted", wrap=True)
        self.body.addLayout(hbox((self.title, 1), label(self.count.accessibleName()), self.count, spacing=10))
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.cast)
        self.count.valueChanged.connect(self._pick)
        self._pick()
        self.count.setFocus()

    def _pick(self) -> None:
        if self.count.value() == self._asked:  # Enter makes a spin box announce its value again
            return
        self._asked = self.count.value()
        self.accept_button.setEnabled(False)
        self.say(_("Best of"), _("Picking…"))
        pick = partial(self.session.library.best_of.pick, self._query, self.count.value())
        self.session.reader.read(self, pick, self._show, failed=self._nothing, slow=True)

    def _nothing(self, error: FamguiError) -> None:
        self.say(_("Best of"))
        self.refuse(error)

    def _show(self, picked: Picked) -> None:
        self.sheet.photos, count = picked.photos, len(picked.photos)
        self.sheet.update()
        note = ngettext(
            "{count:,} photo of {among:,}. You can change the album afterwards.",
            "{count:,} photos of {among:,}, with no moment twice. You can change the album afterwards.",
            count,
        )
        self.say(_("Best of"), note.format(count=count, among=picked.among))
        if len(picked.left_out) > MOST_NAMES:
            cast = ngettext(
                "No room for {count:,} person.", "No room for {count:,} people.", len(picked.left_out)
            )
            self.cast.setText(cast.format(count=len(picked.left_out)))
        elif picked.left_out:
            self.cast.setText(
                _("No room for {names}.").format(names=listed(map(short_name, picked.left_out)))
            )
        else:
            self.cast.setText(_("Everyone appears.") if picked.people else "")
        self.accept_button.setEnabled(True)

    def submit(self) -> None:
        session, title = self.session, self.title.text()

        def made(outcome: Outcome) -> None:
            session.state.refresh(then=partial(session.router.go, AlbumRoute(outcome.album or 0)))

        create = partial(session.library.correct.create_album, title, self.sheet.photos)
        self.store(create, made, _("Made the album “{title}”").format(title=tidy(title)))


def _ask(target: Target) -> None:
    selection = target.selection
    if len(selection.photos) > 1:
        query: Query = Chosen(selection.photos)
    else:
        query = selection.query or (Shows(target.people_ids[0]) if target.people else EVERYTHING)
    title = "" if query == EVERYTHING else selection.title
    BestOfDialog(target.session, target.window, query, title).open()


BEST_OF = Command("best_of", _("Best Of…"), _ask, lambda target: True, "star-shooting-outline")
