"""Decodes the pictures that a view shows or soon will, one at a time and the most urgent first."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from famgui.domain.errors import FamguiError
from famgui.domain.reports import Change
from famgui.library.library import Library
from famgui.ui.session import Session
from famgui.ui.widgets.portraits import to_image


class PictureRequest(NamedTuple):
    """A photo, as large as fits in that many pixels."""

    photo: int
    width: int
    height: int
    time: float | None = None  # of a video's frame, where it is not the poster


def _decode(library: Library, request: PictureRequest) -> QImage | str:
    """The picture, or why there is none."""
    photo = library.browse.photos([request.photo]).get(request.photo)
    if photo is None or (photo.offline and not photo.is_in_icloud):
        return ""
    scale = min(request.width / photo.width, request.height / photo.height, 1)
    try:
        return image_of(
            library, photo.id, max(1, round(scale * max(photo.width, photo.height))), request.time
        )
    except FamguiError as error:
        return str(error)


def image_of(library: Library, photo: int, longest_side: int, time: float | None = None) -> QImage:
    """For a worker thread."""
    return to_image(library.images.picture(photo, longest_side, time))


class Pictures(QObject):
    arrived = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._requests: Sequence[PictureRequest] = ()
        self._held: dict[PictureRequest, QImage | str] = {}
        self._busy = False
        session.state.watch(self, Change.PICTURES, self._start_afresh)

    def want(self, requests: Sequence[PictureRequest]) -> None:
        """Lets go of everything else, except another size of the first photo while it is the best at hand."""
        self._requests = requests
        self._trim()
        self._decode_next()

    def best(self, photo: int, width: float, time: float | None = None) -> QImage | None:
        """The smallest that is at least that many pixels wide, or else the largest."""
        sizes = [
            held
            for request, held in self._held.items()
            if (request.photo, request.time) == (photo, time) and isinstance(held, QImage)
        ]
        sizes.sort(key=QImage.width)
        return next((image for image in sizes if image.width() >= width - 2), sizes[-1] if sizes else None)

    def failure(self, photo: int) -> str:
        return next(
            (
                held
                for request, held in self._held.items()
                if request.photo == photo and isinstance(held, str)
            ),
            "",
        )

    def retry(self) -> None:
        self._held = {request: held for request, held in self._held.items() if isinstance(held, QImage)}
        self._decode_next()

    def _start_afresh(self) -> None:
        self._session.reader.cancel(self)
        self._held, self._busy = {}, False
        self._decode_next()

    def _trim(self) -> None:
        awaited = [request.photo for request in self._requests[:1] if request not in self._held]
        self._held = {
            request: held
            for request, held in self._held.items()
            if request in self._requests or request.photo in awaited
        }

    def _decode_next(self) -> None:
        request = next((request for request in self._requests if request not in self._held), None)
        if request and not self._busy:
            self._busy = True
            self._session.reader.read(
                self, partial(self._decode, request), partial(self._keep, request), slow=True
            )

    def _decode(self, request: PictureRequest) -> QImage | str:
        try:
            return _decode(self._session.library, request)
        except BaseException:
            self._busy = False  # or one unforeseen failure would leave every later picture blurred
            raise

    def _keep(self, request: PictureRequest, picture: QImage | str) -> None:
        self._busy = False
        self._held[request] = picture
        self._trim()
        self.arrived.emit()
        self._decode_next()
