"""Editing and splitting, as the menus offer them."""

from functools import partial

from famgui.domain.photos import Photo
from famgui.i18n import _, pgettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.fixing.editor import EditDialog
from famgui.ui.fixing.prints import PrintsDialog


def _stills(target: Target) -> list[Photo]:
    return [photo for photo in target.some_photos if photo.kind == "photo"]


def _edit(target: Target) -> None:
    [photo] = target.some_photos
    if photo.offline:
        absent = _("This photo is in {folder}, which is not connected.")
        target.session.toasts.error(absent.format(folder=photo.path.parent))
    else:
        EditDialog(target.session, target.window, photo).open()


def _all_enhanced(target: Target) -> bool:
    return all(photo.edit.strength for photo in _stills(target))


def _enhance(target: Target) -> None:
    is_off = _all_enhanced(target)
    enhance = partial(target.library.correct.enhance, strength=0 if is_off else 1)
    text = _("Enhance is off") if is_off else _("Enhance is on")
    target.session.editor.correct(lambda: enhance(target.all_photos()), text=text)


def _revert(target: Target) -> None:
    revert = target.library.correct.revert
    target.session.editor.correct(lambda: revert(target.all_photos()), text=_("Reverted to the original"))


def _split(target: Target) -> None:
    def sheets() -> list[int]:
        found = target.library.browse.photos(ids := target.all_photos())
        stills = (found[photo] for photo in ids if photo in found and found[photo].kind == "photo")
        return list(dict.fromkeys(photo.sheet or photo.id for photo in stills))

    def ask(found: list[int]) -> None:
        if found:
            PrintsDialog(target.session, target.window, found).open()

    target.session.reader.read(target.window, sheets, ask, "ask")


COMMANDS = (
    Command(
        "edit",
        pgettext("verb", "Edit…"),
        _edit,
        lambda target: len(target.some_photos) == 1 and _stills(target),
        "crop",
        "Shift+E",
    ),
    Command(
        "enhance",
        _("Enhance"),
        _enhance,
        _stills,
        "auto-fix",
        "Ctrl+Shift+E",
        lambda target: _("Turn Enhance Off") if _all_enhanced(target) else None,
    ),
    Command(
        "revert",
        _("Revert to Original"),
        _revert,
        lambda target: target.sampled or any(photo.edit for photo in target.some_photos),
        "restore",
    ),
    Command(
        "split_prints",
        _("Split into Prints…"),
        _split,
        _stills,
        "view-dashboard-outline",
        reworded=lambda target: _("Adjust Corners…") if all(it.sheet for it in _stills(target)) else None,
    ),
)
