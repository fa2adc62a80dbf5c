"""Meet your family: one person at a time, a name, a role and a sheet of faces, all by keyboard."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QVBoxLayout, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.people import ModelKind, Person, humans, visible
from famgui.domain.person_words import own_role
from famgui.domain.reports import Change, Outcome
from famgui.domain.roles import GENERATION, Role
from famgui.domain.text import name_key, tidy
from famgui.i18n import _, ngettext
from famgui.ui.editing.word import WordDialog
from famgui.ui.grids.sheet import FaceSheet
from famgui.ui.routes import MeetRoute, Route, Section
from famgui.ui.session import Session
from famgui.ui.theme.appearance import restyle
from famgui.ui.theme.colours import role_colour
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import action, button
from famgui.ui.widgets.flow import FlowLayout
from famgui.ui.widgets.name_field import NameField, known_names
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.text import label, photo_count, tooltip
from famgui.ui.widgets.whole_photo import WholePhoto

MOST_PHOTOGRAPHED, MOST_PEOPLE = 10, 14
PHOTO_HEIGHTS = 110, 225  # the least and the most
FORM_WIDTH = 300
ROLES = (*Role, None)
OWN_WORD_KEYS = "Alt+8"


def to_meet(people: Iterable[Person]) -> list[Person]:
    """The unnamed among the household, the most photographed whatever their role, and near relatives."""
    shown = sorted(
        (each for each in visible(humans(people)).values() if each.cover), key=lambda each: -each.photos
    )
    main = {each.id for each in shown[:MOST_PHOTOGRAPHED]} | {
        each.id for each in shown if each.role in GENERATION
    }
    relatives = [each.id for each in shown if each.role is Role.RELATIVE and each.id not in main]
    main.update(relatives[: max(0, MOST_PEOPLE - len(main))])
    return [each for each in shown if each.id in main and not each.name]


class MeetPage(Page):
    """Each step is stored in the background, so that typing never waits."""

    watches = Change.PEOPLE

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Meet your family"))
        self._route, self._at = MeetRoute(), 0
        self._queue: list[int] = []
        self._names: dict[int, str] = {}  # given here, and perhaps not stored yet
        self._namesake: int | None = None
        self.person: Person | None = None  # as they were when their turn came
        self.photo, self.sheet = WholePhoto(session), FaceSheet(session)
        self.field, self.note = NameField(self._known_names, _("Their name")), label(kind="muted", wrap=True)
        self.field.setProperty("kind", "large")
        self.roles = QButtonGroup(self)
        self.own_word = button(_("Cousin, Aunt…"), kind="chip")
        self.own_word.setCheckable(True)
        self.own_word.setToolTip(tooltip(_("Say next how they are related, in your own word"), OWN_WORD_KEYS))
        self.addAction(action(self, "", self.own_word.click, OWN_WORD_KEYS))
        self.roles.addButton(self.own_word, len(ROLES))
        self.next = button("", self._accept, "primary")
        self._previous = button(_("Previous"), partial(self._step, -1))
        self._merge = button(_("The Same Person"), self._merge_namesakes)
        self._unknown = button(_("Nobody I Know"), self._dismiss, "quiet")
        self.header.add(button(_("Finish Later"), self._finish, "quiet"))
        faces = QVBoxLayout()
        faces.setSpacing(2)
        self.weak_models = label(
            _(
                "famgui is using its built-in face models, which mix people up more often. "
                "Look closely at the faces and the roles."
            ),
            "muted",
            wrap=True,
        )
        self.weak_models.hide()
        faces.addWidget(self.weak_models)
        faces.addWidget(label(_("Are these all the same person? Click any face that is not them.")))
        faces.addWidget(self.sheet, 1)
        row = QHBoxLayout()
        row.setContentsMargins(MARGIN, 4, MARGIN, 12)
        row.setSpacing(32)
        row.addWidget(self._form())
        row.addLayout(faces, 1)
        self.body.addLayout(row, 1)
        self.field.textEdited.connect(self._edited)
        self.sheet.changed.connect(self._update_buttons)
        self.sheet.selection_changed.connect(lambda: self._look_behind(self.sheet.current))
        self.sheet.viewport().installEventFilter(self)
        self.roles.idClicked.connect(self._update_buttons)
        self.setFocusProxy(self.field)

    def _form(self) -> QWidget:
        form, chips, buttons = QWidget(), FlowLayout(), QHBoxLayout()
        form.setFixedWidth(FORM_WIDTH)
        for index, role in enumerate(ROLES):
            chip, keys = (
                button(role.label if role else _("Not Sure"), kind="chip"),
                f"Alt+{(index + 1) % len(ROLES)}",
            )
            chip.setIcon(icon("circle-medium", role_colour(role)))
            chip.setCheckable(True)
            chip.setToolTip(tooltip(keys))
            self.addAction(action(self, "", chip.click, keys))
            self.roles.addButton(chip, index)
            chips.addWidget(chip)
        chips.addWidget(self.own_word)
        buttons.setSpacing(8)
        buttons.addWidget(self._previous)
        buttons.addWidget(self._merge)
        buttons.addWidget(self.next, 1)
        column = QVBoxLayout(form)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(12)
        self.photo.setMinimumHeight(PHOTO_HEIGHTS[0])
        self.photo.setMaximumHeight(PHOTO_HEIGHTS[1])
        column.addWidget(self.photo, 100)
        column.addWidget(self.field)
        column.addLayout(chips)
        column.addLayout(buttons)
        column.addWidget(self.note)
        policy = self._unknown.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the field and the roles would jump at the first letter
        self._unknown.setSizePolicy(policy)
        column.addWidget(self._unknown)
        column.addStretch(1)
        return form

    def present(self, route: Route) -> None:
        if isinstance(route, MeetRoute):
            self._route, self._names = route, {}
            self._queue = list(route.people) or [
                each.id for each in to_meet(self.session.state.people.values())
            ]
            self._at, self.person = -1, None
            self.session.reader.read(self, self.session.library.browse.models, self._tell_models, "models")
            self._step(1)

    def _tell_models(self, models: ModelKind | None) -> None:
        self.weak_models.setVisible(models is ModelKind.BUILTIN)

    def _known_names(self) -> list[str]:
        """With those that are not stored yet."""
        current = self.person.id if self.person else None
        given = (name for person, name in self._names.items() if name and person != current)
        return [*known_names(self.session, current), *given]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._look_behind(self.sheet.index_at(event.position().toPoint()))
        return False

    def _look_behind(self, index: int | None) -> None:
        if index is not None:
            self.photo.set_face(self.sheet.ids[index])

    def refresh(self) -> None:
        """What is on screen stays while it is being checked, unless that person is gone."""
        if self.person and self.person.id not in self.session.state.people:
            self._step(1)

    def _step(self, by: int) -> None:
        known, at = self.session.state.people, self._at + by
        while 0 <= at < len(self._queue) and self._queue[at] not in known:
            at += by
        if 0 <= at < len(self._queue):
            self._show(at)
        elif by > 0 and self.isVisible():
            self._finish(Section.TREE)

    def _show(self, at: int) -> None:
        self._at, self._namesake = at, None
        self.person = person = self.session.state.people[self._queue[at]]
        position = _("{index} of {count}").format(index=at + 1, count=len(self._queue))
        title = _("Check their faces") if person.name and self._route.people else _("Meet your family")
        self.header.set_title(title, f"{position} · {photo_count(person.photos)}")
        self.photo.set_face(person.cover)
        self.field.setText(self._names.get(person.id, person.name or ""))
        self.roles.button(ROLES.index(person.role)).setChecked(True)
        for chip in self.roles.buttons():
            chip.setVisible(not person.is_pet)
        mine = own_role(self.session.state.people.values())
        for index, role in enumerate(Role):
            self.roles.button(index).setText(role.label_for(mine))
        self.sheet.offer(())
        self.session.reader.read(
            self, partial(self.session.library.browse.faces_of, person.id), self.sheet.offer
        )
        self._edited()
        self.field.setFocus()

    @property
    def _role(self) -> Role | None:
        return None if self.own_word.isChecked() else ROLES[self.roles.checkedId()]

    @property
    def _is_answered(self) -> bool:
        new_role = self.person is not None and self._role not in (None, self.person.role)
        return bool(tidy(self.field.text()) or self.sheet.strays or new_role or self.own_word.isChecked())

    def _edited(self) -> None:
        self._namesake = None
        self._tell(
            _("Enter saves the name, the role and the ticked faces. The down arrow goes to the faces.")
        )
        self._update_buttons()

    def _tell(self, text: str, kind: str = "muted") -> None:
        self.note.setText(text)
        restyle(self.note, "kind", kind)

    def _update_buttons(self) -> None:
        is_last, is_taken = self._at == len(self._queue) - 1, self._namesake is not None
        text = (_("Finish") if is_last else _("Next")) if self._is_answered else _("Skip")
        self.next.setText(_("Someone Else") if is_taken else text)
        restyle(self.next, "kind", "primary" if self._is_answered and not is_taken else "")
        self._merge.setVisible(is_taken)
        self._previous.setVisible(self._at > 0 and not is_taken)
        self._unknown.setVisible(not self.field.text())

    def _accept(self) -> None:
        person, name = self.person, tidy(self.field.text())
        if person is None:
            return
        # Also those in no photo yet, such as the people of an imported tree.
        names = {each.id: each.names for each in self.session.state.people.values()}
        names |= {other: (given,) for other, given in self._names.items() if given}
        taken = [
            other
            for other, known in names.items()
            if name and other != person.id and name_key(name) in map(name_key, known)
        ]
        if taken and self._namesake is None and name != person.name:
            self._namesake = taken[0]
            self._tell(
                _("There is already someone called {name}. Is this the same person?").format(name=name), ""
            )
            self._update_buttons()
            return
        if self._is_answered:
            correct, sheet = self.session.library.correct, self.sheet
            # Their guessed role may only follow from a word such as "stepfather", which it must not replace.
            follows = self._role is person.role and person.word_confirmed and not person.is_me
            role = None if follows else self._role
            introduce = partial(
                correct.introduce, person.id, name, role, sheet.accepted, [*sheet.strays], True
            )
            self._names[person.id] = name
            self._store(introduce)
        if self.own_word.isChecked():
            dialog = WordDialog(self.session, self.window(), replace(person, name=name or person.name))
            dialog.finished.connect(lambda _result: self._step(1))
            dialog.open()
        else:
            self._step(1)

    def _merge_namesakes(self) -> None:
        if self.person and self._namesake:
            self._store(partial(self.session.library.correct.merge, [self.person.id], self._namesake))
            self._step(1)

    def _dismiss(self) -> None:
        if self.person:
            self._store(partial(self.session.library.correct.dismiss, [self.person.id], False))
            self._step(1)

    def _store(self, work: "partial[Outcome]") -> None:
        at, queue = self._at, self._queue

        def refused(error: FamguiError) -> None:
            if self.isVisible() and queue is self._queue and queue[at] in self.session.state.people:
                self._show(at)
                self._tell(str(error), "error")
            else:
                self.session.toasts.error(error)

        self.session.editor.correct(work, failed=refused, toast=False)

    def _finish(self, end: Section = Section.FAMILY) -> None:
        router, named = self.session.router, sum(map(bool, self._names.values()))
        if self._route.people:
            router.back()
        else:
            router.go(end if named else Section.FAMILY)
            if named:
                text = ngettext("{count} person has a name now", "{count} people have names now", named)
                self.session.toasts.say(text.format(count=named))

    def showEvent(self, event: QShowEvent) -> None:
        self.session.commands.lend_role_keys(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.commands.lend_role_keys(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._namesake is None:  # that question needs a deliberate answer
                self._accept()
        elif event.key() == Qt.Key.Key_Escape:
            self._finish()
        elif event.key() == Qt.Key.Key_Down and self.sheet.ids:
            self.sheet.setFocus()
            self.sheet.go_to(self.sheet.ids[0])
        else:
            super().keyPressEvent(event)
