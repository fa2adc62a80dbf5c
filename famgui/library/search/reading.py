"""What a search's words mean in one library, and what the user should be told about that."""

import re
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property

from famgui.catalog import corrections, culling, people, search
from famgui.catalog.corrections import Correction
from famgui.catalog.memo import until_next_write
from famgui.catalog.sql import Db
from famgui.domain import query as q
from famgui.domain.dates import PhotoDate, birthday_of
from famgui.domain.errors import ModelsUnavailable, Refused
from famgui.domain.kin_words import KinTerm, people_called, wording_of
from famgui.domain.kinship import Kinship
from famgui.domain.people import Person, PersonKind, visible
from famgui.domain.roles import Role, Wording
from famgui.domain.text import fold
from famgui.domain.whose import people_meant
from famgui.i18n import _, ngettext
from famgui.i18n.choice import chosen, language
from famgui.library.content.content import ContentSearch
from famgui.library.places import gazetteer
from famgui.library.search.meanings import NOTHING, Meanings, written
from famgui.library.search.names import Names
from famgui.library.search.pets import PET_WORDS
from famgui.library.search.places import PlaceFinder
from famgui.library.search.tokens import SMALL_WORDS, ParseError, Token, as_value, joined

CLOSE_SPELLING = 0.7
MOST_DESCRIPTIONS = 10  # each costs a run of the text network


@until_next_write
def names_in(db: Db) -> Names:
    hidden = corrections.values(db, Correction.HIDDEN).keys()
    listed = {person.id: person.name for person in search.everyone(db).values() if person.name}
    former = [(person, name) for person in hidden for name in people.all_names_of(db, [person])]
    others = [(person.id, name) for person in search.everyone(db).values() for name in person.names[1:]]
    return Names(listed, hidden, others + former)


class LibraryMeanings(Meanings):
    def __init__(self, db: Db, content: ContentSearch) -> None:
        self._db, self._content = db, content
        self.names, self.places = names_in(db), PlaceFinder(db)
        self.notes: dict[str, None] = {}  # each once, in order
        self.repairs: list[tuple[Token, str]] = []  # what might replace some words, if nothing is found
        self._descriptions = 0

    # Words

    def words(self, tokens: list[Token], negated: bool) -> q.Query:
        found, rest = self.places.take_from(tokens)
        significant = [token for token in rest if token.word not in SMALL_WORDS]
        if significant and found:  # either half may find something where both do not
            halves = [token for token in tokens if token not in rest], rest
            self.repairs += [(joined(tokens), joined(half).text) for half in halves]
        if significant or not found:
            found.append(self._described(rest, significant or rest, negated))
        return q.all_of(found)

    def _described(self, tokens: list[Token], significant: list[Token], negated: bool) -> q.Query:
        in_writing = q.all_of([written(token.text) for token in significant])
        first = significant[0]
        whole = joined(tokens[tokens.index(first) :])
        # "not Bob" must not pass for a description once Bob is misspelt or forgotten.
        may_be_name = len(significant) == 1 and first.text[:1].isupper()
        shown = None if negated and may_be_name else self._showing(whole, required=False)
        if len(significant) == 1 and (pets := self.pets(PET_WORDS.get(first.word, ()), negated)):
            return q.AnyOf((*map(q.Shows, pets), in_writing, q.Chosen(tuple(shown or ()))))
        also_archived = q.AllOf((in_writing, q.AnyOf((q.EVERYTHING, q.Archived()))))
        if shown:
            # What someone wrote is surer than what the model sees, and both together are surest.
            titled = dict.fromkeys(search.timeline(self._db, also_archived).ids)
            both = [photo for photo in shown if photo in titled]
            return q.Ranked(tuple(dict.fromkeys([*both, *titled, *shown])))
        if not search.any_match(self._db, also_archived):
            self._check_spelling(significant, negated, searched_content=shown is not None)
        return in_writing

    def _check_spelling(self, tokens: list[Token], negated: bool, searched_content: bool) -> None:
        """For words that match nothing. Refuses a likely typo, which would silently change the result."""
        known = {
            part: name for _id, name in self.names.every_shown for part in (fold(name), *fold(name).split())
        }
        known |= {role.value: role.value for role in Role}
        for token in tokens:
            if search.any_match(self._db, written(token.text)):
                continue
            if close := get_close_matches(fold(token.text), known, 1, CLOSE_SPELLING):
                name = known[close[0]]
                is_like_a_name = token.text[:1].isupper() and not language(chosen()).search.capital_nouns
                if negated or not searched_content or is_like_a_name:
                    raise ParseError(
                        _("Nothing is called “{text}”. Did you mean {name}?"), token, (name,), name=name
                    )
                self.repairs.append((token, name))
            elif negated:
                raise ParseError(
                    _("No photo has “{text}”, so it cannot be left out. Check its spelling."), token
                )
        if not searched_content and not self._content.is_on():
            self.notes[
                _("Search by content is off, so only names, places and written words were searched.")
            ] = None

    # Content

    def content(self, tokens: list[Token]) -> q.Query:
        found, rest = self.places.take_from(tokens[1:])
        return q.all_of([q.Ranked(self._showing(joined([tokens[0], *rest]), required=True) or ()), *found])

    def like(self, photo: int, token: Token) -> q.Query:
        self._check_content(token, required=True)
        if (alike := self._content.like(photo)) is None:
            raise ParseError(_("Photo {text} is not in the library, or has not been looked at yet."), token)
        return q.Ranked(alike)

    def _showing(self, text: Token, required: bool) -> tuple[int, ...] | None:
        """None where content cannot be searched."""
        if not self._check_content(text, required):
            return None
        self._descriptions += 1
        if self._descriptions > MOST_DESCRIPTIONS:
            raise ParseError(
                _("A search can describe at most {limit} things."), text, limit=MOST_DESCRIPTIONS
            )
        try:
            return self._content.showing(text.text)
        except ModelsUnavailable as error:
            if required:
                raise ParseError("{reason}", text, reason=error) from error
            self.notes[str(error)] = None
            return None

    def _check_content(self, token: Token, required: bool) -> bool:
        """Whether any can be searched. Notes how much, unless that is all."""
        if not self._content.is_on():
            if required:
                message = _(
                    "Search by content is off. Turn it on in the File menu, or with: famgui index --content"
                )
                raise ParseError(message, token)
            return False
        done, total = self._content.coverage()
        if done < total:
            message = ngettext(
                "The content of {done:,} of {total:,} photo has been searched. The rest follows.",
                "The content of {done:,} of {total:,} photos has been searched. The rest follows.",
                total,
            )
            self.notes[message.format(done=done, total=total)] = None
        return done > 0

    # Cameras and blur

    def cameras(self) -> list[str]:
        return culling.cameras(self._db)

    def blurry(self) -> q.Query:
        if count := culling.count_unjudged(self._db):
            message = ngettext(
                "{count:,} photo is yet to be checked for blur, by the window or by “index --thorough”.",
                "{count:,} photos are yet to be checked for blur, by the window or by “index --thorough”.",
                count,
            )
            self.notes[message.format(count=count)] = None
        return q.Blurry()

    # Places

    def knows_place(self, text: str) -> bool:
        return bool(self.places.names.called(text)) or gazetteer.is_well_known(text)

    def place(self, name: Token) -> q.Query:
        if found := self.places.visited(name.text) or self.places.district(name.text):
            return found
        if not gazetteer.likeliest(name.text):
            near = self.places.names.beginning(name.text[:3])
            repairs = (as_value(each) for each in get_close_matches(name.text.title(), near, 3))
            raise ParseError(_("No town, region or country is called “{text}”."), name, tuple(repairs))
        return NOTHING

    def anywhere(self) -> q.Query:
        return self.places.anywhere()

    # People

    @cached_property
    def _everyone(self) -> dict[int, Person]:
        return search.everyone(self._db)

    @cached_property
    def _kinship(self) -> Kinship:
        return Kinship(people.ties(self._db))

    @cached_property
    def _wordings(self) -> dict[int, Wording]:
        """A search goes by looks, however unsure they are."""
        return {p.id: wording_of(p.male, p.role, p.wording, sure=0.5) for p in self._everyone.values()}

    def _me(self) -> list[int]:
        return [person.id for person in self._everyone.values() if person.is_me]

    def me(self, token: Token) -> list[int]:
        if not (me := self._me()):
            raise ParseError(
                _("To search with “{text}”, first choose This Is Me for your own portrait."), token
            )
        return me

    def in_roles(self, roles: tuple[Role, ...]) -> list[int]:
        return list(visible(who for who in self._everyone.values() if who.role in roles))

    def pets(self, kinds: tuple[PersonKind, ...], negated: bool) -> list[int]:
        everyone = self._everyone.values() if kinds else ()
        return [who.id for who in everyone if who.kind in kinds and (negated or not who.hidden)]

    def called(self, term: KinTerm, negated: bool) -> list[int]:
        return [
            who.id
            for who in self._everyone.values()
            if re.fullmatch(term.pattern, who.kin_steps)
            and term.wording in (None, self._wordings[who.id])
            and (negated or not who.hidden)
        ]

    def relatives(self, term: KinTerm, of: list[int] | None, negated: bool) -> list[int]:
        def called_by(speakers: list[int]) -> set[int]:
            return set().union(
                *(people_called(self._kinship, each, term, self._wordings) for each in speakers)
            )

        if of is not None:
            found = called_by(of)
        elif not (found := set(self.called(term, negated))) and not self._me():
            # Nobody is shown as "Brother" or "Wife" then, but the children and the parents would say so.
            children, parents = self.in_roles((Role.CHILD,)), self.in_roles((Role.FATHER, Role.MOTHER))
            found = called_by(children) or called_by(parents)
        return sorted(person for person in found if negated or person not in self.names.hidden)

    def household_children(self, word: str) -> list[int]:
        wording = Wording.MASCULINE if word == "boys" else Wording.FEMININE
        return [child for child in self.in_roles((Role.CHILD,)) if self._wordings[child] is wording]

    def birthday(self, names: list[str], age: int) -> PhotoDate | None:
        with suppress(Refused):
            return birthday_of(people_meant(names, self._everyone.values()), age)
        return None

    def check_age(self, person: int, name: Token) -> None:
        if person in self._everyone and (who := self._everyone[person]).birth_year is None:
            raise ParseError(
                _("The birth date of {name} is not known. Set it, and search again."), name, name=who.label
            )

    def describe(self, person: int) -> str:
        who = self._everyone[person]
        born = who.birth_given and _("born {year}").format(year=who.birth_given[:4])
        photos = ngettext("{count} photo", "{count} photos", who.photos).format(count=who.photos)
        return ", ".join(filter(None, (who.word, born, photos)))
