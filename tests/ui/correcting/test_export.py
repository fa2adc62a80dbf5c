"""The export dialog, through the window."""

import shutil
import zipfile

from PIL import Image
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest

from famgui.i18n import _
from famgui.ui.export.guesses import GuessesDialog
from famgui.ui.export.options import ExportForm, Purpose
from famgui.ui.grids import sheet
from famgui.ui.routes import Section


def _begin(user, destination, purpose=Purpose.SEND):
    user.press("Ctrl+E")
    choice = user.dialog.form.purposes[purpose]
    user.click(choice, QPoint(8, choice.height() // 2))
    user.dialog.form.folder.setText(str(destination))
    user.wait_idle()
    return user.dialog


def _select_photos(user, count):
    user.open(Section.PHOTOS)
    user.select(*(photos := user.page.grid.ids[:count]))
    return [user.photo(photo) for photo in photos]


def test_a_selection_to_send_lands_in_one_folder_and_a_missing_file_is_reported(user, tmp_path, opened):
    *present, missing = _select_photos(user, 3)
    dialog = _begin(user, f' "{tmp_path / "out"}" ')
    assert "3 photos" in dialog.heading.text()
    assert "kB" in dialog.summary.text()
    away = shutil.move(missing.path, missing.path.with_suffix(".away"))
    try:
        user.push("Export")
    finally:
        shutil.move(away, missing.path)
    assert {path.name for path in (tmp_path / "out").glob("*.jpg")} == {photo.path.name for photo in present}
    assert dialog.heading.text() == "Exported 2 photos"
    assert missing.path.name in dialog.details.toPlainText()
    user.push("Open Folder")
    assert opened == [str(tmp_path / "out")]


def test_a_zip_gets_its_suffix_and_the_choices_are_remembered(user, tmp_path):
    _select_photos(user, 2)
    form = _begin(user, tmp_path / "For Gran").form
    form.zip.setChecked(True)
    form.sizes.setCurrentIndex(0)
    user.push("Export")
    with zipfile.ZipFile(tmp_path / "For Gran.zip") as archive:
        assert [max(Image.open(archive.open(name)).size) <= 1280 for name in archive.namelist()] == [True] * 2
    user.push("Close")
    user.press("Ctrl+E")
    user.dialog.form.title.setText("Oslo: May")
    assert (user.dialog.form.options().size, user.dialog.form.destination()) == (
        1280,
        tmp_path / "Oslo_ May.zip",
    )


def test_a_title_follows_the_web_albums_language_until_it_is_typed(qtbot, tmp_path):
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    qtbot.addWidget(form := ExportForm(settings, _("Favourites"), Purpose.WEB))
    form.languages.setCurrentIndex(form.languages.findData("de"))
    assert form.options().title == "Favoriten"
    form.title.setText("Oslo")
    form.languages.setCurrentIndex(form.languages.findData("es"))
    assert form.options().title == "Oslo"


def test_guesses_go_out_only_once_they_were_looked_over(user, tmp_path):
    person = user.people[0]
    user.prepare(user.library.correct.name, person.id, "Ann")
    user.session.router.open_person(person.id)
    user.wait_idle()
    dialog = _begin(user, tmp_path / "list", Purpose.LIST)
    assert "1 guessed role, of Ann" in dialog.guesses.text()
    user.push("Look Over…")
    sheets = dialog.findChild(GuessesDialog)
    assert "sure guesses" in sheets.heading.text()
    user.click(sheets.aside)
    stray, *shown = sheets.grid.ids
    assert len(shown) == 19
    assert sheets.grid.verticalScrollBar().maximum() == 0
    sheets.grid.toggle(0)
    user.click(sheets.accept_button)
    assert user.face(stray).person != person.id
    assert all(user.face(face).confirmed for face in shown)
    assert not any(user.face(face).confirmed for face in sheets.grid.ids)
    user.click(sheets.cancel_button)

    assert "role" not in dialog.guesses.text()
    user.click(dialog.accept_button)
    rows = (tmp_path / "list.csv").read_text(encoding="utf-8-sig").splitlines()
    assert sum(f"Ann,{person.role}" in row for row in rows) == len(shown) + 1


def test_the_sure_guesses_go_out_in_one_step_and_stay_guesses(user, tmp_path):
    person = user.people[0]
    user.library.correct.name(person.id, "Ann")
    user.session.state.refresh()
    user.wait_idle()
    guessed = [face for face in user.browse.faces(user.browse.faces_of(person.id)) if not face.confirmed]
    sure = {face.id for face in guessed if face.confidence > 0.9}
    dialog = _begin(user, tmp_path / "list", Purpose.LIST)
    user.push("Look Over…")
    sheets = dialog.findChild(GuessesDialog)
    assert f"Take {len(sure)} sure" in sheets.heading.text()
    assert "wrong" in sheets.note.text()
    user.click(sheets.accept_button)
    assert set(sheets.grid.ids) == {face.id for face in guessed} - sure
    assert not any(face.confirmed for face in user.browse.faces(sure))
    user.click(sheets.cancel_button)
    user.library.correct.reject([min(sure)])
    user.click(dialog.accept_button)
    assert (tmp_path / "list.csv").read_text(encoding="utf-8-sig").count("Ann") == len(sure)


def test_looking_over_confirms_no_face_that_was_not_seen(user, tmp_path, monkeypatch):
    person = user.people[0]
    user.prepare(user.library.correct.role, [person.id], person.role)
    dialog = _begin(user, tmp_path / "list", Purpose.LIST)
    user.push("Look Over…")
    sheets = dialog.findChild(GuessesDialog)
    user.click(sheets.aside)
    shown = set(sheets.grid.ids)
    assert person.cover not in shown
    user.click(sheets.accept_button)
    monkeypatch.setattr(sheet, "GLANCE_SECONDS", 1000)
    user.click(sheets.accept_button)  # the second half of a double click
    assert {face.id for face in user.browse.faces(user.browse.faces_of(person.id)) if face.confirmed} == shown


def test_a_bad_destination_is_explained_without_squeezing_the_fields(user, tmp_path, opened):
    [photo] = _select_photos(user, 1)
    dialog = _begin(user, "somewhere", Purpose.WEB)
    height = dialog.form.folder.height()
    user.push("Export")
    assert "whole path" in dialog.error.text()
    dialog.form.folder.setText(str(photo.folder / "copies"))
    user.push("Export")
    assert "originals" in dialog.error.text()
    assert dialog.form.folder.height() == height

    dialog.form.title.clear()
    dialog.form.folder.setText(str(tmp_path / "Our summer"))
    user.push("Export")
    user.push("Open Album")
    assert opened == [str(tmp_path / "Our summer/index.html")]
    assert "<title>Our summer</title>" in (tmp_path / "Our summer/index.html").read_text(encoding="utf-8")

    user.select(user.page.grid.ids[1])
    assert "1 photo of it is removed" in _begin(user, tmp_path / "Our summer", Purpose.WEB).summary.text()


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
