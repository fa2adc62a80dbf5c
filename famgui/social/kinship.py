"""The former home of the kinship rules, for callers that have yet to move to `domain.kinship`."""

from collections.abc import Iterable, Mapping

from famgui.domain.kin_words import wording_of, words_from
from famgui.domain.kinship import Kinship, contradiction, objection
from famgui.domain.roles import Role, Tie, Wording
from famgui.i18n import _

__all__ = ["contradiction", "kin_words", "objection"]


def kin_words(
    ties: Iterable[Tie],
    roles: Mapping[int, Role | None],
    me: int,
    leaning: Mapping[int, float],
    chosen: Mapping[int, Wording] | None = None,
) -> dict[int, str]:
    wordings = {
        who: wording_of(leaning.get(who), role, (chosen or {}).get(who)) for who, role in roles.items()
    }
    words = words_from(Kinship(ties), me, wordings)
    return {who: _("your {relative}").format(relative=word) for who, word in words.items()} | {me: _("you")}
