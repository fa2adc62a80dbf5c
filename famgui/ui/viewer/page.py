"""The viewer: steps through photos, and corrects the faces in them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QHBoxLayout, QWidget

from famgui.domain.box import Box
from famgui.domain.people import Face
from famgui.domain.photos import Photo
from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.viewer.bars import Arrow, FootBar, TopBar
from famgui.ui.viewer.interactive import ZOOM_STEP, InteractivePhotoView
from famgui.ui.viewer.labels import Label
from famgui.ui.widgets.buttons import Handler, action
from famgui.ui.widgets.text import tooltip

SLIDE_MS = 4000
STILL_MS = 2200  # after which, in full screen, all but the picture goes
LABELS_SETTING = "viewer/labels"


class _Contents(NamedTuple):
    photo: Photo | None
    faces: list[Face]
    present: list[int]  # people, those without a box too


def _read(library: Library, photo: int) -> _Contents:
    browse = library.browse
    return _Contents(
        browse.photos([photo]).get(photo), browse.faces_in([photo]), browse.present([photo]).get(photo, [])
    )


class Viewer(QWidget):
    closed = Signal(int)  # the photo last shown

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._photos: Sequence[int] = ()
        self.index, self._direction = 0, 1
        self._window_state: Qt.WindowState | None = None  # as it was before the viewer filled the screen
        self.setAccessibleName(_("Viewer"))
        self.setAutoFillBackground(True)
        self.view, self.foot = InteractivePhotoView(session), FootBar(session)
        self.slides = QTimer(self, interval=SLIDE_MS)
        self.slides.timeout.connect(self._next_slide)
        self._stillness = QTimer(self, interval=STILL_MS, singleShot=True)
        self._stillness.timeout.connect(self._rest)
        self._build_controls()

        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.setRowStretch(1, 1)
        self._grid.addWidget(self.top, 0, 0)
        self._grid.addWidget(self.view, 1, 0)
        self._grid.addWidget(self.foot, 2, 0)
        sides = QHBoxLayout(self.view)
        sides.setContentsMargins(14, 0, 14, 0)
        sides.addWidget(self._arrows[0])
        sides.addStretch()
        sides.addWidget(self._arrows[1])
        self.setFocusProxy(self.view)

        self.view.label_chosen.connect(self._correct)
        self.view.menu_wanted.connect(self._show_menu)
        self.view.drawn.connect(self._name_drawn)
        self.view.current_changed.connect(session.selection.changed)
        self.view.pointed.connect(self._wake)
        self.view.framed.connect(self._update_controls)
        self.view.pictures.arrived.connect(self._update_controls)
        self.foot.person_chosen.connect(session.router.open_person)
        session.state.watch(self, Change.PEOPLE | Change.FACES | Change.PHOTOS | Change.PICTURES, self._load)

    def _build_controls(self) -> None:
        view, control = self.view, self._control
        self.previous = control(_("Previous photo"), partial(self._step, -1), "Left; PgUp")
        self.next = control(_("Next photo"), partial(self._step, 1), "Right; PgDown")
        control(_("First photo"), lambda: self._go(0), "Home")
        control(_("Last photo"), lambda: self._go(len(self._photos) - 1), "End")
        control(_("Zoom in or out"), view.toggle_zoom, "Z")
        control(_("Correct this face"), view.correct_current, "Return; Enter")
        control(_("Leave"), self._escape, "Esc")
        self.zoom_out = control(
            _("Zoom out"), partial(view.zoom_by, ZOOM_STEP**-2), "-", "magnify-minus-outline"
        )
        zoom_in = control(_("Zoom in"), partial(view.zoom_by, ZOOM_STEP**2), "+; =", "magnify-plus-outline")
        self.show_labels = control(_("Show names"), self._keep_labels, "L", "tag-outline")
        self.add_face = control(_("Add a missed face"), self._update_controls, "A", "account-plus-outline")
        self.slideshow = control(_("Slideshow"), self._toggle_slides, "S; Space", "play-outline")
        self.full_screen = control(_("Full screen"), self._toggle_full_screen, "F", "fullscreen")
        for switch in (self.show_labels, self.add_face):
            switch.setCheckable(True)
        self.show_labels.setChecked(bool(self.session.settings.value(LABELS_SETTING, True, bool)))
        self.favourite, *about_photo = (
            control(text, partial(self._do, key), None, icon_name)
            for key, text, icon_name in (
                ("favourite", _("Favourite"), "heart-outline"),
                ("date", _("Change the date"), "calendar-edit"),
                ("rotate_right", _("Rotate"), "rotate-right"),
                ("reveal", _("Show in folder"), "folder-open-outline"),
                ("export", _("Export"), "export-variant"),
            )
        )
        groups = (
            (self.zoom_out, zoom_in),
            (self.show_labels, self.add_face),
            (self.favourite, *about_photo),
            (self.slideshow, self.full_screen),
        )
        self.top = TopBar(control(_("Back"), self.leave, None, "arrow-left"), groups)
        self._arrows = Arrow(view, self.previous, "chevron-left"), Arrow(view, self.next, "chevron-right")

    def _control(self, text: str, run: Handler, keys: str | None, icon_name: str | None = None) -> QAction:
        made = action(self, text, run, keys, icon_name)
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        key = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(tooltip(f"{text} ({key})" if key else text))
        self.addAction(made)
        return made

    # Moving through the photos

    def open(
        self,
        photos: Sequence[int],
        index: int = 0,
        face: int | None = None,
        slideshow: bool = False,
        person: int | None = None,
    ) -> None:
        self._photos, self._direction = photos, 1
        self.view.present(None, ())
        self.window().installEventFilter(self)
        self._go(index)
        self.view.choose(face)
        self.setFocus()
        if slideshow:
            self._toggle_slides()

    def leave(self) -> None:
        self.closed.emit(self._photos[self.index])

    def selection(self) -> Selection:
        photos = (self.view.photo.id,) if self.view.photo else ()
        if (current := self.view.current) is None:
            return Selection(photos=photos)
        person = current.label.person
        return Selection((person.id,) if person else (), (current.label.face.id,), photos)

    def _step(self, direction: int) -> None:
        self._direction = direction
        self._go(self.index + direction)

    def _go(self, index: int) -> None:
        if 0 <= index < len(self._photos):
            self.index = index
            self.view.abandon_drag()
            self.view.choose(None)
            if self.slides.isActive():
                self.slides.start()
            self._request()

    def _load(self) -> None:
        if self.isVisible() and self._photos:
            self._request()

    def _request(self) -> None:
        self.session.reader.read(
            self, partial(_read, self.session.library, self._photos[self.index]), self._show
        )

    def _show(self, contents: _Contents) -> None:
        photo, known = contents.photo, self.session.state.people
        labels = [
            Label(face, known.get(face.person or 0), photo.taken if photo else None)
            for face in contents.faces
        ]
        near = (self.index + self._direction * step for step in (1, -1, 2))
        self.view.present(photo, labels, [self._photos[at] for at in near if 0 <= at < len(self._photos)])
        present = dict.fromkeys([face.person for face in contents.faces] + contents.present)
        self.top.describe(photo, self.index, len(self._photos))
        self.foot.describe(photo, [known[person] for person in present if person in known])
        loved = photo is not None and photo.favourite
        self.favourite.setIcon(icon("heart", colours.danger) if loved else icon("heart-outline"))
        self.session.selection.changed.emit()

    def _update_controls(self) -> None:
        view, photo = self.view, self.view.photo
        view.drawing = self.add_face.isChecked()
        view.labelled = view.drawing or (self.show_labels.isChecked() and not self.slides.isActive())
        view.update()
        self.zoom_out.setEnabled(view.framing.zoom > 1)
        bare = self.window().isFullScreen() and not self._stillness.isActive()
        self.top.setVisible(not bare)
        self.foot.setVisible(not bare)
        self._arrows[0].setVisible(not bare and self.index > 0)
        self._arrows[1].setVisible(not bare and self.index < len(self._photos) - 1)
        if view.drawing:
            self.foot.notify(_("Drag a box around the face."))
        elif photo and photo.offline:
            self.foot.notify(_("This is a small preview. Connect the drive to see the photo itself."))
        elif photo and (reason := view.pictures.failure(photo.id)):
            self.foot.notify(_("This is a small preview. {reason}").format(reason=reason))
        else:
            self.foot.notify("")

    def _keep_labels(self) -> None:
        self.session.settings.setValue(LABELS_SETTING, self.show_labels.isChecked())
        self._update_controls()

    def _escape(self) -> None:
        if self.view.sketch or self.add_face.isChecked():
            self._stop_drawing()
        elif self.window().isFullScreen() and (self._window_state is not None or self.slides.isActive()):
            self._restore_window()
        else:
            self.leave()

    # Full screen and the slideshow

    def _toggle_full_screen(self) -> None:
        if self.window().isFullScreen():
            self._window_state = self._window_state or Qt.WindowState.WindowNoState
            self._restore_window()
        else:
            self._window_state = self.window().windowState()
            self.window().showFullScreen()

    def _restore_window(self) -> None:
        self._play(False)
        state, self._window_state = self._window_state, None
        if state is not None:
            self.window().setWindowState(state)

    def _toggle_slides(self) -> None:
        if not self.slides.isActive() and not self.window().isFullScreen():
            self._toggle_full_screen()
        self.view.choose(None)
        self._play(not self.slides.isActive())

    def _play(self, on: bool) -> None:
        if on:
            self.slides.start()
        else:
            self.slides.stop()
        self.slideshow.setIcon(icon("pause" if on else "play-outline"))
        self._update_controls()

    def _next_slide(self) -> None:
        if not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            self.view.fade_from_here()
            self._direction = 1
            self._go((self.index + 1) % len(self._photos))

    def _wake(self) -> None:
        resting = not self._stillness.isActive()
        self._stillness.start()
        if resting:
            self._update_controls()

    def _rest(self) -> None:
        if any(part.underMouse() for part in (self.top, self.foot, *self._arrows)):
            self._stillness.start()
        elif self.window().isFullScreen():
            self.view.setCursor(Qt.CursorShape.BlankCursor)
            self._update_controls()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange:
            self._arrange()
        return False

    def _arrange(self) -> None:
        """In full screen the bars lie over the picture, so that it does not jump as they come and go."""
        full = self.window().isFullScreen()
        self._grid.removeWidget(self.view)
        self._grid.addWidget(self.view, 0 if full else 1, 0, 3 if full else 1, 1)
        self.view.lower()
        self.view.unsetCursor()
        self.full_screen.setIcon(icon("fullscreen-exit" if full else "fullscreen"))
        self._stillness.start()
        self._play(full and self.slides.isActive())

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._stop_drawing()
            self._restore_window()

    # Correcting

    def _do(self, key: str) -> None:
        if self.view.photo:
            self.session.commands.do(key, Selection(photos=(self.view.photo.id,)))

    def _correct(self, label: Label, position: QPoint) -> None:
        if label.person or label.is_stranger:
            self._show_menu(label, position)
        else:
            self.session.commands.do("move", self.selection())

    def _show_menu(self, label: Label | None, position: QPoint) -> None:
        if self.view.photo:
            self.session.commands.show_menu(position, self.selection())

    def _name_drawn(self, box: Box) -> None:
        if self.view.photo is None:
            return
        draw, store = (
            partial(self.session.library.correct.draw, self.view.photo.id, box),
            self.session.editor.correct,
        )
        beside = {label.person.id for label in self.view.labels if label.person}
        picker = PersonPicker(self.session, self.window(), _("Who is this?"), beside, may_create=True)
        picker.accept_button.setText(_("Add Face"))
        picker.person_chosen.connect(lambda person: store(partial(draw, person=person)))
        picker.name_chosen.connect(lambda name: store(partial(draw, name=name or None)))
        picker.finished.connect(self._stop_drawing)
        picker.open()

    def _stop_drawing(self) -> None:
        self.add_face.setChecked(False)
        self.view.abandon_drag()
        self._update_controls()
