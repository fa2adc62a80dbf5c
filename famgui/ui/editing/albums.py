"""Making albums, and filling and ordering them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from famgui.domain.photos import Album
from famgui.domain.reports import Outcome
from famgui.domain.text import fold, name_key, tidy
from famgui.i18n import _, ngettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.routes import AlbumRoute
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import MenuEntry
from famgui.ui.widgets.dialog import Dialog, ListSteering, TextDialog
from famgui.ui.widgets.text import photo_count

LAST_ALBUM = "last_album"


def add_to_album(session: Session, album: Album, photos: Callable[[], list[int]]) -> None:
    """`photos` runs on a worker. Grids list the newest first, and an album tells its story from the start."""
    session.remember(LAST_ALBUM, album.id)
    session.editor.correct(
        lambda: session.library.correct.add_to_album(album.id, _oldest_first(session, photos())),
        text=_("Added to “{title}”").format(title=album.title),
    )


def _oldest_first(session: Session, ids: Sequence[int]) -> list[int]:
    found = session.library.browse.photos(ids)
    dated = sorted((photo.taken, photo.id) for photo in found.values() if photo.taken)
    return list(dict.fromkeys([*(photo for _taken, photo in dated), *ids]))


def new_album(session: Session, parent: QWidget, photos: Callable[[], list[int]] = list) -> None:
    dialog = TextDialog(session, parent, _("New album"), _("Create"), _("Title"))
    dialog.entered.connect(lambda title: _create(dialog, title, photos))
    dialog.open()


def _create(dialog: Dialog, title: str, photos: Callable[[], list[int]]) -> None:
    session = dialog.session

    def made(outcome: Outcome) -> None:
        session.remember(LAST_ALBUM, outcome.album)
        if photos is list and outcome.album:
            session.state.refresh(then=partial(session.router.go, AlbumRoute(outcome.album)))

    dialog.store(
        lambda: session.library.correct.create_album(title, _oldest_first(session, photos())),
        made,
        _("Made the album “{title}”").format(title=tidy(title)),
    )


def _rename(session: Session, parent: QWidget, album: Album) -> None:
    dialog = TextDialog(session, parent, _("Rename the album"), _("Rename"), _("Title"), album.title)
    rename = partial(session.library.correct.rename_album, album.id)
    dialog.entered.connect(lambda title: dialog.store(partial(rename, title), text=_("Album renamed")))
    dialog.open()


def _delete(session: Session, album: Album) -> None:
    text = _("Deleted the album “{title}”. Its photos stay.").format(title=album.title)
    session.editor.correct(partial(session.library.correct.delete_album, album.id), text=text)


def _sort(session: Session, album: int) -> None:
    def sort() -> Outcome:
        photos = session.library.browse.timeline(AlbumRoute(album).query).ids
        return session.library.correct.move_in_album(album, _oldest_first(session, photos), None)

    session.editor.correct(sort, text=_("Sorted by date, oldest first"))


def offers(session: Session, parent: QWidget, album: Album) -> list[MenuEntry]:
    everything = Selection(query=AlbumRoute(album.id).query, title=album.title)
    return [
        (_("Rename…"), "pencil-outline", partial(_rename, session, parent, album)),
        (_("Sort by Date"), "sort-calendar-ascending", partial(_sort, session, album.id)),
        (_("Export…"), "export-variant", partial(session.commands.do, "export", everything)),
        (_("Save as a Book…"), "book-open-outline", partial(session.commands.do, "book", everything)),
        (_("Delete Album"), "delete-outline", partial(_delete, session, album)),
    ]


class AlbumPicker(Dialog):
    """The album last used comes first, so that the shortcut and Enter add to it again."""

    def __init__(self, target: Target) -> None:
        super().__init__(target.session, target.window, _("Add to an album"), _("Add"))
        self.say(_("Add to an album"), photo_count(target.count))
        self._target, last = target, str(target.session.remembered(LAST_ALBUM))
        self._albums = sorted(self.session.state.albums.values(), key=lambda album: str(album.id) != last)
        self._rows: list[Album | None] = []  # None is a new one
        self.field, self.list = QLineEdit(placeholderText=_("Type a title, known or new")), QListWidget()
        self.field.setAccessibleName(_("Title"))
        self.list.setAccessibleName(_("Albums"))
        ListSteering(self.field, self.list)
        self.field.textChanged.connect(self._fill)
        self.list.itemDoubleClicked.connect(self.submit)
        self.body.addWidget(self.field)
        self.body.addWidget(self.list)
        self.list.setVisible(bool(self._albums))
        self._fill()
        self.field.setFocus()

    def _fill(self) -> None:
        typed = tidy(self.field.text())
        found = [album for album in self._albums if fold(typed) in fold(album.title)]
        found.sort(key=lambda album: name_key(album.title) != name_key(typed))
        is_new = typed and not (found and name_key(found[0].title) == name_key(typed))
        self._rows = [*found, None] if is_new else [*found]
        self.list.clear()
        for album in self._rows:
            if album:
                sign, text = (
                    icon("image-album", colours.muted),
                    f"{album.title} · {photo_count(album.photos)}",
                )
            else:
                sign, text = icon("plus", colours.accent), _("New album “{title}”").format(title=typed)
            self.list.addItem(QListWidgetItem(sign, text))
        self.list.setCurrentRow(0)
        self.accept_button.setEnabled(bool(self._rows))

    def submit(self) -> None:
        if album := self._rows[self.list.currentRow()]:
            add_to_album(self.session, album, self._target.all_photos)
            self.accept()
        else:
            _create(self, self.field.text(), self._target.all_photos)


def _in_album(target: Target) -> bool:
    return target.selection.album is not None and bool(target.selection.photos)


def _remove(target: Target) -> None:
    remove = partial(target.library.correct.remove_from_album, target.selection.album or 0)
    target.correct_photos(
        remove,
        ngettext("Took {count} photo out of the album", "Took {count} photos out of the album", target.count),
    )


def _use_as_cover(target: Target) -> None:
    cover = partial(
        target.library.correct.album_cover, target.selection.album or 0, target.selection.photos[0]
    )
    target.session.editor.correct(cover, text=_("This is now the album’s cover"))


def _shift(later: bool, target: Target) -> None:
    album, moving, library = target.selection.album or 0, target.selection.photos, target.library

    def move() -> Outcome:
        order, chosen = library.browse.timeline(AlbumRoute(album).query).ids, set(moving)
        first = next((index for index, photo in enumerate(order) if photo in chosen), 0)
        rest = [*(photo for photo in order if photo not in chosen), None]
        before = rest[min(first + 1, len(rest) - 1) if later else max(first - 1, 0)]
        return library.correct.move_in_album(album, moving, before)

    target.session.editor.correct(move, toast=False)


NEW = Command(
    "new_album",
    _("New Album…"),
    lambda target: new_album(target.session, target.window),
    bool,
    "plus",
    "Ctrl+N",
)
COMMANDS = (
    Command(
        "add_to_album",
        _("Add to Album…"),
        lambda target: AlbumPicker(target).open(),
        lambda target: target.some_photos,
        "image-album",
        "Ctrl+L",
    ),
    Command("remove_from_album", _("Remove from Album"), _remove, _in_album, "image-remove", "Shift+Del"),
    Command(
        "album_cover",
        _("Use as the Album’s Cover"),
        _use_as_cover,
        lambda target: _in_album(target) and len(target.selection.photos) == 1,
        "image-frame",
    ),
    Command("earlier", _("Move Earlier"), partial(_shift, False), _in_album, "arrow-left", "Ctrl+Shift+Left"),
    Command("later", _("Move Later"), partial(_shift, True), _in_album, "arrow-right", "Ctrl+Shift+Right"),
)
