"""Times the editor on a photo of 24 MP: from a change of a control until the picture is painted.

python -m benchmarks.editing PHOTO [--screen 1920 1080]

PHOTO is any photo, which is enlarged to 6000 by 4000 pixels and faded.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageEnhance, ImageOps
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from famgui.library.library import Library
from famgui.ui.fixing.editor import EditDialog
from famgui.ui.session import Session

SIZE = (6000, 4000)
ROUNDS = 30


def measure(session: Session, window: QWidget) -> None:
    browse = session.library.browse
    (photo,) = browse.photos(browse.timeline().ids).values()

    def timed(change: Callable[[], object]) -> tuple[float, float]:
        start, used = time.perf_counter(), time.process_time()
        change()
        while not session.reader.idle:
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()  # which paints
        return 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - used)

    def report(name: str, times: list[tuple[float, float]]) -> None:
        clock, used = zip(*times, strict=True)
        print(
            f"{name:<28} median {statistics.median(clock):4.0f} ms, slowest {max(clock):4.0f} ms;"
            f" processor {statistics.median(used):4.0f} and {max(used):4.0f} ms"
        )

    report("Opening the editor", [timed(lambda: EditDialog(session, window, photo).open())])
    dialog = window.findChild(EditDialog)
    assert dialog
    changes: dict[str, Callable[[int], object]] = {
        "Crop": lambda _round: QTest.keyClick(
            dialog.view, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier
        ),
        "Straighten": lambda number: dialog.angle.setValue(3 * number + 1),
        "Enhance on and off": lambda _round: dialog.enhance.toggle(),
        "Strength, straightened": lambda number: dialog.strength.setValue(40 + number),
        "All, with before and after": lambda number: dialog.angle.setValue(-3 * number - 1),
    }
    for name, change in changes.items():
        dialog.enhance.setChecked(name.startswith(("Strength", "All")))
        dialog.compare.setChecked(name.startswith("All"))
        timed(lambda: None)
        report(name, [timed(lambda change=change, number=number: change(number)) for number in range(ROUNDS)])  # type: ignore[misc]
    dialog.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--screen", type=int, nargs=2, default=(1920, 1080))
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        os.environ["XDG_CONFIG_HOME"] = scratch
        (folder := Path(scratch, "photos")).mkdir()
        large = ImageOps.fit(Image.open(arguments.photo).convert("RGB"), SIZE)
        ImageEnhance.Contrast(ImageEnhance.Color(large).enhance(0.5)).enhance(0.5).save(
            folder / "a.jpg", quality=92
        )
        library.upkeep.add_folders([folder])
        list(library.scan("builtin"))
        session, window = Session(library), QWidget()
        window.resize(*arguments.screen)
        window.show()
        measure(session, window)
        session.close()
    application.quit()


if __name__ == "__main__":
    main()
