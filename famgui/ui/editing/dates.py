"""Putting right the date of scans, and of photos from a camera whose clock was wrong."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from functools import partial

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QRadioButton, QTimeEdit, QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _, ngettext
from famgui.ui.editing.day_fields import DayFields
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import day_text, label, number, photo_count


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
        super().__init__(session, parent, "", _("Change"), 460)
        self._photos = [photo.id for photo in photos]
        self._dated = [photo.id for photo in photos if photo.taken]
        self._earliest = min((photo.taken for photo in photos if photo.taken), default=None)
        self._start = self._earliest or datetime.combine(datetime.now(), time(12))
        title = _("Change the date of {photos}").format(photos=photo_count(len(photos)))
        self.say(title, _("Your files are not changed. Exported copies carry the new date."))

        self.shift = QRadioButton(_("Shift them all by the same amount"))
        self.same = QRadioButton(_("Give them all the same date"))
        self._prompt, self.effect = label(), label(kind="muted", wrap=True)
        self.fields = DayFields(self._start.timetuple()[:3], may_be_vague=False)
        self.clock = QTimeEdit(QTime(self._start.hour, self._start.minute))
        self.fields.add(_("Time"), self.clock)
        for part in (self.shift, self.same, self._prompt, self.fields, self.effect):
            self.body.addWidget(part)
        for mode in (self.shift, self.same):
            mode.setVisible(len(photos) > 1 and bool(self._dated))
        (self.shift if len(self._dated) == len(photos) > 1 else self.same).setChecked(True)
        if any(photo.date_corrected for photo in photos):
            reset = partial(session.library.correct.reset_dates, self._photos)
            self.add_aside(_("Restore Original"), partial(self.store, reset))
        elif self._dated:
            unknown = partial(session.library.correct.date, self._photos, None)
            self.add_aside(_("Date Unknown"), partial(self.store, unknown))
        self.shift.toggled.connect(self._explain)
        self.fields.changed.connect(self._explain)
        self.clock.timeChanged.connect(self._explain)
        self._explain()
        self.fields.setFocus()

    @property
    def _chosen(self) -> datetime:
        """The seconds stay, so that a shift is a whole number of minutes."""
        year, month, day = self.fields.parts or self._start.timetuple()[:3]
        clock = self.clock.time()
        return self._start.replace(year, month, day, clock.hour(), clock.minute())

    def _explain(self) -> None:
        shifts, undated = self.shift.isChecked(), len(self._photos) - len(self._dated)
        prompt = _("The earliest was really taken on") if shifts else _("Taken on")
        self._prompt.setText(prompt)
        if shifts:
            left = ngettext(
                "{count} photo has no date to shift.", "{count} photos have no date to shift.", undated
            )
            lines = [
                _shift_text(self._chosen - self._start),
                left.format(count=number(undated)) * bool(undated),
            ]
            self.effect.setText(" ".join(lines).strip())
        elif self._earliest:
            now = _("Now dated {day}.") if len(self._photos) == 1 else _("The earliest is now dated {day}.")
            self.effect.setText(now.format(day=day_text(self._earliest)))
        else:
            self.effect.setText(_("No date is known so far."))
        self.accept_button.setEnabled(bool(self.fields.parts) and (not shifts or self._chosen != self._start))

    def submit(self) -> None:
        correct = self.session.library.correct
        if self.shift.isChecked():
            self.store(partial(correct.shift_dates, self._dated, self._chosen - self._start))
        else:
            self.store(partial(correct.date, self._photos, self._chosen))
