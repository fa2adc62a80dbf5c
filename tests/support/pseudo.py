"""A language of long words without one English letter, and a walk through the window in it.

Labels are made as their modules load, so this needs a process of its own:

    python -m tests.support.pseudo LIBRARY [FOLDER FOR SCREENSHOTS]

It prints what it saw and what was wrong, as JSON. Text is measured against its own font, whichever that is.
"""

import json
import re
import sys
import time
from gettext import NullTranslations
from pathlib import Path
from types import SimpleNamespace

from PySide6 import QtWidgets as W
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QFontMetrics

from famgui.i18n import catalogues, choice

CODE, LONGER = "qq", 0.4
LETTERS = "àƀçđéƒğħíĵķłɱñóƥɋŕšţúʋŵχýž"
_FOREIGN = str.maketrans(dict(zip(map(chr, range(97, 123)), LETTERS, strict=True)))
# Names of products, formats and keys, which no language translates.
UNTRANSLATED = "famgui famshare png svg zzz "
UNTRANSLATED += "ctrl shift alt esc del space return enter left right pgup pgdown home end"
# They reach other programs, or list them.
NOT_RUN = ("reveal", "print", "copy", "open_with")


def pseudo(text):
    def stretched(found):
        word = found[0].lower().translate(_FOREIGN)
        return found[0] if found[0].startswith("{") else word + word[-1] * round(LONGER * len(word))

    return re.sub(r"\{[^}]*\}|[A-Za-z]+", stretched, text)


class Pseudo(NullTranslations):
    def gettext(self, text):
        return pseudo(text)

    def pgettext(self, _context, text):
        return pseudo(text)

    def ngettext(self, one, many, count):
        return pseudo(one if count == 1 else many)

    def npgettext(self, _context, one, many, count):
        return self.ngettext(one, many, count)


def speak_it():
    """Babel's words are Greek."""
    english, real = choice.language("en"), catalogues.translations
    nouns = {key: tuple(map(pseudo, entries)) for key, entries in english.family.nouns.items()}
    family = english.family._replace(nouns=nouns, owner="{owner}")
    seasons = {key: pseudo(names) for key, names in english.dates.seasons.items()}
    dates = english.dates._replace(about=pseudo(english.dates.about), seasons=seasons)
    search = english.search._replace(phrases={}, times={})
    language = english._replace(name=pseudo("Pseudo"), locale="el", family=family, dates=dates, search=search)
    sys.modules[f"famgui.i18n.languages.{CODE}"] = SimpleNamespace(LANGUAGE=language)
    codes = (*choice.available(), CODE)
    choice.available = lambda: codes
    catalogues.translations = lambda code: Pseudo() if code == CODE else real(code)
    choice.choose(CODE)


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
    if isinstance(widget, W.QLabel | W.QAbstractButton):
        yield widget.text()
    if isinstance(widget, W.QLineEdit | W.QPlainTextEdit):
        yield widget.placeholderText()
    if isinstance(widget, W.QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, W.QTreeWidget | W.QListWidget):
        everything = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        for item in widget.findItems("", everything):
            yield item.text(0) if isinstance(widget, W.QTreeWidget) else item.text()
    yield from (action.text() for action in widget.actions())


def is_clipped(widget):
    if not isinstance(widget, W.QLabel | W.QAbstractButton) or not re.search(f"[{LETTERS}]", widget.text()):
        return False
    if isinstance(widget, W.QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height() + 1
    if (
        isinstance(widget, W.QToolButton)
        and widget.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
    ):
        return False
    if widget.toolTip() and type(widget).__name__ == "ElidedLabel":
        return False  # it ends in an ellipsis, and its tooltip has the rest
    return widget.sizeHint().width() > widget.width() + 2 or sticks_out(widget)


def sticks_out(widget):
    """To the side of anything that holds it, such as a card that scrolls only up and down."""
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        if not 0 <= widget.mapTo(holder, QPoint()).x() <= holder.width() - widget.width():
            return True
    return False


def watch_painting():
    """Grids and canvases shorten each line to fit. The list gets each text, and what shows of it."""
    painted, elided = [], QFontMetrics.elidedText

    def noting(metrics, text, *more):
        painted.append((text, elided(metrics, text, *more)))
        return painted[-1][1]

    QFontMetrics.elidedText = noting
    return painted


class Walk:
    def __init__(self, library, pictures):
        from famgui.ui.session import Session
        from famgui.ui.shell.window import MainWindow

        self.library, self.pictures, self.seen, self.faults = library, pictures, [], set()
        self.session, self.painted, self.kinds = Session(library), watch_painting(), set()
        self.window = MainWindow(self.session)
        # As wide in letters as a laptop's screen is in a usual font.
        self.screen = self.window.fontMetrics().horizontalAdvance(LETTERS * 7)
        self.window.resize(self.screen, 800)
        self.window.show()
        photos = library.browse.photos(library.search.find("").ids).values()
        own = [f"{each.path} {each.caption} {each.keywords}" for each in photos]
        own += [str(library.folder), str(Path.home()), UNTRANSLATED]
        own += [choice.language(code).name for code in choice.available()]
        self.own_words = set(re.findall(r"[a-z]+", " ".join(own).lower()))
        self._closer = QTimer(interval=50, timeout=self._close_native)
        self._closer.start()

    def _close_native(self):
        """Qt's own dialogs block, and have Qt's own translations."""
        if isinstance(dialog := W.QApplication.activeModalWidget(), W.QFileDialog | W.QMessageBox):
            dialog.reject()

    def settle(self):
        deadline, quiet = time.monotonic() + 20, 0
        while quiet < 3 and time.monotonic() < deadline:
            W.QApplication.processEvents()
            W.QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            quiet = quiet + 1 if self.session.idle else 0
            time.sleep(0.001)

    def look(self, top, name):
        self.seen.append(name)
        self.kinds.update(type(top).__mro__)
        if top.width() > self.screen:
            self.faults.add(f"Too wide for the screen: {name}, {top.width()} > {self.screen}")
            top.resize(self.screen, top.height())
        self.painted.clear()
        picture = top.grab()
        if self.pictures:
            picture.save(str(self.pictures / f"{len(self.seen)}-{name}.png"))
        for text, shown in self.painted:
            self.read(text)
            if shown != text and re.search(f"[{LETTERS}].*[^…]$", text):  # a list of names may end early
                self.faults.add(f"Shortened in {name}: {text}")
        for widget in [top, *top.findChildren(W.QWidget)]:
            if widget.isVisible() or isinstance(widget, W.QMenu):
                for text in texts_of(widget):
                    self.read(text)
            if widget.isVisible() and is_clipped(widget):
                self.faults.add(f"Clipped in {name}: {type(widget).__name__} {widget.text()}")

    def read(self, text):
        words = re.findall(r"\b[a-z]{3,}\b", re.sub(r"<[^>]*>|&\w+;|&", "", text).lower())
        if set(words) - self.own_words:
            self.faults.add(f"English: {text}")

    def look_at_dialogs(self):
        self.settle()
        for dialog in self.window.findChildren(W.QDialog):
            if dialog.isVisible():
                if not isinstance(dialog, W.QFileDialog | W.QMessageBox):
                    self.look(dialog, type(dialog).__name__)
                dialog.reject()

    def everywhere(self):
        from famgui.ui.routes import Section
        from famgui.ui.selection import Selection
        from famgui.ui.shell.actions import COMMANDS
        from tests.support.page_dialogs import page_dialogs

        self.settle()
        router, person = self.session.router, next(iter(self.session.state.visible))
        for section in Section:
            router.go(section)
            self.settle()
            self.look(self.window, section.name)
        router.open_person(person)
        self.settle()
        self.look(self.window, "person")
        router.open_search("zzz 2019")
        self.settle()
        self.look(self.window, "search")
        photos = tuple(self.library.search.find(f"#{person}").ids[:2])
        selection = Selection(people=(person,), photos=photos[:1], person=person)
        for key, command in COMMANDS.items():
            if command.text.endswith("…") and key not in NOT_RUN:
                self.session.commands.do(key, selection)
                self.look_at_dialogs()
        file_menu, *_others, help_menu = map(W.QMenu.menuInAction, self.window.menuBar().actions())
        for action in [
            each for each in file_menu.actions() if each.text().endswith("…")
        ] + help_menu.actions():
            action.trigger()
            self.look_at_dialogs()
        self.routes_and_panels(person)
        for dialog in page_dialogs(self.window):
            if dialog:
                dialog.open()
            self.look_at_dialogs()
        router.go(Section.PHOTOS)
        self.settle()
        self.window.grid.view(0)
        self.settle()
        self.window.viewer.controls.information.setChecked(True)
        self.settle()
        self.look(self.window, "viewer")

    def routes_and_panels(self, person):
        """What is no section of the sidebar, or shows only once something is chosen."""
        from famgui.ui.routes import AlbumRoute, MeetRoute, Section, TreeRoute

        self.library.correct.create_album("zzz", self.library.search.find(f"#{person}").ids[:2])
        for name, route, choose in (
            ("meet", MeetRoute(), None),
            ("album", AlbumRoute(self.library.browse.albums()[0].id), None),
            ("tree card", TreeRoute(person), None),
            ("graph person", Section.GRAPH, lambda page: page.canvas.choose((person,))),
            ("graph line", Section.GRAPH, lambda page: page.canvas.choose((*page.canvas.scene.nodes,)[:2])),
            ("graph figures", Section.GRAPH, lambda page: page.about.click()),
            ("event", Section.EVENTS, lambda page: page.grid.select(page.grid.ids[:1])),
            ("guests", Section.EVENTS, lambda page: page._ask.click()),
        ):
            self.session.router.go(route)
            self.settle()
            if choose:
                choose(self.window.navigator.page)
                self.settle()
            self.look(self.window, name)


def main(folder, pictures=None):
    speak_it()
    from famgui.library.library import Library
    from famgui.ui.app import application

    application()
    with Library(Path(folder)) as library:
        walk = Walk(library, pictures and Path(pictures))
        walk.everywhere()
        walk.window.scanning.stop()
        walk.window.close()
        walk.session.close()
        walk.window.deleteLater()
        W.QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        seen = {f"{kind.__module__}.{kind.__name__}" for kind in walk.kinds}
        print(json.dumps({"seen": [*walk.seen, *sorted(seen)], "faults": sorted(walk.faults)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
