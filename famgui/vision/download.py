"""Finds, verifies and, once, downloads the two face models. The program's only use of the network."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from famgui.domain.errors import ModelsUnavailable
from famgui.i18n import _
from famgui.vision.files import replacing

Progress = Callable[[int, int], None]  # bytes so far, bytes in all


class ModelFile(NamedTuple):
    repository: str
    name: str
    size: int
    sha256: str

    def is_in(self, folder: Path) -> bool:
        path = folder / self.name
        return path.is_file() and path.stat().st_size == self.size and self.matches(path.read_bytes())

    def matches(self, data: bytes | bytearray) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    122489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10667852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODEL_FILES = (YUNET, SFACE)
TIMEOUT_SECONDS = 10


def _cache() -> Path:
    return user_cache_path("famgui", appauthor=False) / "models"


def cached_models() -> Path | None:
    """The folder of an earlier download, if both files are there and sound."""
    try:
        return _verified(_cache())
    except ModelsUnavailable:
        return None


def obtain_models(folder: Path | None, progress: Progress | None = None) -> Path:
    """The folder that holds both files: the given one, or the user's cache after fetching what it lacks."""
    if folder is not None:
        return _verified(folder)
    return cached_models() or _download(_cache(), progress or (lambda done, total: None))


def _verified(folder: Path) -> Path:
    for file in MODEL_FILES:
        try:
            if file.is_in(folder):
                continue
            exists = (folder / file.name).exists()
        except OSError as error:
            text = _("The face models in {folder} cannot be read: {reason}. Choose another folder.")
            raise ModelsUnavailable(text.format(folder=folder, reason=error.strerror)) from error
        if exists:
            text = _("{name} in {folder} is damaged or is another version. Get it again from {page}.")
        else:
            text = _("{folder} does not hold {name}. Get it from {page}, or choose another folder.")
        page = f"https://huggingface.co/{file.repository}"
        raise ModelsUnavailable(text.format(name=file.name, folder=folder, page=page))
    return folder


def _download(folder: Path, progress: Progress) -> Path:
    import httpx2
    from huggingface_hub.errors import OfflineModeIsEnabled

    total, done = sum(file.size for file in MODEL_FILES), 0
    try:
        for file in MODEL_FILES:
            if not file.is_in(folder):
                data = bytearray()
                for chunk in _chunks(file):
                    data += chunk
                    if len(data) > file.size:
                        break
                    progress(done + len(data), total)
                if not file.matches(data):
                    raise _failed(_("what arrived is not the published file"))
                with replacing(folder / file.name) as partial:
                    partial.write_bytes(data)
            done += file.size
    except OfflineModeIsEnabled as error:
        raise _failed(_("the setting HF_HUB_OFFLINE forbids it")) from error
    except httpx2.HTTPStatusError as error:
        reason = _("the server answered with error {code}").format(code=error.response.status_code)
        raise _failed(reason) from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failed(_("the server could not be reached ({detail})").format(detail=error)) from error
    except OSError as error:
        reason = _("they cannot be saved in {folder} ({detail})").format(folder=folder, detail=error.strerror)
        raise _failed(reason) from error
    return folder


def _chunks(file: ModelFile) -> Iterator[bytes]:
    # A bare request: the hub's own downloader retries for minutes when offline, sends the user's token and
    # details of the system, and may call other hosts.
    from huggingface_hub import get_session, hf_hub_url

    with get_session().stream(
        "GET", hf_hub_url(file.repository, file.name), timeout=TIMEOUT_SECONDS
    ) as reply:
        yield from reply.raise_for_status().iter_bytes()


def _failed(reason: str) -> ModelsUnavailable:
    text = _(
        "The face models could not be downloaded: {reason}. Try again later, or choose a folder that holds "
        "{first} and {second}."
    )
    return ModelsUnavailable(text.format(reason=reason, first=YUNET.name, second=SFACE.name))
