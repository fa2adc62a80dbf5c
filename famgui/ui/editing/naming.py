"""Giving a name. A name that is taken most often means that one person was found twice."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from famgui.domain.errors import FamguiError, NameTaken
from famgui.domain.people import Person
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.session.expected import gone
from famgui.ui.widgets.dialog import PORTRAIT_SIDE, Dialog, short_name
from famgui.ui.widgets.name_field import NameField, known_names
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import label, photo_count


def follow_merge(session: Session, leaving: Sequence[int], into: int) -> None:
    """The page of someone who is being merged away gives way to the page of whom they become."""
    if session.selection.current.person in leaving:
        session.router.open_person(into)


class NameDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"))
        self._person = person
        self._namesake: int | None = None
        title = _("Rename {name}").format(name=person.name) if person.name else _("Who is this?")
        self.say(title, photo_count(person.photos))
        self.picture(person.cover)

        self.field = NameField(partial(known_names, session, person.id), _("Name"))
        self.field.setText(person.name or "")
        self.field.selectAll()
        self.field.textEdited.connect(self._withdraw_offer)

        self._their_portrait, self.offer = Portrait(session, PORTRAIT_SIDE), label(wrap=True)
        self._banner = QFrame()
        self._banner.setProperty("kind", "banner")
        row = QHBoxLayout(self._banner)
        row.setSpacing(12)
        row.addWidget(self._their_portrait)
        row.addWidget(self.offer, 1)
        self._banner.hide()
        self._share = self.add_aside(_("They Share the Name"), partial(self._name, may_share=True))
        self._share.hide()
        self.body.addWidget(self.field)
        self.body.addWidget(self._banner)
        self.field.setFocus()

    def submit(self) -> None:
        correct, person, namesake = self.session.library.correct, self._person.id, self._namesake
        if namesake is not None:
            follow_merge(self.session, [person], namesake)
            self.store(
                partial(correct.merge, [person], namesake),
                text=_("The two are now one person"),
                expected=gone([person]),
            )
        elif self.field.text() == (self._person.name or ""):
            self.accept()
        else:
            self._name()

    def _name(self, may_share: bool = False) -> None:
        name = tidy(self.field.text())
        text = _("This is {name} now").format(name=name) if name else _("Name removed")
        self.store(partial(self.session.library.correct.name, self._person.id, name, may_share), text=text)

    def refuse(self, error: FamguiError) -> None:
        if not isinstance(error, NameTaken):
            super().refuse(error)
            return
        self._namesake, other = error.person, self.session.state.people.get(error.person)
        offer = _("This is {name}. Merge the two if they are the same person.")
        self.offer.setText(offer.format(name=short_name(other) if other else self.field.text()))
        self._their_portrait.set_person(other)
        self._banner.show()
        self._share.show()
        self.accept_button.setText(_("Merge"))
        self.fit()

    def _withdraw_offer(self) -> None:
        self._namesake = None
        self._banner.hide()
        self._share.hide()
        self.error.hide()
        self.accept_button.setText(_("Save"))
        self.fit()
