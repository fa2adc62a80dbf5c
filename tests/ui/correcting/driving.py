"""Works the window as a user does: with keys, clicks and menus."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QPushButton

from famgui.ui.routes import Section
from famgui.ui.widgets.drags import pack

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window, wait_idle):
        self.window, self.session, self.wait_idle = window, window.session, wait_idle
        self.library = self.session.library
        self.browse = self.library.browse

    @property
    def people(self):
        return sorted(self.session.state.people.values(), key=lambda person: -person.photos)

    @property
    def page(self):
        return self.window.navigator.page

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    @property
    def toast(self):
        return self.window.toasts.toast

    def prepare(self, correction, *arguments):
        """Sets the scene with a correction that the test is not about."""
        outcome = correction(*arguments)
        self.session.state.refresh()
        self.wait_idle()
        return outcome

    def face(self, face):
        return self.browse.faces([face])[0]

    def photo(self, photo):
        return self.browse.photos([photo])[photo]

    def focus(self):
        """Without a window manager, nothing hands the keys back when a dialog closes."""
        front = self.dialog or self.window
        if not front.isActiveWindow():
            front.activateWindow()
            assert QTest.qWaitForWindowActive(front)
        return front.focusWidget() or front

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.focus(), QKeySequence(key))
            self.wait_idle()

    def type(self, text):
        QTest.keyClicks(self.focus(), text)
        if completions := QApplication.activePopupWidget():
            completions.hide()
        self.wait_idle()

    def click(self, widget, point=None, modifiers=PLAIN):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, modifiers, point or widget.rect().center())
        self.wait_idle()

    def push(self, text):
        [found] = [each for each in self.dialog.findChildren(QPushButton) if each.text() == text]
        self.click(found)

    def drag(self, widget, start, end, modifiers=PLAIN):
        QTest.mousePress(widget, LEFT, modifiers, start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, modifiers, end)
        self.wait_idle()

    def spot(self, grid, item):
        grid.reveal(grid.index_of(item))
        return grid.area_of(grid.index_of(item)).center()

    def select(self, *items, grid=None):
        grid = grid or self.page.grid
        for number, item in enumerate(items):
            self.click(
                grid.viewport(),
                self.spot(grid, item),
                Qt.KeyboardModifier.ControlModifier if number else PLAIN,
            )

    def open(self, section):
        self.session.router.go(section)
        self.wait_idle()

    def select_people(self, *people):
        self.open(Section.FAMILY)
        self.page.grid.select(person.id for person in people)

    def open_faces(self, person):
        self.session.router.open_person(person.id)
        self.wait_idle()
        self.click(self.page.tabs.buttons[1])
        return list(self.page.grid.ids)

    def right_click(self, widget, point):
        asked = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, asked)
        return QApplication.activePopupWidget()

    def open_menu(self, title):
        """One of the menu bar's."""
        bar = self.window.menuBar()
        [entry] = [each for each in bar.actions() if each.text().replace("&", "") == title]
        self.click(bar, bar.actionGeometry(entry).center())
        return QApplication.activePopupWidget()

    def choose(self, menu, *path):
        for text in path:
            [entry] = [each for each in menu.actions() if each.text() == text]
            assert entry.isEnabled()
            menu.setActiveAction(entry)
            if submenu := QMenu.menuInAction(entry):
                menu = submenu
            else:
                QTest.keyClick(menu, Qt.Key.Key_Return)
        self.wait_idle()

    def drop(self, selection, grid, person):
        data, point = pack(selection), self.spot(grid, person.id) - QPoint(0, 20)
        for kind, where in ((QDragEnterEvent, point), (QDropEvent, point.toPointF())):
            QApplication.sendEvent(grid.viewport(), kind(where, Qt.DropAction.MoveAction, data, LEFT, PLAIN))
        self.wait_idle()


def offered(menu):
    return [entry.text() for entry in menu.actions() if entry.isEnabled() and entry.text()]
