"""A library of photos, and everything that a user can do with it.

This is a door: each part is imported on first use, so that a quick command does not load NumPy or OpenCV.
"""

from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from platformdirs import user_data_path

from famgui.domain.people import Method
from famgui.domain.reports import Followed, Report
from famgui.library.browse.browse import Browse
from famgui.library.scan.options import ScanOptions
from famgui.library.upkeep.opening import open_catalog

if TYPE_CHECKING:
    from famgui.library.best_of.best_of import BestOf
    from famgui.library.browse.recent import Recent
    from famgui.library.correct import Corrections
    from famgui.library.culling.bursts import Bursts
    from famgui.library.culling.deleting import Deleting
    from famgui.library.dating.dating import Dating
    from famgui.library.duplicates import Duplicates
    from famgui.library.export.exports import Exports
    from famgui.library.family.kin import Kin
    from famgui.library.history.history import History
    from famgui.library.images.images import Images
    from famgui.library.images.videos import VideoSources
    from famgui.library.importing.importer import Importer
    from famgui.library.inferring.runner import InferenceRunner
    from famgui.library.memories.memories import Memories
    from famgui.library.moving_in.moving_in import MovingIn
    from famgui.library.pets.switch import Pets
    from famgui.library.places.places import Places
    from famgui.library.prints.prints import Prints
    from famgui.library.relatives import Relatives
    from famgui.library.review.review import Review
    from famgui.library.search.search import Search
    from famgui.library.sidecars import Sidecars
    from famgui.library.social.social import Social
    from famgui.library.upkeep.upkeep import Upkeep


def default_folder() -> Path:
    return user_data_path("famgui", appauthor=False) / "library"


class Library:
    """Safe to use from any thread, and beside other processes that have the same library open."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or default_folder()).expanduser().resolve()
        self.catalog, self.notice = open_catalog(self.folder)
        self.browse = Browse(self.catalog)

    @cached_property
    def search(self) -> "Search":
        from famgui.library.search.search import Search

        return Search(self.catalog)

    @cached_property
    def correct(self) -> "Corrections":
        from famgui.library.correct import Corrections

        return Corrections(self.catalog)

    @cached_property
    def history(self) -> "History":
        from famgui.library.history.history import History

        return History(self.catalog, lambda: self.deleting)

    @cached_property
    def deleting(self) -> "Deleting":
        from famgui.library.culling.deleting import Deleting

        return Deleting(self.catalog)

    @cached_property
    def bursts(self) -> "Bursts":
        from famgui.library.culling.bursts import Bursts

        return Bursts(self.catalog, self.browse, self.images)

    @cached_property
    def review(self) -> "Review":
        from famgui.library.review.review import Review

        return Review(self.catalog, self.browse, self.correct, self.social)

    @cached_property
    def images(self) -> "Images":
        from famgui.library.images.images import Images

        return Images(self.catalog)

    @cached_property
    def exports(self) -> "Exports":
        from famgui.library.export.exports import Exports

        return Exports(self.catalog)

    @cached_property
    def duplicates(self) -> "Duplicates":
        from famgui.library.duplicates import Duplicates

        return Duplicates(self.catalog)

    @cached_property
    def importer(self) -> "Importer":
        from famgui.library.importing.importer import Importer

        return Importer(self.catalog)

    @cached_property
    def relatives(self) -> "Relatives":
        from famgui.library.relatives import Relatives

        return Relatives(self.catalog)

    @cached_property
    def upkeep(self) -> "Upkeep":
        from famgui.library.upkeep.upkeep import Upkeep

        return Upkeep(self.catalog)

    @cached_property
    def social(self) -> "Social":
        from famgui.library.social.social import Social

        return Social(self.catalog, self.browse)

    @cached_property
    def inference(self) -> "InferenceRunner":
        from famgui.library.inferring.runner import InferenceRunner

        return InferenceRunner(self.catalog)

    @cached_property
    def videos(self) -> "VideoSources":
        from famgui.library.images.videos import VideoSources

        return VideoSources(self.catalog)

    @cached_property
    def kin(self) -> "Kin":
        from famgui.library.family.kin import Kin

        return Kin(self.catalog)

    @cached_property
    def memories(self) -> "Memories":
        from famgui.library.memories.memories import Memories

        return Memories(self.catalog, self.images)

    @cached_property
    def prints(self) -> "Prints":
        from famgui.library.prints.prints import Prints

        return Prints(self.catalog, self.images)

    @cached_property
    def pets(self) -> "Pets":
        from famgui.library.pets.switch import Pets

        return Pets(self.catalog)

    @cached_property
    def moving_in(self) -> "MovingIn":
        from famgui.library.moving_in.moving_in import MovingIn

        return MovingIn(self.catalog)

    @cached_property
    def places(self) -> "Places":
        from famgui.library.places.places import Places

        return Places(self.catalog)

    @cached_property
    def sidecars(self) -> "Sidecars":
        from famgui.library.sidecars import Sidecars

        return Sidecars(self.catalog)

    @cached_property
    def recent(self) -> "Recent":
        from famgui.library.browse.recent import Recent

        return Recent(self.catalog)

    @cached_property
    def best_of(self) -> "BestOf":
        from famgui.library.best_of.best_of import BestOf

        return BestOf(self.catalog, self.browse, self.bursts.suggest)

    @cached_property
    def dating(self) -> "Dating":
        from famgui.library.dating.dating import Dating

        return Dating(self.catalog, self.browse)

    def scan(
        self, models: Path | str | None = None, method: Method | None = None
    ) -> Generator[Report, None, None]:
        """Reads what changed in the folders, then infers. Closing the generator pauses the scan."""
        return self.scan_with(ScanOptions(models, method))

    def scan_with(self, options: ScanOptions) -> Generator[Report, None, None]:
        from famgui.library.scan.scan import Scan

        return Scan(self.catalog, lambda: self.inference, options).run()

    def infer(self) -> Followed:
        """Works out what follows from the latest corrections."""
        return self.inference.update()

    def close(self) -> None:
        self.catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()
