"""Finding the photos that look like one."""

from famgui.i18n import _
from famgui.ui.editing.command import Command, Target


def _open(target: Target) -> None:
    text = target.library.search.like(target.some_photos[0].id)
    target.session.router.open_search(text)


MORE_LIKE_THIS = Command(
    "alike", _("More Like This"), _open, lambda target: len(target.some_photos) == 1, "image-search-outline"
)
