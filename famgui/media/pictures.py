"""Opens a picture of any format as upright sRGB pixels, decoded no larger than needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import xxhash

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media import zips
from famgui.media.decoders import RawDecoder, check_size, choose_decoder, refusing_damage
from famgui.media.embedded import Embedded
from famgui.media.limits import MAX_FILE_BYTES, MEGABYTE
from famgui.media.orientation import oriented, swaps_sides
from famgui.media.parts import page_count, picture_parts
from famgui.media.thumbnails import smallest_halving
from famgui.media.walk import is_apple_library


@contextmanager
def reading_file() -> Iterator[None]:
    """Tells a file that cannot be read apart from a disk that cannot be written."""
    try:
        yield
    except FileNotFoundError as error:
        if any(is_apple_library(it) and it.is_dir() for it in Path(error.filename or "").parents):
            raise UnreadableFile(_("It is kept in the cloud, and is read once you download it")) from error
        raise UnreadableFile(_("The file is missing. Its drive may be unplugged")) from error
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from error


def read_file(path: Path | str) -> bytes:
    with zips.opened(path) as file:
        if zips.stat(path).st_size > MAX_FILE_BYTES:
            reason = _("The file is larger than the limit of {limit} MB")
            raise UnreadableFile(reason.format(limit=MAX_FILE_BYTES // MEGABYTE))
        return file.read()


class OpenPicture:
    """Reads only the header at first, so damage further in shows when pixels are asked for."""

    def __init__(self, data: bytes, name: str) -> None:
        self.embedded = Embedded(data)
        self.decoder = choose_decoder(data, name, self.embedded)
        check_size(*self.decoder.size)
        self.orientation = self.decoder.orientation  # None where the file states none
        self._turn = 1 if self.decoder.is_upright else self.orientation or 1
        self._largest: np.ndarray | None = None
        self._halvings: list[np.ndarray] = []
        self._asked = 0

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.decoder.size
        return (height, width) if swaps_sides(self._turn) else (width, height)

    @property
    def is_cut_short(self) -> bool:
        """Whether the file ends before its picture does. `pixels` then gives the part that is there."""
        with refusing_damage():
            return self.decoder.is_cut_short

    def pixels(self, longest_side: int) -> np.ndarray:
        """(height, width, 3) RGB bytes, which are shared between calls and must not be changed."""
        wanted = max(1, min(longest_side, max(self.size)))
        if self._largest is None or max(self._asked, *self._largest.shape[:2]) < wanted:
            with refusing_damage():
                self._largest = np.ascontiguousarray(oriented(self.decoder.decode(wanted), self._turn))
            self._asked, self._halvings = wanted, [self._largest]
        return self._largest

    def reduced(self, longest_side: float) -> np.ndarray:
        return smallest_halving(self._halvings, longest_side)


def open_picture(data: bytes, name: str) -> OpenPicture:
    if not data:
        raise UnreadableFile(_("The file is empty"))
    with refusing_damage():
        return OpenPicture(data, name)


def pixel_digest(data: bytes, picture: OpenPicture) -> bytes:
    """Equal for files that differ only in metadata: 16 bytes for the first page, and 16 for any more."""
    with refusing_damage():
        first = picture.decoder.digest()
        if isinstance(picture.decoder, RawDecoder) or page_count(data) <= 1:
            return first
        return first + xxhash.xxh3_128_digest(b"".join(picture_parts(data, "")))
