"""What a user's hands do to the window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMenu

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def middle(grid, index):
    grid.reveal(index)
    area = grid.area_of(index)
    return QPoint(area.center().x(), area.top() + area.height() // 3)


def click(grid, index, modifiers=PLAIN):
    QTest.mouseClick(grid.viewport(), LEFT, modifiers, middle(grid, index))


def double_click(grid, index):
    QTest.mouseDClick(grid.viewport(), LEFT, PLAIN, middle(grid, index))


def press(text, within):
    """Clicks the one visible button with that text or accessible name."""
    [found] = [
        button
        for button in within.findChildren(QAbstractButton)
        if button.isVisible() and text in (button.text(), button.accessibleName())
    ]
    QTest.mouseClick(found, LEFT)


def key(name, modifiers=PLAIN):
    QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{name}"), modifiers)


def dialog_of(window):
    [dialog] = [each for each in window.findChildren(QDialog) if each.isVisible()]
    return dialog


def choose(text, menu):
    [found] = [entry for entry in menu.actions() if entry.text().replace("&", "") == text]
    found.trigger()
    menu.close()


def menu_bar(window, title):
    [entry] = [each for each in window.menuBar().actions() if each.text().replace("&", "") == title]
    return QMenu.menuInAction(entry)


def right_click(view, position):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, position, view.viewport().mapToGlobal(position))
    QApplication.sendEvent(view.viewport(), event)
    return QApplication.activePopupWidget()


def sidebar_row(window, text):
    item = window.sidebar.findItems(text, Qt.MatchFlag.MatchExactly)[0]
    window.sidebar.scrollToItem(item)
    return window.sidebar.visualItemRect(item)


def visit(window, text):
    QTest.mouseClick(window.sidebar.viewport(), LEFT, PLAIN, sidebar_row(window, text).center())


def search(window, text):
    window.find_photos()
    QTest.keyClicks(window.search, text)
    QTest.keyClick(window.search, Qt.Key.Key_Return)


def drop(data, widget, position, actions=Qt.DropAction.MoveAction):
    for kind in (QDragEnterEvent, QDragMoveEvent):
        QApplication.sendEvent(widget, kind(position, actions, data, LEFT, PLAIN))
    QApplication.sendEvent(widget, event := QDropEvent(QPointF(position), actions, data, LEFT, PLAIN))
    return event


def drag(monkeypatch, source, index, target, onto):
    """Only the platform's own loop, which has no screen to run on, is stood in for."""
    monkeypatch.setattr(
        QDrag, "exec", lambda self, _action: drop(self.mimeData(), target.viewport(), middle(target, onto))
    )
    start = middle(source, index)
    QTest.mousePress(source.viewport(), LEFT, PLAIN, start)
    QTest.mouseMove(source.viewport(), start + QPoint(25, 0))
    QTest.mouseRelease(source.viewport(), LEFT, PLAIN, start + QPoint(25, 0))
