"""The export dialog, through the window."""

import shutil

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from famgui.domain.exports import ExportFormat
from famgui.ui.routes import Section


def _begin(user, destination, format_=ExportFormat.COPIES):
    user.press("Ctrl+E")
    choice = user.dialog.options.formats[format_]
    user.click(choice, QPoint(8, choice.height() // 2))
    user.dialog.options.folder.setText(str(destination))
    return user.dialog


def _select_photos(user, count):
    user.open(Section.PHOTOS)
    user.select(*(photos := user.page.grid.ids[:count]))
    return [user.photo(photo) for photo in photos]


def test_a_selection_is_copied_and_a_missing_file_is_reported(user, tmp_path, opened):
    *present, missing = _select_photos(user, 3)
    dialog = _begin(user, f' "{tmp_path / "out"}" ')
    assert "3 photos" in dialog.heading.text()
    away = shutil.move(missing.path, missing.path.with_suffix(".away"))
    try:
        user.push("Export")
    finally:
        shutil.move(away, missing.path)
    assert {path.name for path in (tmp_path / "out").rglob("*.jpg")} == {photo.path.name for photo in present}
    assert dialog.heading.text() == "Exported 2 photos"
    assert missing.path.name in dialog.skipped.toPlainText()
    user.push("Open Folder")
    assert opened == [str(tmp_path / "out")]


def test_guesses_are_counted_and_go_out_only_once_accepted(user, tmp_path):
    person = user.people[0]
    user.prepare(user.library.correct.name, person.id, "Ann/Jo")
    user.session.router.open_person(person.id)
    user.wait_idle()
    dialog = _begin(user, tmp_path / "first", ExportFormat.CSV)
    assert "1 guessed role" in dialog.guesses.text()
    user.push("Export")
    assert person.role.value not in dialog.report.destination.read_text(encoding="utf-8-sig").lower()
    user.push("Close")

    user.press("Ctrl+E")
    dialog = user.dialog
    assert (dialog.options.format, dialog.options.destination()) == (ExportFormat.CSV, tmp_path / "Ann_Jo")
    user.push("Accept Guesses")
    assert not dialog.guesses.isVisible()
    user.push("Export")
    assert dialog.report.written == person.photos
    assert person.role.value in dialog.report.destination.read_text(encoding="utf-8-sig").lower()


def test_a_bad_destination_is_explained_and_can_be_mended(user, tmp_path, opened):
    [photo] = _select_photos(user, 1)
    dialog = _begin(user, "somewhere", ExportFormat.WEB)
    user.push("Export")
    assert "whole path" in dialog.error.text()
    dialog.options.folder.setText(str(photo.folder / "copies"))
    user.push("Export")
    assert "photo folders" in dialog.error.text()
    dialog.options.folder.setText(str(tmp_path / "album"))
    user.push("Export")
    user.push("Open Album")
    assert opened == [str(tmp_path / "album" / "index.html")]


def test_cancel_stops_the_export(user, tmp_path):
    user.open(Section.PHOTOS)
    dialog = _begin(user, tmp_path / "out")
    for button in (dialog.accept_button, dialog.cancel_button):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    user.wait_idle()
    assert dialog.heading.text() == "Export stopped"
    assert len(list(tmp_path.glob("out/**/*.jpg"))) < user.browse.photo_count()
    user.push("Close")
    assert user.dialog is None
