"""The one set of corrections behind the menu bar, the context menus, the keys and drag and drop."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from famgui.domain.roles import Role
from famgui.i18n import _
from famgui.ui.editing import albums, deleting, faces, people, pets, photos, stars
from famgui.ui.editing.alike import MORE_LIKE_THIS
from famgui.ui.editing.best_of import BEST_OF
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.dating import DATE_PRINTS
from famgui.ui.editing.places import SET_PLACE
from famgui.ui.editing.related import ask_how_related
from famgui.ui.editing.ties import add_tie_menu
from famgui.ui.export.command import BOOK, EXPORT, SHARE
from famgui.ui.export.sidecars import SIDECARS
from famgui.ui.fixing import commands as fixing
from famgui.ui.importing.command import IMPORT
from famgui.ui.relatives.command import RECEIVE
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import role_colour
from famgui.ui.theme.icons import icon
from famgui.ui.tree.command import IMPORT_TREE
from famgui.ui.viewer import compare, sharing
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.text import literal

ROLE_MENU, WORDING_MENU, RELATIVE_MENU, KIND_MENU = "role", "wording", "relative", "kind"  # submenus' places
STARS_MENU = "stars"
Groups = Sequence[Sequence[Command | str]]

PERSON: Groups = (
    (people.NAME, ROLE_MENU, *people.DETAILS, pets.DEATH, WORDING_MENU, KIND_MENU),
    (RELATIVE_MENU, people.IN_TREE, people.HOUSEHOLD),
    (people.CHECK, *people.GROUPING),
    people.REMOVAL,
)
FACE: Groups = (faces.IDENTITY, faces.DISMISSAL, (faces.COVER,))
PHOTO: Groups = (
    (photos.FAVOURITE, STARS_MENU, *albums.COMMANDS, BEST_OF),
    (*photos.DETAILS, DATE_PRINTS, SET_PLACE, *photos.ROTATIONS),
    fixing.COMMANDS,
    (*photos.VERSIONS, MORE_LIKE_THIS, compare.COMPARE, compare.KEEP_ONLY),
    (photos.ARCHIVE, deleting.DELETE),
    (sharing.COPY, sharing.OPEN_WITH, sharing.PRINT, photos.REVEAL),
)
# The File menu asks for these by their keys.
FILE = (BOOK, IMPORT, albums.NEW, IMPORT_TREE, EXPORT, SHARE, RECEIVE, SIDECARS)
OTHERS = (*stars.RATINGS, deleting.EMPTY_ARCHIVE)
COMMANDS = {
    command.key: command
    for group in (
        *PERSON,
        *FACE,
        *PHOTO,
        (*people.ROLES.values(), people.OTHER_WORD),
        people.WORDINGS,
        pets.KINDS,
        OTHERS,
        FILE,
    )
    for command in group
    if isinstance(command, Command)
}


def _role_icon(role: Role | None, target: Target) -> QIcon:
    held = target.people and all(person.role is role and person.role_confirmed for person in target.people)
    return icon("check-circle" if held else "circle-outline", role_colour(role))


class _ContextMenu(QMenu):
    """Acts on the keys that it lists, where Qt would take a letter for the start of an item's text."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pressed = QKeySequence(event.keyCombination())
        for entry in self.findChildren(QAction):
            if pressed in entry.shortcuts():
                self.close()
                entry.trigger()
                return
        super().keyPressEvent(event)


class Actions(QObject):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        # Enabled except while their menu is open, so that a key never meets a stale state.
        self._bar_actions = {key: self._action(self, command, None) for key, command in COMMANDS.items()}
        window.addActions(list(self._bar_actions.values()))  # for full screen, where the menu bar is hidden

    def do(self, key: str, selection: Selection | None = None) -> None:
        """Runs a command, if it applies, on that selection or else the current one."""
        command, target = COMMANDS[key], self._target(selection)
        if command.applies(target):
            command.run(target)

    def lend_role_keys(self, lent: bool) -> None:
        for command in (*people.ROLES.values(), people.OTHER_WORD):
            self._bar_actions[command.key].setShortcut(QKeySequence("" if lent else command.shortcut or ""))

    def add_to(self, menu: QMenu, key: str) -> None:
        menu.addAction(self._bar_actions[key])

    def show_menu(self, position: QPoint, selection: Selection | None = None) -> None:
        self.context_menu(selection or self._session.selection.current).popup(position)

    def drop_on_person(self, selection: Selection, person: int) -> None:
        target = self._target(selection)
        if target.some_faces:
            faces.move_to(target, person)
        elif len(selection.people) == 1 and people.only_humans(
            self._target(Selection(people=(*selection.people, person)))
        ):
            ask_how_related(self._session, self._window, selection.people[0], person)
        elif selection.people:
            people.ask_to_merge(target, person)

    def menus(self) -> list[QMenu]:
        """For the menu bar."""
        made = []
        for title, groups in ((_("&Person"), PERSON), (_("F&ace"), FACE), (_("Ph&oto"), PHOTO)):
            menu = QMenu(title, self._window)
            self._fill(menu, groups, None)
            self.follow(menu)
            made.append(menu)
        return made

    def follow(self, menu: QMenu) -> None:
        """Has a menu of the bar suit the selection whenever it opens."""
        menu.aboutToShow.connect(partial(self._update_actions, menu))
        menu.aboutToHide.connect(self._release)

    def role_menu(self, people_ids: Sequence[int]) -> QMenu:
        menu = _ContextMenu(self._window)
        menu.aboutToHide.connect(menu.deleteLater)
        if people.only_humans(target := self._target(Selection(people=tuple(people_ids)))):
            self._fill_roles(menu, target)
        else:
            self._fill(menu, (pets.KINDS,), target)
        return menu

    def context_menu(self, selection: Selection) -> QMenu:
        menu, target = _ContextMenu(self._window), self._target(selection)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if selection.faces and target.people and selection.people:
            self._fill_for_label(menu, target)
        elif selection.faces:
            self._fill(menu, (*FACE, (photos.REVEAL,)), target)
        elif selection.photos:
            self._fill(
                menu, ((*faces.IDENTITY, faces.COVER), *PHOTO[:-1], (EXPORT, SHARE, *PHOTO[-1])), target
            )
        else:
            self._fill(menu, (*PERSON[:-1], (EXPORT, SHARE), PERSON[-1]), target)
        return menu

    def _fill_for_label(self, menu: QMenu, target: Target) -> None:
        """A face and its person at once: the face comes first, and what is seldom needed is folded away."""
        person = target.people[0]
        who: Groups = faces.IDENTITY, (people.NAME, ROLE_MENU)
        self._fill(menu, (*(who if person.name else reversed(who)), faces.DISMISSAL), target)
        their_photos = partial(self._session.router.open_person, person.id)
        menu.addAction(action(menu, _("Show All Their Photos"), their_photos, None, "image-multiple-outline"))
        more = menu.addMenu(
            icon("dots-horizontal"), literal(_("More About {name}").format(name=short_name(person)))
        )
        self._fill(more, ((faces.COVER, *people.DETAILS, KIND_MENU), people.GROUPING, people.REMOVAL), target)

    def _target(self, selection: Selection | None) -> Target:
        return Target(self._session, self._window, selection or self._session.selection.current)

    def _action(self, parent: QObject, command: Command, target: Target | None) -> QAction:
        run = partial(self.do, command.key, target.selection if target else None)
        text = (target and command.reworded(target)) or command.text
        made = action(parent, literal(text), run, command.shortcut, command.icon)
        made.setObjectName(command.key)
        made.setAutoRepeat(False)
        made.setShortcutVisibleInContextMenu(True)
        if target:
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return made

    def _fill(self, menu: QMenu, groups: Groups, target: Target | None) -> None:
        """Without a target, with the menu bar's actions. With one, with only what applies to it."""
        for group in groups:
            for command in group:
                if command == STARS_MENU:
                    ratings = menu.addMenu(icon("star-outline"), _("Stars"))
                    ratings.setObjectName(STARS_MENU)
                    self._fill(ratings, (stars.RATINGS,), target)
                elif isinstance(command, str):
                    if target is None or target.people:
                        self._add_submenu(menu, command, target)
                elif target is None:
                    menu.addAction(self._bar_actions[command.key])
                elif command.applies(target):
                    menu.addAction(self._action(menu, command, target))
            menu.addSeparator()

    def _add_submenu(self, menu: QMenu, which: str, target: Target | None) -> None:
        if which == KIND_MENU:
            self._fill(menu.addMenu(icon("paw"), _("Person or Pet")), (pets.KINDS,), target)
        elif target and not people.only_humans(target):
            return
        elif which == ROLE_MENU:
            self._fill_roles(menu.addMenu(icon("account-supervisor-outline"), _("Role")), target)
        elif which == RELATIVE_MENU:
            if target and len(target.people) == 1:
                menu.addMenu(add_tie_menu(self._session, self._window, menu, target.people[0]))
        else:
            self._fill(menu.addMenu(icon("format-quote-close"), _("Call Them")), (people.WORDINGS,), target)

    def _fill_roles(self, menu: QMenu, target: Target | None) -> None:
        for role, command in people.ROLES.items():
            entry = self._action(menu, command, target) if target else self._bar_actions[command.key]
            if target:
                entry.setIcon(_role_icon(role, target))
            menu.addAction(entry)
        menu.addSeparator()
        self._fill(menu, ((people.OTHER_WORD,),), target)

    def _update_actions(self, menu: QMenu) -> None:
        """Words and enables the menu bar's actions for what is selected now."""
        target = self._target(None)
        for key, command in COMMANDS.items():
            applies = bool(command.applies(target))
            self._bar_actions[key].setEnabled(applies)
            self._bar_actions[key].setText(literal((applies and command.reworded(target)) or command.text))
        for role, command in people.ROLES.items():
            self._bar_actions[command.key].setIcon(_role_icon(role, target))
        for submenu in menu.findChildren(QMenu):
            submenu.setEnabled(
                bool(target.some_photos if submenu.objectName() == STARS_MENU else target.people)
            )

    def _release(self) -> None:
        for entry in self._bar_actions.values():
            entry.setEnabled(True)
