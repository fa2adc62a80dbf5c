"""The parts of a search whose meaning depends on what a library holds."""

from famgui.domain import query as q
from famgui.domain.dates import PhotoDate
from famgui.domain.kin_words import KinTerm
from famgui.domain.people import PersonKind
from famgui.domain.roles import Role
from famgui.library.search.tokens import Token

NOTHING = q.AnyOf(())


def written(words: str) -> q.Query:
    """Photos that have the words in a caption, keyword, file name, folder, album or event title."""
    return q.AnyOf((q.Captioned(words), q.AlbumTitled(words), q.EventTitled(words)))


class Meanings:
    """As in an empty library, which is enough to find a text's names. `negated` is true after a "not"."""

    def words(self, tokens: list[Token], negated: bool) -> q.Query:
        """Neighbouring words that are no name, date or keyword."""
        return q.all_of([written(token.text) for token in tokens])

    def title(self, text: Token) -> q.Query:
        """Words that may be a title but also mean something else, so finding no title is no error."""
        return written(text.text)

    def content(self, tokens: list[Token]) -> q.Query:
        return NOTHING

    def like(self, photo: int, token: Token) -> q.Query:
        return NOTHING

    def cameras(self) -> list[str]:
        return []

    def blurry(self) -> q.Query:
        return q.Blurry()

    def knows_place(self, text: str) -> bool:
        return False

    def place(self, name: Token) -> q.Query:
        return NOTHING

    def anywhere(self) -> q.Query:
        return NOTHING

    def me(self, token: Token) -> list[int]:
        return []

    def in_roles(self, roles: tuple[Role, ...]) -> list[int]:
        return []

    def pets(self, kinds: tuple[PersonKind, ...], negated: bool) -> list[int]:
        return []

    def called(self, term: KinTerm, negated: bool) -> list[int]:
        """Those whose own word, as every page shows it, is that one."""
        return []

    def relatives(self, term: KinTerm, of: list[int] | None, negated: bool) -> list[int]:
        """Without `of`, as the family would use the word."""
        return []

    def household_children(self, word: str) -> list[int]:
        """Whom the family calls "the boys" or "the girls"."""
        return []

    def birthday(self, names: list[str], age: int) -> PhotoDate | None:
        """None unless the names mean one person, whose birth date is known."""
        return None

    def check_age(self, person: int, name: Token) -> None:
        """Raises a ParseError unless their birth is known."""

    def describe(self, person: int) -> str:
        """What tells them from a namesake."""
        return ""
