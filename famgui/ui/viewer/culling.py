"""Keeping and rejecting in the viewer. A rejected photo goes to the archive, and no file is touched."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from famgui.domain.photos import ALL_STARS, Photo
from famgui.domain.reports import Change
from famgui.i18n import _, ngettext
from famgui.ui.editing.stars import stars_text
from famgui.ui.routes import Section
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.viewer.bars import button_for
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.layouts import hbox


class Verdicts(QObject):
    """What was rejected or deleted since the viewer opened."""

    wanted = Signal(int)  # a photo to go to: undo took it back, or it was kept in place of the one in view

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._asked: set[int] = set()  # rejected, though perhaps not stored yet
        self._out: list[int] = []  # in the order in which undo would bring them back
        self._burst: tuple[int, Sequence[int]] = 0, ()  # the photo in view, and its frames
        self._settled: set[int] = set()  # frames that were archived by keeping another
        session.state.watch(self, Change.PHOTOS, self._look_for_undo)

    def start_afresh(self) -> None:
        self._asked, self._out, self._burst, self._settled = set(), [], (0, ()), set()

    def note_burst(self, photo: Photo, frames: Sequence[int]) -> None:
        """`frames` are those of its burst that are not archived, with itself."""
        (before, former), self._burst = self._burst, (photo.id, () if photo.archived else frames)
        if before == photo.id:
            self._settled.update(former)
        left = [frame for frame in frames if frame != photo.id or not photo.archived]
        self._settled.difference_update(left)
        if before == photo.id and photo.id in self._settled - self._asked and former and len(left) == 1:
            self.wanted.emit(left[0])

    def next_to_judge(self, photos: Sequence[int], index: int) -> int | None:
        """Not the rest of a burst that is settled, which the next K would bring back."""
        return next((at for at in range(index + 1, len(photos)) if photos[at] not in self._settled), None)

    def reject(self, photo: int) -> None:
        if photo not in self._asked:
            self._asked.add(photo)
            self._archive(photo, True, lambda: self.note_gone(photo) if photo in self._asked else None)

    def keep(self, photo: int, is_archived: bool) -> None:
        if is_archived or photo in self._asked:
            self._forget(photo)
            self._archive(photo, False, lambda: None)

    def note_gone(self, photo: int) -> None:
        self._session.reader.cancel(self)
        self._out.append(photo)

    def sum_up(self) -> None:
        """After the last photo, and after what is still being stored."""
        count, session = len(self._asked), self._session
        text = ngettext(
            "That was the last. {count:,} rejected photo is in the Archive.",
            "That was the last. {count:,} rejected photos are in the Archive.",
            count,
        ).format(count=count)
        show = partial(session.router.go, Section.ARCHIVE)
        say = partial(session.toasts.say, *((text, _("Show"), show) if count else (_("That was the last."),)))
        session.editor.write(lambda: None, lambda _nothing: say())

    def _archive(self, photo: int, on: bool, then: Callable[[], object]) -> None:
        archive = partial(self._session.library.correct.archive, [photo], on)
        self._session.editor.write(archive, lambda _outcome: then())

    def _forget(self, photo: int) -> None:
        self._asked.discard(photo)
        self._out = [each for each in self._out if each != photo]

    def _look_for_undo(self) -> None:
        if self._out:
            read = partial(self._session.library.browse.photos, self._out[-2:])
            self._session.reader.read(self, read, self._notice)

    def _notice(self, photos: dict[int, Photo]) -> None:
        while self._out and (photo := photos.get(self._out[-1])) and not photo.archived:
            self._forget(photo.id)
            self.wanted.emit(photo.id)


class CullBar(QWidget):
    """Reject, keep, and the photo's stars."""

    rated = Signal(int)

    def __init__(self, reject: QAction, keep: QAction, compare: QAction) -> None:
        super().__init__()
        self._stars, self._reject, self._compare = -1, reject, compare
        self._is_rejected: bool | None = None
        self.stars = [
            tool_button("star-outline", f"{stars_text(count)} ({count})", partial(self._rate, count))
            for count in range(1, ALL_STARS + 1)
        ]
        row = hbox(button_for(reject), button_for(keep), parent=self, margins=(0, 0, 10, 0), spacing=0)
        row.addSpacing(8)
        for star in self.stars:
            star.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            star.setFixedWidth(24)
            star.setStyleSheet("padding: 0")
            row.addWidget(star)
        row.addSpacing(8)
        row.addWidget(button_for(compare))

    def describe(self, photo: Photo | None, burst: int) -> None:
        self._compare.setVisible(burst > 1)
        if (is_rejected := bool(photo and photo.archived)) != self._is_rejected:
            self._is_rejected = is_rejected
            self._reject.setIcon(
                icon("close-circle", colours.danger) if is_rejected else icon("close-circle-outline")
            )
        if (stars := (photo and photo.rating) or 0) != self._stars:
            self._stars = stars
            for count, star in enumerate(self.stars, 1):
                star.setIcon(
                    icon("star", colours.warning) if count <= stars else icon("star-outline", colours.muted)
                )

    def _rate(self, stars: int) -> None:
        """A click on the last lit star takes them all away."""
        self.rated.emit(0 if stars == self._stars else stars)
