"""Where each portrait goes in the graph: circles as islands, round the family's.

Nothing is random, so the same library always gives the same picture. Distances are in portrait widths.
"""

from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np

from famgui.domain.social import Point

NAME_ROOM = 0.75  # between two portraits
ISLAND_GAP = 0.7
FEW_PEOPLE = 9  # so few stand further apart, with long lines that are easy to click
WIDE = 2.2  # width over height, so that the picture fills a window
MOST_STRETCH = 1.45
COMPANY_PULL = 0.08  # towards companions, against the pull towards the middle
STEPS = 60
MOSTLY_KNOWN = 0.75  # with fewer people already placed than this, start afresh
CIRCLE_PULL = 4.0  # of a newcomer towards their circle, against the pull towards the middle
_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def arrange(
    closeness: nx.Graph,
    circles: Sequence[Sequence[int]],
    widths: Mapping[int, float],
    fixed: Mapping[int, Point],
) -> dict[int, Point]:
    """Those already `fixed` stay where they are, and newcomers find room beside their companions."""
    kept = {person: fixed[person] for person in widths if person in fixed}
    if len(kept) >= MOSTLY_KNOWN * len(widths):
        return _add_newcomers(closeness, circles, widths, kept)
    weights, row_of = nx.to_numpy_array(closeness, list(widths)), {id_: row for row, id_ in enumerate(widths)}
    if len(widths) <= FEW_PEOPLE and not circles:
        circles = [list(widths)]
    alone = sorted(set(widths).difference(*circles))
    layout: dict[int, Point] = {}
    for circle in [*circles, *([person] for person in alone)]:
        people = sorted(circle, key=lambda person: (-widths[person], person))
        sizes = np.array([widths[person] for person in people])
        roomy = not layout and len(people) <= FEW_PEOPLE
        rows = [row_of[person] for person in people]
        island = _island(weights[np.ix_(rows, rows)], sizes + NAME_ROOM * (2.2 if roomy else 1))
        reach = float((np.linalg.norm(island, axis=1) + sizes / 2).max())
        gap = NAME_ROOM + (ISLAND_GAP if len(people) > 1 else 0)
        centre = _free_spot(
            reach + gap, _middle_of_companions(closeness, people, layout), layout, widths, circles
        )
        layout |= zip(people, map(tuple, (island + centre).tolist()), strict=True)
    return _widened(layout)


def _widened(layout: dict[int, Point]) -> dict[int, Point]:
    """Names are wide, so width that the window would leave empty goes between the portraits."""
    width, height = np.ptp(list(layout.values()), axis=0) + 2
    stretch = float(np.clip(WIDE * height / width, 1, MOST_STRETCH))
    return {person: (x * stretch, y) for person, (x, y) in layout.items()}


def _add_newcomers(
    closeness: nx.Graph,
    circles: Sequence[Sequence[int]],
    widths: Mapping[int, float],
    layout: dict[int, Point],
) -> dict[int, Point]:
    for person in sorted(widths.keys() - layout.keys()):
        own = [layout[who] for circle in circles if person in circle for who in circle if who in layout]
        target, pull = (
            (np.mean(own, axis=0), CIRCLE_PULL)
            if own
            else (_middle_of_companions(closeness, [person], layout), COMPANY_PULL)
        )
        others = [circle for circle in circles if person not in circle]
        gap = NAME_ROOM + (ISLAND_GAP if not own and len(others) < len(circles) else 0)  # a new circle
        x, y = _free_spot(widths[person] / 2 + gap, target, layout, widths, others, pull)
        layout[person] = float(x), float(y)
    return layout


def _island(weights: np.ndarray, room: np.ndarray) -> np.ndarray:
    """(n, 2) points from (n, n) `weights` and (n,) diameters, by stress majorisation, without overlap."""
    least = (room[:, None] + room) / 2
    points = _spiral(len(room)) * room.mean()
    if len(room) == 1:
        return points * 0
    farthest = room.mean() * np.sqrt(len(room))
    wanted = np.where(weights > 0, least * (1.3 - 0.3 * weights / (weights.max() or 1)), farthest)
    for via in range(len(room)):  # Floyd and Warshall; importing SciPy's takes longer than the whole layout
        wanted = np.minimum(wanted, wanted[:, [via]] + wanted[via])
    np.fill_diagonal(wanted, 1)
    pull = wanted**-2 - np.eye(len(room))
    for _step in range(STEPS):
        directions, _distances = _directions_and_distances(points)
        points = (pull @ points + np.einsum("ij,ijk->ik", pull * wanted, directions)) / pull.sum(axis=1)[
            :, None
        ]
    for _step in range(3 * STEPS):
        directions, distances = _directions_and_distances(points)
        overlap = np.maximum(least - distances, 0) * (1 - np.eye(len(room)))
        if overlap.max() < 0.05:
            break
        points = points + np.einsum("ij,ijk->ik", overlap, directions) / 2
    points = points - points.mean(axis=0)
    # Turned so that the island lies on its long side.
    turned = points @ np.linalg.svd(points, full_matrices=False).Vh.T
    return turned * np.where(turned[0] > 0, -1, 1)


def _directions_and_distances(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    offsets = points[:, None] - points
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    return offsets / np.maximum(distances, 1e-9)[..., None], distances


def _spiral(count: int) -> np.ndarray:
    """(count, 2) points about one apart, from the centre outwards, as the seeds of a sunflower lie."""
    turns = np.arange(count)
    return 0.56 * np.sqrt(turns)[:, None] * np.c_[np.cos(GOLDEN_ANGLE * turns), np.sin(GOLDEN_ANGLE * turns)]


def _middle_of_companions(
    closeness: nx.Graph, people: Sequence[int], layout: Mapping[int, Point]
) -> np.ndarray:
    """(2,): the weighted mean of those who have a place already."""
    links = [link for link in closeness.edges(people, data="weight") if link[1] in layout]
    if not links:
        return np.zeros(2)
    return np.average([layout[link[1]] for link in links], axis=0, weights=[link[2] for link in links])


def _free_spot(
    reach: float,
    target: np.ndarray,
    layout: Mapping[int, Point],
    widths: Mapping[int, float],
    circles: Sequence[Sequence[int]],
    pull: float = COMPANY_PULL,
) -> np.ndarray:
    """(2,): the spot nearest to `target` and the middle that has nobody, and no circle, in `reach`."""
    if not layout:
        return np.zeros(2)
    taken = np.array(list(layout.values())) @ (1, 1j)
    needed = reach + np.array([widths[person] for person in layout]) / 2
    # The best spot touches someone. One to the right of everyone is always free.
    touching = taken[:, None] + (needed[:, None] + 0.01) * np.exp(2j * np.pi * np.arange(12) / 12)
    spots = np.append(touching, taken.real.max() + needed.max() + 0.01)
    cost = np.hypot((np.abs(spots.real) + reach) / WIDE, np.abs(spots.imag) + reach)
    cost += pull * np.abs(spots - target @ (1, 1j))
    # How far each circle, and that reach, extend in each direction: (circles, directions).
    ids = np.array(list(layout))
    placed = [np.isin(ids, circle) for circle in circles]
    rims = (taken[:, None] / _COMPASS).real + needed[:, None]
    extents = np.array([rims[members].max(axis=0) for members in placed if members.any()]).reshape(
        -1, len(_COMPASS)
    )
    for batch in np.array_split(spots[np.argsort(cost, kind="stable")], 1 + len(spots) // 128):
        free = batch[(np.abs(batch[:, None] - taken) >= needed).all(axis=1)]
        free = free[((free[:, None, None] / _COMPASS).real >= extents - 0.1).any(axis=2).all(axis=1)]
        if len(free):
            break
    return np.array([free[0].real, free[0].imag])
