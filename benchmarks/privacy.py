"""Traces an index, every view of the window and each kind of export, and fails on any network socket.

python -m benchmarks.privacy       needs strace
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import downloads
from tests.support.libraries import family_album

LOCAL = {"AF_UNIX"}


def browse(album):
    """Runs inside the trace: the real window indexes the album, and each view is opened."""
    from PySide6.QtCore import QTimer

    from benchmarks.window_user import User
    from famgui.ui.app import application, run
    from famgui.ui.routes import Section

    def act():
        user = User(app)
        user.until(lambda: "Finished" in user.reports)
        user.rest()
        session, photos = user.session, user.library.browse.timeline().ids
        views = [lambda section=section: session.router.go(section) for section in Section]
        views += [
            lambda: session.router.open_person(next(iter(session.state.people))),
            lambda: session.router.open_search("2015"),
        ]
        for view in (*views, lambda: session.router.open_viewer(photos, 0)):
            view()
            user.rest()
        print(f"The window opened {len(views) + 1} views of {len(photos)} photos.")
        app.exit()

    app = application()
    QTimer.singleShot(0, act)
    run(None, [Path(album)], None)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        album = family_album(downloads.portrait_paths(), home / "Photos")
        shutil.copytree(downloads.model_folder(), home / ".cache/famgui/models")  # as a download leaves them
        # As on a user's machine: nothing tells a dependency to stay offline, or that this is CI.
        environment = {"HOME": scratch, "PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen"}
        famgui = ("-m", "famgui")
        commands = [
            (*famgui, "index", album / "Summer"),
            ("-m", __spec__.name, album),
            (*famgui, "name", "1", "Ann"),
            (*famgui, "predict", "summer"),
            *(
                (*famgui, "export", home / kind, "--format", kind)
                for kind in ("copies", "web", "csv", "json")
            ),
            (*famgui, "index", "--method", "paper"),
            (*famgui, "index", "--models", "builtin"),
        ]
        families = Counter()
        for command in commands:
            tracing = ("strace", "-f", "--seccomp-bpf", "-e", "trace=%network", "-o", home / "trace")
            subprocess.run([*tracing, sys.executable, *command], env=environment, check=True)
            families.update(re.findall(r"socket(?:pair)?\((AF_\w+)", (home / "trace").read_text()))
        written = {path.relative_to(home).parts[:3] for path in home.glob(".*/**/*") if path.is_file()}
    print(
        f"Sockets opened: {dict(families)}\nWritten under the home folder: {sorted(map('/'.join, written))}"
    )
    sys.exit(bool(families.keys() - LOCAL))


if __name__ == "__main__":
    browse(sys.argv[1]) if sys.argv[1:] else main()
