"""Runs one analyser over the photos that it has yet to see."""

from collections.abc import Iterator

from famgui.catalog import analyses
from famgui.catalog.database import Catalog
from famgui.domain.errors import FamguiError
from famgui.domain.reports import Phase, Report
from famgui.i18n import _
from famgui.library.scan.jobs import Analyse, Analyser, Failure
from famgui.library.scan.pool import MOST_WORKERS, Pools
from famgui.library.scan.progress import Meter


def analyse(
    catalog: Catalog, pools: Pools, analyser: Analyser, phase: Phase, most_workers: int = MOST_WORKERS
) -> Iterator[Report]:
    with catalog.reading() as db:
        waiting = analyses.waiting(db, analyser.name, analyser.version, analyser.states)
    if not waiting:
        return
    starts = range(0, len(waiting), analyser.batch)
    jobs = [Analyse(analyser, tuple(waiting[start : start + analyser.batch])) for start in starts]
    meter = Meter(phase, len(waiting))
    with pools.open(None, min(len(jobs), most_workers)) as pool:
        for finished in pool.results(jobs):
            results: list[tuple[int, bytes | None]] = []
            for job, result in finished:
                if isinstance(result, Failure):
                    raise FamguiError(
                        _("The photos could not be analysed. {reason}").format(reason=result.reason)
                    )
                assert isinstance(job, Analyse)
                assert isinstance(result, list)
                results += zip(job.photos, result, strict=True)
            if results:
                with catalog.writing(visible=False) as db:
                    analyses.store(db, analyser.name, analyser.version, results)
            yield meter.advance(len(results))
