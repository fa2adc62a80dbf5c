"""Takes the manual's pictures from the real window.

    python packaging/screenshots.py docs/pictures

The family is simulated, and its faces are drawn. With --every-page it takes each page, light and dark, to
look the design over; only then does it take an --album of real photos. It uses a library and settings of its
own, and needs no screen.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import drawn_faces
import numpy as np
from PIL import Image, ImageOps, ImageQt

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the simulated library

FACES, OCCASIONS = 3000, 12
NOISE = 1.6  # enough to leave Review something to ask
MARGIN = 16
# In the order in which the simulation makes the family, which numbers them from 1.
FATHERS_SIDE = ("Bill", "Rose", "Tom", "Kate", "Sam", "Lena", "Ben")
MOTHERS_SIDE = ("Frank", "June", "Ann", "Paul", "Sara", "Eva", "Leo")
NAMES = dict(enumerate((*FATHERS_SIDE, *MOTHERS_SIDE, "Mia", "Max", "Zoe"), 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--every-page", action="store_true")
    parser.add_argument("--album", type=Path, help="photos to index")
    parser.add_argument("--models", type=Path, help="the folder that holds the face models")
    parser.add_argument("--size", type=int, nargs=2, default=(1100, 720))
    parser.add_argument("--density", default="1")
    given = parser.parse_args()
    if given.album and not given.every_page:
        parser.error("the manual shows drawn faces only")
    given.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=given.density, XDG_CONFIG_HOME=scratch)
        folder = Path(scratch)
        with indexed(folder, given.album, given.models) if given.album else simulated(folder) as library:
            for shoot in (every_page,) if given.every_page else (first_meeting, named_family):
                shoot(library, given.out, given.size)


def indexed(folder, album, models):
    from famgui.library.library import Library

    library = Library(folder / "library")
    library.upkeep.add_folders([album])
    for _report in library.scan(models):
        pass
    return library


def simulated(folder):
    """A library whose pictures suit each person's age and sex."""
    from famgui.library.images.renditions import portraits_in, thumbnails_in
    from tests.support.libraries import make_library
    from tests.support.simulate import simulate

    table, truth = simulate(FACES, noise=NOISE)
    library = make_library(folder, simulated=(table, truth))
    portraits, thumbnails = portraits_in(library.folder), thumbnails_in(library.folder)
    faces = list(library.truth)  # in the table's order, which is that of the photos
    for photo in np.unique(table.photos).tolist():
        rows, figures = np.flatnonzero(table.photos == photo), []
        occasion = int(table.events[rows[0]]) % OCCASIONS
        for row in rows:
            person = library.truth[faces[row]]
            male, birth = table.male[truth.persons == person].mean() > 0.5, truth.births[person]
            figures.append(drawn_faces.figure(person, male, birth > 2000, birth < 1955, occasion))
            portraits.write(faces[row], drawn_faces.portrait(figures[-1], occasion))
        thumbnails.write(photo, drawn_faces.photo(figures, table.boxes[rows].tolist(), occasion))
    return library


def give_names(library):
    names = dict(NAMES)
    for person in sorted(library.browse.people(), key=lambda each: -each.photos):
        if name := names.pop(library.truth.get(person.cover), None):
            library.correct.name(person.id, name)
    library.infer()


class Camera:
    """An open window, and a way to save what it shows."""

    def __init__(self, library, out, size):
        from famgui.ui.app import application
        from famgui.ui.session import Session
        from famgui.ui.shell.window import MainWindow

        self.app, self.out = application(), out
        self.session = Session(library)
        self.window = MainWindow(self.session)
        self.window.resize(*size)
        self.window.show()

    def settle(self):
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 1:
            self.app.processEvents()
            time.sleep(0.005)
            if not (self.session.idle and self.window.sidebar.idle):
                quiet_since = time.monotonic()

    def take(self, name, widget=None):
        """The window, or one part with a margin. In 256 colours, which makes a far smaller file."""
        self.settle()
        picture = ImageQt.fromqpixmap((widget or self.window).grab()).convert("RGB")
        if widget:
            picture = ImageOps.expand(picture, (0, MARGIN, 0, 0), picture.getpixel((0, 0)))
        few = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
        few.save(self.out / f"{name}.png", optimize=True)

    def close(self):
        self.window.close()
        self.session.close()


def first_meeting(library, out, size):
    from PySide6.QtTest import QTest

    from famgui.ui.routes import MeetRoute
    from famgui.ui.theme.appearance import Appearance

    camera = Camera(library, out, size)
    camera.session.theme.choose(Appearance.LIGHT)
    camera.settle()
    camera.session.router.go(MeetRoute())
    camera.settle()
    page = camera.window.navigator.page
    QTest.keyClicks(page.field, NAMES[library.truth[page.person.cover]])
    camera.take("meet", page)
    camera.close()


def named_family(library, out, size):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from famgui.domain.query import Shows
    from famgui.ui.export.dialog import ExportDialog
    from famgui.ui.routes import Section
    from famgui.ui.theme.appearance import Appearance

    give_names(library)
    camera = Camera(library, out, size)
    session, navigator = camera.session, camera.window.navigator
    session.router.go(Section.FAMILY)
    camera.take("family")
    session.router.go(Section.REVIEW)
    camera.settle()
    while not navigator.page.card.ask.is_sheet:
        QTest.keyClick(navigator.page, Qt.Key.Key_S)
        camera.settle()
    camera.take("review", navigator.page)
    mia = next(person.id for person in library.browse.people() if person.name == "Mia")
    session.settings.setValue("export/folder", "/home/ann/Documents")
    dialog = ExportDialog(session, camera.window, Shows(mia), "Mia")
    dialog.open()
    camera.take("export", dialog)
    dialog.reject()
    session.theme.choose(Appearance.DARK)
    session.router.go(Section.TREE)
    camera.take("tree", navigator.page)
    camera.close()


def every_page(library, out, size):
    from famgui.ui.routes import Section
    from famgui.ui.theme.appearance import Appearance

    camera = Camera(library, out, size)
    session, photos = camera.session, library.browse.timeline().ids
    present = library.browse.present(photos[:200])
    for appearance in (Appearance.LIGHT, Appearance.DARK):
        session.theme.choose(appearance)
        for section in Section:
            session.router.go(section)
            camera.take(f"{section.name.lower()}-{appearance}")
        session.router.open_person(max(session.state.people.values(), key=lambda person: person.photos).id)
        tabs = camera.window.navigator.page.tabs.buttons
        for name, tab in zip(("person", "faces", "growing-up"), tabs, strict=True):
            tab.click()
            camera.take(f"{name}-{appearance}")
        session.router.open_viewer(photos, photos.index(max(present, key=lambda photo: len(present[photo]))))
        camera.take(f"viewer-{appearance}")
    camera.close()


if __name__ == "__main__":
    main()
