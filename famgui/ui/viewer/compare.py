"""Two to four photos side by side, or the frames of a burst four at a time, to keep the best."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from famgui.domain.people import Face
from famgui.domain.photos import Photo
from famgui.domain.reports import Change
from famgui.i18n import _, ngettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.photos import FAVOURITE
from famgui.ui.editing.stars import RATINGS
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer.bars import button_for
from famgui.ui.viewer.controls import JUMP_KEY, KEEP_KEY, REJECT_KEY, ZOOM_KEY, reword
from famgui.ui.viewer.panes import PLAIN_ZOOM, Pane, counterpart
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.text import ElidedLabel

MOST_PANES = 4
MARGIN = QSize(40, 40)  # by which it is smaller than the window
KEEP_ONLY_KEY = "Shift+K"


class _Contents(NamedTuple):
    photos: dict[int, Photo]
    faces: list[Face]


class CompareDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, photos: Sequence[int], is_burst: bool) -> None:
        super().__init__(session, parent, "", _("Keep This One"), 640)
        self.photos, self._is_burst = list(photos), is_burst
        self.index = self._first = 0  # the current photo, and that in the first pane
        self.suggested: int | None = None
        self._contents = _Contents({}, [])
        self._face: Face | None = None  # which the panes are zoomed onto
        self._is_steering = self._has_chosen = False
        self.panes = [Pane(session) for _each in self.photos[:MOST_PANES]]
        self.captions = [ElidedLabel(kind="muted") for _each in self.panes]
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        self._cells = [QWidget(self) for _each in self.panes]
        for at, (cell, pane, caption) in enumerate(zip(self._cells, self.panes, self.captions, strict=True)):
            vbox((pane, 1), caption, parent=cell, margins=0, spacing=4)
            pane.view_changed.connect(partial(self._steer_by, pane))
            pane.pressed_on.connect(lambda at=at: self.choose(self._first + at))
            pane.face_clicked.connect(lambda face: self._zoom_onto(face) if face else self._toggle_zoom())
        self.body.addLayout(self._grid, 1)
        self._add_controls()
        self.cancel_button.setText(_("Close"))
        self.resize(parent.size() - MARGIN)
        self.setFocus()
        self._describe()
        self._read()
        session.state.watch(self, Change.PHOTOS | Change.FACES, self._read)
        suggest = partial(session.library.bursts.suggest, self.photos)
        if is_burst:
            session.reader.read(self, suggest, self._suggest, "suggestion", slow=True)

    def _add_controls(self) -> None:
        def control(text: str, keys: str | None, run: Callable[[], object], icon_name: str = "") -> None:
            made = action(self, text, run, keys)
            reword(made, text, icon_name)
            self.addAction(made)
            if icon_name:
                row.addWidget(button_for(made))

        row = hbox(spacing=2)
        control(_("Previous photo"), "Left", lambda: self.choose(self.index - 1), "chevron-left")
        control(_("Next photo"), "Right", lambda: self.choose(self.index + 1), "chevron-right")
        control(_("Zoom in or out"), ZOOM_KEY, self._toggle_zoom, "magnify-scan")
        control(_("Next person"), JUMP_KEY, self._next_face, "face-recognition")
        control(_("Reject"), REJECT_KEY, partial(self._archive, True), "close-circle-outline")
        control(_("Keep"), KEEP_KEY, partial(self._archive, False), "check-circle-outline")
        control(_("Zoom in"), "+; =", lambda: self.current.zoom_in())
        control(_("Zoom out"), "-", lambda: self.current.zoom_out())
        control(_("Keep This One"), KEEP_ONLY_KEY, self.submit)
        control(_("Undo"), QKeySequence(QKeySequence.StandardKey.Undo).toString(), self.session.editor.undo)
        for command in (FAVOURITE, *RATINGS):
            control(command.text, command.shortcut, partial(self._do, command.key))
        self._foot.insertLayout(0, row)

    @property
    def current(self) -> Pane:
        return self.panes[self.index - self._first]

    # What is shown

    def _read(self) -> None:
        browse, photos = self.session.library.browse, self.photos
        self.session.reader.read(
            self, lambda: _Contents(browse.photos(photos), browse.faces_in(photos)), self._show
        )

    def _show(self, contents: _Contents) -> None:
        self._contents = contents
        if not self._grid.count():
            self._lay_out()
        self._fill()

    def _lay_out(self) -> None:
        """In as many columns as show the pictures largest."""
        count = len(self.panes)
        aspect = max((photo.width / photo.height for photo in self._contents.photos.values()), default=1)

        def height_in(columns: int) -> float:
            return min(self.width() / columns / aspect, (self.height() - 160) / -(-count // columns))

        columns = max((count, 2), key=height_in)
        for at, cell in enumerate(self._cells):
            self._grid.addWidget(cell, *divmod(at, columns))
            self._grid.setColumnStretch(at % columns, 1)
            self._grid.setRowStretch(at // columns, 1)

    def _fill(self) -> None:
        self._is_steering, changed = True, []
        for photo, pane in zip(self.photos[self._first :], self.panes, strict=False):
            pane.faces = [face for face in self._contents.faces if face.photo == photo and face.time is None]
            changed += [pane] if pane.photo is None or pane.photo.id != photo else []
            pane.present(self._contents.photos.get(photo), ())
        self._is_steering = False
        if changed:
            self._zoom_onto(self._face)
        self._describe()

    def _describe(self) -> None:
        for at, (pane, caption) in enumerate(zip(self.panes, self.captions, strict=True), self._first):
            pane.is_current = at == self.index
            pane.update()
            if photo := pane.photo:
                marks = "★" * (photo.rating or 0), "♥" * photo.favourite, _("Rejected") * photo.archived
                suggestion = _("Suggested") * (photo.id == self.suggested)
                caption.setText(
                    "  ·  ".join(filter(None, (str(at + 1), suggestion, photo.path.name, *marks)))
                )
                caption.setStyleSheet(
                    f"color: {colours.accent.name()}; font-weight: bold" if suggestion else ""
                )
                pane.setAccessibleName(caption.text())
        count = len(self.photos)
        if self._is_burst:
            title = ngettext("A burst of {count:,} photo", "A burst of {count:,} photos", count)
        else:
            title = ngettext("Compare {count:,} photo", "Compare {count:,} photos", count)
        self.say(title.format(count=count), _("Z zooms onto a face. Keeping one archives the others."))

    def _suggest(self, photo: int) -> None:
        self.suggested = photo
        if not self._has_chosen:
            self.choose(self.photos.index(photo))
        self._describe()

    def choose(self, index: int) -> None:
        if 0 <= index < len(self.photos):
            self.index, self._has_chosen = index, True
            self._first = min(index, max(self._first, index - len(self.panes) + 1))
            self._fill()

    # Zooming together

    def _steer_by(self, leader: Pane) -> None:
        """Only the pane under the user's hand leads, as the others also change when the dialog is resized."""
        if not self._is_steering and (leader.underMouse() or leader is self.current):
            self._is_steering = True
            if not leader.is_zoomed:
                self._face = leader.subject = None
            for pane in self.panes:
                if pane is not leader:
                    pane.follow(leader)
            self._is_steering = False

    def _zoom_onto(self, face: Face | None, zoom: float = 1.0) -> None:
        self._face, self._is_steering = face, True
        for pane in self.panes:
            pane.show_subject(counterpart(face, pane.faces) if face else None, zoom)
        self._is_steering = False

    def _faces(self) -> list[Face]:
        """Of the current photo: known people first, and of those the largest."""
        return sorted(self.current.faces, key=lambda face: (face.person is None, -face.box.area))

    def _toggle_zoom(self) -> None:
        if any(pane.is_zoomed for pane in self.panes):
            self._zoom_onto(None)
        elif faces := self._faces():
            self._zoom_onto(faces[0])
        else:
            self._zoom_onto(None, PLAIN_ZOOM)

    def _next_face(self) -> None:
        if faces := self._faces():
            boxes = [face.box for face in faces]
            at = boxes.index(self.current.subject) if self.current.subject in boxes else -1
            self._zoom_onto(faces[(at + 1) % len(faces)])

    # Corrections

    def _do(self, key: str) -> None:
        self.session.commands.do(key, Selection(photos=(self.photos[self.index],)))

    def _archive(self, on: bool) -> None:
        photo = self._contents.photos.get(self.photos[self.index])
        if photo and (on or photo.archived):
            archive = partial(self.session.library.correct.archive, [photo.id], on)
            self.session.editor.correct(archive, failed=self.fail, toast=False)
        self.choose(self.index + 1)

    def submit(self) -> None:
        if self.accept_button.isEnabled():
            keep = partial(self.session.library.correct.keep_only, self.photos[self.index], self.photos)
            self.store(keep, text=_kept_text(len(self.photos) - 1))


def _kept_text(others: int) -> str:
    text = ngettext(
        "Kept one, and moved {count:,} photo to the Archive",
        "Kept one, and moved {count:,} photos to the Archive",
        others,
    )
    return text.format(count=others)


def _burst(target: Target) -> list[int]:
    """If the selection is one frame of it or all of them."""
    chosen = target.selection.photos
    frames = target.library.bursts.of(chosen[0]) if chosen else []
    return frames if len(frames) > 1 and (len(chosen) == 1 or set(chosen) == set(frames)) else []


def _compare(target: Target) -> None:
    frames = _burst(target)
    CompareDialog(target.session, target.window, frames or target.selection.photos, bool(frames)).open()


def _keep_only(target: Target) -> None:
    frames = _burst(target)
    keep = partial(target.library.correct.keep_only, target.selection.photos[0], frames)
    target.session.editor.correct(keep, text=_kept_text(len(frames) - 1))


COMPARE = Command(
    "compare",
    _("Compare…"),
    _compare,
    lambda target: 1 < len(target.selection.photos) <= MOST_PANES or _burst(target),
    "compare",
    "Shift+C",
    lambda target: _("Choose from the Burst…") if _burst(target) else None,
)
KEEP_ONLY = Command(
    "keep_only",
    _("Keep This One of the Burst"),
    _keep_only,
    lambda target: len(target.selection.photos) == 1 and _burst(target),
    "image-check-outline",
    KEEP_ONLY_KEY,
)
