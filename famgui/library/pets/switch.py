"""Whether scans look for pets. Those that the user marks, or that files name, are there either way."""

from famgui.catalog.database import Catalog
from famgui.catalog.meta import Key
from famgui.library.switch import Switch
from famgui.vision.download import PET_MODELS


class Pets(Switch):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog, PET_MODELS, Key.PETS, Key.PETS_FOLDER)

    def coverage(self) -> tuple[int, int]:
        from famgui.catalog import pets  # door: NumPy

        with self._catalog.reading() as db:
            return pets.coverage(db)
