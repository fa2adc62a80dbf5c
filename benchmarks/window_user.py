"""The scripted user of `benchmarks.window`. Runs inside the application and prints its figures."""

import json
import random
import resource
import statistics
import sys
import time
import traceback
from functools import partial
from pathlib import Path

REPEATS = 5
SCROLL_SECONDS = 8
FRAME_MS = 16
PATIENCE_SECONDS = 900
QUIET_SECONDS = 1.5


class User:
    def __init__(self, app):
        from PySide6.QtCore import Qt, QTimer
        from PySide6.QtWidgets import QMainWindow

        self.app = app
        [self.window] = [each for each in app.topLevelWidgets() if isinstance(each, QMainWindow)]
        self.session, self.library = self.window.session, self.window.session.library
        self.reports, self.last_news = [], time.perf_counter()
        self.window.scanning.reported.connect(self._note)
        self._pulse = QTimer(app, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.start()

    def _note(self, report):
        self.reports.append(type(report).__name__)
        self.last_news = time.perf_counter()

    @property
    def page(self):
        return self.window.navigator.page

    def until(self, done):
        """Returns the longest that the event loop was kept from turning, in milliseconds."""
        from PySide6.QtCore import QEventLoop

        began = last = time.perf_counter()
        longest = 0
        while not done():
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            now = time.perf_counter()
            longest, last = max(longest, now - last), now
            assert now - began < PATIENCE_SECONDS
        return longest * 1000

    def rest(self, seconds=0.5):
        self.last_news = time.perf_counter()
        return self.until(lambda: self.session.idle and time.perf_counter() - self.last_news > seconds)

    def time(self, act, shown):
        began = time.perf_counter()
        act()
        self.until(shown)
        self.window.repaint()
        return (time.perf_counter() - began) * 1000

    def start(self, launched):
        self.window.repaint()
        self.until(lambda: self.session.portraits.idle and self.page.header.subtitle.text())
        self.window.repaint()
        return time.time() - launched

    def opening(self, go):
        """From another person's page, so that nothing is left over from the last time."""
        times = []
        for _ in range(REPEATS):
            self.session.router.open_person(list(self.session.state.people)[-1])
            self.rest(0.1)
            self.window.navigator.page_for(self.photos_section).present(self.nowhere)
            times.append(self.time(go, lambda: self.page.grid.ids or not self.page.grid.isVisible()))
        return statistics.median(times)

    def scroll(self, done):
        """Flings and jumps, a step each frame."""
        from PySide6.QtCore import QTimer

        self.session.router.go(self.photos_section)
        self.until(lambda: self.page.grid.ids)
        bar, dice = self.page.grid.verticalScrollBar(), random.Random(0)
        frames = QTimer(interval=FRAME_MS)
        frames.timeout.connect(
            lambda: bar.setValue(
                dice.randrange(bar.maximum() + 1) if dice.random() < 0.02 else bar.value() + 90
            )
        )
        frames.start()
        longest = self.until(done)
        frames.stop()
        return longest

    def correct(self, work, shown):
        """Milliseconds until a correction shows, and until the page has all that follows from it."""
        grid, updates, began = self.page.faces, [], time.perf_counter()
        grid.set_faces = lambda faces: (
            type(grid).set_faces(grid, faces),
            updates.append(time.perf_counter()),
        )
        showing = self.time(lambda: self.session.editor.correct(work), shown)
        self.settle()
        del grid.set_faces
        return showing, max(showing, (updates[-1] - began) * 1000)

    def settle(self):
        self.rest(QUIET_SECONDS)
        # The background is silent while it thinks, and answers a pause only once it has finished.
        self.ask(self.window.scanning.pause, "Paused")
        self.rest()

    def ask(self, request, answer):
        self.reports.clear()
        request()
        self.until(lambda: answer in self.reports)

    def stall(self, act):
        """The longest pause from an act until the window is at rest."""
        return max(self.time(act, lambda: True), self.rest(0.3))

    def pages(self):
        from famgui.ui.routes import Section

        pages = {each.title: self.stall(partial(self.session.router.go, each)) for each in Section}
        self.stall(partial(self.session.router.go, Section.PHOTOS))
        grid, (width, height) = self.page.grid, self.window.size().toTuple()
        selecting = self.stall(grid.selectAll)
        grid.clearSelection()
        resizing = [self.stall(partial(self.window.resize, width - less, height)) for less in (30, 60, 0)]
        return {
            "pages": pages,
            "page_stall": max(pages.values()),
            "select_all": selecting,
            "resize": statistics.median(resizing),
        }

    def more_corrections(self, person):
        from famgui.domain.roles import Role

        correct, editor, state = self.library.correct, self.session.editor, self.session.state
        times = {"role": [], "birth": [], "favourite": [], "archive": []}
        for turn in range(REPEATS):
            self.session.router.open_person(person)
            role, birth = (Role.RELATIVE, Role.FATHER)[turn % 2], str(1900 + turn)
            for kind, work, shown in (
                (
                    "role",
                    partial(correct.role, [person], role),
                    lambda role=role: state.people[person].role is role,
                ),
                (
                    "birth",
                    partial(correct.birth, person, birth),
                    lambda birth=birth: state.people[person].birth_given == birth,
                ),
            ):
                self.rest(QUIET_SECONDS)
                times[kind].append(self.time(partial(editor.correct, work), shown))
            self.session.router.go(self.photos_section)
            self.rest(QUIET_SECONDS)
            grid = self.page.grid
            grid.verticalScrollBar().setValue(0)
            self.rest()
            photo = grid.ids[0]
            marked = partial(editor.correct, partial(correct.favourite, [photo]))
            times["favourite"].append(
                self.time(marked, lambda grid=grid, photo=photo: grid.details.get(photo).favourite)
            )
            self.rest(QUIET_SECONDS)
            archived = partial(editor.correct, partial(correct.archive, [photo]))
            times["archive"].append(
                self.time(
                    archived,
                    lambda grid=grid, photo=photo: grid.ids[0] != photo or grid.details.get(photo).archived,
                )
            )
        return {kind: statistics.median(taken) for kind, taken in times.items()}

    def whole_people(self, first, second):
        """Corrections that move tens of thousands of faces: until each shows, is stored, and is undone."""
        from famgui.ui.editing.command import Target
        from famgui.ui.editing.people import merge_into
        from famgui.ui.editing.removal import dismiss, hide
        from famgui.ui.routes import Section
        from famgui.ui.selection import Selection

        session, times = self.session, {}
        session.router.go(Section.FAMILY)
        grid = self.page.grid
        for kind, act in REPEATS * (
            ("merge", partial(merge_into, people=[second], into=first)),
            ("hide", hide),
            ("nobody I know", partial(dismiss, not_faces=False)),
        ):
            self.settle()
            target, began = Target(session, self.window, Selection(people=(second,))), time.perf_counter()
            shown = self.time(partial(act, target), lambda: second not in grid.ids)
            self.until(lambda: session.editor.idle)
            stored = (time.perf_counter() - began) * 1000
            self.settle()
            undone = self.time(session.editor.undo, lambda: second in grid.ids)
            times.setdefault(kind, []).append((shown, stored, undone))
        return [
            {kind: statistics.median(run[at] for run in times[kind]) for kind in times} for at in range(3)
        ]

    def everything(self, album):
        from famgui.domain.query import Chosen
        from famgui.ui.routes import QueryRoute, Section

        self.photos_section, self.nowhere = Section.PHOTOS, QueryRoute(Chosen(()), "")
        session, correct = self.session, self.library.correct
        self.until(lambda: "Finished" in self.reports)
        self.rest(QUIET_SECONDS)
        first, second = (p.id for p in sorted(session.state.people.values(), key=lambda p: -p.photos)[:2])
        searches = (
            f"#{first}",
            f"#{first} and #{second}",
            f"only #{first} and #{second}",
            f"#{first} at 3-40",
            f"child without #{second}",
            "candles 2010-2020",
        )
        end = time.perf_counter() + SCROLL_SECONDS
        figures = {
            "scrolling_stall": self.scroll(lambda: time.perf_counter() > end),
            "all_photos": self.opening(lambda: session.router.go(Section.PHOTOS)),
            "searches": {
                text: self.opening(lambda text=text: session.router.open_search(text)) for text in searches
            },
            "person": self.opening(lambda: session.router.open_person(first)),
        }
        figures["search"] = max(figures["searches"].values())
        figures |= self.pages()
        session.router.open_person(first)
        self.rest()
        figures["faces"] = self.time(self.page.tabs.buttons[1].click, lambda: self.page.faces.ids)
        moves, names = [], []
        for turn in range(REPEATS):
            self.rest()
            face = self.page.faces.ids[0]
            moves.append(
                self.correct(
                    lambda face=face: correct.reject([face]), lambda face=face: self.page.faces.ids[0] != face
                )
            )
            name = f"Name {turn}"
            names.append(
                self.correct(
                    lambda name=name: correct.name(first, name),
                    lambda name=name: self.page.profile.name.text() == name,
                )
            )
        for column, figure in enumerate(("correction", "consequences")):
            figures[figure] = max(statistics.median(row[column] for row in rows) for rows in (moves, names))
        figures["corrections"] = self.more_corrections(first) | {"name or face": figures["correction"]}
        shown, figures["stored"], figures["undone"] = self.whole_people(first, second)
        figures["corrections"] |= shown
        figures["correction"] = max(figures["corrections"].values())
        figures |= {"storing": max(figures["stored"].values()), "undo": max(figures["undone"].values())}
        if album:
            self.reports.clear()
            self.window.scanning.add_folders([Path(album)])
            figures["indexing_stall"] = self.scroll(lambda: "Finished" in self.reports)
        return figures | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def main(task, launched, library, models, album):
    from PySide6.QtCore import QTimer

    from famgui.ui.app import application, run

    def act():
        try:
            user = User(app)
            figures = {"start": user.start(launched)}
            print(json.dumps(figures if task == "start" else figures | user.everything(album)))
        except Exception:
            traceback.print_exc()
        app.exit()

    app = application()
    QTimer.singleShot(0, act)
    run(Path(library), [], models if models == "builtin" else Path(models))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
