"""What the sidebar lists."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from famgui.domain.photos import Album, Folder
from famgui.domain.query import InFolder
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.routes import AlbumRoute, QueryRoute, Route, SearchRoute, Section, SidebarGroup
from famgui.ui.widgets.text import counted, number, photo_count

ALBUMS, FOLDERS = _("Albums"), _("Folders")


@dataclass(frozen=True)
class SidebarEntry:
    text: str
    icon_name: str = ""  # headings have none
    route: Route | None = None
    note: str = ""
    tip: tuple[str, ...] = ()
    command: str = ""  # the key of what a click does, where there is no route; on a heading, its plus sign
    album: Album | None = None
    folder: Folder | None = None  # where it is a photo folder
    path: Path | None = None
    depth: int = 0
    unfolded: bool | None = None  # None where there is nothing inside


@dataclass(frozen=True)
class SidebarContents:
    folders: list[Folder]
    saved: Mapping[str, str] = field(default_factory=dict)
    inside: Mapping[Path, Collection[Path]] = field(default_factory=dict)  # each directory's own directories
    excluded: Collection[Path] = ()
    empty: Collection[Section] = (Section.VIDEOS, Section.ARCHIVE)  # these get no row
    questions: int = 0

    @classmethod
    def read(cls, library: Library, known: "SidebarContents | None") -> "SidebarContents":
        """Takes the slow parts, which depend on the files alone, from what is `known`."""
        browse, folders, excluded = (
            library.browse,
            library.browse.folders(),
            library.browse.excluded_folders(),
        )
        if known:
            inside, has_videos = known.inside, Section.VIDEOS not in known.empty
        else:
            inside = _nest([*browse.directories(), *excluded], {folder.path for folder in folders})
            has_videos = library.recent.has_videos()
        filled = {Section.VIDEOS: has_videos, Section.ARCHIVE: browse.archived_count()}
        empty = [section for section in filled if not filled[section]]
        return cls(folders, library.search.saved(), inside, excluded, empty, library.review.count())


def _nest(directories: Iterable[Path], roots: Collection[Path]) -> dict[Path, set[Path]]:
    inside: dict[Path, set[Path]] = {}
    for path in directories:
        while path not in roots and path not in (siblings := inside.setdefault(path.parent, set())):
            siblings.add(path)
            path = path.parent
    return inside


def entries(
    contents: SidebarContents, albums: Iterable[Album], folded: Collection[str], unfolded: Collection[Path]
) -> Iterator[SidebarEntry]:
    """Headings are open unless `folded`, and directories closed unless `unfolded`."""
    own = [SidebarEntry(album.title, "image-album", AlbumRoute(album.id), album=album) for album in albums]
    own += [
        SidebarEntry(title, "bookmark-outline", SearchRoute(text, title), tip=(title, text))
        for title, text in contents.saved.items()
    ]
    own.sort(key=lambda entry: entry.text.casefold())
    on_disk = [
        entry for each in contents.folders for entry in _directory(contents, unfolded, each.path, each)
    ]
    yield from _sections(contents, SidebarGroup.MAIN)
    for title, command, rows in (
        (_("Collections"), "", _sections(contents, SidebarGroup.COLLECTIONS)),
        (_("Tidy up"), "", _sections(contents, SidebarGroup.TIDY_UP)),
        (ALBUMS, "new_album", own or [SidebarEntry(_("New Album…"), "plus", command="new_album")]),
        (FOLDERS, "add_folder", on_disk or [SidebarEntry(_("Add a folder…"), "plus", command="add_folder")]),
    ):
        yield SidebarEntry(title, command=command, unfolded=title not in folded)
        yield from () if title in folded else rows


def _sections(contents: SidebarContents, group: SidebarGroup) -> list[SidebarEntry]:
    notes = {Section.REVIEW: number(contents.questions)} if contents.questions else {}
    return [
        SidebarEntry(section.title, section.icon_name, section, notes.get(section, ""))
        for section in Section
        if section.group is group and section not in contents.empty
    ]


def _directory(
    contents: SidebarContents, unfolded: Collection[Path], path: Path, folder: Folder | None, depth: int = 0
) -> Iterator[SidebarEntry]:
    name, icon_name, note, tip = path.name or str(path), "folder-outline", "", [str(path)]
    if path in contents.excluded:
        tip.append(_("Right-click to include it again."))
        yield SidebarEntry(
            name, "folder-cancel-outline", None, _("Left out"), tuple(tip), path=path, depth=depth
        )
        return
    about = str(path)
    if folder:
        tip.append(photo_count(folder.photos))
        if folder.left_out:
            left_out = counted(
                "{count} file is not a photo or a video",
                "{count} files are not photos or videos",
                folder.left_out,
            )
            tip.append(left_out)
        if folder.offline:
            icon_name, note = "folder-off-outline", _("Offline")
            about = _("Offline: connect its drive to see these photos at full size.")
            tip.append(about)
    children = contents.inside.get(path, ())
    is_open, route = path in unfolded if children else None, QueryRoute(InFolder(path), name, about)
    yield SidebarEntry(
        name, icon_name, route, note, tuple(tip), folder=folder, path=path, depth=depth, unfolded=is_open
    )
    for child in sorted(children, key=lambda each: each.name.casefold()) if is_open else ():
        yield from _directory(contents, unfolded, child, None, depth + 1)
