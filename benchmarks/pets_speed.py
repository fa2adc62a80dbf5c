"""What the search for pets costs a worker, on 100 photos of 12 megapixels of which ten show a dog.

python -m benchmarks.pets_speed MODELS DATA

The photos are WIDER FACE's and Flickr8k's, enlarged. The scan's own worker searches them in a new process.
"""

import multiprocessing
import resource
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import cv2

from benchmarks import pets_data as data
from famgui.catalog import details, files, folders, indexed, pets
from famgui.domain.picture import Metadata
from famgui.library.images.renditions import thumbnails_in
from famgui.library.library import Library
from famgui.library.scan.jobs import FindPets
from famgui.library.scan.pets_worker import PetsWorker
from famgui.media import thumbnails
from famgui.vision.pets.models import PetModels

PHOTOS = 100


def fill(library, paths):
    """As a scan would, but without the faces."""
    with library.catalog.writing() as db:
        folders.add(db, library.folder)
        for number, source in enumerate(paths):
            height, width = (pixels := data.read(source)).shape[:2]
            size = (3000, 4000) if height > width else (4000, 3000)
            (path := library.folder / f"{number}.jpg").write_bytes(
                thumbnails.encoded(cv2.resize(pixels, size))
            )
            photo = indexed.add_photo(db, indexed.Content(bytes([number]), 1, 0, *size))
            file = files.note(db, files.FileEntry(1, str(path), 1, 1, 0, False, False), None)
            files.attach(db, file, photo, 0, Metadata())
            small = thumbnails.resized(pixels, size[0] // 10, size[1] // 10)
            thumbnails_in(library.folder).write(photo, thumbnails.encoded(small))
            details.refresh(db, [photo])
        return [FindPets(*still) for still in pets.waiting(db)]


def search(library, models, jobs):
    cv2.setNumThreads(0)
    worker, start = PetsWorker(library, models), time.process_time()
    animals = sum(len(worker.do(job).animals) for job in jobs)
    print(f"{(time.process_time() - start) / len(jobs):.3f} s of CPU a photo, and {animals} animals")
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB at most")


if __name__ == "__main__":
    arguments = data.arguments(ArgumentParser(description=__doc__))
    with_dogs, _others, none = data.flickr(arguments.data)
    wider = sorted(arguments.data.glob("wider/*/*.jpg"))[::8]
    chosen = [*list(with_dogs)[: PHOTOS // 10], *wider, *none][:PHOTOS]
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        jobs = fill(library, chosen)
        # The first only compiles, as a scan does before it starts its workers.
        for work, given in (
            (PetModels, [arguments.models]),
            (search, [library.folder, arguments.models, jobs]),
        ):
            (process := context.Process(target=work, args=given)).start()
            process.join()
