"""The photos behind a line, on its card. A wrong line comes from a wrong face, which is put right here."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from famgui.domain.people import Face
from famgui.domain.query import Query
from famgui.i18n import _
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import below, popup_menu
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.panel import Column
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import literal, tooltip
from famgui.ui.widgets.whole_photo import WholePhoto

MOST_PHOTOS = 3
ROW_HEIGHT, FACE_SIDE = 76, 56


class LinePhotos(Column):
    shown = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def load(self, pair: tuple[int, ...], photos: Query) -> None:
        read = partial(self._session.library.social.least_sure_behind, photos, pair, MOST_PHOTOS)
        self._session.reader.read(self, read, self._show, slow=True)

    def _show(self, photos: list[list[Face]]) -> None:
        if not self.begin(photos):
            return
        for faces in photos:
            whole = WholePhoto(self._session)
            whole.setFixedHeight(ROW_HEIGHT)
            whole.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            whole.set_face(faces[0].id)
            self.add(whole, *map(self._portrait, faces))
        if photos:
            self.add_note(_("The least sure first. Click a face that is wrong."))
        self.shown.emit()

    def _portrait(self, face: Face) -> Portrait:
        portrait, person = (
            Portrait(self._session, FACE_SIDE),
            self._session.state.people.get(face.person or 0),
        )
        name = short_name(person) if person else ""
        portrait.set_face(face.id)
        portrait.setAccessibleName(_("Is this {name}?").format(name=name))
        portrait.setToolTip(tooltip(portrait.accessibleName()))
        portrait.clicked.connect(partial(self._offer, portrait, face.id, name))
        return portrait

    def _offer(self, portrait: Portrait, face: int, name: str) -> None:
        do = partial(self._session.commands.do, selection=Selection(faces=(face,)))
        entries = (
            (literal(_("Not {name}").format(name=name)), "close", partial(do, "reject")),
            (_("Someone Else…"), "account-switch-outline", partial(do, "move")),
        )
        popup_menu(self.window(), entries).popup(below(portrait))
