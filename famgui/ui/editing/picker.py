"""Choosing a person by portrait or by typing, the likeliest first."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import (
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from famgui.domain.people import Person
from famgui.domain.text import fold, name_key, tidy
from famgui.i18n import _
from famgui.ui.grids.model import Index
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.dialog import Dialog, ListSteering
from famgui.ui.widgets.portraits import SMOOTH, inset, paint_portrait
from famgui.ui.widgets.text import paint_text, photo_count

ROW_HEIGHT, ROWS_SHOWN, PORTRAIT_SIDE = 54, 6, 44
LIKELIEST = 2  # rows that go by likeness alone; below them the named come first


def matching(people: Sequence[Person], text: str) -> list[Person]:
    """The very name first, then names with a word that starts so, then the rest. Otherwise in order."""
    typed, key = fold(text), name_key(text)

    def closeness(person: Person) -> tuple[bool, bool]:
        return name_key(person.label) != key, f" {typed}" not in f" {fold(person.label)}"

    return sorted(
        (person for person in people if any(typed in fold(name) for name in (person.label, *person.names))),
        key=closeness,
    )


class _PersonRows(QStyledItemDelegate):
    def __init__(self, session: Session, view: QListView) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self.people: list[Person | None] = []  # None is someone new

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, person = QRectF(option.rect), self.people[index.row()]
        picture = QRectF(row.left() + 6, row.center().y() - PORTRAIT_SIDE / 2, PORTRAIT_SIDE, PORTRAIT_SIDE)
        words = row.adjusted(PORTRAIT_SIDE + 18, 0, -10, 0)
        painter.save()
        painter.setRenderHints(SMOOTH)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            selected = option.state & QStyle.StateFlag.State_Selected
            painter.setBrush(faded(colours.accent, 0.17) if selected else colours.hover)
            painter.drawRoundedRect(row, 8, 8)
        if person:
            pixmap = self._session.portraits.get(person.cover, self._view.viewport(), PORTRAIT_SIDE)
            paint_portrait(painter, picture, pixmap, person)
            self._paint_facts(painter, words.adjusted(0, ROW_HEIGHT / 2 + 1, 0, 0), person)
            words.setHeight(ROW_HEIGHT / 2)
        else:
            icon("account-plus-outline", colours.accent).paint(painter, inset(picture, 9).toRect())
        align = Qt.AlignmentFlag.AlignBottom if person else Qt.AlignmentFlag.AlignVCenter
        colour = colours.text if person else colours.accent
        paint_text(painter, words, index.data(), colour, font(bold=bool(person and person.name)), align)
        painter.restore()

    def _paint_facts(self, painter: QPainter, area: QRectF, person: Person) -> None:
        painter.setFont(font(0.92))
        facts = (person.word_text, role_colour(person.role)), (photo_count(person.photos), colours.muted)
        for text, colour in (*facts, (_("Hidden") if person.hidden else "", colours.muted)):
            if text:
                painter.setPen(colour)
                painter.drawText(area, Qt.AlignmentFlag.AlignTop, text)
                area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(text) + 8)


class PersonPicker(Dialog):
    person_chosen = Signal(int)
    name_chosen = Signal(str)  # of someone new; empty to leave them unnamed

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        title: str,
        exclude: Collection[int] = (),
        face: int | None = None,
        may_create: bool = False,
        with_hidden: bool = True,
        with_pets: bool = True,
    ) -> None:
        """With a `face`, people are ordered by how likely it is to be theirs."""
        super().__init__(session, parent, title, _("Choose"), 460)
        self._may_create, self._ranked, self._steered = may_create, face is None, False
        everyone = session.state.people
        listed = (everyone if with_hidden else session.state.visible).keys() - exclude
        possible = [person for person in everyone.values() if with_pets or not person.is_pet]
        self._people = [person for person in possible if person.id in listed]
        self._unlikely = [person for person in possible if person.id not in listed]
        self._is_animal = any(
            each.kind.is_animal for each in session.library.browse.faces([face] if face else [])
        )
        hint = _("Type a name, known or new") if may_create else _("Type a name")
        self.field = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
        self.field.setAccessibleName(hint)
        self.field.textChanged.connect(self._list)
        self._names, self.view = QStringListModel(self), QListView(uniformItemSizes=True)
        self._rows = _PersonRows(session, self.view)
        self.view.setModel(self._names)
        self.view.setItemDelegate(self._rows)
        self.view.setAccessibleName(_("People"))
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        ListSteering(self.field, self.view).steered.connect(self._steer)
        self.view.setMinimumHeight(ROW_HEIGHT * ROWS_SHOWN + 10)
        self.view.pressed.connect(self._steer)
        self.view.doubleClicked.connect(self.submit)
        self.view.selectionModel().currentChanged.connect(self._offer)
        self.body.addWidget(self.field)
        self.body.addWidget(self.view, 1)
        self._list()
        self.field.setFocus()
        if face is not None:
            self.picture(face)
            session.reader.read(
                self, partial(session.library.review.suggestions, face), self._rank, slow=True
            )

    def add_alternative(self, text: str, on_click: Callable[[], object]) -> None:
        self.add_aside(text, on_click).clicked.connect(self.accept)

    def submit(self) -> None:
        if not self.view.currentIndex().isValid():
            return
        person = self._rows.people[self.view.currentIndex().row()]
        self.accept()
        if person:
            self.person_chosen.emit(person.id)
        else:
            self.name_chosen.emit(tidy(self.field.text()))

    def _steer(self) -> None:
        self._steered = True

    def _offer(self) -> None:
        self.accept_button.setEnabled(self.view.currentIndex().isValid())

    def _rank(self, likeliest: Sequence[Person]) -> None:
        """Once the user is choosing, the rows stay where they are."""
        rank_of = {person.id: rank for rank, person in enumerate(likeliest)}
        self._people.sort(key=lambda person: rank_of.get(person.id, len(rank_of)))
        self._people[LIKELIEST:] = sorted(self._people[LIKELIEST:], key=lambda person: not person.name)
        self._ranked = True
        if not self._steered and not self.field.text():
            self._list()

    def _list(self) -> None:
        text = tidy(self.field.text())
        found = matching(self._people, text)
        if text and self._may_create:  # or someone left out of the list could not be chosen at all
            found = matching(self._people + self._unlikely, text)
        rows: list[Person | None] = list(found)
        taken = any(
            name_key(person.name or "") == name_key(text) and (person.is_pet or not self._is_animal)
            for person in self.session.state.people.values()
        )
        if self._may_create and not (text and taken):
            # Within sight, however many people there are.
            rows.insert(min(len(found), ROWS_SHOWN - 1), None)
        newcomer = (
            _("New person “{name}”").format(name=text) if text else _("Someone new, without a name yet")
        )
        if self._is_animal:
            newcomer = _("New pet “{name}”").format(name=text) if text else _("A new pet, without a name yet")
        self._rows.people = rows
        self._names.setStringList([person.label if person else newcomer for person in rows])
        if text or self._ranked:
            self.view.setCurrentIndex(self._names.index(0))
        self._offer()
