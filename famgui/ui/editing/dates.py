"""Putting right the date of scans, and of photos from a camera whose clock was wrong."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from famgui.domain.dates import Precision
from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.i18n import _, ngettext
from famgui.ui.editing.date_field import DateField
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import counted, label, number


def _shift_text(shift: timedelta) -> str:
    days, minutes = divmod(round(abs(shift).total_seconds() / 60), 24 * 60)
    hours, minutes = divmod(minutes, 60)
    parts = (
        (days, ngettext("{count} day", "{count} days", days)),
        (hours, ngettext("{count} hour", "{count} hours", hours)),
        (minutes, ngettext("{count} minute", "{count} minutes", minutes)),
    )
    length = ", ".join(text.format(count=number(count)) for count, text in parts if count)
    if not length:
        return _("No change yet.")
    return (_("{length} later.") if shift > timedelta() else _("{length} earlier.")).format(length=length)


class DateDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, photos: Sequence[Photo]) -> None:
        super().__init__(session, parent, "", _("Change"), 480)
        self._photos = [photo.id for photo in photos]
        self._dated = [photo.id for photo in photos if photo.taken]
        self._earliest = min((photo.date for photo in photos if photo.date), default=None)
        title = counted("Change the date of this photo", "Change the date of {count} photos", len(photos))
        self.say(title, _("Your files are not changed. Exported copies carry the new date."))

        self.same = QRadioButton(_("Give them all this date"))
        self.same.setChecked(True)
        self.shift = QRadioButton(_("The clock was wrong: give the earliest this date, and shift the rest"))
        self.effect = label(wrap=True)
        examples = _("Such as 1993, summer 1993, about 1990 or 14 June 1993 15:30")
        self.field = DateField(
            self._earliest.text if self._earliest else "", examples, session.state.visible.values()
        )
        for part in (self.field, self.same, self.shift, self.effect):
            self.body.addWidget(part)
        for mode in (self.shift, self.same):
            mode.setVisible(len(photos) > 1 and bool(self._dated))
            mode.clicked.connect(self._keep_mode)
        self._may_shift = len(self._dated) == len(photos) > 1
        if any(photo.date_corrected for photo in photos):
            reset = partial(session.library.correct.reset_dates, self._photos)
            self.add_aside(
                _("Restore Original"), partial(self.store, reset, text=_("Original dates restored"))
            )
        elif self._dated:
            unknown = partial(session.library.correct.date, self._photos, None)
            self.add_aside(
                _("Date Unknown"), partial(self.store, unknown, text=_("Marked as having no date"))
            )
        self.field.changed.connect(self._explain)
        self._explain()
        self.field.setFocus()

    @property
    def _shift(self) -> timedelta | None:
        """None unless a day is typed. The time of day, or just its seconds, stays unless it is typed too."""
        date, start = self.field.date, self._earliest
        if date is None or start is None or date.precision not in (Precision.DAY, Precision.SECOND):
            return None
        if date.precision is Precision.DAY:
            return date.moment.date() - start.moment.date()
        return date.moment.replace(second=date.moment.second or start.moment.second) - start.moment

    def _keep_mode(self) -> None:
        self._may_shift = False
        self._explain()

    def _explain(self) -> None:
        shift, undated = self._shift, len(self._photos) - len(self._dated)
        if self._may_shift:  # until the user chooses, a time of day suggests a wrong clock
            has_time = self.field.date is not None and self.field.date.precision is Precision.SECOND
            (self.shift if has_time else self.same).setChecked(True)
        if not self.shift.isChecked():
            effect = ""
        elif shift is None:
            effect = _("Type the day on which the earliest was taken.")
        else:
            left = counted(
                "{count} photo has no date to shift.", "{count} photos have no date to shift.", undated
            )
            effect = f"{_shift_text(shift)} {left * bool(undated)}".strip()
        self.effect.setText(effect)
        self.error.hide()
        typed = self.field.line.text().strip()
        unchanged = len(self._photos) == 1 and self._earliest and typed == self._earliest.text
        self.accept_button.setEnabled(bool(shift if self.shift.isChecked() else typed and not unchanged))

    def submit(self) -> None:
        correct = self.session.library.correct
        if self.shift.isChecked() and (shift := self._shift):
            text = counted(
                "Moved {count} photo: {shift}",
                "Moved {count} photos: {shift}",
                len(self._dated),
                shift=_shift_text(shift),
            )
            self.store(partial(correct.shift_dates, self._dated, shift), text=text)
            return
        try:
            date = self.field.parse()
        except FamguiError as error:
            self.refuse(error)
        else:
            text = counted(
                "Dated {count} photo {date}", "Dated {count} photos {date}", len(self._photos), date=date.text
            )
            self.store(partial(correct.date, self._photos, *date), text=text)
