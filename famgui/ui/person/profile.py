"""The head of a person's page: portrait, name, role and birth, and a strip of their family and company."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from famgui.domain.dates import parse_date
from famgui.domain.names import NameKind
from famgui.domain.people import Person
from famgui.domain.roles import Role
from famgui.domain.tree import Relative
from famgui.i18n import _
from famgui.ui.editing.birth import birth_date_text
from famgui.ui.editing.pets import ICONS
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import role_colour
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import below, button, tool_button
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import PersonChip, Portrait
from famgui.ui.widgets.strip import Strip
from famgui.ui.widgets.text import (
    ElidedLabel,
    literal,
    number,
    photo_count,
    role_explanation,
    tooltip,
)

PORTRAIT_SIDE = 72
MOST_COMPANY = 12
LONGEST_NOTE_TIP = 1000


def birth_text(person: Person) -> str:
    if person.birth_given:
        return _("Born {date}").format(date=birth_date_text(person))
    if person.birth_year is not None:
        return _("Born about {year}").format(year=int(person.birth_year))
    return _("Add a Birth Date")


def other_names_text(person: Person) -> str:
    forms = {
        NameKind.NICKNAME: _("“{name}”"),
        NameKind.MAIDEN: _("née {name}"),
        NameKind.FORMER: _("formerly {name}"),
        NameKind.OTHER: _("also {name}"),
    }
    names = (
        form.format(name=each.name)
        for kind, form in forms.items()
        for each in person.other_names
        if each.kind is kind
    )
    return " · ".join(names)


def _is_said(relative: Relative, of: Person | None) -> bool:
    """Whoever confirmed a father and a child has said what the two are to each other."""
    roles = {who.role if who and who.role_confirmed else None for who in (relative.person, of)}
    return relative.confirmed or (Role.CHILD in roles and roles <= {Role.CHILD, Role.FATHER, Role.MOTHER})


def _their(relative: Relative, of: Person | None) -> str:
    """With "their", since the relative's own word is said from someone else."""
    # Translators: of the person whose page it is, whose gender is unknown: "their aunt".
    word = relative.word if of and of.is_me else _("their {relative}").format(relative=relative.word)
    return word if _is_said(relative, of) else _("{role}?").format(role=word)


class Profile(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._id = session, 0
        self._company: Sequence[tuple[Person, str]] = ()
        self.portrait, self.name = Portrait(session, PORTRAIT_SIDE), ElidedLabel(kind="title")
        self.other_names = ElidedLabel(kind="muted")
        self.note = ElidedLabel(kind="muted")
        self._edit_more = tool_button(
            "card-account-details-outline", _("Other names and note"), partial(self._do, "other_names")
        )
        self._rename = tool_button("pencil-outline", _("Rename"), partial(self._do, "name"))
        self._add_name = button(_("Add a Name"), partial(self._do, "name"), "primary")
        self.role = button("", self._choose_role, "chip", "dots-circle")
        self._agree = button(_("That’s Right"), self._confirm_role, "quiet", "check")
        self.birth = button("", partial(self._do, "birth"), "chip", "cake-variant-outline")
        self.death = button("", partial(self._do, "death"), "chip", "candle")
        self._facts = ElidedLabel(kind="muted")
        self.companions = Strip(PersonChip.HEIGHT)  # the page lays it out, beside its tabs
        self._more = tool_button("dots-horizontal", _("More about this person"), self._show_menu)

        lines = vbox(spacing=2)
        lines.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._lines: list[QHBoxLayout] = []
        for parts, last in (
            ((self.name, self.other_names, self._rename, self._add_name, self._edit_more), self._more),
            ((self.role, self._agree, self.birth, self.death, self._facts), None),
        ):
            line = hbox(*parts, STRETCH, spacing=8)
            if last:
                line.addWidget(last)
            lines.addLayout(line)
            self._lines.append(line)
        lines.addWidget(self.note)
        hbox(self.portrait, (lines, 1), parent=self, margins=(MARGIN, 2, MARGIN, 6), spacing=16)

    def add(self, control: QWidget) -> None:
        policy = control.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the name would jump from tab to tab
        control.setSizePolicy(policy)
        self._lines[-1].addWidget(control)

    def present(self, person: Person) -> None:
        if person.id != self._id:
            self._company = ()
            self.companions.fill(())
        self._id = person.id
        self.portrait.set_person(person)
        self.name.setText(person.label)
        self.other_names.setText(other_names_text(person))
        self.other_names.setVisible(bool(person.other_names))
        self.note.setText(" ".join(person.note.split()))
        self.note.setToolTip(tooltip(*person.note[:LONGEST_NOTE_TIP].splitlines()))
        self.note.setVisible(bool(person.note))
        self._rename.setVisible(bool(person.name))
        self._add_name.setVisible(not person.name)
        self.role.setText(literal(person.word_text or _("Choose a Role")))
        mark = ICONS[person.kind] if person.is_pet else "circle" if person.word_confirmed else "dots-circle"
        self.role.setIcon(icon(mark, role_colour(person.role)))
        self.role.setToolTip(tooltip(role_explanation(person)))
        self._agree.setVisible(person.role_is_guess)
        self.birth.setText(birth_text(person))
        died = person.is_pet and person.death_given
        self.death.setText(_("Died {date}").format(date=parse_date(died).text) if died else "")
        self.death.setVisible(bool(died))
        guessed = person.birth_year is not None and not person.birth_given
        self.birth.setToolTip(tooltip(_("A guess from how old they look on each date") if guessed else None))
        facts = photo_count(person.photos), person.hidden and _("Hidden")
        self._facts.setText(" " + " · ".join(fact for fact in facts if fact))

    def read_company(self) -> None:
        """Their close family, and then whoever else they are often with, but the named before the rest."""
        library, person = self._session.library, self._id

        def read() -> list[tuple[Person, str]]:
            view = library.kin.view()
            company = {
                each.person.id: (each.person, _their(each, view.shown.get(person)))
                for each in view.relatives(person)
            }
            for other, shared in library.browse.companions(person):
                company.setdefault(other.id, (other, _("{count} together").format(count=number(shared))))
            named = sorted(company.values(), key=lambda each: not each[0].name)
            return named[:MOST_COMPANY]

        self._session.reader.read(self, read, partial(self._show_company, person), slow=True)

    def _show_company(self, person: int, company: Sequence[tuple[Person, str]]) -> None:
        if person != self._id or person not in self._session.state.people:
            return
        if company != self._company:
            self._company = company
            chips = [PersonChip(self._session, other, note) for other, note in company]
            for chip in chips:
                chip.clicked.connect(partial(self._open, chip.person.id))
            self.companions.fill(chips)

    def _open(self, person: int) -> None:
        self._session.router.open_person(person)

    def _do(self, key: str) -> None:
        self._session.commands.do(key, Selection(people=(self._id,)))

    def _confirm_role(self) -> None:
        self._do(f"role_{self._session.state.people[self._id].role}")

    def _choose_role(self) -> None:
        self._session.commands.role_menu([self._id]).popup(below(self.role))

    def _show_menu(self) -> None:
        self._session.commands.show_menu(below(self._more), Selection(people=(self._id,)))
