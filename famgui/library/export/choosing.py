"""Reads what an export holds: only the names and roles that the user gave or accepted."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from famgui.catalog import (
    albums,
    assignments,
    corrections,
    events,
    exports,
    folders,
    people,
    photos,
    prints,
    search,
    words,
)
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain import query as q
from famgui.domain.exports import ExportItem, ExportTag
from famgui.domain.people import Person, visible
from famgui.domain.person_words import own_role
from famgui.domain.photos import Album, Photo
from famgui.domain.roles import Role, Tie, TieKind
from famgui.domain.text import searchable
from famgui.i18n import english
from famgui.library.export import framing
from famgui.library.export.names import safe_name
from famgui.media.read_only import LIBRARY_ENDINGS

_PARENTS = (Role.FATHER, Role.MOTHER)
_UNREAD = (-1, -1)  # a size and time that no file has


def people_going_out(db: Db) -> dict[int, Person]:
    everyone = words.everyone(db, by_looks=False)
    return visible(who for who in everyone if who.name or (who.role_confirmed and who.role))


def chosen_photos(db: Db, query: q.Query) -> tuple[list[int], Album | None]:
    """In the order of the album that the query names, or else oldest first and undated last."""
    timeline = search.timeline(db, query)
    for album in _albums_named(db, query):
        ranks = {photo: rank for rank, photo in enumerate(albums.photos_of(db, album.id))}
        if timeline.ids and ranks.keys() >= set(timeline.ids):
            return sorted(timeline.ids, key=ranks.__getitem__), album
    moments = (math.inf if moment is None else moment for moment in timeline.moments)
    return [photo for _moment, photo in sorted(zip(moments, timeline.ids, strict=True))], None


def read_items(
    db: Db, ids: Iterable[int], known: Mapping[int, Person] | None = None, trusted: bool = True
) -> list[ExportItem]:
    """Without photos that have been deleted. `known` are the people to tag, if not those who go out.

    `trusted` also tags the guesses that the user took unseen.
    """
    if not (ids := list(ids)):
        return []
    found, several = photos.read(db, ids), len(folders.paths(db)) > 1
    given_titles = corrections.values(db, Correction.TITLE, ids)
    titles, states = _event_titles(db, found.values()), exports.scanned_states(db, ids)
    known, mentioned = people_going_out(db) if known is None else known, defaultdict(list)
    for stack, person in sorted(people.mentions(db)):
        mentioned[stack].append(person)
    tags = _confirmed_tags(db, found.values(), known, trusted, mentioned)
    edited = [photo for photo in found.values() if photo.edit and not photo.sheet]
    whole_tags = _confirmed_tags(db, edited, known, trusted, mentioned, whole=True)
    left_out, cut = framing.names_left_out(db, found.values(), mentioned), prints.read(db, ids)
    raw_files = exports.raw_files(db, ids)
    items = [
        ExportItem(
            source=photo.path,
            relative=_relative(photo, with_folder=several),
            photo=photo.id,
            size=(photo.width, photo.height),
            taken=photo.taken,
            precision=photo.precision,
            date_corrected=photo.date_corrected or bool(photo.sheet),  # a sheet's date is that of the scan
            caption=photo.caption,
            title=given_titles.get(photo.id, photo.title),
            keywords=photo.keywords,
            event=english(titles.get(photo.event or 0) or "") or None,
            turns=photo.turns,
            tags=tuple(tags[photo.id]),
            seconds=photo.seconds,
            raw=raw if (raw := raw_files.get(photo.id)) != photo.path else None,
            motion=photo.motion,
            rating=photo.rating,
            position=photo.position,
            scanned=states.get(photo.id, _UNREAD),
        )
        for photo in map(found.get, ids)
        if photo
    ]

    def framed(item: ExportItem, photo: Photo) -> ExportItem:
        if not photo.differs_from_file:
            return item
        whole = replace(item, size=photo.whole_size, tags=tuple(whole_tags[photo.id]))
        if photo.prints:
            return whole
        item = replace(item, corners=photo.corners, edit=photo.edit, left_out=left_out.get(photo.id, ()))
        if photo.sheet:
            name = f"{item.relative.stem}-{cut[photo.id].number}{item.relative.suffix}"
            return replace(item, relative=item.relative.with_name(name))
        return replace(item, original=whole)

    return [framed(item, found[item.photo]) for item in items]


def _relative(photo: Photo, with_folder: bool) -> PurePath:
    """Apple's own folders and names mean nothing, so a photo of its library goes under its year."""
    parts = [photo.folder.name if with_folder else "", *photo.path.parts[len(photo.folder.parts) : -1]]
    if photo.original_name:
        own = takewhile(lambda part: part not in ("originals", "Masters"), parts)
        name = safe_name(PurePath(photo.original_name).stem) + photo.path.suffix
        parts = [*map(_plain, own), str(photo.taken.year) if photo.taken else ""]
        return PurePath(*parts, name)
    return PurePath(*map(_plain, parts), photo.path.name)


def _plain(folder: str) -> str:
    """Without the ending that would make an exported folder pass for a library or a zip."""
    return folder.rpartition(".")[0] if folder.lower().endswith((*LIBRARY_ENDINGS, ".zip")) else folder


def _confirmed_tags(
    db: Db,
    chosen: Collection[Photo],
    known: Mapping[int, Person],
    trusted: bool,
    mentioned: Mapping[int, list[int]],
    whole: bool = False,
) -> dict[int, list[ExportTag]]:
    """By photo. Someone who is known to be in it, but not where, has a tag without a box.

    `whole` gives the tags of the pictures before their edits.
    """
    tags: dict[int, list[ExportTag]] = defaultdict(list)
    ids = [photo.id for photo in chosen]
    given = exports.confirmed_faces(db, ids) + (exports.trusted_faces(db, ids) if trusted else [])
    faces = [face for face in assignments.by_id(db, given) if face.person in known]
    faces.sort(key=lambda face: (face.start or 0, face.box.left))
    found = [(face.photo, face.person or 0, face.box if face.time is None else None) for face in faces]
    if in_file := [photo for photo in chosen if whole or photo.prints]:
        shown, found = {face.id: face.person or 0 for face in faces}, [] if whole else found
        found += [(photo.id, *pair) for photo in in_file for pair in framing.faces_in_file(db, photo, shown)]
        # Someone who is cropped out of their only photo is listed nowhere, and is still in the file.
        unlisted = people.read(db, {person for _photo, person, _box in found} - known.keys())
        known = {**known, **visible(who for who in unlisted if who.name)}
    boxed = {(photo, person) for photo, person, _box in found}
    # A name without a box may be of someone who is cropped away, unless a face in sight is taken for them.
    cropped = set() if whole else {photo.id for photo in chosen if photo.edit.crops}
    in_sight = {(face.photo, face.person) for face in assignments.in_photos(db, cropped)}
    found += [
        (photo.id, person, None)
        for photo in chosen
        for person in mentioned.get(photo.stack, ())
        if (photo.id, person) not in boxed and (photo.id not in cropped or (photo.id, person) in in_sight)
    ]
    mine = own_role(known.values())
    for photo, person, box in dict.fromkeys(found):
        if who := known.get(person):
            tags[photo].append(
                ExportTag(
                    who.name or "",
                    who.role if who.role_confirmed else None,
                    box,
                    who.id,
                    "" if who.is_pet else english(_stated_word(who, mine)),
                    who.kind,
                )
            )
    return tags


def _stated_word(who: Person, mine: Role | None) -> str:
    """Where their word is a guess, their stated role as the user chose it, such as "Father or In-Law"."""
    if who.word_confirmed or not who.word:
        return who.word
    if not (who.role_confirmed and who.role):
        return ""
    return who.role.label_for(mine) if mine else Role.RELATIVE.label


def ties_going_out(db: Db, known: Mapping[int, Person]) -> dict[Tie, bool]:
    """Those that the user set, and those between people with confirmed roles. False where still a guess."""
    roles = {person.id: person.role for person in known.values() if person.role_confirmed}

    def follows_from_roles(tie: Tie) -> bool:
        first, second = roles[tie.first], roles[tie.second]
        if tie.kind is TieKind.PARTNER:
            return first in _PARENTS and second in _PARENTS
        return second is Role.CHILD and first in (_PARENTS if tie.kind is TieKind.PARENT else (Role.CHILD,))

    return {
        tie: is_given or follows_from_roles(tie)
        for tie, is_given in people.ties(db).items()
        if (known if is_given else roles).keys() >= {tie.first, tie.second}
    }


def _event_titles(db: Db, found: Iterable[Photo]) -> dict[int, str]:
    """Those in the user's own words. Others tell where the photos were taken, or guess at what they show."""
    titles, withheld = events.titles(db), people.withholding(db)
    sources: dict[int, set[str]] = defaultdict(set)
    for photo in found:
        folders_of_photo = photo.path.parts[len(photo.folder.parts) - 1 : -1]
        sources[photo.event or 0].update(filter(None, (photo.caption, *folders_of_photo)))

    def is_taken_from(title: str, text: str) -> bool:
        """Only a text that may go out counts, since a title can be its harmless-looking start."""
        return set(searchable(title.removesuffix("…")).split()) <= set(
            searchable(text).split()
        ) and not withheld.is_in(text)

    given = corrections.values(db, Correction.OWN_EVENT)
    return {
        event: titles[event]
        for event in titles.keys() & sources.keys()
        if given.get(event) or any(is_taken_from(titles[event], text) for text in sources[event])
    }


def _albums_named(db: Db, query: q.Query) -> list[Album]:
    match query:
        case q.AllOf(parts):
            return [album for part in parts for album in _albums_named(db, part)]
        case q.AlbumTitled(typed):
            fitting = (album for album in albums.read(db) if searchable(typed) in searchable(album.title))
            return sorted(fitting, key=lambda album: len(album.title))
        case q.InAlbum(wanted):
            return [album for album in albums.read(db) if album.id == wanted]
    return []
