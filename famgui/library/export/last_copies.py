"""Copies whose originals cannot be found. They are never deleted, so a hidden name is taken out of them."""

import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportOptions, ExportTag
from famgui.domain.withheld import Withheld
from famgui.library.export.copies import described, write_copy
from famgui.library.export.files import flush
from famgui.library.export.items import without_withheld
from famgui.library.export.jobs import Output
from famgui.library.export.manifest import Entry, digest_of, short_digest
from famgui.library.export.names import FileNames
from famgui.media.metadata import read_metadata, read_video_metadata
from famgui.media.pictures import open_picture, read_file, reading_file
from famgui.media.proof import have_same_bytes, holder_of
from famgui.media.video.mentions import is_in_tag, names_someone
from famgui.media.video.reader import open_video
from famgui.media.walk import FoundFile

Group = Sequence[Entry]  # the files that one photo became in one folder, such as a picture and its sidecar
_COMPLETE = ExportOptions(complete=True)


class Cleaned(NamedTuple):
    output: Output  # where the group goes, with the old files that need no change and new ones for the rest
    set_aside: list[Path]  # in the library


def grouped(entries: Iterable[Entry]) -> list[Group]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.photo, entry.path.rpartition("/")[0], entry.recipe, entry.source].append(entry)
    return list(groups.values())


class LastCopies:
    def __init__(self, withheld: Withheld, set_aside_folder: Path) -> None:
        self._withheld, self._set_aside_folder = withheld, set_aside_folder
        self._checked = short_digest(withheld.key)

    def is_clean(self, group: Group) -> bool:
        return not self._withheld or all(entry.checked == self._checked for entry in group)

    def entries(self, group: Group, files: dict[str, Path] | None = None) -> list[Entry]:
        """For the group once it is clean, with `files` by their paths if it has changed."""
        about = {"recipe": f"last {secrets.token_hex(8)}", "checked": self._checked}
        if files is not None:
            group = [
                group[0]._replace(path=path, size=file.stat().st_size, digest=digest_of(file))
                for path, file in files.items()
            ]
        return [entry._replace(**about) for entry in group]  # type: ignore[arg-type]

    def cleaned(self, group: Group, root: Path, scratch: Path) -> Cleaned:
        """Changes nothing under `root`."""
        pictures = [root / entry.path for entry in group if entry.is_picture]
        stem, first = pictures[0].stem, PurePosixPath(pictures[0].relative_to(root).as_posix())
        seconds = 0 if described(pictures[0], scratch).is_video else None
        place = without_withheld(
            ExportItem(root, first, abs(group[0].photo), seconds=seconds), self._withheld
        )
        files, lossy = _by_suffix(group, root, stem), []
        for picture in pictures if group[0].settings else ():  # a web album's pictures have no tags
            more = picture.stem[len(stem) :]  # of an edited copy beside its original
            try:
                new = self._rewritten(picture, scratch)
            except UnreadableFile:
                lossy.append(picture)
                its_own = [more + key for key in (picture.suffix, picture.suffix + ".xmp", ".xmp", "")]
                files = {key: file for key, file in files.items() if key not in its_own}
                continue
            if new and not holder_of(picture, [new[picture.suffix]]):
                lossy.append(picture)
            files |= {more + key: file for key, file in new.items()}
        output = Output(place.relative.parent.parts, place.relative.stem, files)
        return Cleaned(output, self.set_aside(group, root) if lossy else [])

    def set_aside(self, group: Group, root: Path) -> list[Path]:
        """Copies the group into the library as it is, and returns once it is on the disk."""
        stem = next(PurePosixPath(entry.path).stem for entry in group if entry.is_picture)
        files = _by_suffix(group, root, stem)
        self._set_aside_folder.mkdir(exist_ok=True)
        names = FileNames(self._set_aside_folder).claim((), stem, files)
        for key, name in names.items():
            flush(shutil.copyfile(files[key], self._set_aside_folder / name))
            shutil.copystat(files[key], self._set_aside_folder / name)
        return [self._set_aside_folder / name for name in names.values()]

    def _rewritten(self, picture: Path, scratch: Path) -> dict[str, Path]:
        """By suffix. Empty if it names nobody."""
        folder = scratch / f"last-{secrets.token_hex(8)}"
        folder.mkdir()
        found = described(picture, scratch)
        if found.is_video:
            with reading_file():
                sidecars = (Path(path).read_bytes() for path in found.sidecars_ending("xmp"))
                is_named = any(is_in_tag(sidecar, self._withheld) for sidecar in sidecars)
                if not (is_named or names_someone(picture, self._withheld)):
                    return {}
        new = write_copy(_as_stated(found, self._withheld), _COMPLETE, self._withheld, folder / "new")
        if not found.is_video:
            same = write_copy(_as_stated(found, Withheld()), _COMPLETE, Withheld(), folder / "same")
            if new.keys() == same.keys() and all(have_same_bytes(new[key], same[key]) for key in new):
                shutil.rmtree(folder)
                return {}
        return {key: file.rename(folder / f"file{key}") for key, file in new.items()}


def _by_suffix(group: Group, root: Path, stem: str) -> dict[str, Path]:
    return {PurePosixPath(entry.path).name[len(stem) :]: root / entry.path for entry in group}


def _as_stated(found: FoundFile, withheld: Withheld) -> ExportItem:
    """A copy as it describes itself, since the library may no longer have its photo."""
    path, seconds = Path(found.path), None
    with reading_file():
        if found.is_video:
            with open_video(path) as video:
                stated, seconds = read_video_metadata(found, video)[0], video.seconds
        else:
            data = read_file(path)
            stated = read_metadata(found, data, open_picture(data, found.path))[0]
    item = ExportItem(
        path,
        PurePosixPath(path.name),
        taken=stated.taken,
        precision=stated.precision,
        caption=stated.caption,
        keywords=stated.keywords,
        tags=tuple(
            ExportTag(tag.name, None, tag.box, kind=tag.kind)
            for tag in stated.names
            if not withheld.is_in(tag.name)
        ),
        seconds=seconds,
    )
    return without_withheld(item, withheld)
