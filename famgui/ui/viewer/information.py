"""The panel beside a photo: its caption, keywords, date, place, people, camera, files and versions."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QLabel, QVBoxLayout, QWidget

from famgui.domain.ages import age_text
from famgui.domain.people import Person
from famgui.domain.photos import Photo, PhotoFile
from famgui.domain.places import PhotoPlace
from famgui.domain.video import clock_text
from famgui.i18n import _, pgettext
from famgui.library.library import Library
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.viewer.bars import date_text
from famgui.ui.viewer.fields import CaptionField, KeywordsField
from famgui.ui.widgets.buttons import Handler, button, tool_button
from famgui.ui.widgets.dialog import TextDialog
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.panel import Column, Panel, person_link
from famgui.ui.widgets.text import ElidedLabel, size_text, tooltip

ICON_SIDE, ROW_HEIGHT = 20, 38
MOST_PEOPLE = 30


class _PanelContents(NamedTuple):
    files: list[PhotoFile]
    versions: list[Photo]  # the best first
    place: PhotoPlace | None


def _read(library: Library, photo: Photo) -> _PanelContents:
    ids = library.browse.versions([photo.id]).get(photo.id, [])
    versions = library.browse.photos(ids)
    found = library.places.of([photo.id]).get(photo.id)
    return _PanelContents(
        library.browse.files([photo.id]), [versions[each] for each in ids if each in versions], found
    )


def _measures(photo: Photo) -> str:
    length = clock_text(max(1, round(photo.seconds))) if photo.seconds else ""
    size = size_text(photo.size)
    return " · ".join(filter(None, (f"{photo.width} × {photo.height}", length, size)))


def _position_text(latitude: float, longitude: float) -> str:
    north, east = (
        pgettext("compass point", "N") if latitude >= 0 else pgettext("compass point", "S"),
        pgettext("compass point", "E") if longitude >= 0 else pgettext("compass point", "W"),
    )
    return f"{abs(latitude):.4f}° {north}, {abs(longitude):.4f}° {east}"


def _place_lines(photo: Photo, found: PhotoPlace | None) -> tuple[str, str]:
    if found and found.guessed:
        return _("{place}?").format(place=found.place.label), _("A guess from its event")
    position = _position_text(*photo.position) if photo.position else ""
    return (found.place.label, position) if found else (position or _("No place"), "")


class InformationPanel(Panel):
    version_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("kind", "side")
        self.setAccessibleName(_("Information"))
        self.caption, self.keywords, self.details = CaptionField(session), KeywordsField(session), Column()
        self.column.add(self.caption)
        self.column.add(self.keywords, gap=2)
        self.column.add(self.details, gap=8)
        self.column.rows.addStretch(1)

    @property
    def is_editing(self) -> bool:
        return QApplication.focusWidget() in (self.caption, self.keywords.entry)

    def revert(self) -> None:
        self.caption.revert()
        self.keywords.revert()

    def describe(self, photo: Photo | None, people: list[Person]) -> None:
        self.column.setVisible(photo is not None)
        if photo:
            self.caption.describe(photo)
            self.keywords.describe(photo)
            work = partial(_read, self._session.library, photo)
            self._session.reader.read(self, work, partial(self._show, photo, people))

    def _show(self, photo: Photo, people: list[Person], details: _PanelContents) -> None:
        if not self.details.begin((photo, people, details)):
            return

        def command(key: str, tip: str, icon_name: str) -> QWidget:
            return _small_button(
                icon_name, tip, partial(self._session.commands.do, key, Selection(photos=(photo.id,)))
            )

        if photo.title and photo.title != photo.caption:
            change = _small_button("pencil-outline", _("Change the title"), partial(self._ask_title, photo))
            self._add("format-title", photo.title, "", change)
        changed = _("Changed by you") if photo.date_corrected else ""
        self._add(
            "calendar-blank-outline",
            date_text(photo),
            changed,
            command("date", _("Change the date"), "pencil-outline"),
        )
        self._add(
            "map-marker-outline",
            *_place_lines(photo, details.place),
            command("place", _("Set the place"), "pencil-outline"),
        )
        if photo.camera:
            self._add("camera-outline", photo.camera)
        kind = "video-outline" if photo.kind == "video" else "image-outline"
        self._add(kind, photo.file_name, _measures(photo))
        self._add(
            "folder-outline",
            photo.path.parent.name,
            str(photo.path.parent),
            command("reveal", _("Show in folder"), "open-in-new"),
        )
        alike = partial(self._session.commands.do, "alike", Selection(photos=(photo.id,)))
        self.details.add(button(_("More Like This"), alike, "quiet", "image-search-outline"))
        self._add_people(photo, people)
        if copies := [file for file in details.files if file.path != photo.path]:
            self.details.add_heading(_("Exact copies"))
            for file in copies:
                self._add("content-copy", file.path.name, str(file.path.parent))
        if len(details.versions) > 1:
            self._add_versions(photo, details.versions)

    def _ask_title(self, photo: Photo) -> None:
        dialog = TextDialog(
            self._session, self.window(), _("Change the title"), _("Save"), _("Title"), photo.title or ""
        )
        title = self._session.library.correct.title
        dialog.entered.connect(lambda text: dialog.store(partial(title, [photo.id], text)))
        dialog.open()

    def _add_people(self, photo: Photo, people: list[Person]) -> None:
        if people:
            self.details.add_heading(_("People"))
        for person in people[:MOST_PEOPLE]:
            note = " · ".join(filter(None, (person.word_text, age_text(person, photo.date))))
            self.details.add(person_link(self._session, person, note))

    def _add_versions(self, photo: Photo, versions: list[Photo]) -> None:
        self.details.add_heading(_("Versions"))
        for version in versions:
            show = _small_button(
                "eye-outline", _("Show this version"), partial(self.version_chosen.emit, version.id)
            )
            show.setEnabled(version.id != photo.id)
            mark = "star" if version is versions[0] else "image-multiple-outline"
            self._add(mark, version.file_name, _measures(version), show)
        correct, store = self._session.library.correct, self._session.editor.correct
        if photo.id != versions[0].id:
            choose = partial(
                store, partial(correct.choose_best, photo.id), text=_("This version is now the one shown")
            )
            self.details.add(button(_("Use This Version"), choose))
        unstack = partial(
            store, partial(correct.unstack, [photo.id]), text=_("The versions are now separate photos")
        )
        self.details.add(button(_("Unstack"), unstack, "quiet"))

    def _add(self, icon_name: str, title: str, note: str = "", control: QWidget | None = None) -> None:
        row, mark, words = QWidget(), QLabel(), QVBoxLayout()
        row.setToolTip(tooltip(title, note))
        mark.setPixmap(icon(icon_name, colours.muted).pixmap(ICON_SIDE))
        words.setSpacing(0)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        words.addWidget(ElidedLabel(title))
        if note:
            words.addWidget(ElidedLabel(note, "muted"))
        across = hbox(parent=row, margins=(2, 0, 0, 0))
        row.setMinimumHeight(ROW_HEIGHT)
        across.setSpacing(10)
        across.addWidget(mark)
        across.addLayout(words, 1)
        if control:
            across.addWidget(control)
        self.details.add(row)


def _small_button(icon_name: str, tip: str, on_click: Handler) -> QWidget:
    made = tool_button(icon_name, tip, on_click)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the picture
    return made
