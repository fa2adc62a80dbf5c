"""Two libraries that exchange family files, for tests and benchmarks."""

from famgui.catalog import exchange
from famgui.domain.family_file import Reach
from famgui.domain.relatives import Choices
from famgui.library.family_file import codec
from famgui.library.family_file.describing import describe
from famgui.library.family_file.merging import Incoming, Merging, merge
from famgui.library.family_file.statements import note_sent


def send(library, photos=None):
    """The family file of a share, without the pictures."""
    with library.catalog.writing(visible=False) as db:
        family = describe(db, photos or exchange.all_photos(db), Reach.RELATIVES)
        note_sent(db, family)
        return codec.encode(db, family)


def take(library, data):
    with Merging(library.catalog).step() as step:
        arrival = merge(step.db, Incoming(codec.decode(step.db, data)), Choices())
        step.done("Receive")
    return arrival
