"""What the benchmarks of pets share: the data sets, composed photos, and a cache of the networks' outputs."""

import pickle
import re
import sqlite3
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import xxhash
from PIL import Image

from famgui.domain.box import Box
from famgui.media import thumbnails
from famgui.vision.pets.finding import LARGER_SIDE
from famgui.vision.pets.models import VARIANT, PetModels

PET_WORDS = re.compile(
    r"\b(dogs?|pupp(y|ies)|pups?|dogg(y|ies?)|cats?|kittens?|canines?|\w*hounds?|terriers?|retrievers?|poodles?"
    r"|labs?|labradors?|collies?|beagles?|shepherds?|bulldogs?|pugs?|spaniels?|husk(y|ies)|dachshunds?|leash)\b"
)
ANIMAL_WORDS = re.compile(
    r"\b(animals?|horses?|pon(y|ies)|birds?|cows?|bulls?|sheep|goats?|ducks?|deer|elephants?|camels?|bears?|fish"
    r"|monkeys?|donkeys?|fox|squirrels?|seagulls?|pigeons?|rodeo|lambs?|llamas?|cattle|geese|owl|eagle)\b"
)
SEVERAL = re.compile(r"\b(dogs|puppies)\b|\bdog\b.*\b(dog|another)\b")


def arguments(parser):
    parser.add_argument("models", type=Path, help="the folder of the models for pets")
    parser.add_argument("data", type=Path, help="a folder that holds mpdd, flickr8k and wider")
    parser.add_argument("--cache", type=Path, default=Path(".cache/pets.db"))
    cv2.setNumThreads(0)
    return parser.parse_args()


class CachedModels:
    """Runs each picture through each network once, ever."""

    def __init__(self, folder, cache):
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._folder, self._db = folder, sqlite3.connect(cache, isolation_level=None, timeout=60)
        self._db.executescript(
            "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS c (key PRIMARY KEY, value)"
        )

    @cached_property
    def _models(self):
        return PetModels(self._folder)

    def remembered(self, key, work):
        if row := self._db.execute("SELECT value FROM c WHERE key = ?", (key,)).fetchone():
            return pickle.loads(row[0])
        self._db.execute("INSERT OR IGNORE INTO c VALUES (?, ?)", (key, pickle.dumps(result := work())))
        return result

    def __getattr__(self, network):
        def run(pixels):
            key = f"{VARIANT} {network} {pixels.shape} {xxhash.xxh3_64_hexdigest(pixels.tobytes())}"
            return self.remembered(key, lambda: getattr(self._models, network)(pixels))

        return run


def read(path):
    with Image.open(path) as picture:
        return np.array(picture.convert("RGB"))


def animals_in(finder, pixels):
    thumbnail = thumbnails.fitted(pixels, thumbnails.THUMBNAIL_SIZE)
    return finder.find(thumbnail, lambda: thumbnails.fitted(pixels, LARGER_SIDE))


def flickr(data):
    """Of the first 2,000 captioned photos: those of dogs with captions, of other animals, and of none."""
    captions = defaultdict(list)
    for line in (data / "flickr8k/flickr8k.TrainImages.txt").read_text().splitlines():
        name, caption, kind = line.split("\t")
        if kind.strip() == "match":
            captions[name].append(caption.lower())
    dogs, others, none = {}, [], []
    for name in sorted(captions)[:2000]:
        path, texts = data / "flickr8k/images" / name, captions[name]
        if 2 * sum(bool(PET_WORDS.search(text)) for text in texts) > len(texts):
            dogs[path] = texts
        elif not PET_WORDS.search(" ".join(texts)):
            (others if ANIMAL_WORDS.search(" ".join(texts)) else none).append(path)
    return dogs, others, none


def mpdd(data):
    """Each dog's photos, by its number."""
    dogs = defaultdict(list)
    for path in sorted((data / "mpdd").glob("*/*.jpg"), key=lambda path: path.name):
        dogs[int(path.name.split("_")[0])].append(path)
    return dict(sorted(dogs.items()))


def outline(crop):
    """From 0 to 1, where the dog is in a crop that it fills. GrabCut leaves some ground and cuts some dog."""
    small = cv2.resize(crop, (96, 96), interpolation=cv2.INTER_AREA)
    small = cv2.copyMakeBorder(small, 4, 4, 4, 4, cv2.BORDER_REPLICATE)
    mask = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    mask[4:-4, 4:-4] = cv2.GC_PR_BGD
    cv2.ellipse(mask, (52, 52), (42, 46), 0, 0, 360, cv2.GC_PR_FGD, -1)
    cv2.circle(mask, (52, 48), 10, cv2.GC_FGD, -1)
    cv2.setRNGSeed(0)
    cv2.grabCut(small, mask, None, None, None, 2, cv2.GC_INIT_WITH_MASK)
    return cv2.GaussianBlur((mask[4:-4, 4:-4] % 2).astype(np.float32), (3, 3), 0)


def pasted(background, crop, mask, share, random):
    """The background at 800 x 600 with the dog on it, `share` of its width long, and the dog's box."""
    picture = cv2.resize(background, (800, 600), interpolation=cv2.INTER_CUBIC)
    scale = min(share * 800 / max(crop.shape[:2]), 590 / crop.shape[0])
    width, height = round(crop.shape[1] * scale), round(crop.shape[0] * scale)
    left, top = random.integers(800 - width), random.integers((600 - height) // 2, 600 - height)
    alpha, place = (
        cv2.resize(mask, (width, height))[..., None],
        picture[top : top + height, left : left + width],
    )
    place[:] = alpha * thumbnails.resized(crop, width, height) + (1 - alpha) * place
    return picture, Box(left / 800, top / 600, width / 800, height / 600)


def elsewhere(models, path, backgrounds, shares=(0.25, 0.6)):
    """That photo of MPDD on a background of its own, and where the dog is."""
    random, crop = np.random.default_rng(xxhash.xxh32_intdigest(path.name.encode())), read(path)
    mask = models.remembered(f"outline {path.name}", lambda: outline(crop))
    background = read(backgrounds[random.integers(len(backgrounds))])
    return pasted(background, crop, mask, random.uniform(*shares), random)
