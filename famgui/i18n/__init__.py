"""Text for users, in their language. docs/developers/translating.md has the rules for writing it.

    _("Rename {name}").format(name=name)
    counted("Rotate {count} photo", "Rotate {count} photos", count)
    pgettext("verb", "Archive")

Each result is a `Text`, which can be said again in another language. Never compare or lower-case one.
"""

from famgui.i18n.choice import ENGLISH, speaking
from famgui.i18n.formats import file_size, listed, number, percent
from famgui.i18n.messages import counted, gettext, ngettext, npgettext, pgettext
from famgui.i18n.text import english, joined, restored, stored, translated

_ = gettext

__all__ = [
    "ENGLISH",
    "_",
    "counted",
    "english",
    "file_size",
    "gettext",
    "joined",
    "listed",
    "ngettext",
    "npgettext",
    "number",
    "percent",
    "pgettext",
    "restored",
    "speaking",
    "stored",
    "translated",
]
