"""Corrections. Each is one undoable step, and shows at once; inference works out the rest afterwards."""

from famgui.library.correct.albums import AlbumCorrections
from famgui.library.correct.circles import CircleCorrections
from famgui.library.correct.edits import EditCorrections
from famgui.library.correct.events import EventCorrections
from famgui.library.correct.faces import FaceCorrections
from famgui.library.correct.merging import Merging
from famgui.library.correct.names import NameCorrections
from famgui.library.correct.people import PersonCorrections
from famgui.library.correct.pets import PetCorrections
from famgui.library.correct.photos import PhotoCorrections
from famgui.library.correct.places import PlaceCorrections
from famgui.library.correct.prints import PrintCorrections
from famgui.library.correct.sheets import SheetCorrections
from famgui.library.correct.tree import TreeCorrections


class Corrections(
    PersonCorrections,
    PetCorrections,
    NameCorrections,
    CircleCorrections,
    Merging,
    FaceCorrections,
    SheetCorrections,
    PhotoCorrections,
    EditCorrections,
    PrintCorrections,
    EventCorrections,
    AlbumCorrections,
    TreeCorrections,
    PlaceCorrections,
):
    pass
