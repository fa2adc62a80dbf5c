"""Plays the video or Live Photo that a view shows, with labels that follow the faces."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox

from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.domain.video import SAMPLE_REACH, box_at, unpack_path
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.system import what_to_install
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.viewer.photo_view import PhotoView

if TYPE_CHECKING:
    from famgui.library.images.videos import Playable
    from famgui.ui.viewer.player import Player

MUTED_SETTING = "viewer/muted"
LAST_FRAME = 0.1  # seconds before the end, as there is no frame to show at the end itself

_sightings = lru_cache(maxsize=64)(unpack_path)


class Playback(QObject):
    changed = Signal()  # what can play, whether it does, or why not
    moved = Signal()
    ended = Signal()

    def __init__(self, session: Session, view: PhotoView) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self._player: Player | None = None
        self._playable: Playable | None = None
        self._photo: Photo | None = None
        self._paths: Mapping[int, bytes] = {}
        self._is_open = self._wants_to_play = self._has_ended = self._has_explained = False
        self.labels: Sequence[FaceLabel] = ()  # of the whole video
        self.time, self.failure = 0.0, ""
        view.view_changed.connect(self._fit)

    @property
    def is_video(self) -> bool:
        return self._photo is not None and self._photo.kind == "video"

    @property
    def can_play(self) -> bool:
        return self._playable is not None and not self.failure

    @property
    def playing(self) -> bool:
        return self._player.playing if self._player and self._is_open else self._wants_to_play

    @property
    def is_under_way(self) -> bool:
        """Whether it is playing, or was paused before its end."""
        return self.playing or (self._is_open and not self._has_ended)

    @property
    def muted(self) -> bool:
        return bool(self._session.settings.value(MUTED_SETTING, False, bool))

    def present(
        self, photo: Photo | None, labels: Sequence[FaceLabel], paths: Mapping[int, bytes], start: float
    ) -> None:
        """A new video begins to play from `start`. The same one again carries on."""
        if _source(photo) != _source(self._photo):
            self.stop()
            if photo and not photo.offline:
                self.time, self._wants_to_play = start, photo.kind == "video"
                work = partial(self._playable_of, photo)
                self._session.reader.read(self, work, self._offer, failed=self._fail, slow=True)
        self._photo, self.labels, self._paths = photo, labels, paths
        self._fit()
        if self.is_video:
            self._show(self._view.moving)
        self.changed.emit()

    def stop(self) -> None:
        self._session.reader.cancel(self)
        self._photo = self._playable = None
        self.time, self.failure = 0.0, ""
        self._close()

    def play(self, on: bool) -> None:
        self._wants_to_play = on and not self.failure and not (self._photo and self._photo.offline)
        if self._player and self._is_open:
            self._player.play(on)
        elif on and self.can_play:
            self._open()
        self.changed.emit()

    def toggle(self) -> None:
        self.play(not self.playing)

    def seek(self, time: float) -> None:
        if self._photo and self._photo.seconds:
            self.time = max(0.0, min(time, self._photo.seconds - LAST_FRAME))
            if self._player and self._is_open:
                self._player.seek(self.time)
            self.moved.emit()

    def next_appearance(self, after: int | None) -> FaceLabel | None:
        """The track that follows that face's, or else the present moment. After the last comes the first."""
        ordered = sorted(
            (each for each in self.labels if not each.is_stranger), key=lambda each: each.face.start or 0
        )
        faces = [label.face.id for label in ordered]
        if after in faces:
            ahead = ordered[faces.index(after) + 1 :]
        else:
            ahead = [label for label in ordered if (label.face.start or 0) >= self.time]
        return next(iter(ahead or ordered), None)

    def toggle_sound(self) -> None:
        self._session.settings.setValue(MUTED_SETTING, not self.muted)
        if self._player:
            self._player.sound.setMuted(self.muted)
        self.changed.emit()

    def _playable_of(self, photo: Photo) -> "Playable | None":
        return self._session.library.videos.playable(photo)

    def _offer(self, playable: "Playable | None") -> None:
        self._playable = playable
        if self.is_video:
            self._open()
        self.changed.emit()

    def _open(self) -> None:
        try:
            player = self._player = self._player or self._new_player()
        except ImportError as error:
            detail = _("A part of the system is missing: {detail}").format(detail=error)
            self._fail(detail)
            self._explain_once(what_to_install(detail))
            return
        assert self._playable
        self._is_open, self._has_ended = True, False
        self._fit()
        player.open(self._playable, self.time, self._wants_to_play)

    def _explain_once(self, advice: str) -> None:
        """In a dialog, where the command that installs it shows whole and can be copied."""
        if not self._has_explained:
            self._has_explained = True
            text = _("Videos cannot be played yet. {reason}").format(reason=advice)
            box = QMessageBox(QMessageBox.Icon.NoIcon, "famgui", text, parent=self._view)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            box.setInformativeText(_("Then start famgui again."))
            box.open()

    def _new_player(self) -> "Player":
        from famgui.ui.viewer.player import Player  # door: photos need no sound system

        player = Player(self)
        if not player.is_available:
            player.deleteLater()
            raise ImportError(_("Qt’s FFmpeg plugin"))
        player.sound.setMuted(self.muted)
        player.shown.connect(self._advance)
        player.playing_changed.connect(self.changed)
        player.ended.connect(self._end)
        player.failed.connect(self._fail)
        return player

    def _close(self) -> None:
        was_open, self._is_open, self._wants_to_play = self._is_open, False, False
        if self._player and was_open:
            self._player.close()
        self._view.show_moving(None)

    def _end(self) -> None:
        self._has_ended = True
        if not self.is_video:  # a Live Photo returns to its still
            self.time = 0.0
            self._close()
        self.changed.emit()
        self.ended.emit()

    def _fail(self, reason: FamguiError | str) -> None:
        self.failure = str(reason)
        self._close()
        if self.is_video:
            self._show(None)
        self.changed.emit()

    def _fit(self) -> None:
        if self._player and self._is_open and self._photo:
            room = (self._view.picture_area.size() * self._view.devicePixelRatioF()).toSize()
            if (room, self._photo.turns) != (self._player.room, self._player.turns):
                self._player.room, self._player.turns = room, self._photo.turns
                self._player.redraw()

    def _advance(self, image: QImage, time: float) -> None:
        self.time = time
        self._show(image)
        self.moved.emit()

    def _show(self, image: QImage | None) -> None:
        """Without an image the view shows the poster, and so the labels of that moment."""
        assert self._photo
        time = (self._photo.poster_time or 0) if image is None else self.time
        self._view.show_moving(image, self._labels_at(time) if self.is_video else None)

    def _labels_at(self, time: float) -> list[FaceLabel]:
        shown = []
        for label in self.labels:
            face = label.face
            is_near = (face.start or 0) - SAMPLE_REACH <= time <= (face.end or 0) + SAMPLE_REACH
            if is_near and (box := box_at(_sightings(self._paths.get(face.id, b"")), time)):
                shown.append(replace(label, face=replace(face, box=box)))
        return sorted(shown, key=lambda label: label.face.box.left)


def _source(photo: Photo | None) -> object:
    return photo and (photo.id, photo.path, photo.motion, photo.offline)
