"""The features of each face, worked out once before any grouping."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.evidence import Constraints, FaceTable
from famgui.inference.ages import apparent_age, maturity
from famgui.inference.arrays import Cells, dense, ratio, row_dots, totals
from famgui.inference.calibration import CALIBRATIONS, Calibration, personal_embeddings
from famgui.inference.continuity import rows_of
from famgui.inference.moments import Links, links

# A face this much smaller than the photo's largest is surely a bystander's, or surely not. Set by judgement,
# as are the next two: no labelled album has real layouts.
BYSTANDER_SIZES = (0.3, 0.6)
CROWD_FACES = (10, 20)
SPECK_SIZES = (0.012, 0.03)  # of the picture's side
# How many faces to either side in the same photo each face is compared with.
MATES_COMPARED = 12


def face_sizes(faces: FaceTable) -> np.ndarray:
    """(faces,) the side of each box, as a share of the picture's."""
    return np.sqrt(faces.boxes[:, 2] * faces.boxes[:, 3])


def _tracks_in_order(faces: FaceTable) -> np.ndarray:
    rows = np.flatnonzero(np.isfinite(faces.spans[:, 0]))
    return rows[np.lexsort((faces.spans[rows, 0], faces.photos[rows]))]


def frames(faces: FaceTable) -> np.ndarray:
    """(faces,) numbered from 0. A frame is a still, or tracks of a video that are on screen together."""
    labels, rows = dense(faces.photos), _tracks_in_order(faces)
    frame, video, first_end = len(faces), -1, 0.0
    for row, photo, (start, end) in zip(rows, labels[rows].tolist(), faces.spans[rows].tolist(), strict=True):
        if photo != video or start > first_end:
            frame, video, first_end = frame + 1, photo, end
        labels[row], first_end = frame, min(first_end, end)
    return dense(labels) if len(rows) else labels


def prominence(faces: FaceTable, frames: np.ndarray) -> np.ndarray:
    """(faces,) from 0 for a passer-by to 1 for someone whom the photo was taken of."""
    sizes, largest = face_sizes(faces), np.zeros(len(faces), faces.boxes.dtype)
    np.maximum.at(largest, frames, sizes)
    share = np.interp(ratio(sizes, largest[frames]), BYSTANDER_SIZES, (0, 1))
    crowd = totals(frames, share, len(faces))[frames]
    return share * np.interp(crowd, CROWD_FACES, (1, 0)) * np.interp(sizes, SPECK_SIZES, (0, 1))


def in_company(faces: FaceTable) -> np.ndarray:
    """(faces,) whether each shares its photo or video with another."""
    photos = dense(faces.photos)
    return np.bincount(photos)[photos] > 1


def mates(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows that share a frame, as two arrays of (pairs,)."""
    order = np.argsort(frames, kind="stable")
    frames, first, pairs = np.append(frames[order], -1), np.arange(len(order)), []
    for gap in range(1, MATES_COMPARED + 1):
        first = first[frames[first] == frames[first + gap]]
        pairs.append(order[np.stack([first, first + gap])])
    first, second = np.hstack(pairs)
    return first, second


def gender_odds(faces: FaceTable) -> np.ndarray:
    """(faces,) the log-odds that each is male."""
    male = np.clip(faces.male, 0.01, 0.99)
    return np.log(male / (1 - male))


@dataclass(frozen=True, eq=False)
class FaceFeatures:
    """Arrays are (faces,) by default. Photos, frames, events and occasions are numbered from 0."""

    faces: FaceTable
    constraints: Constraints
    # `in_company` in the whole library, for `faces` that are a sample and leave out parts of photos
    company_in_library: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.faces)

    @property
    def calibration(self) -> Calibration:
        return CALIBRATIONS[self.faces.models]

    @cached_property
    def photos(self) -> np.ndarray:
        return dense(self.faces.photos)

    @cached_property
    def frames(self) -> np.ndarray:
        return frames(self.faces)

    @cached_property
    def frames_in_photo(self) -> np.ndarray:
        """1 in a still. Dividing by it makes a video count as one photo, however long."""
        photo_of_frame = np.zeros(self.frames.max(initial=-1) + 1, int)
        photo_of_frame[self.frames] = self.photos
        return np.bincount(photo_of_frame)[self.photos]

    @cached_property
    def overlaps(self) -> np.ndarray:
        """(2, pairs) rows of tracks in different frames that are also on screen together, both ways round."""
        rows = _tracks_in_order(self.faces)
        spans = self.faces.spans[rows].astype(np.float64)
        # One clock for all videos, on which each starts after the last has ended.
        starts, ends = spans.T + self.photos[rows] * (spans.max(initial=0) + 1)
        later = np.searchsorted(starts, ends, side="right") - np.arange(len(rows)) - 1
        first = np.repeat(np.arange(len(rows)), later)
        second = first + 1 + np.arange(len(first)) - (np.cumsum(later) - later)[first]
        pairs = rows[np.stack([first, second])]
        pairs = pairs[:, self.frames[pairs[0]] != self.frames[pairs[1]]]
        return np.hstack([pairs, pairs[::-1]])

    def rows_in(self, photos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every face of those photos: the index into `photos`, and its row."""
        by_photo = Cells.of(self.photos, np.arange(len(self)), len(self))
        index, cells = by_photo.of_groups(photos)
        return index, by_photo.keys[cells]

    @cached_property
    def events(self) -> np.ndarray:
        return dense(self.faces.events)

    @cached_property
    def event_sizes(self) -> np.ndarray:
        """(events,) their numbers of faces."""
        return np.bincount(self.events)

    @cached_property
    def dated_events(self) -> np.ndarray:
        """(events,) a mask."""
        return np.bincount(self.events, self.dated) > 0

    @cached_property
    def dated(self) -> np.ndarray:
        return np.isfinite(self.faces.years)

    @cached_property
    def occasions(self) -> np.ndarray:
        """Faces that share light: a dated event, or one undated photo, as its folder may span years."""
        return dense(np.where(self.dated, self.events, len(self) + self.photos))

    @cached_property
    def clarity(self) -> np.ndarray:
        return self.calibration.clarity(self.faces.quality)

    @cached_property
    def embeddings(self) -> np.ndarray:
        """(faces, size) personal embeddings, scaled by `clarity` so that clear faces weigh more."""
        embeddings = personal_embeddings(self.faces)
        embeddings *= self.clarity[:, None]
        return embeddings

    @cached_property
    def ages(self) -> tuple[np.ndarray, np.ndarray]:
        """Apparent age in years, and its variance."""
        return apparent_age(self.faces.ages)

    @cached_property
    def maturity(self) -> np.ndarray:
        return maturity(self.ages[0])

    @cached_property
    def prominence(self) -> np.ndarray:
        return prominence(self.faces, self.frames)

    @cached_property
    def outfits(self) -> np.ndarray:
        """(faces, bins) roots of the clothing histograms, whose dot product measures their overlap."""
        return np.sqrt(self.faces.clothing, dtype=np.float32)

    @cached_property
    def has_clothing(self) -> np.ndarray:
        return self.outfits.sum(1) > 0

    @cached_property
    def mates(self) -> tuple[np.ndarray, np.ndarray]:
        return mates(self.frames)

    @cached_property
    def mate_counts(self) -> np.ndarray:
        """How many others are in each face's frame. A video's frames add up to one photo."""
        return (np.bincount(self.frames)[self.frames] - 1) / self.frames_in_photo

    @cached_property
    def mates_at_events(self) -> np.ndarray:
        """(events,) the sum of `mate_counts`."""
        return np.bincount(self.events, self.mate_counts)

    @cached_property
    def in_company(self) -> np.ndarray:
        return in_company(self.faces) if self.company_in_library is None else self.company_in_library

    @cached_property
    def share_in_company(self) -> float:
        return float(self.in_company.mean())

    @cached_property
    def links(self) -> Links:
        return links(self.faces, self.outfits)

    @cached_property
    def mate_cosine(self) -> np.ndarray:
        """Each face's highest cosine with another in its frame: high in a collage or a mirror."""
        first, second = self.mates
        cosines = (
            row_dots(self.embeddings, first, self.embeddings, second)
            / self.clarity[first]
            / self.clarity[second]
        )
        highest = np.zeros(len(self), np.float32)
        np.maximum.at(highest, first, cosines)
        np.maximum.at(highest, second, cosines)
        return highest

    @cached_property
    def meeting_costs(self) -> np.ndarray:
        """The log-odds against each face being someone who is already in its frame."""
        return self.calibration.meeting_cost(self.mate_cosine)

    @cached_property
    def mate_totals(self) -> tuple[np.ndarray, np.ndarray]:
        """Two scalars: the sum of `mate_cosine`, and the number of faces that have one."""
        return self.mate_cosine.sum(), (self.mate_counts > 0).sum()

    @cached_property
    def clothing_baseline(self) -> np.ndarray:
        """For each event, how alike different people's clothes are: near 1 where a team wears one kit."""
        has_clothing = self.has_clothing
        first, second = (
            side[has_clothing[self.mates[0]] & has_clothing[self.mates[1]]] for side in self.mates
        )
        alike = row_dots(self.outfits, first, self.outfits, second)
        usual = ratio(self.outfits.sum(0), has_clothing.sum())
        events = self.events[first]
        return (totals(events, alike, len(self)) + usual @ usual) / (np.bincount(events, None, len(self)) + 1)

    @cached_property
    def refusals(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows, and the person whom each is not."""
        face, person = np.array(sorted(self.constraints.not_person), np.int64).reshape(-1, 2).T
        rows, found = rows_of(self.faces.ids, face)
        return rows, person[found]

    @cached_property
    def tags(self) -> tuple[np.ndarray, np.ndarray]:
        """Photos, and the person whom each names without a box."""
        photo, person = np.array(list(self.constraints.present), np.int64).reshape(-1, 2).T
        photos, found = rows_of(np.unique(self.faces.photos), photo)
        return photos, person[found]
