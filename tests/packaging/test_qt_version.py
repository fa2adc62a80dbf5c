"""A fault of some releases of PySide6, which otherwise shows as an abort in whichever test comes late."""

import sys

from PySide6.QtCore import QObject, Signal

CALLS = 100


class Sender(QObject):
    sent = Signal()


def test_qt_does_not_use_up_the_references_to_none_and_true():
    sender = Sender()
    sender.sent.connect(lambda: None)
    before = sys.getrefcount(None), sys.getrefcount(True)

    for _call in range(CALLS):
        sender.setObjectName("")
        sender.sent.emit()

    assert sys.getrefcount(None) > before[0] - CALLS / 2
    assert sys.getrefcount(True) > before[1] - CALLS / 2
