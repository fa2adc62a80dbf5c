"""The workers of a scan."""

from multiprocessing import active_children
from multiprocessing.connection import wait

from famgui.library.scan.pool import Pools


def test_workers_end_with_their_part_of_a_scan_and_not_only_with_the_scan(tmp_path):
    pools, others = Pools(tmp_path), set(active_children())
    with pools.open(None, jobs=1) as pool:
        assert pool.start_models() is None
        (worker,) = set(active_children()) - others
        ended = worker.sentinel
    assert wait([ended], timeout=60)
    pools.join()
