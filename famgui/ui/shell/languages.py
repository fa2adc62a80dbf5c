"""The window's language: Qt's own words, and the menu that chooses it."""

import sys
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QProcess, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from famgui.i18n import _, choice, speaking
from famgui.ui.session import Session
from famgui.ui.theme.icons import icon

_restarting: list[str] = []  # the arguments, once a restart is wanted


def translate_qt(app: QCoreApplication) -> None:
    """The system's own variety of the language, if it has one, decides between 14:05 and 2:05 PM."""
    locale = QLocale(choice.language(choice.chosen()).locale)
    QLocale.setDefault(QLocale.system() if QLocale.system().language() == locale.language() else locale)
    translator = QTranslator(app)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if choice.chosen() != choice.ENGLISH and translator.load(locale, "qtbase", "_", folder):
        app.installTranslator(translator)


def add_language_menu(parent: QMenu, session: Session, window: QWidget) -> None:
    menu = parent.addMenu(icon("translate"), _("La&nguage"))  # for whoever cannot read the word
    group, setting = QActionGroup(menu), choice.setting()
    for code in (None, *choice.available()):
        entry = menu.addAction(choice.language(code).name if code else _("Follow the &System"))
        entry.setCheckable(True)
        entry.setChecked(code == setting)
        entry.triggered.connect(partial(_choose, session, window, code))
        group.addAction(entry)


def _choose(session: Session, window: QWidget, code: str | None, _checked: bool = False) -> None:
    choice.save_setting(code)
    if (new := code or choice.of_the_system()) == choice.chosen():
        return

    def restart() -> None:
        _restarting[:] = ["--language", new, "--library", str(session.library.folder)]
        if not window.close():
            _restarting.clear()

    with speaking(new):  # whoever chose it may not read the present one
        session.toasts.say(_("The language changes when famgui starts again."), _("Restart Now"), restart)


def restart_if_wanted() -> None:
    """Call it once the library is closed."""
    if _restarting:
        module = [] if getattr(sys, "frozen", False) else ["-m", "famgui"]
        QProcess.startDetached(sys.executable, [*module, *_restarting])
