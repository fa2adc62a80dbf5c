"""The viewer's actions, with their keys and icons. The viewer says what each does."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from famgui.i18n import _, pgettext
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.text import tooltip

# These mean the same where photos are compared.
KEEP_KEY, REJECT_KEY, ZOOM_KEY, JUMP_KEY = "K", "R", "Z", "J"


class ViewerControls:
    def __init__(self, viewer: QWidget, picture: QWidget) -> None:
        def control(text: str, keys: str = "", icon_name: str = "", owner: QWidget = viewer) -> QAction:
            made = QAction(owner)
            made.setShortcuts(QKeySequence.listFromString(keys))
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            reword(made, text, icon_name)
            owner.addAction(made)
            return made

        self.back, self.escape = control(_("Back"), "", "arrow-left"), control(_("Leave"), "Esc")
        self.previous = control(_("Previous photo"), "Left; PgUp")
        self.next = control(_("Next photo"), "Right; PgDown")
        self.first, self.last = control(_("First photo"), "Home"), control(_("Last photo"), "End")

        self.zoom = control(_("Zoom in or out"), ZOOM_KEY)
        self.zoom_out = control(_("Zoom out"), "-", "magnify-minus-outline")
        self.zoom_in = control(_("Zoom in"), "+; =", "magnify-plus-outline")
        self.labels = control(_("Show all names"), "L", "tag-outline")
        self.add_face = control(_("Add a missed face"), "A", "account-plus-outline")
        self.information = control(_("Information"), "I", "information-outline")
        for switch in (self.labels, self.add_face, self.information):
            switch.setCheckable(True)

        # On the picture alone, since buttons and fields have their own use for these keys.
        self.correct = control(_("Correct this face"), "Return; Enter", owner=picture)
        self.space = control(_("Play or pause"), "Space", owner=picture)

        self.favourite = control(pgettext("verb", "Favourite"), "", "heart-outline")
        self.rotate = control(_("Rotate"), "", "rotate-right")
        self.edit = control(pgettext("verb", "Edit"), "", "crop")
        self.export = control(_("Export"), "", "export-variant")
        self.more = control(_("More"), "", "dots-horizontal")
        self.slideshow = control(_("Slideshow"), "Shift+S", "play-box-outline")
        self.full_screen = control(_("Full screen"), "F", "fullscreen")

        self.keep = control(_("Keep, and go on"), KEEP_KEY, "check-circle-outline")
        self.reject = control(_("Reject to the Archive, and go on"), REJECT_KEY, "close-circle-outline")
        for verdict in (self.keep, self.reject):
            verdict.setAutoRepeat(False)  # or a held key would judge photos that were never seen
        self.burst = control(_("Choose from the burst (Shift+C)"), "", "image-multiple-outline")

        self.play = control(_("Play"), "", "play")
        self.live = control(_("Play this Live Photo (Space)"), "", "motion-play-outline")
        self.sound = control(_("Mute"), "U", "volume-high")
        self.rewind = control(_("Back five seconds"), "Shift+Left")
        self.skip = control(_("Forward five seconds"), "Shift+Right")
        self.next_appearance = control(_("Next person to appear"), JUMP_KEY)


def reword(action: QAction, text: str, icon_name: str) -> None:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setText(text)
    action.setToolTip(tooltip(f"{text} ({key})" if key else text))
    if icon_name:
        action.setIcon(icon(icon_name))
