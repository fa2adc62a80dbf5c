"""A row of siblings, each as a child above and grown up below, with a tick for each pair."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from famgui.i18n import _
from famgui.ui.review.cards import Card, Subject
from famgui.ui.review.panel import LargeFace
from famgui.ui.session import Session
from famgui.ui.widgets.text import ElidedLabel


class SiblingRow(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.ticks: dict[tuple[int, int], QCheckBox] = {}
        self._columns = QHBoxLayout(self)
        self._columns.setContentsMargins(0, 0, 0, 0)
        self._columns.setSpacing(12)

    def present(self, card: Card) -> None:
        """The ticks stay as they are while the same pairs are asked about."""
        if tuple(self.ticks) == card.question.pairs:
            return
        for column in self.findChildren(QFrame, options=Qt.FindChildOption.FindDirectChildrenOnly):
            column.hide()
            column.deleteLater()
        self.ticks = {}
        for number, pair in enumerate(card.question.pairs):
            self.ticks[pair] = tick = QCheckBox(_("Same person"))
            tick.setChecked(True)
            self._columns.addWidget(self._column(card.subjects[2 * number : 2 * number + 2], tick), 1)

    def ticked(self) -> set[tuple[int, int]]:
        return {pair for pair, tick in self.ticks.items() if tick.isChecked()}

    def _column(self, subjects: tuple[Subject, ...], tick: QCheckBox) -> QFrame:
        frame = QFrame()
        frame.setProperty("kind", "card")
        frame.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        column = QVBoxLayout(frame)
        column.setSpacing(4)
        for subject in subjects:
            face, name = (
                LargeFace(self._session),
                ElidedLabel(subject.person.label if subject.person else "", "muted"),
            )
            face.present(subject.faces[0].id if subject.faces else None)
            face.setAccessibleName(name.text())
            face.clicked.connect(tick.toggle)
            name.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(face, 1)
            column.addWidget(name)
        column.addWidget(tick, alignment=Qt.AlignmentFlag.AlignHCenter)
        return frame
