"""Translation of text for users. gettext rather than Qt's own, so that the Qt-free layers share it."""

import gettext

from famgui.assets import RESOURCES

_translation = gettext.translation("famgui", RESOURCES / "locale", fallback=True)
_ = _translation.gettext
ngettext = _translation.ngettext
