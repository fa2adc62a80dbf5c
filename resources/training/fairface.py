"""FairFace's labels, and what the full models see in its pictures."""

import csv
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.vision.download import SFACE, YUNET
from famgui.vision.geometry import Detection, aligned, shrunk
from famgui.vision.sface import SFace
from famgui.vision.yunet import YuNet

AGE_GROUPS = ("0-2", "3-9", "10-19", "20-29", "30-39", "40-49", "50-59", "60-69", "more than 70")
TAKEN_FOR_DATES = {"03-Sep": "3-9", "Oct-19": "10-19"}  # in copies that went through a spreadsheet
CENTRAL_FACE = Detection.assumed(Box(35, 12, 154, 190))


def worn(pixels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """As a face in an album may be: small, in black and white, or faded."""
    if random.random() < 0.3:
        side = round(len(pixels) * random.uniform(0.12, 0.4))
        pixels = cv2.resize(shrunk(pixels, (side, side)), pixels.shape[:2])
    if random.random() < 0.25:
        pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if random.random() < 0.4:
        curves = np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.2) + random.normal(0, 0.1, 3))
        black = random.uniform(0, 40)
        pixels = cv2.LUT(pixels, (black + (255 - black) * curves).astype(np.uint8)[None])
    return pixels


class FairFace:
    """One split, "train" or "val". Arrays that take minutes are kept in `scratch`."""

    def __init__(self, folder: Path, split: str, models: Path, scratch: Path) -> None:
        with (folder / f"fairface_label_{split}.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        self._files = [folder / row["file"] for row in rows]
        self._split, self._models, self._scratch = split, models, scratch
        self.ages = np.array([AGE_GROUPS.index(TAKEN_FOR_DATES.get(row["age"], row["age"])) for row in rows])
        self.male = np.array([row["gender"] == "Male" for row in rows])
        self.groups = np.array([row["race"] for row in rows])

    def pictures(self) -> Iterator[np.ndarray]:
        return (cv2.imread(str(file), cv2.IMREAD_COLOR_RGB) for file in self._files)

    def kept(
        self, name: str, rows: Callable[[], Iterator[np.ndarray]], kind: type = np.float16
    ) -> np.ndarray:
        file = self._scratch / f"{self._split}_{name}.npy"
        if not file.exists():
            self._scratch.mkdir(parents=True, exist_ok=True)
            np.save(file, np.array([row.astype(kind) for row in rows()]))
        return np.load(file)

    @cached_property
    def faces(self) -> list[Detection]:
        def rows() -> Iterator[np.ndarray]:
            yunet = YuNet(self._models / YUNET.name)
            for pixels in self.pictures():
                face = yunet.refine(pixels, CENTRAL_FACE) or CENTRAL_FACE
                yield np.array([face.score, *face.box, *face.landmarks.ravel()])

        kept = self.kept("faces", rows, np.float64)
        return [Detection(Box(*row[1:5]), row[5:].reshape(5, 2), row[0]) for row in kept]

    def sface_features(self, *, altered: bool = False) -> np.ndarray:
        """`altered` gives a second view of each face: mirrored, worn and aligned less well."""

        def rows() -> Iterator[np.ndarray]:
            sface, random = SFace(self._models / SFACE.name), np.random.default_rng(0)
            for pixels, face in zip(self.pictures(), self.faces, strict=True):
                if altered:
                    landmarks = face.landmarks + random.normal(0, 2.5, (5, 2))
                    yield sface.features(worn(aligned(pixels, landmarks), random)[:, ::-1])
                else:
                    yield sface.features(aligned(pixels, face.landmarks))

        return self.kept("sface_altered" if altered else "sface", rows)
