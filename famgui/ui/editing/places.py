"""Setting the place of photos by typing its name."""

from functools import partial
from itertools import chain

from PySide6.QtWidgets import QLineEdit, QListWidget

from famgui.domain.errors import Refused
from famgui.domain.places import Place
from famgui.domain.query import EVERYTHING
from famgui.i18n import _, counted
from famgui.library.library import Library
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.photos import any_photo
from famgui.ui.widgets.dialog import Dialog, ListSteering

MOST_FAMILIAR = 12


def _places_for(library: Library, text: str) -> list[Place]:
    """Until something is typed, those with the most photos."""
    if text.strip():
        return library.places.lookup(text)
    counts = chain.from_iterable(library.places.overview(EVERYTHING).countries.values())
    return [each.place for each in sorted(counts, key=lambda each: -each.photos)[:MOST_FAMILIAR]]


class PlaceDialog(Dialog):
    def __init__(self, target: Target) -> None:
        super().__init__(target.session, target.window, _("Set Place"), _("Set Place"))
        self._target, self._offered, self._offered_for = target, list[Place](), ""
        count = len(target.selection.photos) or len(target.some_photos)
        self.say(
            counted("Set the place of this photo", "Set the place of {count} photos", count),
            _("The files are not changed."),
        )
        self.field, self.choices = QLineEdit(placeholderText=_("Town, region or country")), QListWidget()
        self.field.setAccessibleName(_("Place"))
        self.choices.setAccessibleName(_("Places of that name"))
        ListSteering(self.field, self.choices)
        self.field.textChanged.connect(lambda: self._look_up())
        self.choices.itemActivated.connect(lambda: self.submit())
        self.body.addWidget(self.field)
        self.body.addWidget(self.choices)
        correct = target.library.correct
        self.add_aside(_("No Place"), lambda: self.store(lambda: correct.place(target.all_photos(), None)))
        if any(photo.position for photo in target.some_photos):
            self.add_aside(
                _("Use GPS"), lambda: self.store(lambda: correct.reset_places(target.all_photos()))
            )
        self.field.setFocus()
        self._look_up()

    def _look_up(self, then_submit: bool = False) -> None:
        def offer(places: list[Place]) -> None:
            self._offered, self._offered_for = places, text
            self.error.hide()
            self.choices.clear()
            self.choices.addItems([place.label for place in places])
            self.choices.setCurrentRow(0 if text.strip() else -1)
            if then_submit:
                self.submit()

        text = self.field.text()
        self.session.reader.read_in_turn(self, partial(_places_for, self.session.library, text), offer)

    def submit(self) -> None:
        if self._offered_for != self.field.text():  # Enter came before the list had caught up
            self._look_up(then_submit=True)
        elif self.choices.currentRow() >= 0:
            target, place = self._target, self._offered[self.choices.currentRow()]
            self.store(lambda: target.library.correct.place(target.all_photos(), place))
        elif self.field.text().strip():
            self.refuse(Refused(_("No such place is known. Try the nearest town.")))


SET_PLACE = Command(
    "place",
    _("Set Place…"),
    lambda target: PlaceDialog(target).open(),
    any_photo,
    "map-marker-outline",
)
