"""What the tests of the graph, the tree and memories do with a page."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QLineEdit


def push(user, parent, text):
    buttons = [each for each in parent.findChildren(QAbstractButton) if each.isVisible() and each.isEnabled()]
    [found] = [each for each in buttons if text in (each.text(), each.accessibleName())]
    found.click()
    user.wait_idle()


def answer(user, *choices):
    """In the dialog that asks how two people are related."""
    for text in (*choices, "Save"):
        push(user, user.dialog, text)


def choose_file(user, path):
    user.dialog.findChild(QLineEdit).setText(str(path))
    user.dialog.accept()
    user.wait_idle()


class AtAPage:
    def push(self, text):
        push(self.user, self.page, text)

    def pick(self, name):
        self.user.type(name)
        self.user.press("Return")

    def export(self, entry, path):
        self.page.export.menu().popup(QPoint())
        self.user.choose(self.page.export.menu(), entry)
        choose_file(self.user, path)
