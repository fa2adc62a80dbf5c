"""The viewer: steps through photos and videos, alone or as a slideshow."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from famgui.domain.people import Face, Person
from famgui.domain.photos import Photo
from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.viewer.bars import Arrow, FootBar, TopBar
from famgui.ui.viewer.controls import ViewerControls, reword
from famgui.ui.viewer.correcting import ViewerCorrections
from famgui.ui.viewer.culling import CullBar, Verdicts
from famgui.ui.viewer.information import InformationPanel
from famgui.ui.viewer.interactive import InteractivePhotoView
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.viewer.playback import Playback
from famgui.ui.viewer.screen import FullScreen
from famgui.ui.viewer.video_bar import VideoBar
from famgui.ui.widgets.layouts import STRETCH, hbox

SLIDE_MS = 4000
SKIP_SECONDS = 5
LABELS_SETTING, INFORMATION_SETTING = "viewer/all_labels", "viewer/information"


class _Contents(NamedTuple):
    photo: Photo | None
    faces: list[Face]
    present: list[int]  # people, those without a box too
    paths: dict[int, bytes]  # of a video's faces
    burst: list[int]  # the frames of its burst that are not archived, with itself


def _read(library: Library, photo: int) -> _Contents:
    browse = library.browse
    found = browse.photos([photo]).get(photo)
    paths = library.videos.paths(photo) if found and found.kind == "video" else {}
    present, burst = browse.present([photo]).get(photo, []), library.bursts.of(photo)
    return _Contents(found, browse.faces_in([photo]), present, paths, burst)


def _nearest_present(library: Library, photos: Sequence[int], index: int, direction: int) -> int | None:
    """The index of the next photo that is not deleted: onward from there, or else back."""
    onward, back = range(index, len(photos)), range(index, -1, -1)
    order = chain(onward, back) if direction > 0 else chain(back, onward)
    return next((at for at in order if library.browse.photos([photos[at]])), None)


class Viewer(QWidget):
    closed = Signal(int)  # the photo last shown

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._photos: Sequence[int] = ()
        self._as_slides: Sequence[int] = ()  # the same photos, in the order in which a slideshow plays them
        self.index, self._direction = 0, 1
        self._shown = 0  # the photo at that index, or another version of it
        self._person: int | None = None  # from whose page the viewer was opened
        self._people: list[Person] = []
        self.setAccessibleName(_("Viewer"))
        self.setAutoFillBackground(True)
        self.view = InteractivePhotoView(session)
        self.playback, self.controls = Playback(session, self.view), ViewerControls(self, self.view)
        self._corrections = ViewerCorrections(session, self.view, self.playback)
        self.verdicts = Verdicts(session, self)
        self.slides = QTimer(self, interval=SLIDE_MS)
        self._lay_out()
        self.full_screen = FullScreen(self, (self.top, self.video_bar, self.foot, *self._arrows))
        self.controls.labels.setChecked(bool(session.settings.value(LABELS_SETTING, False, bool)))
        self.controls.information.setChecked(bool(session.settings.value(INFORMATION_SETTING, False, bool)))
        self._connect_controls()
        self._connect_parts()
        session.state.watch(
            self, Change.PEOPLE | Change.FACES | Change.PHOTOS | Change.PICTURES, self._reload
        )

    def _lay_out(self) -> None:
        session, controls = self.session, self.controls
        groups = (
            (controls.live, controls.zoom_out, controls.zoom_in),
            (controls.labels, controls.add_face),
            (
                controls.favourite,
                controls.rotate,
                controls.edit,
                controls.export,
                controls.information,
                controls.more,
            ),
            (controls.slideshow, controls.full_screen),
        )
        self.cull_bar = CullBar(controls.reject, controls.keep, controls.burst)
        self.top, self.foot = TopBar(controls.back, groups), FootBar(session, self.cull_bar)
        self.video_bar = VideoBar(session, self.playback, controls.play, controls.sound)
        self.information = InformationPanel(session)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.setRowStretch(1, 1)
        self._grid.addWidget(self.top, 0, 0, 1, 2)
        for row, part in enumerate((self.view, self.video_bar, self.foot), 1):
            self._grid.addWidget(part, row, 0)
        self._grid.addWidget(self.information, 1, 1, 3, 1)
        self._arrows = (
            Arrow(self.view, controls.previous, "chevron-left"),
            Arrow(self.view, controls.next, "chevron-right"),
        )
        hbox(self._arrows[0], STRETCH, self._arrows[1], parent=self.view, margins=(14, 0, 14, 0))
        self.setFocusProxy(self.view)

    def _connect_controls(self) -> None:
        controls, view, playback = self.controls, self.view, self.playback
        for control, run in (
            (controls.back, self.leave),
            (controls.escape, self._escape),
            (controls.previous, partial(self._step, -1)),
            (controls.next, partial(self._step, 1)),
            (controls.first, partial(self._go, 0)),
            (controls.last, lambda: self._go(len(self._photos) - 1)),
            (controls.zoom, view.toggle_zoom),
            (controls.zoom_out, view.zoom_out),
            (controls.zoom_in, view.zoom_in),
            (controls.labels, self._save_switches),
            (controls.information, self._save_switches),
            (controls.add_face, self._update_controls),
            (controls.correct, view.correct_current),
            (controls.favourite, partial(self._corrections.do, "favourite")),
            (controls.rotate, partial(self._corrections.do, "rotate_right")),
            (controls.edit, partial(self._corrections.do, "edit")),
            (controls.export, partial(self._corrections.do, "export")),
            (controls.more, lambda: self._corrections.show_menu(None, self.top.beneath(controls.more))),
            (controls.keep, partial(self._judge, True)),
            (controls.reject, partial(self._judge, False)),
            (controls.burst, partial(self._corrections.do, "compare")),
            (controls.slideshow, self._toggle_slides),
            (controls.full_screen, self.full_screen.toggle),
            (controls.space, self._play_or_pause),
            (controls.play, playback.toggle),
            (controls.live, playback.toggle),
            (controls.sound, playback.toggle_sound),
            (controls.rewind, lambda: playback.seek(playback.time - SKIP_SECONDS)),
            (controls.skip, lambda: playback.seek(playback.time + SKIP_SECONDS)),
            (controls.next_appearance, self._go_to_next_appearance),
        ):
            control.triggered.connect(lambda _checked=False, run=run: run())

    def _connect_parts(self) -> None:
        view, appearances = self.view, self.video_bar.appearances
        self._corrections.drawing_ended.connect(self._stop_drawing)
        view.clicked.connect(lambda: self.playback.toggle() if self.playback.is_video else None)
        view.double_clicked.connect(self._enlarge)
        view.current_changed.connect(self.session.selection.changed)
        view.pointed.connect(self.full_screen.wake)
        for signal in (
            view.view_changed,
            view.pictures.arrived,
            self.playback.changed,
            self.full_screen.bars_toggled,
        ):
            signal.connect(self._update_controls)
        for signal in (self.playback.moved, self.playback.changed, view.current_changed):
            signal.connect(lambda: self.video_bar.follow(view.chosen))
        self.playback.ended.connect(lambda: self._next_slide() if self.slides.isActive() else None)
        self.slides.timeout.connect(self._next_slide)
        self.full_screen.switched.connect(self._arrange)
        appearances.track_chosen.connect(self._go_to_track)
        appearances.menu_wanted.connect(self._corrections.show_menu)
        appearances.person_chosen.connect(self.session.router.open_person)
        self.foot.person_chosen.connect(self.session.router.open_person)
        self.information.caption.finished.connect(self.setFocus)
        self.information.version_chosen.connect(self._load)
        self.cull_bar.rated.connect(lambda stars: self._corrections.do(f"stars_{stars}"))
        self.verdicts.wanted.connect(self._return_to)

    # Moving through the photos

    def open(
        self,
        photos: Sequence[int],
        index: int = 0,
        face: int | None = None,
        slideshow: bool = False,
        person: int | None = None,
        as_slides: Sequence[int] = (),
    ) -> None:
        """A video starts where that face appears, or else where that person first does."""
        self._photos, self._direction, self._person = photos, 1, person
        self._as_slides = as_slides or photos
        self.verdicts.start_afresh()
        self.playback.stop()
        self.view.present(None, ())
        self.full_screen.watch_window()
        self._go(index)
        self.view.choose(face)
        self.setFocus()
        if slideshow:
            self._toggle_slides()

    def leave(self) -> None:
        self.closed.emit(self._photos[self.index])

    def selection(self) -> Selection:
        return self._corrections.selection()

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
            self._load(self._photos[index])

    def _judge(self, keeps: bool) -> None:
        """Only the photo on screen, which a very quick second key may not find there yet."""
        if (photo := self.view.photo) is None or photo.id != self._shown:
            return
        if onward := self.verdicts.next_to_judge(self._photos, self.index):
            self._direction = 1
            self._go(onward)
        if keeps:
            self.verdicts.keep(photo.id, photo.archived)
        else:
            self.verdicts.reject(photo.id)
        if not onward:
            self.verdicts.sum_up()

    def _return_to(self, photo: int) -> None:
        if self.isVisible() and photo in self._photos:
            self._go(self._photos.index(photo))

    def _pass_over_deleted(self) -> None:
        if self.view.photo and self.view.photo.id == self._shown:
            self.verdicts.note_gone(self._shown)
            self._direction = 1
        find = partial(_nearest_present, self.session.library, self._photos, self.index, self._direction)
        self.session.reader.read(self, find, lambda index: self.leave() if index is None else self._go(index))

    def _reload(self) -> None:
        if self.isVisible() and self._photos:
            self._load(self._shown)

    def _load(self, photo: int) -> None:
        self._shown = photo
        self.session.reader.read(self, partial(_read, self.session.library, photo), self._show)

    def _show(self, contents: _Contents) -> None:
        photo, known = contents.photo, self.session.state.people
        if photo is None:
            self._pass_over_deleted()
            return
        labels = [
            FaceLabel(face, known.get(face.person or 0), photo.date if photo else None)
            for face in contents.faces
        ]
        present = dict.fromkeys([face.person for face in contents.faces] + contents.present)
        self._people = [known[person] for person in present if person in known]
        near = (self.index + self._direction * step for step in (1, -1, 2))
        self.view.present(photo, labels, [self._photos[at] for at in near if 0 <= at < len(self._photos)])
        self.playback.present(photo, labels, contents.paths, self._start_among(contents.faces))
        self.top.describe(photo, self.index, len(self._photos))
        self.foot.describe(photo, [] if self.playback.is_video else self._people)
        self.cull_bar.describe(photo, len(contents.burst))
        self.verdicts.note_burst(photo, contents.burst)
        self.video_bar.describe(photo)
        self.video_bar.follow(self.view.chosen)
        self._describe_details()
        loved = photo is not None and photo.favourite
        self.controls.favourite.setIcon(icon("heart", colours.danger) if loved else icon("heart-outline"))
        self._update_controls()
        self.session.selection.changed.emit()

    def _start_among(self, faces: list[Face]) -> float:
        chosen = [face for face in faces if face.id == self.view.chosen]
        theirs = chosen or [face for face in faces if self._person and face.person == self._person]
        return min((face.start or 0 for face in theirs), default=0)

    def _describe_details(self) -> None:
        if self.controls.information.isChecked():
            self.information.describe(self.view.photo, self._people)

    # The controls

    def _update_controls(self) -> None:
        view, controls, playback = self.view, self.controls, self.playback
        sliding, hides_bars = self.slides.isActive(), self.full_screen.hides_bars
        controls.add_face.setEnabled(not playback.is_video)
        controls.edit.setEnabled(not playback.is_video)
        view.drawing = controls.add_face.isChecked() and not playback.is_video
        view.labelled = view.drawing or (controls.labels.isChecked() and not sliding)
        view.update()
        if hides_bars:
            view.setCursor(Qt.CursorShape.BlankCursor)
        controls.zoom_out.setEnabled(view.is_zoomed)
        controls.live.setVisible(playback.can_play and not playback.is_video)
        reword(controls.play, *((_("Pause"), "pause") if playback.playing else (_("Play"), "play")))
        reword(
            controls.sound, *((_("Sound on"), "volume-off") if playback.muted else (_("Mute"), "volume-high"))
        )
        reword(
            controls.slideshow, *((_("Pause"), "pause") if sliding else (_("Slideshow"), "play-box-outline"))
        )
        self.foot.notify(self._notice())
        self.top.setVisible(not hides_bars)
        self.video_bar.setVisible(playback.is_video and not hides_bars)
        self.foot.setVisible(not hides_bars and (not playback.is_video or self.foot.has_words))
        self.information.setVisible(controls.information.isChecked() and not sliding)
        self._arrows[0].setVisible(not hides_bars and self.index > 0)
        self._arrows[1].setVisible(not hides_bars and self.index < len(self._photos) - 1)

    def _notice(self) -> str:
        if (photo := self.view.photo) is None:
            return ""
        if self.view.drawing:
            return _("Drag a box around the face.")
        if photo.is_in_icloud:
            return _("This is a preview. To see the original, download it from iCloud in Apple Photos.")
        if photo.archived and not self.playback.is_video:
            return _("In the Archive. Press K to keep it.")
        if photo.offline:
            return _("This is a small preview. Connect the drive to see the original.")
        if self.playback.is_video and self.playback.failure:
            return _("This video cannot be played. {reason}").format(reason=self.playback.failure)
        reason = self.view.pictures.failure(photo.id)
        return reason and _("This is a small preview. {reason}").format(reason=reason)

    def _save_switches(self) -> None:
        self.session.settings.setValue(LABELS_SETTING, self.controls.labels.isChecked())
        self.session.settings.setValue(INFORMATION_SETTING, self.controls.information.isChecked())
        self._describe_details()
        self._update_controls()
        self.setFocus()

    def _escape(self) -> None:
        if self.information.is_editing:
            self.information.revert()
            self.setFocus()
        elif self.view.sketch or self.view.drawing:
            self._stop_drawing()
        elif self.full_screen.is_by_viewer or self.slides.isActive():
            self._run_slides(False)
            self.full_screen.restore()
        else:
            self.leave()

    def _stop_drawing(self) -> None:
        self.controls.add_face.setChecked(False)
        self.view.abandon_drag()
        self._update_controls()

    def _play_or_pause(self) -> None:
        if self.playback.is_video or (self.playback.can_play and not self.slides.isActive()):
            self.playback.toggle()
        else:
            self._toggle_slides()

    def _enlarge(self, point: QPointF) -> None:
        if self.playback.is_video:
            self.playback.toggle()  # takes back the first of the two clicks
            self.full_screen.toggle()
        else:
            self.view.toggle_zoom(point)

    def _go_to_track(self, label: FaceLabel) -> None:
        self.playback.seek(label.face.start or 0)
        self.view.choose(label.face.id)
        self.setFocus()

    def _go_to_next_appearance(self) -> None:
        if label := self.playback.next_appearance(self.view.chosen):
            self._go_to_track(label)

    # Full screen and the slideshow

    def _toggle_slides(self) -> None:
        if not self.slides.isActive() and not self.full_screen.is_on:
            self.full_screen.toggle()
        if self._photos is not self._as_slides:
            current, self._photos = self._photos[self.index], self._as_slides
            self._go(self._photos.index(current))
        self.view.choose(None)
        self._run_slides(not self.slides.isActive())

    def _run_slides(self, on: bool) -> None:
        if on:
            self.slides.start()
        else:
            self.slides.stop()
        self._update_controls()

    def _next_slide(self) -> None:
        is_watching = self.playback.is_video and self.playback.is_under_way
        if not (is_watching or QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            self.view.fade_from_here()
            self._direction = 1
            self._go((self.index + 1) % len(self._photos))

    def _arrange(self) -> None:
        """In full screen the bars lie over the picture, so that it does not jump as they come and go."""
        full = self.full_screen.is_on
        self._grid.removeWidget(self.view)
        self._grid.addWidget(self.view, 0 if full else 1, 0, 4 if full else 1, 1)
        self.view.lower()
        self.view.unsetCursor()
        self.controls.full_screen.setIcon(icon("fullscreen-exit" if full else "fullscreen"))
        self.full_screen.wake()
        self._run_slides(full and self.slides.isActive())

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.session.reader.cancel(self)
            self.playback.stop()
            self._stop_drawing()
            self._run_slides(False)
            self.full_screen.restore()
