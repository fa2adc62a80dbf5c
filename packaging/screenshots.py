"""Takes the screenshots for the README, light and dark, from the real window.

    python packaging/screenshots.py OUT --faces 9000 --names father=Tom mother=Ann child=Mia child=Max \\
        child=Zoe grandmother=Rose grandfather=Bill

The README shows family-light.png and tree-dark.png. The family is simulated, and its pictures are drawn.
With --album, give it only photos whose terms allow publication. It uses a library and settings of its own,
and needs no screen.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the simulated library


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--album", type=Path, help="photos to index")
    source.add_argument("--faces", type=int, default=3000, help="size of the simulated library")
    parser.add_argument("--models", type=Path, help="the folder that holds the face models")
    parser.add_argument("--names", nargs="*", default=[], metavar="ROLE=NAME")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--density", default="1")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=given.density, XDG_CONFIG_HOME=scratch)
        with build_library(Path(scratch), given) as library:
            give_names(library, given.names)
            shoot(library, given.out, given.size)


def build_library(folder, given):
    from famgui.library.library import Library
    from tests.support.libraries import make_library

    if given.album is None:
        return make_library(folder, given.faces)
    library = Library(folder / "library")
    library.upkeep.add_folders([given.album])
    for _report in library.scan(given.models):
        pass
    return library


def give_names(library, names):
    """Each name goes to the first person of that role who has none."""
    for role, name in (pair.split("=") for pair in names):
        person = next(each for each in library.browse.people() if each.role == role and not each.name)
        library.correct.name(person.id, name)
    library.infer()


def shoot(library, out, size):
    from famgui.ui.app import application
    from famgui.ui.routes import Section
    from famgui.ui.session import Session
    from famgui.ui.shell.window import MainWindow
    from famgui.ui.theme.appearance import Appearance

    app, session = application(), Session(library)
    window = MainWindow(session)
    window.resize(*size)
    window.show()
    out.mkdir(parents=True, exist_ok=True)

    def take(name):
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.4:
            app.processEvents()
            time.sleep(0.005)
            if not (session.idle and window.sidebar.idle):
                quiet_since = time.monotonic()
        window.grab().save(str(out / f"{name}-{session.theme.appearance}.png"))

    photos = library.browse.timeline().ids
    present = library.browse.present(photos[:200])
    for appearance in (Appearance.LIGHT, Appearance.DARK):
        session.theme.choose(appearance)
        for section in Section:
            session.router.go(section)
            take(section.name.lower())
        session.router.open_person(max(session.state.people.values(), key=lambda person: person.photos).id)
        for name, tab in zip(
            ("person", "faces", "growing-up"), window.navigator.page.tabs.buttons, strict=True
        ):
            tab.click()
            take(name)
        session.router.open_viewer(photos, photos.index(max(present, key=lambda photo: len(present[photo]))))
        take("viewer")
    window.close()
    session.close()


if __name__ == "__main__":
    main()
