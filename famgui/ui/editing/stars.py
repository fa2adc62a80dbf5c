"""Star ratings, each on the key of its number."""

from functools import partial

from famgui.domain.photos import ALL_STARS
from famgui.i18n import _, ngettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.photos import any_photo


def stars_text(stars: int) -> str:
    return ngettext("{count} Star", "{count} Stars", stars).format(count=stars) if stars else _("No Stars")


def _rate(stars: int, target: Target) -> None:
    rate = partial(target.library.correct.rate, stars=stars)
    text = ngettext("Rated {count} star", "Rated {count} stars", stars).format(count=stars)
    target.correct_photos(rate, text if stars else _("Stars removed"))


RATINGS = tuple(
    Command(
        f"stars_{stars}",
        stars_text(stars),
        partial(_rate, stars),
        any_photo,
        "star" if stars else "star-off-outline",
        str(stars),
    )
    for stars in range(ALL_STARS + 1)
)
