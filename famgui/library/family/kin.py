"""The family tree: who is what to whom. Hidden people and pets are in no answer.

This is a door: matching and GEDCOM bring SciPy or parsers, so they load on first use.
"""

from collections.abc import Iterable

from famgui.catalog import corrections, people, words
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.dates import from_seconds, to_year
from famgui.domain.errors import FamguiError
from famgui.domain.kin_words import word_for, wording_of, words_from
from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.people import humans, visible
from famgui.domain.roles import Tie, TieKind
from famgui.domain.tree import FaceSuggestion, Relative, Tree
from famgui.genealogy.tree import family_tree
from famgui.i18n import _
from famgui.i18n.family import family_word


class FamilyView:
    """People and ties as one reading found them."""

    def __init__(self, db: Db) -> None:
        everyone = humans(words.everyone(db))
        self.shown = visible(everyone)
        self.ties, self.household = people.ties(db), people.household(db)
        self.kinship = Kinship(self.ties)
        self.me = next((person.id for person in everyone if person.is_me), None)
        self.wordings = {p.id: wording_of(p.male, p.role, p.wording) for p in everyone}

    def relatives(self, person: int) -> list[Relative]:
        """Parents, partners, siblings, children and friends, each eldest first."""
        kinship, found = self.kinship, []
        groups: list[tuple[str, TieKind, Iterable[int]]] = [
            ("U", TieKind.PARENT, kinship.parents[person]),
            ("P", TieKind.PARTNER, kinship.partners[person]),
            ("X", TieKind.FORMER_PARTNER, kinship.former_partners[person]),
            ("S", TieKind.SIBLING, kinship.siblings(person)),
            ("D", TieKind.PARENT, kinship.children[person]),
            ("", TieKind.FRIEND, kinship.friends[person]),
        ]
        for step, kind, others in groups:
            theirs = (self.shown[other] for other in others if other in self.shown)
            for other in sorted(theirs, key=lambda who: (who.birth_year or 9999, who.id)):
                tie = Tie.between(kind, *((other.id, person) if step == "U" else (person, other.id)))
                is_half = step == "S" and kinship.are_half_siblings(person, other.id)
                word = word_for(KinPath("H" if is_half else step, (other.id,)), self.wordings)
                is_sure = self.ties.get(tie) or (step == "S" and self._share_stated_parent(person, other.id))
                found.append(
                    Relative(
                        other,
                        word if step else family_word("friend", self.wordings[other.id]),
                        is_sure,
                        tie if tie in self.ties else None,
                    )
                )
        return found

    def _share_stated_parent(self, *pair: int) -> bool:
        shared = self.kinship.parents[pair[0]] & self.kinship.parents[pair[1]]
        return any(all(self.ties[Tie(TieKind.PARENT, parent, child)] for child in pair) for parent in shared)

    def tree(self, guest: int | None = None) -> Tree:
        """Around the household in view. The `guest` is drawn even without a tie."""
        return family_tree(self.shown, self.ties, self.household, guest)


class Kin:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def view(self) -> FamilyView:
        with self._catalog.reading() as db:
            return FamilyView(db)

    def kinship(self) -> Kinship:
        return self.view().kinship

    def tree(self) -> Tree:
        return self.view().tree()

    def relatives(self, person: int) -> list[Relative]:
        return self.view().relatives(person)

    def relation(self, person: int, of: int) -> str | None:
        """What `person` is to `of`, such as "cousin"."""
        view = self.view()
        return words_from(view.kinship, of, view.wordings).get(person)

    def suggestions(self) -> list[FaceSuggestion]:
        """Who in the photos seems to be who among those without any, the likeliest first."""
        with self._catalog.reading() as db:
            view = FamilyView(db)
            everyone = view.shown.values()
            if not any(p.cover for p in everyone) or not any(p.name and not p.cover for p in everyone):
                return []
            from famgui.genealogy.face_suggestions import suggest_faces

            ties = {tie: given for tie, given in view.ties.items() if view.shown.keys() >= {*tie[1:]}}
            seen = people.moments_seen(db, view.shown)
            different = corrections.rows(db, Correction.DIFFERENT)
        years = {id_: (to_year(from_seconds(a)), to_year(from_seconds(b))) for id_, (a, b) in seen.items()}
        found = suggest_faces(view.shown, ties, years, different)
        return [FaceSuggestion(view.shown[one], view.shown[other], chance) for one, other, chance in found]

    def gedcom(self) -> bytes:
        from famgui.genealogy.gedcom_export import gedcom

        if not (tree := self.tree()).people:
            raise FamguiError(_("There is no family tree yet. Give someone a family role or a tie first."))
        return gedcom(tree.people, tree.ties).encode()
