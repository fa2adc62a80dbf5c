"""What each face has to say, worked out once before any grouping."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.evidence import Constraints, FaceTable
from famgui.inference.ages import apparent_age, maturity
from famgui.inference.arrays import Cells, dense, ratio, row_dots, totals
from famgui.inference.calibration import CALIBRATIONS, Calibration, personal_embeddings
from famgui.inference.continuity import rows_of

# A face this much smaller than the photo's largest is surely a bystander's, or surely not. Set by judgement,
# as are the next two: no labelled album has real layouts.
BYSTANDER_SIZES = (0.3, 0.6)
CROWD_FACES = (10, 20)
SPECK_SIZES = (0.012, 0.03)  # of the picture's side
# How many faces to either side in the same photo each face is compared with.
MATES_COMPARED = 12


def face_sizes(faces: FaceTable) -> np.ndarray:
    return np.sqrt(faces.boxes[:, 2] * faces.boxes[:, 3])


def prominence(faces: FaceTable, photos: np.ndarray) -> np.ndarray:
    """From 0 for a passer-by to 1 for someone whom the photo was taken of. `photos` counts from 0."""
    sizes, largest = face_sizes(faces), np.zeros(len(faces), faces.boxes.dtype)
    np.maximum.at(largest, photos, sizes)
    share = np.interp(ratio(sizes, largest[photos]), BYSTANDER_SIZES, (0, 1))
    crowd = totals(photos, share, len(faces))[photos]
    return share * np.interp(crowd, CROWD_FACES, (1, 0)) * np.interp(sizes, SPECK_SIZES, (0, 1))


def mates(photos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows from one photo."""
    order = np.argsort(photos, kind="stable")
    photos, first, pairs = np.append(photos[order], -1), np.arange(len(order)), []
    for gap in range(1, MATES_COMPARED + 1):
        first = first[photos[first] == photos[first + gap]]
        pairs.append(order[np.stack([first, first + gap])])
    first, second = np.hstack(pairs)
    return first, second


def gender_odds(faces: FaceTable) -> np.ndarray:
    male = np.clip(faces.male, 0.01, 0.99)
    return np.log(male / (1 - male))


@dataclass(frozen=True, eq=False)
class Cues:
    """Arrays follow the rows of `faces`. Photos, events and occasions are numbered from 0."""

    faces: FaceTable
    said: Constraints

    def __len__(self) -> int:
        return len(self.faces)

    @property
    def calibration(self) -> Calibration:
        return CALIBRATIONS[self.faces.models]

    @cached_property
    def photos(self) -> np.ndarray:
        return dense(self.faces.photos)

    def rows_in(self, photos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every face of those photos: the index into `photos`, and its row."""
        by_photo = Cells.of(self.photos, np.arange(len(self)), len(self))
        index, cells = by_photo.spread(photos)
        return index, by_photo.keys[cells]

    @cached_property
    def events(self) -> np.ndarray:
        return dense(self.faces.events)

    @cached_property
    def dated(self) -> np.ndarray:
        return np.isfinite(self.faces.years)

    @cached_property
    def occasions(self) -> np.ndarray:
        """Faces of one occasion share light and looks. An undated folder may span years."""
        return dense(np.where(self.dated, self.events, len(self) + self.photos))

    @cached_property
    def clarity(self) -> np.ndarray:
        return self.calibration.clarity(self.faces.quality)

    @cached_property
    def looks(self) -> np.ndarray:
        """Personal embeddings, each as long as its face's `clarity`, so that clear faces weigh more."""
        looks = personal_embeddings(self.faces)
        looks *= self.clarity[:, None]
        return looks

    @cached_property
    def ages(self) -> tuple[np.ndarray, np.ndarray]:
        return apparent_age(self.faces.ages)

    @cached_property
    def maturity(self) -> np.ndarray:
        return maturity(self.ages[0])

    @cached_property
    def prominence(self) -> np.ndarray:
        return prominence(self.faces, self.photos)

    @cached_property
    def outfits(self) -> np.ndarray:
        """Roots of the clothing histograms: their dot product is the Bhattacharyya coefficient."""
        return np.sqrt(self.faces.clothing, dtype=np.float32)

    @cached_property
    def dressed(self) -> np.ndarray:
        return self.outfits.sum(1) > 0

    @cached_property
    def mates(self) -> tuple[np.ndarray, np.ndarray]:
        return mates(self.photos)

    @cached_property
    def echo(self) -> np.ndarray:
        """Each face's highest cosine with another in its photo: high in a collage or a mirror."""
        first, second = self.mates
        cosines = row_dots(self.looks, first, self.looks, second) / self.clarity[first] / self.clarity[second]
        highest = np.zeros(len(self), np.float32)
        np.maximum.at(highest, first, cosines)
        np.maximum.at(highest, second, cosines)
        return highest

    @cached_property
    def dress_code(self) -> np.ndarray:
        """For each event, how alike different people's clothes are: near 1 where a team wears one kit."""
        dressed = self.dressed
        first, second = (side[dressed[self.mates[0]] & dressed[self.mates[1]]] for side in self.mates)
        alike = row_dots(self.outfits, first, self.outfits, second)
        usual = ratio(self.outfits.sum(0), dressed.sum())
        events = self.events[first]
        return (totals(events, alike, len(self)) + usual @ usual) / (np.bincount(events, None, len(self)) + 1)

    @cached_property
    def refusals(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows, and the person whom each is not."""
        face, person = np.array(sorted(self.said.not_person), np.int64).reshape(-1, 2).T
        rows, found = rows_of(self.faces.ids, face)
        return rows, person[found]

    @cached_property
    def tags(self) -> tuple[np.ndarray, np.ndarray]:
        """Photos, and the person whom each names without a box."""
        photo, person = np.array(list(self.said.present), np.int64).reshape(-1, 2).T
        photos, found = rows_of(np.unique(self.faces.photos), photo)
        return photos, person[found]
