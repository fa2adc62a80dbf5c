"""Commands that list what the library holds."""

from collections import defaultdict
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    QueryArgument,
    opened,
    print_json,
    print_table,
    query_from,
    say,
)
from famgui.cli.review import review
from famgui.domain.dates import Precision
from famgui.domain.people import FaceReason, Person
from famgui.domain.photos import Photo
from famgui.domain.query import EVERYTHING, Query, Shows
from famgui.i18n import _
from famgui.library.browse.browse import Browse

HiddenOption = Annotated[bool, Option("--hidden", help="Include hidden people.")]
_LISTED_PRECISION = {Precision.ABOUT: Precision.YEAR, Precision.SEASON: Precision.YEAR}


def _born(person: Person) -> str:
    return person.birth_given or (f"{int(person.birth_year)}?" if person.birth_year else "")


def _with_versions(browse: Browse, query: Query, oldest_first: bool = False) -> list[int]:
    """Each matching photo, followed by the lesser versions of its shot."""
    timeline = browse.timeline(query)
    ids = (timeline.from_the_start() if oldest_first else timeline).ids
    stacks = browse.versions(ids)
    return [version for photo in ids for version in stacks.get(photo, ())]


def _taken(photo: Photo) -> str | None:
    if photo.taken and photo.precision is Precision.SECOND:
        return photo.taken.isoformat(" ", "minutes")
    if photo.date:
        return photo.date.text
    return f"{photo.estimated_year}?" if photo.estimated_year else None


def _people_json(everyone: list[Person]) -> list[dict[str, object]]:
    """Gender is only ever evidence, and never listed."""
    return [
        {key: value for key, value in vars(person).items() if key not in ("male", "kin_steps")}
        | {"other_names": [other._asdict() for other in person.other_names]}
        for person in everyone
    ]


def print_people(everyone: list[Person], as_json: bool = False) -> None:
    if as_json:
        print_json(_people_json(everyone))
        return
    rows = ((who.id, who.name, who.word_text, _born(who), who.photos, who.role_reason) for who in everyone)
    print_table((_("Id"), _("Name"), _("Role"), _("Born"), _("Photos"), _("Why")), rows)


def people(library: LibraryOption = None, as_json: JsonOption = False, hidden: HiddenOption = False) -> None:
    """List the people, the family first."""
    with opened(library) as open_library:
        everyone = open_library.browse.people(hidden)
    print_people(everyone, as_json)


def faces(
    person: Annotated[str | None, Argument(help="Only this person's.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
    hidden: HiddenOption = False,
) -> None:
    """List the faces in every file."""
    with opened(library) as open_library:
        browse = open_library.browse
        only = browse.find_person(person).id if person else None
        ids = _with_versions(browse, Shows(only) if only else EVERYTHING)
        everyone, in_photo = {who.id: who for who in browse.people(hidden=True)}, defaultdict(list)
        for face in browse.faces_in(ids, hidden or bool(only)):
            if only in (None, face.person):
                in_photo[face.photo].append((face, everyone.get(face.person or 0)))
        rows = [(file.path, *each) for file in browse.files(ids) for each in in_photo[file.photo]]
    if not as_json:
        print_table(
            (_("Id"), _("Person"), _("Name"), _("Role"), _("Sure"), _("Box"), _("Photo")),
            (
                (
                    face.id,
                    face.person,
                    who and who.name,
                    who and who.word_text,
                    _("yes") if face.confirmed else who and f"{face.confidence:.0%}",
                    " ".join(f"{side:.2f}" for side in face.box),
                    path,
                )
                for path, face, who in rows
            ),
        )
        return
    reasons = {reason: reason.text for reason in FaceReason}
    print_json(
        [
            {
                "id": face.id,
                "photo": str(path),
                "box": [round(side, 5) for side in face.box],
                "person": face.person,
                "name": who and who.name,
                "role": who and who.role,
                "kind": who.kind if who else face.kind,
                "confirmed": face.confirmed,
                "confidence": 1.0 if face.confirmed else round(face.confidence, 3),
                "reason": reasons[face.reason],
                "stranger": face.stranger,
                "time": face.time,
                "start": face.start,
                "end": face.end,
            }
            for path, face, who in rows
        ]
    )


def photos(
    query: QueryArgument = None,
    oldest_first: Annotated[bool, Option("--oldest-first", help="List them the other way round.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the files that match a search, or all of them, newest first."""
    with opened(library) as open_library:
        browse = open_library.browse
        ids = _with_versions(browse, query_from(open_library, query), oldest_first)
        found, present = browse.photos(ids), browse.present(ids)
        where = open_library.places.of(ids) if as_json else {}
        rank = {photo: at for at, photo in enumerate(ids)}
        files = sorted(browse.files(ids), key=lambda file: rank[file.photo])
        rows = [(file, found[file.photo]) for file in files if file.photo in found]
        labels = {who.id: who.label for who in browse.people()}
    if not as_json and not rows:
        say(_("No photos match."))
        return
    if not as_json:
        print_table(
            (_("Id"), _("Taken"), _("People"), _("Path")),
            (
                (
                    photo.id,
                    _taken(photo),
                    ", ".join(labels.get(person, "") for person in present[photo.id]),
                    (_("{path} (offline)") if file.offline else "{path}").format(path=photo.named(file.path)),
                )
                for file, photo in rows
            ),
        )
        return
    print_json(
        [
            {
                "id": photo.id,
                "path": str(file.path),
                "width": photo.width,
                "height": photo.height,
                "taken": photo.taken and photo.taken.isoformat(timespec="seconds"),
                "people": present[photo.id],
                "title": photo.title,
                "original_name": photo.original_name,
                "caption": photo.caption,
                "keywords": photo.keywords,
                "rating": photo.rating,
                "favourite": photo.favourite,
                "event": photo.event,
                "offline": file.offline,
                "kind": photo.kind,
                "seconds": photo.seconds,
                "stack": photo.stack,
                "best": photo.stack == photo.id,
                "precision": photo.taken and _LISTED_PRECISION.get(photo.precision, photo.precision),
                "date": photo.date and photo.date.text,
                "estimated_year": photo.estimated_year,
                "place": where[photo.id].place.label if photo.id in where else None,
                "place_guessed": photo.id in where and where[photo.id].guessed,
                "archived": photo.archived,
                "crop": photo.edit.box if photo.edit.crops else None,
                "angle": photo.edit.angle,
                "enhance": photo.edit.strength,
                "sheet": photo.sheet,
                "corners": photo.corners or None,
            }
            for file, photo in rows
        ]
    )


def folders(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the photo folders."""
    with opened(library) as open_library:
        found = open_library.browse.folders()
    if as_json:
        print_json([vars(folder) for folder in found])
    else:
        rows = ((each.photos, each.left_out, _("offline") * each.offline, each.path) for each in found)
        print_table((_("Photos"), _("Left out"), _("State"), _("Folder")), rows)


def problems(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the files that could not be read in full, with the reasons."""
    with opened(library) as open_library:
        found = open_library.browse.problems()
    if as_json:
        print_json([problem._asdict() for problem in found])
    else:
        rows = ((each.path, _("yes") * each.skipped, each.reason) for each in found)
        print_table((_("Path"), _("Skipped"), _("Reason")), rows)


def searches(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the saved searches."""
    with opened(library) as open_library:
        saved = open_library.search.saved()
    if as_json:
        print_json([{"title": title, "query": text} for title, text in saved.items()])
    else:
        print_table((_("Title"), _("Search")), saved.items())


COMMANDS = (people, faces, photos, review, folders, problems, searches)
