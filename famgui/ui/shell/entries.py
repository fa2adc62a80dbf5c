"""What the sidebar lists."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from famgui.domain.photos import Folder
from famgui.domain.query import InFolder
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.ui.routes import QueryRoute, Route, SearchRoute, Section
from famgui.ui.widgets.text import number, photo_count


@dataclass(frozen=True)
class SidebarEntry:
    text: str
    icon_name: str = ""  # headings have none
    route: Route | None = None
    note: str = ""
    tip: tuple[str, ...] = ()
    folder: Folder | None = None  # where it is an album folder
    path: Path | None = None
    depth: int = 0
    unfolded: bool | None = None  # None where there is nothing inside


# Faces that an answer must be expected to put right. Lesser questions never run out.
WORTH_COUNTING = 0.25


@dataclass(frozen=True)
class SidebarContents:
    folders: list[Folder]
    saved: Mapping[str, str] = field(default_factory=dict)
    inside: Mapping[Path, Collection[Path]] = field(default_factory=dict)  # each directory's own directories
    questions: int = 0

    @classmethod
    def read(cls, library: Library, inside: Mapping[Path, Collection[Path]] | None) -> "SidebarContents":
        """Given `inside`, leaves out the slow part, which is listing every directory."""
        browse, folders = library.browse, library.browse.folders()
        if inside is None:
            inside = _nest(browse.directories(), {folder.path for folder in folders})
        pressing = sum(question.settles >= WORTH_COUNTING for question in library.review.questions())
        return cls(folders, library.search.saved(), inside, pressing)


def _nest(directories: Iterable[Path], roots: Collection[Path]) -> dict[Path, set[Path]]:
    inside: dict[Path, set[Path]] = {}
    for path in directories:
        while path not in roots and path not in (siblings := inside.setdefault(path.parent, set())):
            siblings.add(path)
            path = path.parent
    return inside


def entries(contents: SidebarContents, unfolded: Collection[Path]) -> Iterator[SidebarEntry]:
    for section in Section:
        waiting = contents.questions if section is Section.REVIEW else 0
        yield SidebarEntry(section.title, section.icon_name, section, number(waiting) if waiting else "")
    if contents.saved:
        yield SidebarEntry(_("Saved searches"))
    for title, text in sorted(contents.saved.items(), key=lambda saved: saved[0].casefold()):
        yield SidebarEntry(title, "bookmark-outline", SearchRoute(text, title), tip=(title, text))
    yield SidebarEntry(_("Folders"))
    for folder in contents.folders:
        yield from _directory(contents, unfolded, folder.path, folder)


def _directory(
    contents: SidebarContents, unfolded: Collection[Path], path: Path, folder: Folder | None, depth: int = 0
) -> Iterator[SidebarEntry]:
    name, icon_name, note, tip = path.name or str(path), "folder-outline", "", [str(path)]
    about = str(path)
    if folder:
        tip.append(photo_count(folder.photos))
        if folder.left_out:
            left_out = ngettext(
                "{count} video or other file is left out",
                "{count} videos and other files are left out",
                folder.left_out,
            )
            tip.append(left_out.format(count=number(folder.left_out)))
        if folder.offline:
            icon_name, note = "folder-off-outline", _("Offline")
            about = _("Offline: connect its drive to see these photos at full size.")
            tip.append(about)
    children = contents.inside.get(path, ())
    is_open = path in unfolded if children else None
    yield SidebarEntry(
        name,
        icon_name,
        QueryRoute(InFolder(path), name, about),
        note,
        tuple(tip),
        folder,
        path,
        depth,
        is_open,
    )
    for child in sorted(children, key=lambda each: each.name.casefold()) if is_open else ():
        yield from _directory(contents, unfolded, child, None, depth + 1)
