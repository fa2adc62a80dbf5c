"""Plays one file with its sound, and hands over each frame as an image that labels can be drawn on."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLoggingCategory, QObject, QSize, Qt, QTemporaryFile, QUrl, Signal
from PySide6.QtGui import QImage, QTransform
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer, QVideoFrame, QVideoSink

from famgui.library.images.videos import Playable
from famgui.ui.session.workers import Workers


def _image(frame: QVideoFrame, is_interlaced: bool, turns: int, room: QSize) -> QImage:
    """Upright, and no larger than the room, so that the window's thread has little left to do."""
    image = frame.toImage()
    if is_interlaced:  # keeps one field; painting stretches it back
        image = image.scaled(image.width(), image.height() // 2)
    if angle := (frame.rotation().value + 90 * turns) % 360:
        image = image.transformed(QTransform().rotate(angle))
    if image.width() > room.width() or image.height() > room.height():
        image = image.scaled(image.size().boundedTo(room), mode=Qt.TransformationMode.SmoothTransformation)
    return image


class Player(QObject):
    shown = Signal(QImage, float)  # with its time in seconds
    playing_changed = Signal()
    ended = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # or files' tags reach the system's log
        self.room = QSize(1, 1)  # the pixels that frames will fill
        self.turns = 0
        self._media, self._sink, self.sound = QMediaPlayer(self), QVideoSink(self), QAudioOutput(self)
        self._media.setVideoSink(self._sink)
        self._media.setAudioOutput(self.sound)
        self._devices = QMediaDevices(self)
        self._devices.audioOutputsChanged.connect(self._follow_default_device)
        self._converter = Workers(self, 1)
        self._waiting: QVideoFrame | None = None  # only the newest, if frames come faster than converted
        self._playable: Playable | None = None
        self._extracted: QTemporaryFile | None = None
        self._start: tuple[float, bool] | None = None  # where to begin once loaded, and whether playing
        self._sink.videoFrameChanged.connect(self._take)
        self._media.mediaStatusChanged.connect(self._notice)
        self._media.playingChanged.connect(self.playing_changed)
        self._media.errorOccurred.connect(lambda _error, reason: self.failed.emit(reason))

    @property
    def is_available(self) -> bool:
        """False where Qt could not load its plugin for playing."""
        return self._media.isAvailable()

    @property
    def playing(self) -> bool:
        return self._start[1] if self._start else self._media.isPlaying()

    def open(self, playable: Playable, time: float, playing: bool) -> None:
        self.close()
        self._playable, self._start = playable, (time, playing)
        source = playable.source
        if isinstance(source, bytes):
            self._extracted = QTemporaryFile()
            self._extracted.open()
            self._extracted.write(source)
            self._extracted.close()
            source = Path(self._extracted.fileName())
        self._media.setSource(QUrl.fromLocalFile(source))
        self.playing_changed.emit()

    def close(self) -> None:
        self._playable = self._start = self._waiting = None
        self._media.setSource(QUrl())
        self._extracted = None

    def play(self, on: bool) -> None:
        if self._start:
            self._start = self._start[0], on
            self.playing_changed.emit()
        elif on:
            self._media.play()
        else:
            self._media.pause()

    def seek(self, time: float) -> None:
        if self._start:
            self._start = time, self._start[1]
            return
        if not self.playing:
            self._media.pause()  # a stopped player shows no frame
        self._media.setPosition(round(1000 * time))

    def redraw(self) -> None:
        """After `room` or `turns` changed."""
        self._take(self._sink.videoFrame())

    def _follow_default_device(self) -> None:
        self.sound.setDevice(QMediaDevices.defaultAudioOutput())

    def _notice(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == QMediaPlayer.MediaStatus.LoadedMedia and self._start:
            (time, playing), self._start = self._start, None
            self._media.setPosition(round(1000 * time))
            self.play(playing)
        elif status == QMediaPlayer.MediaStatus.EndOfMedia:
            self.ended.emit()

    def _take(self, frame: QVideoFrame) -> None:
        if frame.isValid() and self._playable and not self._start:
            self._waiting = QVideoFrame(frame)
            self._convert_next()

    def _convert_next(self) -> None:
        if self._waiting is not None and self._playable and not len(self._converter):
            frame, self._waiting = self._waiting, None
            work = partial(_image, frame, self._playable.is_interlaced, self.turns, self.room)
            self._converter.submit(work, partial(self._converted, self._playable, frame.startTime() / 1e6))

    def _converted(self, playable: Playable, time: float, image: Future[QImage]) -> None:
        if playable is self._playable and not image.result().isNull():
            self.shown.emit(image.result(), time)
        self._convert_next()
