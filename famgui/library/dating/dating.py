"""The order in which prints are dated, and the date that is proposed for each."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from famgui.catalog import embeddings
from famgui.catalog.database import Catalog
from famgui.domain.dates import PhotoDate, Precision, to_year
from famgui.domain.photos import Photo
from famgui.domain.query import EVERYTHING, AllOf, InFolder, Query, Undated
from famgui.domain.text import fold
from famgui.i18n import _
from famgui.inference.ages import misfit
from famgui.library.browse.browse import Browse

NEIGHBOURS = 5  # how far back or on in the box an answer says something about a print
MAX_MISFIT = 2.5  # standard deviations of apparent age, beyond which a year is ruled out


class Basis(Enum):
    NOTHING = auto()
    OWN_DATE = auto()
    AGES = auto()
    NEIGHBOUR = auto()


class Proposal(NamedTuple):
    date: PhotoDate | None
    basis: Basis

    @property
    def reason(self) -> str:
        return {
            Basis.NOTHING: _("Nothing tells its year yet."),
            Basis.OWN_DATE: _("This is the date that it has now."),
            Basis.AGES: _("A guess, from how old the people in it look."),
            Basis.NEIGHBOUR: _("A guess, from the date that you gave a print beside it."),
        }[self.basis]


class Dating:
    def __init__(self, catalog: Catalog, browse: Browse) -> None:
        self._reading, self._browse = catalog.reading, browse

    def undated(self, query: Query = EVERYTHING) -> list[int]:
        return self.in_order(self._browse.timeline(AllOf((query, Undated()))).ids)

    def in_order(self, ids: Iterable[int]) -> list[int]:
        """As they were scanned: by folder and by name, with "scan 9" before "scan 10"."""
        return [photo.id for photo in sorted(self._browse.photos(ids).values(), key=_place_in_box)]

    def starting_at(self, photo: Photo) -> list[int]:
        """The photo, and then the other undated ones of its folder."""
        box = self.undated(InFolder(photo.path.parent))
        at = box.index(photo.id) if photo.id in box else -1
        return [photo.id, *box[at + 1 :], *box[: max(at, 0)]]

    def propose(self, box: Sequence[int], index: int) -> Proposal:
        """A guess is only ever "about" a year, so that accepting it claims no more than is known."""
        steps = (0, *(sign * step for step in range(1, NEIGHBOURS + 1) for sign in (-1, 1)))
        near = [box[index + step] for step in steps if 0 <= index + step < len(box)]
        found = self._browse.photos(near)
        if (photo := found.get(box[index])) is None:
            return Proposal(None, Basis.NOTHING)
        if photo.date:
            return Proposal(photo.date, Basis.OWN_DATE)
        if photo.estimated_year:
            return Proposal(_about(photo.estimated_year), Basis.AGES)
        for other in filter(None, map(found.get, near)):
            is_beside = other.date_corrected and other.path.parent == photo.path.parent
            if is_beside and other.taken and not self._ages_rule_out(photo.id, to_year(other.taken)):
                return Proposal(_about(other.taken.year), Basis.NEIGHBOUR)
        return Proposal(None, Basis.NOTHING)

    def _ages_rule_out(self, photo: int, year: float) -> bool:
        """An adult's looks give no year, but they do tell that it is none of their childhood."""
        born = {person.id: person.birth_year for person in self._browse.people()}
        faces = self._browse.faces_in([photo])
        supposed = {
            face.id: year - birth for face in faces if face.person and (birth := born.get(face.person))
        }
        with self._reading() as db:
            looks = embeddings.ages_of(db, supposed)
        if not looks:
            return False
        misfits = misfit(np.array(list(looks.values())), np.array([supposed[face] for face in looks]))
        return bool(np.median(misfits) > MAX_MISFIT)


def _about(year: int) -> PhotoDate:
    return PhotoDate(datetime(year, 1, 1), Precision.ABOUT).centred()


def _place_in_box(photo: Photo) -> tuple[str, str, int]:
    folder, name = (
        re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), fold(text))
        for text in (str(photo.path.parent), photo.path.name)
    )
    return folder, name, photo.number
