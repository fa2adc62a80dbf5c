"""Each photo's details, kept in step with its files, its other versions and the user's corrections."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from famgui.catalog import corrections, edits, prints
from famgui.catalog.corrections import Correction, Effect
from famgui.catalog.sql import LIST, Db, column, listed, marks
from famgui.domain.photos import ALL_STARS
from famgui.domain.text import searchable

TAG_BYTES = 2**14  # a copy that is larger by more holds more than other tags, such as a clip or a gain map


class PhotoState(StrEnum):
    SHOWN = "shown"
    ARCHIVED = "archived"
    VERSION = "version"  # another version of its shot stands for it
    SHEET = "sheet"  # its prints stand for it
    GONE = "gone"  # it has no file, and is kept in case one returns


class PhotoDetails(NamedTuple):
    file: int | None  # the best one
    folder: int | None  # the last one that held it
    stack: int  # the best version
    state: str
    moment: float | None
    precision: str | None
    date_corrected: bool
    caption: str | None
    keywords: str | None  # a JSON list
    rating: int | None
    favourite: bool
    extra_turns: int
    aspect: int  # width as shown, in per cent of the height
    latitude: float | None
    longitude: float | None
    place: int | None
    is_screenshot: bool
    words: str  # what a search for text goes through
    title: str | None


class _StoredPhoto(NamedTuple):
    id: int
    shot: int | None
    merit: float | None
    width: int
    height: int
    details: PhotoDetails


class _StoredFile(NamedTuple):
    photo: int
    id: int
    folder: int
    path: bytes
    taken: float | None
    precision: str | None
    date_rank: int | None
    caption: str | None
    keywords: str | None
    rating: int | None
    latitude: float | None
    longitude: float | None
    place: int | None
    is_screenshot: int
    archived: int
    extra_turns: int
    title: str | None = None
    name: str | None = None
    location: str | None = None


_COLUMNS = ", ".join(PhotoDetails._fields)
_Corrected = dict[Correction, dict[int, list[Any]]]  # kind: photo: its rows


def refresh(db: Db, photos: Iterable[int]) -> None:
    """Call it when their files change. Corrections call it by themselves."""
    if not (stored := _with_versions(db, photos)):
        return
    cut = prints.of_sheets(db, (photo.id for photo in stored))
    stored += _with_versions(db, {each.photo for each in cut} - {photo.id for photo in stored})
    sheets = {each.sheet for each in cut if each.is_there}
    ids = [photo.id for photo in stored]
    files, corrected = _files(db, ids), _corrected(db, ids)
    on_sheets = prints.read(db, corrected[Correction.PRINT]).values() if corrected[Correction.PRINT] else ()
    sheet_of = {each.photo: each.sheet for each in on_sheets if each.is_there}
    of_sheets = _files(db, list(set(sheet_of.values()))) if sheet_of else {}
    files.update((photo, list(map(_as_print, of_sheets[sheet]))) for photo, sheet in sheet_of.items())
    changed = []
    for stack in _stacks(stored, files, corrected, sheets):
        all_files = [file for photo in stack for file in files[photo.id]]
        all_files += (file for photo in stack for file in _binned(photo.id, corrected))
        for photo in stack:
            new = _details(photo, stack[0].id, files[photo.id], all_files, corrected)
            if photo.id in sheets and new.state in (PhotoState.SHOWN, PhotoState.ARCHIVED):
                new = new._replace(state=PhotoState.SHEET)
            if new != photo.details:
                changed.append((*new, photo.id))
    sql = f"UPDATE photos SET ({_COLUMNS}) = ({marks(len(PhotoDetails._fields))}) WHERE id = ?"
    db.executemany(sql, changed)


def _with_versions(db: Db, photos: Iterable[int]) -> list[_StoredPhoto]:
    asked = listed(photos)
    shots = column(db, f"SELECT DISTINCT shot FROM photos WHERE id IN {LIST} AND shot", asked)
    rows = db.execute(
        f"SELECT id, shot, merit, width, height, {_COLUMNS} FROM photos WHERE id IN {LIST} OR shot IN {LIST}",
        (asked, listed(shots)),
    )
    return [_StoredPhoto._make((*row[:5], PhotoDetails._make(row[5:]))) for row in rows]


def _files(db: Db, photos: list[int]) -> dict[int, list[_StoredFile]]:
    """Each photo's files, the best first."""
    found = defaultdict(list)
    sql = f"""SELECT {", ".join(_StoredFile._fields)} FROM files WHERE photo IN {LIST} AND NOT is_motion
        ORDER BY offline, failed, is_raw,
            size + {TAG_BYTES} < max(size) OVER (PARTITION BY photo, offline, failed, is_raw), id"""
    for row in db.execute(sql, (listed(photos),)):
        found[row[0]].append(_StoredFile._make(row))
    return found


def _as_print(file: _StoredFile) -> _StoredFile:
    """A sheet's file tells when and where it was scanned. Only a date that someone typed is the print's."""
    if file.date_rank != 0 and file.precision in ("second", "day"):
        file = file._replace(taken=None)
    place = file.place if file.latitude is None else None
    return file._replace(latitude=None, longitude=None, place=place, is_screenshot=False, extra_turns=0)


def _binned(photo: int, corrected: _Corrected) -> list[_StoredFile]:
    """What its files in the bin stated."""
    rows = corrected[Correction.BINNED_DETAILS].get(photo, [])
    return [
        _StoredFile._make((photo, 0, 0, os.fsencode(f"{name}."), *stated, False, False, 0, None, None, None))
        for _number, name, *stated in rows
    ]


def _corrected(db: Db, photos: list[int]) -> _Corrected:
    found: _Corrected = {kind: {} for kind in corrections.having(Effect.DETAIL)}
    for kind in found:
        for photo, *rest in corrections.rows(db, kind, photos):
            found[kind].setdefault(photo, []).append(rest)
    return found


def _stacks(
    photos: list[_StoredPhoto], files: dict[int, list[_StoredFile]], corrected: _Corrected, sheets: set[int]
) -> Iterable[list[_StoredPhoto]]:
    """The best version comes first in each. One that is split or edited is not displaced by a new copy.

    Those that another program hid or deleted stay apart, so they neither hide the others nor show among them.
    """
    edited = corrected[Correction.EDIT]
    chosen, shots = corrected[Correction.BEST_VERSION], defaultdict(list)
    for photo in photos:
        if photo.shot is None or photo.id in corrected[Correction.UNSTACKED]:
            yield [photo]
        else:
            is_hidden = bool(files[photo.id]) and all(file.archived for file in files[photo.id])
            shots[photo.shot, is_hidden].append(photo)
    for versions in shots.values():
        yield sorted(
            versions,
            key=lambda it: (
                not files[it.id],
                it.id not in sheets,
                it.id not in chosen,
                it.id not in edited,
                -(it.merit or 0),
                it.id,
            ),
        )


def _details(
    photo: _StoredPhoto, best: int, own: list[_StoredFile], files: list[_StoredFile], corrected: _Corrected
) -> PhotoDetails:
    """`files` are those of all its versions, from which each detail comes unless the user gave it."""

    def given(kind: Correction, otherwise: Any) -> Any:
        rows = corrected[kind].get(photo.id)
        return rows[0][0] if rows else otherwise

    if dates := corrected[Correction.DATE].get(photo.id):
        moment, precision = dates[0]
    else:
        stated = ((file.date_rank, file.taken, file.precision) for file in files if file.taken is not None)
        _rank, moment, precision = min(stated, default=(None, None, None))
    caption = given(Correction.CAPTION, next((file.caption for file in files if file.caption), None)) or None
    title = given(Correction.TITLE, next((file.title for file in files if file.title), None)) or None
    keywords = _keywords(files, corrected[Correction.KEYWORD].get(photo.id, []))
    rating = max((file.rating for file in files if file.rating is not None), default=None)
    turns = given(Correction.ROTATION, own[0].extra_turns if own else 0)
    size = photo.width, photo.height
    if rows := corrected[Correction.EDIT].get(photo.id):
        size = edits.from_row(rows[0]).size_of(size)
    width, height = size[::-1] if turns % 2 else size
    located = next((file for file in files if file.latitude is not None), None)
    placed = located or next((file for file in files if file.place), None)
    names = [(file.name or os.fsdecode(os.path.split(file.path)[1])).rpartition(".")[0] for file in files]
    if photo.id not in corrected[Correction.PLACE]:
        names += (file.location for file in files if file.location)
    if not own:
        state = PhotoState.GONE
    elif photo.id != best:
        state = PhotoState.VERSION
    elif given(Correction.ARCHIVE, all(file.archived for file in own)):
        state = PhotoState.ARCHIVED
    else:
        state = PhotoState.SHOWN
    return PhotoDetails(
        file=own[0].id if own else None,
        folder=own[0].folder if own else photo.details.folder,
        stack=best,
        state=state,
        moment=moment,
        precision=precision,
        date_corrected=bool(dates),
        caption=caption,
        keywords=json.dumps(keywords) if keywords else None,
        rating=given(Correction.RATING, rating),
        favourite=bool(given(Correction.FAVOURITE, (rating or 0) >= ALL_STARS)),  # from another tool
        extra_turns=turns,
        aspect=round(100 * width / max(height, 1)),
        latitude=located.latitude if located else None,
        longitude=located.longitude if located else None,
        place=given(Correction.PLACE, placed and placed.place),
        is_screenshot=bool(own and own[0].is_screenshot),
        words=searchable(" ".join([*filter(None, [title]), caption or "", *keywords, *dict.fromkeys(names)])),
        title=title,
    )


def _keywords(files: list[_StoredFile], corrected: list[Any]) -> list[str]:
    present = {word: True for file in files if file.keywords for word in json.loads(file.keywords)}
    return [word for word, is_present in (present | dict(corrected)).items() if is_present]
