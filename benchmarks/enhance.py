"""How far Enhance takes simulated fading back, and how much it changes good photos.

    python -m benchmarks.enhance FLICKR8K [OTHER_PHOTOS...] [--fit]

FLICKR8K has `images` and the captions, by which sunsets, snow and night are chosen. Its first 1,200
captioned photos are for `--fit`, which writes `enhance_weights.py`, and the next 800 for the report.
Distances are mean CIE76 ΔE.
"""

import argparse
import re
import time
from itertools import combinations_with_replacement
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize

from benchmarks.prints import captioned, load, pictures_in
from famgui.media import enhance_weights
from famgui.media.enhance import LUMA, Symptoms, enhance
from famgui.media.thumbnails import resized
from tests.support.scoring import show
from tests.support.sheets import FADINGS, faded

SCENES = {"Sunsets": r"sunset|sunrise|dusk", "Snow": r"\bsnow", "Night": r"\bnight"}
GRID = 56  # colours are compared at this size, where the scan's grain and JPEG's losses average out
FIT_GRID = 14
NUDGE = 0.01
GOOD_WEIGHT = 0.03  # in the fit, a ΔE of 1 in a good photo costs as much as this share of the way back
TERMS = 48
PARTS = ("Black", "What white lacks", "Log gamma", "Log saturation")
FIRST_LIFTED = (-0.86, 7.0, 7.0, 1.0)  # where the fit starts
RIDGE = 0.01  # also keeps the change from a good photo to a faded one gradual


def distance(first: np.ndarray, second: np.ndarray) -> float:
    first, second = (resized(each, GRID, GRID) for each in (first, second))
    return float(np.linalg.norm(lab(first / 255) - lab(second / 255), axis=1).mean())


def in_grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def good_photos(folder: Path, for_report: bool) -> dict[str, list[np.ndarray]]:
    captions = captioned(folder, for_report)
    photos = {path: load(path) for path in captions}
    found = {"Any": list(photos.values())}
    for scene, words in SCENES.items():
        found[scene] = [photos[path] for path in photos if re.search(words, captions[path])]
    return found | {"Black and white": [in_grey(each) for each in found["Any"][::12]]}


def lab(levels: np.ndarray) -> np.ndarray:
    """From sRGB itself, OpenCV rounds too coarsely for a gradient."""
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    return cv2.cvtColor(np.float32(linear), cv2.COLOR_LRGB2Lab).reshape(-1, 3)


class Case:
    """A picture for the fit, and what it should become."""

    def __init__(self, original: np.ndarray, given: np.ndarray) -> None:
        self.symptoms = Symptoms.of(given)
        self.weight = GOOD_WEIGHT if given is original else 1 / distance(original, given)
        original, self._given = (
            resized(each, GRID, GRID)[:: GRID // FIT_GRID, :: GRID // FIT_GRID] for each in (original, given)
        )
        self._original = lab(original / 255)

    def errors(self, estimate: np.ndarray, fading: float) -> np.ndarray:
        """(pixels, 3), as after `Tone.apply`, but in Lab and without rounding, so that it has a gradient."""
        tone = self.symptoms.tone(estimate, fading)
        levels = tone.curves[self._given, np.arange(3)]
        luma = (levels @ LUMA)[..., None]
        return lab(np.clip(luma + tone.saturation * (levels - luma), 0, 1)) - self._original

    def quadratic(self, estimate: np.ndarray, fading: float) -> tuple[np.ndarray, np.ndarray]:
        """Curvature (4, 3, 4, 3) and slope (4, 3) of the share of the way left, by Gauss and Newton."""
        now = self.errors(estimate, fading)
        moved = [self.errors(estimate + nudge, fading) for nudge in NUDGE * np.eye(12).reshape(12, 4, 3)]
        jacobian = (np.array(moved) - now).reshape(12, -1) / NUDGE
        weighted = jacobian * np.repeat(self.weight / (1 + np.linalg.norm(now, axis=1)), 3) / len(now)
        return (weighted @ jacobian.T).reshape(4, 3, 4, 3), (weighted @ now.ravel()).reshape(4, 3)


def cases_from(good: dict[str, list[np.ndarray]]) -> list[Case]:
    cases = [Case(each, each) for photos in good.values() for each in photos]
    for seed, each in enumerate(2 * good["Any"] + good["Black and white"]):
        cases.append(Case(each, faded(each, FADINGS[seed % len(FADINGS)], seed)))
    # Real prints can be far worse, and there products of signs would run wild.
    for seed, each in enumerate(good["Any"][::3] + good["Black and white"]):
        kind = FADINGS[seed % len(FADINGS)]
        cases.append(Case(each, faded(faded(each, kind, seed), kind, seed + 1)))
    dimmed = zip(good["Any"], np.linspace(0.3, 0.6, 60), strict=False)
    return cases + [Case(each, np.uint8(each * light)) for each, light in dimmed]


def chosen_terms(curvature: np.ndarray, target: np.ndarray, chosen: list[int]) -> list[int]:
    """Adds the term that helps most, again and again, and then drops those that have become the least use."""
    while len(chosen) < 3 * TERMS:
        explained = np.linalg.solve(curvature[np.ix_(chosen, chosen)], curvature[chosen])
        left = curvature.diagonal() - (curvature[chosen] * explained).sum(axis=0)
        gain = (target - explained.T @ target[chosen]) ** 2 / np.maximum(left, RIDGE)
        chosen = [*chosen, int(gain.argmax())]
    while len(chosen) > TERMS:
        inverse = np.linalg.inv(curvature[np.ix_(chosen, chosen)])
        use = (inverse @ target[chosen]) ** 2 / inverse.diagonal()
        del chosen[len(PARTS) + use[len(PARTS) :].argmin()]  # the constants stay
    return chosen


def fitted_weights(cases: list[Case], terms: np.ndarray, lifted: np.ndarray) -> np.ndarray:
    """(4, terms), most of them 0, from `terms` of (cases, 3, terms). The first term is the constant."""
    fadings = np.array([case.symptoms.fading(lifted) for case in cases])
    cases, terms = [case for case, fading in zip(cases, fadings, strict=True) if fading], terms[fadings > 0]
    weights, flat = np.zeros((4, terms.shape[2])), terms.reshape(-1, terms.shape[2])
    for step in range(6):
        estimates = (terms @ weights.T).transpose(0, 2, 1)
        own, slopes = map(
            np.array, zip(*map(Case.quadratic, cases, estimates, fadings[fadings > 0]), strict=True)
        )
        blocks = [
            [flat.T @ (own[:, a, :, b] @ terms).reshape(flat.shape) for b in range(4)] for a in range(4)
        ]
        curvature = np.block(blocks) + RIDGE * np.eye(weights.size)
        target = curvature @ weights.ravel() - np.einsum("npc,nct->pt", slopes, terms).ravel()
        if step < 4:
            chosen = chosen_terms(curvature, target, list(range(0, weights.size, terms.shape[2])))
        weights[:] = 0
        weights.flat[chosen] = np.linalg.solve(curvature[np.ix_(chosen, chosen)], target[chosen])
    return weights


def fitted_lifted(cases: list[Case], estimates: np.ndarray) -> np.ndarray:
    fadings = np.linspace(0, 1, 5)
    losses = [
        [case.weight * np.linalg.norm(case.errors(estimate, fading), axis=1).mean() for fading in fadings]
        for case, estimate in zip(cases, estimates, strict=True)
    ]

    def loss(lifted: np.ndarray) -> float:
        pairs = zip(cases, losses, strict=True)
        left = sum(np.interp(case.symptoms.fading(lifted), fadings, own) for case, own in pairs)
        return left + RIDGE * lifted @ lifted

    return minimize(loss, FIRST_LIFTED, method="Nelder-Mead", options={"maxfev": 150}).x


def fit(folder: Path) -> None:
    cases = cases_from(good_photos(folder, for_report=False))
    signs = sorted(cases[0].symptoms.signs.keys() - {"one"})
    names = ["one", *signs, *map(" * ".join, combinations_with_replacement(signs, 2))]
    terms = np.array([np.transpose([case.symptoms.term(name) for name in names]) for case in cases])
    weights = fitted_weights(cases, terms, np.array(FIRST_LIFTED))
    lifted = fitted_lifted(cases, (terms @ weights.T).transpose(0, 2, 1))
    lines = [
        '"""Written by `python -m benchmarks.enhance --fit`. `enhance.Symptoms` has what they multiply."""',
        "",
    ]
    lines += [f"LIFTED = {tuple(lifted.round(2).tolist())}", "WEIGHTS = ("]
    for part, row in zip(PARTS, weights, strict=True):
        lines += [
            f"    {{  # {part}",
            *(f'        "{names[at]}": {row[at]:.3f},' for at in row.nonzero()[0]),
            "    },",
        ]
    Path(enhance_weights.__file__).write_text("\n".join([*lines, ")", ""]))


def shares_back(originals: list[np.ndarray], kind: str) -> np.ndarray:
    given = (
        faded(each, kind, seed) for seed, each in enumerate(originals, 10_000 * (1 + FADINGS.index(kind)))
    )
    pairs = zip(originals, given, strict=True)
    return np.array([1 - distance(first, enhance(it)) / distance(first, it) for first, it in pairs])


def report(folder: Path, others: list[Path]) -> None:
    good = good_photos(folder, for_report=True)
    shares = {kind: shares_back(good["Any"][at % 4 :: 4], kind) for at, kind in enumerate(FADINGS)}
    shares["All kinds"] = np.concatenate(list(shares.values()))
    for other in others:
        good[other.name] = photos = [load(path, 500) for path in pictures_in(other)]
        parts = (shares_back(photos[at :: len(FADINGS)], kind) for at, kind in enumerate(FADINGS))
        shares[other.name] = np.concatenate(list(parts))
    rows = [(kind, len(it), it.mean(), np.median(it), (it < 0).mean()) for kind, it in shares.items()]
    show("Faded", ("Kind", "Photos", "Share of the way back", "Median", "Made worse"), rows)
    changes = {
        kind: [distance(each, enhance(each)) for each in photos] for kind, photos in good.items() if photos
    }
    rows = [(kind, len(it), np.mean(it), *np.percentile(it, (50, 90))) for kind, it in changes.items()]
    show("Good", ("Kind", "Photos", "Mean change", "Median", "90th percentile"), rows)

    screen, start = resized(faded(good["Any"][0], "bleached", 0), 2560, 1440), time.process_time()
    for _run in range(10):
        enhance(screen)
    print(f"2560 x 1440: {100 * (time.process_time() - start):.0f} ms of one processor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("flickr8k", type=Path)
    parser.add_argument("others", type=Path, nargs="*")
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.fit:
        fit(args.flickr8k)
    else:
        report(args.flickr8k, args.others)


if __name__ == "__main__":
    main()
