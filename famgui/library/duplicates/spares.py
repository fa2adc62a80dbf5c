"""Chooses, among the exact copies in a set, the fewest that hold everything."""

from collections.abc import Set
from pathlib import Path

from famgui.catalog.copies import CopyRow
from famgui.domain.duplicates import DuplicateSet
from famgui.library.duplicates.judge import Judge


def with_proved_spares(
    group: DuplicateSet, stack: list[CopyRow], judge: Judge, preferred: Set[Path]
) -> DuplicateSet:
    known = {row.file: row for row in stack}
    rows = [known[copy.file] for copy in group.copies if copy.file in known]
    kinds: dict[tuple[int, bool], list[CopyRow]] = {}
    for row in rows:
        kinds.setdefault((row.photo, row.is_raw), []).append(row)
    keepers: dict[int, int] = {}
    reasons: dict[int, str] = {}
    for alike in (each for each in kinds.values() if len(each) > 1):
        reasons |= {row.file: judge.obstacle(row, stack) for row in alike}
        may_go = [row for row in alike if not reasons[row.file] and row.path not in preferred]
        staying = [row for row in alike if judge.can_stand_in(row)]
        for row in reversed(may_go):  # the worst first, so that the best is the last one left
            for keeper in (each for each in staying if each is not row):
                if not (loss := judge.loss(row, keeper, stack)):
                    keepers = {spare: keeper.file if to == row.file else to for spare, to in keepers.items()}
                    keepers[row.file], reasons[row.file] = keeper.file, ""
                    staying = [each for each in staying if each is not row]
                    break
                reasons[row.file] = reasons[row.file] or loss
        if len(staying) == 1:
            reasons[staying[0].file] = ""
    copies = [
        copy._replace(keeper=keepers.get(copy.file, copy.file), reason=reasons.get(copy.file, ""))
        for copy in group.copies
    ]
    return DuplicateSet(group.stack, tuple(sorted(copies, key=lambda copy: copy.is_spare)))
