"""Plays a memory: its slides fade into each other, or are stepped through."""

from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QHideEvent, QImage, QKeyEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSlider, QWidget

from famgui.domain.memories import Memory, MemoryKind, Slide
from famgui.i18n import _
from famgui.library.memories.memories import Memories
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import paint_picture, to_image
from famgui.ui.widgets.text import paint_text

FILM_MS, SLIDE_MS, FADE_MS = 850, 3500, 330
FACE_SIDE, PHOTO_SIDE = 720, 1600
GAP, RADIUS, CAPTION_HEIGHT = 12, 14, 40

Pictures = list[tuple[QImage, str]]  # each with its caption


def _load(memories: Memories, kind: MemoryKind, slide: Slide) -> Pictures:
    """Nothing, unless all of the slide's pictures can be had."""
    pictures = []
    for shown in slide.pictures:
        pixels = memories.picture(kind, shown, PHOTO_SIDE if shown.face is None else FACE_SIDE)
        if pixels is None:
            return []
        pictures.append((to_image(pixels), shown.caption))
    return pictures


class SlideView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.caption = ""
        self.pictures: list[tuple[QPixmap, str]] = []
        self._fading_out: list[tuple[QPixmap, str]] = []
        self._fade = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=FADE_MS)
        self._fade.valueChanged.connect(lambda _share: self.update())

    def present(self, pictures: Pictures, caption: str) -> None:
        self._fading_out, self.caption = self.pictures if pictures else [], caption
        self.pictures = [(QPixmap.fromImage(image), words) for image, words in pictures]
        self.setAccessibleName(", ".join(filter(None, (caption, *(words for _image, words in pictures)))))
        self._fade.stop()
        self._fade.start()

    def _areas(self, pictures: list[tuple[QPixmap, str]]) -> list[QRectF]:
        """Side by side at one height, as large as fits."""
        named = any(words for _pixmap, words in pictures)
        room = QRectF(self.rect()).adjusted(MARGIN, 0, -MARGIN, -CAPTION_HEIGHT * (1 + named))
        aspects = [pixmap.width() / pixmap.height() for pixmap, _words in pictures]
        gaps = GAP * (len(pictures) - 1)
        height = min(room.height(), (room.width() - gaps) / (sum(aspects) or 1))
        left, areas = room.center().x() - (height * sum(aspects) + gaps) / 2, []
        for aspect in aspects:
            areas.append(QRectF(left, room.center().y() - height / 2, height * aspect, height))
            left += height * aspect + GAP
        return areas

    def paintEvent(self, event: QPaintEvent) -> None:
        share, areas, earlier = (
            self._fade.currentValue(),
            self._areas(self.pictures),
            self._areas(self._fading_out),
        )
        with QPainter(self) as painter:
            if share < 1:
                painter.setOpacity(1 if earlier == areas else 1 - share)
                for (pixmap, _words), area in zip(self._fading_out, earlier, strict=True):
                    paint_picture(painter, area, pixmap, RADIUS)
            painter.setOpacity(share)
            for (pixmap, _words), area in zip(self.pictures, areas, strict=True):
                paint_picture(painter, area, pixmap, RADIUS)
            painter.setOpacity(1)
            bottom = areas[0].bottom() if areas else self.height() / 2
            centred = Qt.AlignmentFlag.AlignCenter
            for (_pixmap, words), area in zip(self.pictures, areas, strict=True):
                below = QRectF(area.bottomLeft(), QSizeF(area.width(), CAPTION_HEIGHT))
                paint_text(
                    painter, below, words, colours.muted, align=centred, cut=Qt.TextElideMode.ElideMiddle
                )
                bottom = below.bottom() if words else bottom
            below = QRectF(0, bottom, self.width(), CAPTION_HEIGHT)
            paint_text(painter, below, self.caption, colours.text, font(1.3, bold=True), centred)


class MemoryPlayer(QWidget):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.memory: Memory | None = None
        self._loaded: dict[int, Pictures] = {}  # the slides around the present one
        self._direction, self._has_shown_any = 1, False
        self.view, self.slider = SlideView(), QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(_("Picture"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(self._show)
        self.slider.sliderPressed.connect(partial(self.play, False))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self.playing = False
        self.play_button = tool_button("play", _("Play or pause"), lambda: self.play(not self.playing))
        bar = hbox(margins=(MARGIN, 0, MARGIN, 10))
        bar.addStretch(1)
        bar.addWidget(tool_button("chevron-left", _("Previous"), partial(self._step, -1)))
        bar.addWidget(self.play_button)
        bar.addWidget(tool_button("chevron-right", _("Next"), partial(self._step, 1)))
        bar.addWidget(self.slider, 3)
        bar.addStretch(1)
        vbox((self.view, 1), bar, parent=self, margins=0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def start(self, memory: Memory) -> None:
        self.memory = None
        self.slider.setRange(0, len(memory.slides) - 1)
        self.slider.setValue(0)
        self.memory, self._loaded, self._direction, self._has_shown_any = memory, {}, 1, False
        self.view.present([], "")
        self.play(len(memory.slides) > 1)
        self._show()

    def play(self, playing: bool) -> None:
        self.playing = playing
        self.play_button.setIcon(icon("pause" if playing else "play"))
        self._timer.stop()
        if playing and self._has_shown_any:
            self._direction = 1
            self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))

    def _step(self, direction: int) -> None:
        self.play(False)
        self._direction = direction
        self.slider.setValue(self.slider.value() + direction)

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)

    def _show(self) -> None:
        """Shows the slider's slide once it is loaded, and loads the next. An empty one is passed over."""
        if not (memory := self.memory):
            return
        index = self.slider.value()
        following = index + self._direction
        has_more = 0 <= following < len(memory.slides)
        if index not in self._loaded:
            self._request(memory, index)
        elif pictures := self._loaded[index]:
            self._has_shown_any = True
            self.view.present(pictures, memory.slides[index].caption)
            if has_more and following not in self._loaded:
                self._request(memory, following)
            if self.playing and has_more:
                self._timer.start(FILM_MS if memory.kind is MemoryKind.GROWING_UP else SLIDE_MS)
        elif has_more:
            self.slider.setValue(following)
        elif not self._has_shown_any:
            self.view.present([], _("These photos are out of reach"))
        if index in self._loaded and not has_more:
            self.play(False)

    def _request(self, memory: Memory, index: int) -> None:
        def arrived(pictures: Pictures) -> None:
            if memory is self.memory:
                now = self.slider.value()
                self._loaded = {at: each for at, each in self._loaded.items() if abs(at - now) < 3}
                is_awaited = index == now and index not in self._loaded
                self._loaded[index] = pictures
                if is_awaited:
                    self._show()

        load = partial(_load, self._session.library.memories, memory.kind, memory.slides[index])
        self._session.reader.read_in_turn(self, load, arrived)

    def hideEvent(self, event: QHideEvent) -> None:
        self.play(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Left:
                self._step(-1)
            case Qt.Key.Key_Right:
                self._step(1)
            case Qt.Key.Key_Space:
                self.play(not self.playing)
            case Qt.Key.Key_Escape:
                self.closed.emit()
            case _other:
                super().keyPressEvent(event)
