"""The main window: sidebar, search box and pages, with the welcome or the viewer in their place."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QEvent, QSize, QStandardPaths, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from famgui.domain.query import InFolder
from famgui.domain.reports import Failed, FeatureStalled, Followed, MovedIn, Notice, Report
from famgui.i18n import _
from famgui.i18n.choice import chosen
from famgui.ui.family.meet import to_meet
from famgui.ui.grids.photos import PhotoGrid
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.importing.command import add_or_import
from famgui.ui.moving_in.dialog import MoveInDialog
from famgui.ui.relatives.command import receive_among
from famgui.ui.routes import MeetRoute, QueryRoute, Route, SearchRoute, Section
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.shell.actions import Actions
from famgui.ui.shell.banner import Banner, ModelsBanner, StalledBanner
from famgui.ui.shell.entries import SidebarContents
from famgui.ui.shell.errors import ErrorReporter
from famgui.ui.shell.menus import Menus
from famgui.ui.shell.navigator import Navigator
from famgui.ui.shell.news import NewsBar
from famgui.ui.shell.offers import CONTENT, PETS, FeatureDialog, Offer
from famgui.ui.shell.scanning import Scanning
from famgui.ui.shell.search_box import SearchBox
from famgui.ui.shell.sheet_offer import SheetOffer
from famgui.ui.shell.sidebar import Sidebar, width_for_sections
from famgui.ui.shell.status import StatusBar
from famgui.ui.shell.toast_view import ToastView
from famgui.ui.shell.welcome import Welcome
from famgui.ui.theme.icons import app_icon
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.drags import dropped_paths
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN

if TYPE_CHECKING:
    from famgui.ui.viewer.page import Viewer

USUAL_SIZE, SMALLEST_SIZE, SIDEBAR_WIDTH = (1280, 800), (1000, 600), 216
SIDEBAR_SETTING = f"sidebar-{chosen()}"  # a width that suits one language cuts another's words short
FRAME = QSize(8, 40)  # room for a title bar, whose size is unknown until it is shown


def _stacked(*banners: QWidget) -> QWidget:
    """Hiding it on some pages leaves each banner's own state alone."""
    holder = QWidget()
    vbox(*banners, parent=holder, margins=0, spacing=0)
    return holder


class MainWindow(QMainWindow):
    def __init__(self, session: Session, models: Path | str | None = None) -> None:
        super().__init__()
        self.session, self.scanning = session, Scanning(session, models)
        self.viewer: Viewer | None = None
        session.commands = commands = Actions(session, self)
        session.selection.source = self._selection
        self.setWindowTitle("famgui")
        self.setWindowIcon(app_icon())
        self.setMinimumSize(*SMALLEST_SIZE)
        self.setAcceptDrops(True)

        self.navigator, self.search = Navigator(session), SearchBox(session)
        self.sidebar = Sidebar(session, SidebarContents(session.library.browse.folders()), self.choose_folder)
        self._has_begun = bool(self.sidebar.contents.folders)  # then `app` starts the scan
        self.status, self.models_banner = StatusBar(session, self.scanning), ModelsBanner(self.scanning)
        self.notice = Banner(_("About your library"), warns=True)
        self.news, self.content_offer = NewsBar(session), Offer(session, self.scanning, CONTENT)
        self.pets_offer = Offer(session, self.scanning, PETS)
        self._family_offers = _stacked(self.pets_offer)
        self.sheet_offer = SheetOffer(session, self.scanning)
        self.moved_in = Banner(_("Moved in"))
        self.stalled = StalledBanner(self.scanning)
        self._warnings = _stacked(self.notice, self.stalled, self.models_banner, self.moved_in)
        self._news, self._offers = _stacked(self.news), _stacked(self.sheet_offer, self.content_offer)
        self._toast_slot = QWidget()
        self._back = tool_button("chevron-left", _("Back"), session.router.back)
        self._forward = tool_button("chevron-right", _("Forward"), self.navigator.forward)
        self.welcome, self._browser = Welcome(session, self.choose_folder, self.add_folders), self._lay_out()
        self._screens = QStackedWidget()
        self._screens.addWidget(self._browser)
        self._screens.addWidget(self.welcome)
        self.setCentralWidget(self._screens)
        self.toasts, self.errors, self.menus = (
            ToastView(self, self._toast_slot),
            ErrorReporter(session, self),
            Menus(session, self, commands),
        )

        self.menus.folder_wanted.connect(self.choose_folder)
        self.menus.move_in_wanted.connect(lambda: MoveInDialog(session, self, self.add_folders).open())
        self.menus.scan_wanted.connect(self.scanning.scan)
        self.sidebar.scan_wanted.connect(self.scanning.scan)
        self.menus.problems_wanted.connect(self.status.list_problems)
        self.menus.models_wanted.connect(self.models_banner.choose_folder)
        self.menus.content_wanted.connect(lambda: FeatureDialog(session, self, self.scanning, CONTENT).open())
        self.menus.pets_wanted.connect(lambda: FeatureDialog(session, self, self.scanning, PETS).open())
        self.menus.find_wanted.connect(self.find_photos)
        self.menus.select_all_wanted.connect(self._select_all)
        session.router.forward_wanted.connect(self.navigator.forward)
        session.toasts.posted.connect(self.toasts.present)
        session.toasts.offered.connect(self.toasts.add_offer)
        session.editor.edited.connect(self.toasts.retire)
        session.router.route_wanted.connect(self.navigator.go)
        session.router.viewer_wanted.connect(self._view)
        session.router.back_wanted.connect(self._go_back)
        self.navigator.moved.connect(self._moved)
        self.navigator.search_failed.connect(self.search.mark)
        self.sidebar.contents_read.connect(self._follow_sidebar)
        self.sidebar.contents_read.connect(self._scan_first_folder)
        self.scanning.reported.connect(self._take)
        self.scanning.reported.connect(self.news.take)
        self.news.toggled.connect(self._update_banners)
        self.news.first_scan_ended.connect(self._introduce)
        self._screens.currentChanged.connect(self._update_menu_bar)
        self._restore()
        self.sidebar.invalidate()
        if session.library.notice:
            self.notice.say(session.library.notice)

    def _lay_out(self) -> QSplitter:
        self.search.setMaximumWidth(560)
        top = hbox(self._back, self._forward, margins=(MARGIN - 10, 10, MARGIN, 6), spacing=0)
        top.addSpacing(10)
        top.addWidget(self.search, 4)
        top.addSpacing(16)
        top.addWidget(self._toast_slot, 5)
        right = QWidget()
        column = vbox(top, parent=right, margins=0, spacing=0)
        for part in (
            self._warnings,
            self._news,
            self._offers,
            self._family_offers,
            self.navigator,
            self.status,
        ):
            column.addWidget(part, part is self.navigator)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.sidebar)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        width = max(SIDEBAR_WIDTH, width_for_sections())
        splitter.setSizes([width, USUAL_SIZE[0] - width])
        return splitter

    def _restore(self) -> None:
        settings = self.session.settings
        if not self.restoreGeometry(cast(QByteArray, settings.value("geometry", QByteArray(), QByteArray))):
            self.resize(QSize(*USUAL_SIZE).boundedTo(self.screen().availableSize() - FRAME))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        self._browser.restoreState(
            cast(QByteArray, settings.value(SIDEBAR_SETTING, QByteArray(), QByteArray))
        )
        last = str(settings.value("section")).upper()
        self.navigator.start_at(Section.__members__.get(last, Section.FAMILY))

    def closeEvent(self, event: QCloseEvent) -> None:
        settings, routes = self.session.settings, [*self.navigator.behind, self.navigator.route]
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue(SIDEBAR_SETTING, self._browser.saveState())
        settings.setValue(
            "section", next((each.name for each in reversed(routes) if isinstance(each, Section)), "")
        )
        super().closeEvent(event)

    # Folders

    def choose_folder(self) -> None:
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        start = pictures if Path(pictures).is_dir() else str(Path.home())
        if chosen := QFileDialog.getExistingDirectory(self, _("Add a photo folder"), start):
            self.add_folders([Path(chosen)])

    def add_folders(self, paths: Sequence[Path]) -> None:
        if folders := receive_among(self.session, self, paths):
            add_or_import(self.session, self, folders, self.scanning.add_folders)

    def _scan_first_folder(self, contents: SidebarContents) -> None:
        """It may also come with a relative's file, a card or a backup."""
        if contents.folders and not self._has_begun:
            self._has_begun = True
            if not self.scanning.is_started:
                self.scanning.scan()

    def come_forward(self, folders: Sequence[Path]) -> None:
        """For a second start on the same library."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        if folders:
            self.add_folders(folders)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager deletes the original
        self.welcome.expect_drop(event.isAccepted())

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.expect_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.expect_drop(False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add_folders(dropped_paths(event.mimeData()))

    # Moving about

    @property
    def viewing(self) -> bool:
        return self._screens.currentWidget() is self.viewer

    @property
    def grid(self) -> TileGrid | None:
        grid = getattr(self.navigator.page, "grid", None)
        return grid if isinstance(grid, TileGrid) and not self.viewing else None

    def find_photos(self) -> None:
        self._leave_viewer()
        self.search.setFocus()
        self.search.selectAll()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self._go_back()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.navigator.forward()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self._update_menu_bar()
        super().changeEvent(event)

    def _update_menu_bar(self) -> None:
        self.menuBar().setVisible(not (self.isFullScreen() and self.viewing))

    def _select_all(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QLineEdit):
            focus.selectAll()
        elif grid := focus if isinstance(focus, TileGrid) else self.grid:
            grid.selectAll()

    def _selection(self) -> Selection:
        return self.viewer.selection() if self.viewer and self.viewing else self.navigator.page.selection()

    def _go_back(self) -> None:
        if self.viewing:
            self._leave_viewer()
        else:
            self.navigator.back()

    def _moved(self, route: Route) -> None:
        self._leave_viewer()
        self._show_screen()
        self.sidebar.point_at(getattr(route, "section", route))
        self.search.present(route.text if isinstance(route, SearchRoute) else "")
        self._update_banners()
        self._back.setEnabled(bool(self.navigator.behind))
        self._forward.setEnabled(bool(self.navigator.ahead))
        self.setFocus()
        self.session.selection.changed.emit()

    def _update_banners(self) -> None:
        """An offer never stands beside news, and nothing distracts from meeting the family."""
        route = self.navigator.route
        is_search = isinstance(route, SearchRoute)
        self._warnings.setVisible(not isinstance(route, MeetRoute))
        self._news.setVisible(not isinstance(route, MeetRoute) and not is_search)
        is_quiet = self.news.isHidden() and self.moved_in.isHidden()
        self._family_offers.setVisible(route is Section.FAMILY and is_quiet)
        self._offers.setVisible(is_search or (route is Section.PHOTOS and is_quiet))

    def _show_screen(self) -> None:
        bare = not (self.sidebar.contents.folders or self.session.state.people or self.session.state.scanning)
        self._screens.setCurrentWidget(self.welcome if bare else self._browser)
        self.setFocusProxy(self.welcome if bare else self.navigator)

    def _follow_sidebar(self, contents: SidebarContents) -> None:
        """Leaves a saved search or a folder that is no more."""
        match self.navigator.route:
            case SearchRoute(text=text, title=title) if title and contents.saved.get(title) != text:
                self.navigator.start_at(
                    SearchRoute(contents.saved[title], title)
                    if title in contents.saved
                    else SearchRoute(text)
                )
            case QueryRoute(query=InFolder(path=path)) if not any(
                path.is_relative_to(each.path) for each in contents.folders
            ):
                self.navigator.start_at(Section.PHOTOS)
        if not self.viewing:
            self._show_screen()

    def _view(
        self, photos: Sequence[int], index: int, face: int | None, slideshow: bool, as_slides: Sequence[int]
    ) -> None:
        if self.viewer is None:
            from famgui.ui.viewer.page import Viewer  # door: it brings the video player

            self.viewer = Viewer(self.session)
            self.viewer.closed.connect(self._viewed)
            self._screens.addWidget(self.viewer)
        self._screens.setCurrentWidget(self.viewer)
        self.setFocusProxy(self.viewer)
        self.viewer.open(photos, index, face, slideshow, self.navigator.page.selection().person, as_slides)
        self.viewer.setFocus()
        self.session.selection.changed.emit()

    def _leave_viewer(self) -> None:
        if self.viewing:
            self._show_screen()
            self.setFocus()
            self.session.selection.changed.emit()

    def _viewed(self, photo: int) -> None:
        self._leave_viewer()
        if isinstance(grid := self.grid, PhotoGrid):
            grid.go_to(photo)

    def _introduce(self) -> None:
        """After the first scan, unless the user is busy with something else or has begun by themselves."""
        people, is_busy = self.session.state.people.values(), self.viewing or QApplication.activeModalWidget()
        is_due = to_meet(people) and not any(person.name for person in people)
        if is_due and self.navigator.route is Section.FAMILY and not is_busy:
            self.session.router.go(MeetRoute())

    def _take(self, report: Report) -> None:
        if isinstance(report, Followed) and not isinstance(self.navigator.route, MeetRoute):
            self.toasts.follow(report.lines, self.session.state.history_labels[0])
        elif isinstance(report, MovedIn) and report.is_first:
            earlier = [] if self.moved_in.isHidden() else [self.moved_in.text.text()]
            self.moved_in.say("\n".join([*earlier, report.arrived.text]))
            self._update_banners()
        elif isinstance(report, Notice) and not isinstance(report, FeatureStalled):
            self.notice.say(report.message)
        elif isinstance(report, Failed) and report.details:
            self.errors.show(f"{report.message}\n{report.details}")
