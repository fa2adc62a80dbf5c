"""Finds, verifies and, once, downloads the models. The program's only use of the network."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from famgui.domain.errors import ModelsUnavailable
from famgui.i18n import _, listed

OnProgress = Callable[[int, int], None]  # bytes so far, bytes in all
TIMEOUT_SECONDS = 10
PARTIAL_CONTENT = 206


class ModelFile(NamedTuple):
    repository: str
    name: str  # in a folder of models. It has a subfolder where the published name is not distinct
    size: int
    sha256: str

    def seems_in(self, folder: Path) -> bool:
        """By its size alone."""
        try:
            return (folder / self.name).stat().st_size == self.size
        except OSError:
            return False

    def is_in(self, folder: Path) -> bool:
        if not self.seems_in(folder):
            return False
        with (folder / self.name).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == self.sha256


class ModelSet(NamedTuple):
    title: str  # as it reads within a sentence
    files: tuple[ModelFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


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
SIGLIP = ModelFile(
    "google/siglip-base-patch16-224",
    "model.safetensors",
    812672320,
    "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
)
SIGLIP_WORDS = ModelFile(
    SIGLIP.repository,
    "spiece.model",
    798330,
    "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
)
RESNET = ModelFile(
    "timm/resnet18.a1_in1k",
    "resnet18.a1_in1k/model.safetensors",
    46807446,
    "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
)
DETR = ModelFile(
    "facebook/detr-resnet-50",
    "detr-resnet-50/model.safetensors",
    166587896,
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
DINO = ModelFile(
    "facebook/dinov2-small",
    "dinov2-small/model.safetensors",
    88249960,
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
MODEL_FILES = (YUNET, SFACE)
FACE_MODELS = ModelSet(_("the face models"), MODEL_FILES)
CONTENT_MODEL = ModelSet(_("the model for search by content"), (SIGLIP_WORDS, SIGLIP))
PET_MODELS = ModelSet(_("the models for pets"), (RESNET, DETR, DINO))


def download_folder() -> Path:
    return user_cache_path("famgui", appauthor=False) / "models"


def cached_models(models: ModelSet = FACE_MODELS) -> Path | None:
    """The folder of an earlier download, if its files are there and sound."""
    try:
        return _verified(download_folder(), models)
    except ModelsUnavailable:
        return None


def obtain_models(
    folder: Path | None, progress: OnProgress | None = None, models: ModelSet = FACE_MODELS
) -> Path:
    """The folder that holds the files: the given one, or the user's cache after fetching what it lacks."""
    if folder is not None:
        return _verified(folder, models)
    return cached_models(models) or _download(download_folder(), models, progress or (lambda *counts: None))


def _verified(folder: Path, models: ModelSet) -> Path:
    for file in models.files:
        try:
            if file.is_in(folder):
                continue
            exists = (folder / file.name).exists()
        except OSError as error:
            text = _("Could not read {models} in {folder}: {reason}. Choose another folder.")
            message = text.format(models=models.title, folder=folder, reason=error.strerror)
            raise ModelsUnavailable(message) from error
        if exists:
            text = _("{name} in {folder} is damaged or is another version. Get it again from {page}.")
        else:
            text = _("{folder} does not hold {name}. Get it from {page}, or choose another folder.")
        page = f"https://huggingface.co/{file.repository}"
        raise ModelsUnavailable(text.format(name=file.name, folder=folder, page=page))
    return folder


def _download(folder: Path, models: ModelSet, progress: OnProgress) -> Path:
    unfinished, done = folder.with_name("unfinished"), 0
    try:
        for file in models.files:
            for directory in (folder, unfinished):
                (directory / file.name).parent.mkdir(parents=True, exist_ok=True)
            # The window and a command may both be downloading.
            with FileLock(unfinished / f"{file.name}.lock"):
                if not file.is_in(folder):
                    for arrived in _fetch(file, unfinished / file.name):
                        progress(done + arrived, models.size)
                    if not file.is_in(unfinished):
                        (unfinished / file.name).unlink()
                        raise _DownloadFailed(_("what arrived is not the published file"))
                    (unfinished / file.name).replace(folder / file.name)
            done += file.size
    except OSError as error:
        reason = _("nothing can be saved in {folder} ({detail})").format(folder=folder, detail=error.strerror)
        raise _unavailable(models, reason) from error
    except _DownloadFailed as error:
        raise _unavailable(models, str(error)) from error
    return folder


def _fetch(file: ModelFile, partial: Path) -> Iterator[int]:
    """Adds to what an earlier try left in `partial`. Yields its size as it grows."""
    with partial.open("ab") as stream:
        if stream.tell() >= file.size:
            return
        for position, chunk in _chunks(file, stream.tell()):
            if position != stream.tell():
                stream.truncate(position)
            stream.write(chunk)
            stream.flush()
            if stream.tell() > file.size:
                return
            yield stream.tell()


class _DownloadFailed(Exception):
    """Its text is the reason."""


def _chunks(file: ModelFile, start: int) -> Iterator[tuple[int, bytes]]:
    """Each with its position in the file, as a server may ignore `start` and send all of it."""
    # door: these take a while to import, and are rarely needed.
    # A bare request: the hub's own downloader retries for minutes when offline, sends the user's token and
    # details of the system, and may call other hosts.
    import httpx2
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled

    url = hf_hub_url(file.repository, Path(file.name).name)
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    try:
        with get_session().stream("GET", url, headers=headers, timeout=TIMEOUT_SECONDS) as reply:
            position = start if reply.raise_for_status().status_code == PARTIAL_CONTENT else 0
            for chunk in reply.iter_bytes():
                yield position, chunk
                position += len(chunk)
    except OfflineModeIsEnabled as error:
        raise _DownloadFailed(_("the setting HF_HUB_OFFLINE forbids it")) from error
    except httpx2.HTTPStatusError as error:
        reason = _("the server answered with error {code}").format(code=error.response.status_code)
        raise _DownloadFailed(reason) from error
    except Exception as error:
        # Proxy and certificate settings in the environment fail with errors of many libraries' own kinds.
        reason = _("the server could not be reached ({detail})").format(detail=error)
        raise _DownloadFailed(reason) from error


def _unavailable(models: ModelSet, reason: str) -> ModelsUnavailable:
    text = _("Could not download {models}: {reason}. Try again later, or choose a folder that holds {files}.")
    files = listed([file.name for file in models.files])
    return ModelsUnavailable(text.format(models=models.title, reason=reason, files=files))
