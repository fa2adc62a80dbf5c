"""The graph and the tree as files."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, QStandardPaths, Qt
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter, QPixmap
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.graph.painting import Drawing, Viewpoint
from famgui.ui.graph.scene import Scene
from famgui.ui.session import Session
from famgui.ui.widgets.portraits import paint_portrait

SCALE = 72  # pixels a portrait: enough for every name to fit
BORDER = 1.1 + 1.1j
DENSITY = 2
MOST_PIXELS = 40e6  # a larger picture is drawn less densely


def ask_where(parent: QWidget, name: str, kind: str, suffix: str, then: Callable[[Path], object]) -> None:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = documents if Path(documents).is_dir() else str(Path.home())
    dialog = QFileDialog(parent, _("Export"), folder, f"{kind} (*.{suffix})")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{name}.{suffix}")
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def save(session: Session, make: Callable[[], bytes], path: Path) -> None:
    """Made and written on the writer's thread, which finishes even if the window closes."""
    done = _("Saved as {name}").format(name=path.name)
    session.editor.write(
        lambda: session.library.social.save(path, make()), lambda _nothing: session.toasts.say(done)
    )


def save_picture(
    session: Session, scene: Scene, captions: Mapping[int, str], as_svg: bool, path: Path
) -> None:
    """All of the scene, whatever part of it the window shows."""
    covers = {id_: face for id_, node in scene.nodes.items() if (face := node.person.cover) is not None}
    images = session.library.images

    def draw(portraits: Mapping[int, bytes | None]) -> None:
        low, high = scene.corners(scene.nodes)
        extent = (high - low + 2 * BORDER) * SCALE
        size = QSize(round(extent.real), round(extent.imag))
        drawing = Drawing(scene, Viewpoint(SCALE, (BORDER - low) * SCALE), captions)

        def paint(device: QPaintDevice) -> None:
            with QPainter(device) as painter:
                drawing.paint(painter, QRectF(0, 0, size.width(), size.height()), partial(_stamp, portraits))

        save(session, (_svg if as_svg else _png)(size, paint), path)

    session.reader.read(
        session,
        lambda: {id_: images.portrait(face) for id_, face in covers.items()},
        draw,
        str(path),
        slow=True,
    )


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


def _png(size: QSize, paint: Callable[[QPaintDevice], None]) -> Callable[[], bytes]:
    """Paints now, and leaves the slow compression to the caller."""
    density = min(DENSITY, math.sqrt(MOST_PIXELS / (size.width() * size.height())))
    image = QImage(size * density, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(density)
    paint(image)

    def compress() -> bytes:
        file = QBuffer()
        QImageWriter(file, b"png").write(image)
        return bytes(file.data().data())

    return compress


def _svg(size: QSize, paint: Callable[[QPaintDevice], None]) -> Callable[[], bytes]:
    file, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(file)
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setResolution(
        QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiY()
    )  # that by which names were measured
    svg.setTitle(_("Graph"))
    paint(svg)
    content = bytes(file.data().data())
    return lambda: content
