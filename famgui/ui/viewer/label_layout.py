"""Finds each label a place near its face that covers no face and no other label."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF

GAP, APART = 8.0, 3.0  # between a label and its face, and between two labels
# How many of its heights a label may lie from its face. Further out, nobody can tell whose it is.
FURTHEST = 4


def _spots(face: QRectF, size: QSizeF) -> Iterator[QPointF]:
    """Top left corners, the most natural first."""
    width, height = size.width(), size.height()
    centred = face.center().x() - width / 2
    for step in range(FURTHEST):
        away = GAP + step * (height + GAP / 2)
        for left in (centred, face.center().x() - height, face.center().x() + height - width):
            yield QPointF(left, face.bottom() + away)
            yield QPointF(left, face.top() - away - height)
        if step == 1:
            yield QPointF(face.right() + GAP, face.center().y() - height / 2)
            yield QPointF(face.left() - GAP - width, face.center().y() - height / 2)


def _inside(label: QRectF, bounds: QRectF) -> QRectF:
    left = max(bounds.left(), min(label.left(), bounds.right() - label.width()))
    top = max(bounds.top(), min(label.top(), bounds.bottom() - label.height()))
    return QRectF(QPointF(left, top), label.size())


def beneath(face: QRectF, size: QSizeF, bounds: QRectF) -> QRectF:
    """The natural place, whatever lies there."""
    return _inside(QRectF(next(_spots(face, size)), size), bounds)


def arrange(faces: Sequence[QRectF], sizes: Sequence[QSizeF | None], bounds: QRectF) -> list[QRectF | None]:
    """Earlier faces choose first. None where a face wants no label, is out of sight, or has no room."""
    taken = list(faces)
    labels: list[QRectF | None] = []
    for face, size in zip(faces, sizes, strict=True):
        label = None
        if size is not None and bounds.intersects(face):
            reach = FURTHEST * (size.height() + GAP)
            around = face.adjusted(-size.width() - GAP, -reach, size.width() + GAP, reach)
            near = [other for other in taken if other.intersects(around)]
            options = (_inside(QRectF(corner, size), bounds) for corner in _spots(face, size))
            free = (spot for spot in options if around.contains(spot) and not any(map(spot.intersects, near)))
            label = next(free, None)
        if label is not None:
            taken.append(label.adjusted(-APART, -APART, APART, APART))
        labels.append(label)
    return labels
