"""Events, the graph and who comes to what. Hidden people are in none of them, and pets come to nothing.

This is a door: SciPy and NetworkX take longer to import than most commands run, so they load on first use.
"""

import json
import os
import threading
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from famgui.catalog import changes, circles, content_analysis, events, meta, people, social, words
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.errors import FamguiError
from famgui.domain.people import Face, visible
from famgui.domain.query import AllOf, Between, Chosen, Query, Shows
from famgui.domain.reports import Change
from famgui.domain.social import Basis, EventCard, Graph, LikelyGuest, Point, Predictor, Years
from famgui.i18n import _, english
from famgui.library.browse.browse import Browse
from famgui.social import titles

if TYPE_CHECKING:
    from famgui.social.model import SocialModel
    from famgui.social.presence import Presence


def _sureness(face: Face) -> tuple[bool, float, int]:
    return face.confirmed, face.confidence, face.id


class Social:
    def __init__(self, catalog: Catalog, browse: Browse) -> None:
        self._catalog, self._browse = catalog, browse
        self._lock = threading.Lock()
        self._latest: dict[bool, tuple[int, SocialModel]] = {}  # by whether it has pets
        self._presence: dict[bool, tuple[object, Presence]] = {}

    # The graph

    def graph(
        self, basis: Basis = Basis.PHOTOS, years: Years | None = None, most: int | None = None
    ) -> Graph:
        return self._model(with_pets=True).graph(basis, years, most)

    def arrange(self, graph: Graph, fixed: Mapping[int, Point]) -> dict[int, Point]:
        """A point for each of its people. Those in `fixed` keep theirs, unless many are new."""
        return self._model(with_pets=True).arrange(graph, fixed)

    def shared(self, first: int, second: int, basis: Basis, years: Years | None = None) -> Query:
        """The photos behind a line: those with both people, or with either at an event that they share."""
        if basis is Basis.EVENTS:
            return Chosen(self._model(with_pets=True).at_shared_events(first, second, years))
        dates = [Between(datetime(years[0], 1, 1), datetime.max.replace(year=years[1]))] if years else []
        return AllOf((Shows(first), Shows(second), *dates))

    def faces_behind(self, query: Query, person: int) -> list[Face]:
        """That person's faces in those photos, least sure first."""
        browse = self._browse
        theirs = (face for face in browse.faces_in(browse.timeline(query).ids) if face.person == person)
        return sorted(theirs, key=_sureness)

    def least_sure_behind(self, query: Query, pair: Collection[int], most: int) -> list[list[Face]]:
        """For each of the least sure of those photos, one face of each of the two who is in it."""
        browse = self._browse
        theirs = (face for face in browse.faces_in(browse.timeline(query).ids) if face.person in pair)
        photos: dict[int, dict[int | None, Face]] = {}
        for face in sorted(theirs, key=_sureness):
            photos.setdefault(face.photo, {}).setdefault(face.person, face)
        return [[faces[who] for who in pair if who in faces] for faces in islice(photos.values(), most)]

    # Events

    def events(self) -> list[EventCard]:
        """Newest first, undated last."""
        with self._catalog.reading() as db:
            found, covers, seen = events.read(db), social.covers(db), people.at_events(db)
        return [
            EventCard(event, covers[event.id], tuple(seen.get(event.id, ())))
            for event in found
            if event.id in covers
        ]

    def predict(
        self, text: str, guests: Collection[int] = (), method: Predictor = Predictor.DEFAULT, most: int = 10
    ) -> list[LikelyGuest]:
        """Who else is likely at an event so described, likeliest first."""
        if method.needs_guest and not guests:
            raise FamguiError(_("The method {method} needs one known guest.").format(method=method))
        return self._model().predict(titles.with_english(text), guests, method, most)

    def also_there(self, event: int) -> list[LikelyGuest]:
        """Who was probably there without being in a photo, as whoever held the camera."""
        return self._model().also_there(event)

    def likely_in(self, photo: int) -> dict[int, float]:
        """From 0 to 1, how well each person would fit as one more face. Those left out score 0."""
        return self._model().likely_in(photo)

    # Files

    def node_link(self, graph: Graph) -> dict[str, Any]:
        from famgui.social.formats import node_link

        return node_link(graph)

    def graphml(self, graph: Graph) -> bytes:
        from famgui.social.formats import graphml

        return graphml(graph).encode()

    def save(self, path: Path, content: bytes, replace: bool = False) -> None:
        """A file that is there stays unless the user asked to `replace` it, and a photo stays even then."""
        with self._catalog.reading() as db:
            if social.is_original(db, path.resolve()):
                raise FamguiError(_("{path} is one of your photos. Choose another name.").format(path=path))
        try:
            with path.open("wb" if replace else "xb") as file:
                file.write(content)
        except FileExistsError as error:
            raise FamguiError(_("{path} already exists. Choose another name.").format(path=path)) from error
        except OSError as error:
            message = _("Cannot write {path}: {reason}.").format(path=path, reason=error.strerror)
            raise FamguiError(message) from error

    def _model(self, with_pets: bool = False) -> "SocialModel":
        """Built again after any change to the library."""
        from famgui.social.model import SocialModel

        with self._lock, self._catalog.reading() as db:
            stamp, pets = meta.get(db, meta.Key.WRITES), people.pets(db)
            with_pets &= bool(pets)
            if with_pets not in self._latest or self._latest[with_pets][0] != stamp:
                presence, event_titles = self._who_was_where(db, with_pets), events.titles(db)
                seen = visible(
                    who for who in words.everyone(db) if who.photos and (with_pets or not who.is_pet)
                )
                texts = partial(self._texts, presence, event_titles)
                names_hidden = people.withholding(db).is_in
                model = SocialModel(
                    presence, seen, self._browse.ties(), event_titles, texts, circles.read(db), names_hidden
                )
                self._latest[with_pets] = stamp, model
            return self._latest[with_pets][1]

    def _who_was_where(self, db: Db, with_pets: bool) -> "Presence":
        """The slow part of the model, which a new name, role or tie leaves as it is."""
        from famgui.social.presence import Presence

        now, left_out = changes.stamps(db), {} if with_pets else people.pets(db)
        stamps = [now[part] for part in (Change.FACES, Change.PHOTOS, Change.EVENTS)], left_out
        if with_pets not in self._presence or self._presence[with_pets][0] != stamps:
            seen = [row for row in people.appearances(db) if row[1] not in left_out]
            self._presence[with_pets] = stamps, Presence.of_library(social.photo_events(db), seen)
        return self._presence[with_pets][1]

    def _texts(self, presence: "Presence", event_titles: Mapping[int, str]) -> list[str]:
        """The words of each photo: its event, folder, caption, keywords, topic and day."""
        with self._catalog.reading() as db:
            written, topics = social.photo_words(db), content_analysis.topics(db)
            moments = {photo: moment for photo, _event, moment in social.photo_events(db)}
        folder_words = cache(lambda stored: titles.folder_title(titles.naming_folder(os.fsdecode(stored))))
        keyword_words = cache(lambda stored: " ".join(json.loads(stored or "[]")))
        topic_words = cache(lambda topic: topic and english(topic.label))
        texts = []
        for photo, event in zip(
            presence.photos.tolist(), presence.events[presence.event_of].tolist(), strict=True
        ):
            moment = moments.get(photo)
            directory, caption, keywords = written.get(photo, (b"", None, None))
            parts = (
                english(event_titles.get(event, "")),
                folder_words(directory),
                caption,
                keyword_words(keywords),
            )
            texts.append(
                " ".join(
                    filter(None, (*parts, topic_words(topics.get(photo)), titles.calendar_words(moment)))
                )
            )
        return texts
