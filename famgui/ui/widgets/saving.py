"""Saving a drawing of people, or any other single file, where the user says."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, QStandardPaths, Qt
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter, QPixmap
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QMenu, QToolButton, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import action, tool_button
from famgui.ui.widgets.portraits import paint_portrait

DENSITY = 2
MOST_PIXELS, LONGEST_SIDE = 40e6, 32000  # a larger picture is drawn less densely
LEAST_DENSITY = 0.5  # at which names can still be read

PortraitPainter = Callable[[QPainter, QRectF, Person], None]


class Poster(NamedTuple):
    """A whole drawing, whatever part of it the window shows."""

    title: str
    size: QSize
    people: Iterable[Person]
    paint: Callable[[QPainter, PortraitPainter], None]


def ask_where(parent: QWidget, name: str, kind: str, suffix: str, then: Callable[[Path], object]) -> None:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = documents if Path(documents).is_dir() else str(Path.home())
    dialog = QFileDialog(parent, _("Export"), folder, f"{kind} (*.{suffix})")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{name.replace('/', '-')}.{suffix}")
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, start: str, then: Callable[[str], object]) -> None:
    dialog = QFileDialog(parent, title, start)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(then)
    dialog.open()


def typed_path(text: str) -> Path:
    """Quotes come along when a path is copied from Windows Explorer."""
    return Path(os.path.expanduser(text.strip().strip('"')))  # noqa: PTH111 (never raises)


def save(session: Session, make: Callable[[], bytes], path: Path) -> None:
    """Made and written on the writer's thread. The file dialog has asked before replacing a file."""
    done = _("Saved as {name}").format(name=path.name)
    session.editor.write(
        lambda: session.library.social.save(path, make(), replace=True),
        lambda _none: session.toasts.say(done),
    )


def export_button(
    session: Session, name: str, poster: Callable[[], Poster], data: tuple[str, str, Callable[[], bytes]]
) -> QToolButton:
    """Offers the drawing as PNG and SVG, and a data format given by its title, suffix and maker."""
    made = tool_button("export-variant", _("Export"))
    menu = QMenu(made)
    for kind, suffix, then in (
        (_("PNG Picture"), "png", lambda path: _save_poster(session, poster(), _png, path)),
        (_("SVG Drawing"), "svg", lambda path: _save_poster(session, poster(), _svg, path)),
        (data[0], data[1], partial(save, session, data[2])),
    ):
        menu.addAction(action(menu, kind + "…", partial(ask_where, made, name, kind, suffix, then)))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu)
    return made


_Paint = Callable[[QPaintDevice], None]


def _save_poster(
    session: Session, poster: Poster, render: Callable[[Poster, _Paint], Callable[[], bytes]], path: Path
) -> None:
    covers = {person.id: person.cover for person in poster.people if person.cover is not None}

    def read() -> dict[int, bytes | None]:
        return {person: session.library.images.portrait(face) for person, face in covers.items()}

    def draw(portraits: Mapping[int, bytes | None]) -> None:
        def paint(device: QPaintDevice) -> None:
            with QPainter(device) as painter:
                poster.paint(painter, partial(_stamp, portraits))

        try:
            save(session, render(poster, paint), path)
        except FamguiError as error:
            session.toasts.error(error)

    session.reader.read(session, read, draw, str(path), slow=True)


def _stamp(portraits: Mapping[int, bytes | None], painter: QPainter, area: QRectF, person: Person) -> None:
    """As a picture with clear corners, because Qt writes no round clip to SVG."""
    side = math.ceil(area.width() * DENSITY)
    face = QImage.fromData(portraits.get(person.id) or b"")
    stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as small:
        small.scale(DENSITY, DENSITY)
        whole = QRectF(0, 0, side / DENSITY, side / DENSITY)
        paint_portrait(small, whole, None if face.isNull() else QPixmap.fromImage(face), person)
    painter.drawImage(area, stamp)


def _png(poster: Poster, paint: _Paint) -> Callable[[], bytes]:
    """Paints now, and leaves the slow compression to the caller."""
    width, height = poster.size.width(), poster.size.height()
    density = min(DENSITY, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    if density < LEAST_DENSITY:
        raise FamguiError(_("This is too large for a readable picture. Export it as SVG."))
    image = QImage(poster.size * density, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(density)
    paint(image)

    def compress() -> bytes:
        file = QBuffer()
        QImageWriter(file, b"png").write(image)
        return bytes(file.data().data())

    return compress


def _svg(poster: Poster, paint: _Paint) -> Callable[[], bytes]:
    file, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(file)
    svg.setSize(poster.size)
    svg.setViewBox(QRect(0, 0, poster.size.width(), poster.size.height()))
    # The resolution by which the names were measured.
    svg.setResolution(QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiY())
    svg.setTitle(poster.title)
    paint(svg)
    content = bytes(file.data().data())
    return lambda: content
