"""A timeline made ready for the grid. This visits every photo, so pages do it on a worker thread."""

from collections.abc import Callable, Collection
from itertools import compress, groupby

from famgui.domain.photos import Timeline
from famgui.ui.grids.dates import periods
from famgui.ui.grids.geometry import Group
from famgui.ui.grids.justified import Shapes
from famgui.ui.widgets.text import photo_count

USUAL_ASPECT = 133
Counted = Callable[[int], str]


class Arrangement:
    def __init__(
        self, timeline: Timeline, unfolded: Collection[int] | None = None, counted: Counted = photo_count
    ) -> None:
        """Bursts show as their first photo, but for those `unfolded`. With None, nothing is folded."""
        self.timeline, self._inputs = timeline, (timeline, unfolded, counted)
        self.bursts = {} if unfolded is None else _bursts(timeline)  # the first photo: all of them
        self.folded = {first: burst for first, burst in self.bursts.items() if first not in (unfolded or ())}
        self.burst_of = {photo: first for first, burst in self.bursts.items() for photo in burst}
        self.folded_into = {
            photo: first for first, burst in self.folded.items() for photo in burst if photo != first
        }
        self.ids, aspects = timeline.ids, timeline.aspects or [USUAL_ASPECT] * len(timeline.ids)
        shown = [photo not in self.folded_into for photo in self.ids] if self.folded_into else []
        if shown:
            self.ids, aspects = list(compress(self.ids, shown)), list(compress(aspects, shown))
        self.shapes = Shapes([(aspect or USUAL_ASPECT) / 100 for aspect in aspects])

        found = periods(timeline) if timeline.by_date else []
        self.years = [period.year for period in found]
        self.groups = [] if timeline.by_date else [Group(len(self.ids))]
        start = 0
        for period in found:
            tiles = sum(shown[start : start + period.count]) if shown else period.count
            self.groups.append(Group(tiles, period.title, counted(period.count)))
            start += period.count

    def updated(
        self, timeline: Timeline, unfolded: Collection[int] | None = None, counted: Counted = photo_count
    ) -> "Arrangement":
        """Itself, if nothing differs."""
        return (
            self
            if (timeline, unfolded, counted) == self._inputs
            else Arrangement(timeline, unfolded, counted)
        )


def _bursts(timeline: Timeline) -> dict[int, list[int]]:
    """Only neighbours count, as a burst may be cut by a search or by a corrected date."""
    if not timeline.bursts or not timeline.by_date:
        return {}
    runs = (list(run) for burst, run in groupby(timeline.ids, timeline.bursts.get) if burst is not None)
    return {run[0 if timeline.oldest_first else -1]: run for run in runs if len(run) > 1}
