"""The editor: crop, straighten and Enhance, stored as one correction."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QSlider, QWidget

from famgui.domain.edits import LARGEST_ANGLE, UNEDITED
from famgui.domain.photos import Photo
from famgui.i18n import _, number, percent, pgettext
from famgui.ui.fixing.crop import CropView
from famgui.ui.fixing.marks import fill_window
from famgui.ui.session import Session
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.portraits import to_image
from famgui.ui.widgets.text import label

if TYPE_CHECKING:
    import numpy as np

SHAPES = ((3, 2), (4, 3), (5, 4), (7, 5), (16, 9))
STEPS_A_DEGREE = 10
PANEL_WIDTH = 230


def _heading(text: str) -> QLabel:
    made = label(text)
    made.setFont(font(bold=True))
    return made


def _slider(name: str, lowest: int, highest: int, value: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(lowest, highest)
    made.setValue(value)
    made.setAccessibleName(name)
    return made


class EditDialog(Dialog):
    """The original is decoded once, at the size of the screen, and every change is shown on that."""

    def __init__(self, session: Session, parent: QWidget, photo: Photo) -> None:
        super().__init__(session, parent, _("Edit Photo"), _("Done"), width=720)
        self.say(_("Edit Photo"), _("The file stays as it is, so you can always go back."))
        self._photo = photo
        self._pixels: np.ndarray | None = None
        self.view = CropView(photo.whole_size, photo.edit)
        self.body.addLayout(hbox((self.view, 1), self._panel(), spacing=20))
        self.revert = self.add_aside(_("Revert to Original"), self._revert)
        self.view.changed.connect(self._show_edit)
        self._show_edit()
        self.view.setFocus()
        decode = partial(session.library.images.picture, photo.id, fill_window(self, parent), edited=False)
        session.reader.read(self, decode, self._show_picture, "picture", self.refuse, slow=True)

    def _panel(self) -> QWidget:
        edit, (width, height) = self._photo.edit, self._photo.whole_size
        self.shape = QComboBox()
        self.shape.setAccessibleName(_("Shape"))
        self.shape.addItem(_("Any shape"), None)
        self.shape.addItem(_("As the original"), max(width, height) / min(width, height))
        self.shape.addItem(_("Square"), 1.0)
        for long, short in SHAPES:
            self.shape.addItem(f"{long} : {short}", long / short)
        self.shape.currentIndexChanged.connect(lambda: self._reshape(turned=False))
        self.turn = tool_button(
            "crop-rotate", _("Switch between wide and tall"), partial(self._reshape, True)
        )

        steps = round(LARGEST_ANGLE * STEPS_A_DEGREE)
        self.angle = _slider(_("Straighten"), -steps, steps, round(edit.angle * STEPS_A_DEGREE))
        self.angle.setProperty("kind", "centred")
        self.angle.valueChanged.connect(lambda steps: self.view.set_angle(steps / STEPS_A_DEGREE))
        for signal in (self.angle.sliderPressed, self.angle.sliderReleased):
            signal.connect(self._show_grid)

        self.enhance, self.compare = QCheckBox(_("Enhance")), QCheckBox(_("Show before and after"))
        self.enhance.setFont(font(bold=True))
        self.enhance.setChecked(bool(edit.strength))
        self.strength = _slider(_("Strength"), 1, 100, round(100 * edit.strength) or 100)
        for changed in (self.enhance.toggled, self.strength.valueChanged, self.compare.toggled):
            changed.connect(self._retone)

        self._pixel_count, self._degrees, self._share = (label(kind="muted") for _each in range(3))
        panel = QWidget()
        panel.setFixedWidth(PANEL_WIDTH)
        vbox(
            vbox(
                hbox(_heading(pgettext("heading", "Crop")), STRETCH, self._pixel_count),
                hbox((self.shape, 1), self.turn, spacing=4),
                spacing=8,
            ),
            vbox(hbox(_heading(_("Straighten")), STRETCH, self._degrees), self.angle, spacing=8),
            vbox(
                hbox(self.enhance, STRETCH, self._share),
                label(
                    _("Corrects the light, and brings back the colour of a faded print."), "muted", wrap=True
                ),
                self.strength,
                self.compare,
                spacing=8,
            ),
            STRETCH,
            parent=panel,
            margins=0,
            spacing=26,
        )
        return panel

    def _reshape(self, turned: bool) -> None:
        """The frame stays wide or tall, unless it is to be turned."""
        width, height = self.view.edit.size_of(self._photo.whole_size)
        if aspect := self.shape.currentData():
            aspect = aspect if (width >= height) != turned else 1 / aspect
        self.view.set_aspect(aspect)
        self._show_edit()

    def _show_grid(self) -> None:
        self.view.straightening = self.angle.isSliderDown()
        self.view.update()

    def _retone(self) -> None:
        is_on = self.enhance.isChecked()
        self.view.divider = (self.view.divider or 0.5) if is_on and self.compare.isChecked() else None
        self.view.set_strength(self.strength.value() / 100 * is_on)

    def _revert(self) -> None:
        self.shape.setCurrentIndex(0)
        self.angle.setValue(0)
        self.enhance.setChecked(False)
        self.view.change(UNEDITED)

    def _show_picture(self, pixels: "np.ndarray") -> None:
        self._pixels = pixels
        self.view.before = self.view.after = to_image(pixels)
        self.view.update()
        self._show_edit()

    def _show_edit(self) -> None:
        edit, pixels = self.view.edit, self._pixels
        width, height = edit.size_of(self._photo.whole_size)
        self._pixel_count.setText(f"{width} × {height}")
        self._degrees.setText(f"{number(edit.angle, 1)}°")
        self._share.setText(percent(edit.strength) if edit.strength else "")
        self.turn.setEnabled(self.view.aspect not in (None, 1))
        self.revert.setEnabled(bool(edit))
        for part in (self.strength, self.compare):
            part.setEnabled(bool(edit.strength))
        if pixels is not None and edit.strength:
            toned = partial(self.session.library.images.toned, pixels, edit)
            self.session.reader.read_in_turn(self, lambda: to_image(toned()), self._show_toned, slow=False)
        else:
            self.session.reader.cancel(self)
            self._show_toned(self.view.before)

    def _show_toned(self, image: QImage) -> None:
        self.view.after = image
        self.view.update()

    def submit(self) -> None:
        if (edit := self.view.edit) == self._photo.edit:
            self.accept()
        else:
            text = _("Photo edited") if edit else _("The photo is as it was")
            self.store(partial(self.session.library.correct.edit, self._photo.id, edit), text=text)
