"""What a photo is mainly of, in one word, as search by content sees it."""

from enum import IntEnum

from famgui.i18n import _


class Topic(IntEnum):
    """The numbers are stored."""

    NONE = 0
    DOCUMENT = 1  # also screenshots, receipts and whiteboards
    BIRTHDAY = 2
    WEDDING = 3
    CHRISTMAS = 4
    HALLOWEEN = 5
    GRADUATION = 6
    BEACH = 7
    SNOW = 8
    HIKING = 9
    CAMPING = 10
    SWIMMING = 11
    FOOTBALL = 12
    PLAYGROUND = 13
    ZOO = 14
    CONCERT = 15
    FIREWORKS = 16
    PICNIC = 17
    BOATING = 18
    FUNFAIR = 19
    PARADE = 20

    @property
    def label(self) -> str:
        return {
            Topic.NONE: "",
            Topic.DOCUMENT: _("Documents"),
            Topic.BIRTHDAY: _("Birthday"),
            Topic.WEDDING: _("Wedding"),
            Topic.CHRISTMAS: _("Christmas"),
            Topic.HALLOWEEN: _("Halloween"),
            Topic.GRADUATION: _("Graduation"),
            Topic.BEACH: _("Beach"),
            Topic.SNOW: _("Snow"),
            Topic.HIKING: _("Hiking"),
            Topic.CAMPING: _("Camping"),
            Topic.SWIMMING: _("Swimming"),
            Topic.FOOTBALL: _("Football"),
            Topic.PLAYGROUND: _("Playground"),
            Topic.ZOO: _("Zoo"),
            Topic.CONCERT: _("Concert"),
            Topic.FIREWORKS: _("Fireworks"),
            Topic.PICNIC: _("Picnic"),
            Topic.BOATING: _("Boating"),
            Topic.FUNFAIR: _("Funfair"),
            Topic.PARADE: _("Parade"),
        }[self]
