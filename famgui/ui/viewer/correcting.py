"""Turns clicks on the viewer's labels, and boxes drawn in it, into corrections."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal

from famgui.domain.box import Box
from famgui.domain.people import PersonKind
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.viewer.interactive import InteractivePhotoView
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.viewer.playback import Playback


class ViewerCorrections(QObject):
    drawing_ended = Signal()

    def __init__(self, session: Session, view: InteractivePhotoView, playback: Playback) -> None:
        super().__init__(view)
        self._session, self._view, self._playback = session, view, playback
        view.label_chosen.connect(self._correct)
        view.menu_wanted.connect(self.show_menu)
        view.drawn.connect(self._name_drawn)

    def selection(self) -> Selection:
        """In a video the chosen face stays selected while it is off screen, as its bar shows."""
        photos = (self._view.photo.id,) if self._view.photo else ()
        label = next((each for each in self._playback.labels if each.face.id == self._view.chosen), None)
        if label is None:
            return Selection(photos=photos)
        return Selection((label.person.id,) if label.person else (), (label.face.id,), photos)

    def do(self, key: str) -> None:
        """A command on the photo itself, whichever face is chosen."""
        if self._view.photo:
            self._session.commands.do(key, Selection(photos=(self._view.photo.id,)))

    def show_menu(self, label: FaceLabel | None, position: QPoint) -> None:
        if self._view.photo:
            self._playback.play(False)
            self._view.choose(label.face.id if label else None)
            self._session.commands.show_menu(position, self.selection())

    def _correct(self, label: FaceLabel, position: QPoint) -> None:
        if label.person or label.is_stranger:
            self.show_menu(label, position)
        else:
            self._playback.play(False)
            self._session.commands.do("move", self.selection())

    def _name_drawn(self, box: Box) -> None:
        session, view = self._session, self._view
        if view.photo is None:
            return
        draw = partial(session.library.correct.draw, view.photo.id, box)
        store = partial(session.editor.correct, text=_("Face added"))
        beside = {label.person.id for label in view.labels if label.person}
        picker = PersonPicker(session, view.window(), _("Who is this?"), beside, may_create=True)
        picker.accept_button.setText(_("Add Face"))
        picker.person_chosen.connect(lambda person: store(partial(draw, person=person)))
        picker.name_chosen.connect(lambda name: store(partial(draw, name=name or None)))

        def add_pet(kind: PersonKind) -> None:
            store(partial(draw, name=picker.field.text().strip() or None, kind=kind), text=_("Pet added"))

        picker.add_alternative(_("Add as a Dog"), partial(add_pet, PersonKind.DOG))
        picker.add_alternative(_("Add as a Cat"), partial(add_pet, PersonKind.CAT))
        picker.finished.connect(self.drawing_ended)
        picker.open()
