"""Counts the work of one phase, and estimates the time left."""

import time

from famgui.domain.reports import Phase, Progress

SECONDS_TO_JUDGE_BY = 2


class Meter:
    def __init__(self, phase: Phase, total: int) -> None:
        self._phase, self._total, self._done = phase, total, 0
        self._began: float | None = None

    def advance(self, count: int) -> Progress:
        """The clock starts with the first result, so that starting the workers does not skew the estimate."""
        if count and self._began is None:
            self._began = time.monotonic()
        self._done += count
        total, spent = max(self._total, self._done), time.monotonic() - (self._began or time.monotonic())
        left = spent / self._done * (total - self._done) if spent > SECONDS_TO_JUDGE_BY else None
        return Progress(self._phase, self._done, total, left)
