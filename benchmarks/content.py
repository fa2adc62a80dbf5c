"""Search by content against the published float32 model, and the thresholds that keep absent things out.

python -m benchmarks.content FLICKR8K MODEL CACHE

FLICKR8K holds images/ and flickr8k.TrainImages.txt, MODEL the two SigLIP files. Embeddings are kept in CACHE,
as they take a quarter of an hour: empty it after changing the networks. Speed is always measured afresh.
The first 600 photos are scored, and the thresholds are fitted on the next 600.
"""

import re
import sys
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression

from benchmarks.content_searches import ABSENT, COMMON
from famgui.vision import runtime
from famgui.vision.content.analyser import vocabulary_embeddings
from famgui.vision.content.embedders import PictureEmbedder, TextEmbedder
from famgui.vision.content.matching import THRESHOLDS, Thresholds, matches
from famgui.vision.download import SIGLIP
from tests.support.siglip import Reference

PHOTOS = 600
TIMED = 20
ABSENT_KEPT_OUT = 0.93  # when fitting, to leave a margin over the 0.9 wanted


def read_captions(folder):
    captions = defaultdict(list)
    for line in (folder / "flickr8k.TrainImages.txt").read_text().splitlines():
        name, caption, verdict = line.split("\t")
        if verdict == "match":
            captions[name].append(caption)
    return dict(sorted(captions.items())[: 2 * PHOTOS])


def compare_speed(label, fast, exact, inputs):
    """In turns, so that both meet the same load."""
    seconds = np.zeros((len(inputs), 2))
    for (row, value), (column, network) in product(enumerate(inputs), enumerate((fast, exact))):
        began = time.process_time()
        network(value)
        seconds[row, column] = time.process_time() - began
    ours, theirs = np.median(seconds, 0)
    print(f"A {label}: {ours:.3f} s of CPU against {theirs:.3f} s, {theirs / ours:.2f} times as fast")


def retrieval(photos, captions, owners):
    likeness = captions @ photos.T
    better = (likeness > likeness[np.arange(len(owners)), owners][:, None]).sum(1)
    return f"first {np.mean(better == 0):.3f}, in the top five {np.mean(better < 5):.3f}"


class Search(NamedTuple):
    likeness: np.ndarray  # (photos,)
    ordinariness: float
    wanted: np.ndarray  # (photos,) whether their captions have its words

    def found(self, thresholds):
        return matches(self.likeness, self.ordinariness, thresholds)

    def quality(self, thresholds):
        """Whether it finds a wanted photo, its recall, and its F."""
        found = self.found(thresholds)
        both = self.wanted[found].sum()
        return both > 0, both / self.wanted.sum(), 2 * both / (found.sum() + self.wanted.sum())


class Searches:
    def __init__(self, photos, captions, embeddings, ordinary, part=slice(None)):
        written = [" ".join(own).lower() for own in captions]

        def search(text):
            wanted = np.array([bool(re.search(rf"\b{text}(e?s)?\b", own)) for own in written])
            return Search(photos @ embeddings[text], embeddings[text] @ ordinary, wanted)

        self.common = [each for each in map(search, COMMON[part]) if each.wanted.sum() >= 2]
        self.absent = [each for each in map(search, ABSENT[part]) if not each.wanted.any()]

    def kept_out(self, thresholds):
        return [not search.found(thresholds).any() for search in self.absent]

    def quality(self, thresholds):
        return np.array([search.quality(thresholds) for search in self.common])

    def fit(self):
        evidence = np.array([(each.likeness.max(), each.ordinariness) for each in self.absent + self.common])
        is_common, spread = np.arange(len(evidence)) >= len(self.absent), evidence.std(0)
        weights = LogisticRegression().fit(evidence / spread, is_common).coef_[0] / spread
        allowance = round(float(weights[1] / weights[0]), 3)
        for present in (
            round(allowance * np.median(evidence[:, 1]) + step / 1000, 3) for step in range(40, 100)
        ):
            if np.mean(self.kept_out(Thresholds(present, allowance, 0, 0))) >= ABSENT_KEPT_OUT:
                break
        grid = product(range(7), range(9))
        tried = (
            Thresholds(round(float(present), 3), allowance, floor / 100, share / 10) for floor, share in grid
        )
        return max(tried, key=lambda thresholds: self.quality(thresholds)[:, 2].mean())


def report(label, trials):
    kept_out = [result for searches, thresholds in trials for result in searches.kept_out(thresholds)]
    quality = np.concatenate([searches.quality(thresholds) for searches, thresholds in trials])
    print(f"{label}: {np.mean(kept_out):.3f} of {len(kept_out)} absent things find nothing")
    print(
        "    {} common things: {:.2f} find one, recall {:.2f}, F {:.2f}".format(
            len(quality), *quality.mean(0)
        )
    )


def main(flickr, model, cache):
    runtime.has_bfloat16 = lambda: False
    captions = read_captions(flickr)
    names, written = list(captions), list(captions.values())
    owners, texts = zip(
        *((row, text) for row, own in enumerate(written[:PHOTOS]) for text in own), strict=True
    )
    fast_photo, fast_text = PictureEmbedder(model), TextEmbedder(model)
    exact_photo, exact_ids = (Reference(model / SIGLIP.name, tower) for tower in ("vision", "text"))

    def exact_text(text):
        return exact_ids(fast_text.ids(text).astype(np.int64))

    def pixels(chosen):
        return (np.array(Image.open(flickr / "images" / name).convert("RGB")) for name in chosen)

    def cached(name, network, inputs):
        if not (file := cache / f"{name}.npy").exists():
            cache.mkdir(parents=True, exist_ok=True)
            np.save(file, list(map(network, inputs)))
        return np.load(file)

    compare_speed("photo", fast_photo, exact_photo, list(pixels(names[:TIMED])))
    compare_speed("text", fast_text, exact_text, texts[:TIMED])
    scored, spoken = (
        cached("photos", fast_photo, pixels(names[:PHOTOS])),
        cached("captions", fast_text, texts),
    )
    exact = (
        cached("float32 photos", exact_photo, pixels(names[:PHOTOS])),
        cached("float32 captions", exact_text, texts),
    )
    print(f"{len(texts)} captions find their photo\n    famgui:  {retrieval(scored, spoken, owners)}")
    print(f"    float32: {retrieval(*exact, owners)}")
    ordinary = vocabulary_embeddings(model).mean(0)
    returned = [
        matches(scored @ text, text @ ordinary)[own] for text, own in zip(spoken, owners, strict=True)
    ]
    print(f"    The thresholds keep it for {np.mean(returned):.3f} of them")

    others = cached("other photos", fast_photo, pixels(names[PHOTOS:]))
    embeddings = dict(zip(COMMON + ABSENT, cached("searches", fast_text, COMMON + ABSENT), strict=True))
    scoring, fitting = (
        (scored, written[:PHOTOS], embeddings, ordinary),
        (others, written[PHOTOS:], embeddings, ordinary),
    )
    even, odd = slice(0, None, 2), slice(1, None, 2)
    folds = [(Searches(*scoring, a), Searches(*fitting, b).fit()) for a, b in ((even, odd), (odd, even))]
    print(f"Fitted: {Searches(*fitting).fit()}\nIn use: {THRESHOLDS}")
    report("Fitted on other photos and other searches", folds)
    report("In use", [(Searches(*scoring), THRESHOLDS)])
    report(
        "In use, among all 1,200",
        [(Searches(np.r_[scored, others], written, embeddings, ordinary), THRESHOLDS)],
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
