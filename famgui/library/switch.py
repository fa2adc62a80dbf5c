"""A feature that is off until the user turns it on, since it needs a large download."""

import os
from pathlib import Path

from famgui.catalog import meta
from famgui.catalog.database import Catalog
from famgui.catalog.meta import Key
from famgui.vision.download import ModelSet, download_folder, obtain_models


class Switch:
    def __init__(self, catalog: Catalog, models: ModelSet, choice: Key, folder: Key) -> None:
        """The keys are where the user's choice and the folder that they chose are kept."""
        self._catalog, self.models, self._choice_key, self._folder_key = catalog, models, choice, folder

    def choice(self) -> bool | None:
        """Whether it is on, or None until the user has said."""
        with self._catalog.reading() as db:
            chosen = meta.get(db, self._choice_key, None)
        return None if chosen is None else bool(chosen)

    def is_on(self) -> bool:
        return bool(self.choice())

    def switch(self, on: bool, folder: Path | None = None) -> None:
        """The next scan acts on it. `folder` holds the models, and is kept for as long as it does."""
        if folder:
            folder = obtain_models(folder.expanduser().resolve(), models=self.models)
        elif (earlier := self.chosen_folder()) == self.model_folder():
            folder = earlier
        with self._catalog.writing() as db:
            meta.put(db, self._choice_key, int(on))
            meta.put(db, self._folder_key, folder and os.fsencode(folder))

    def chosen_folder(self) -> Path | None:
        return self._stored_folder(self._folder_key)

    def _stored_folder(self, key: Key) -> Path | None:
        with self._catalog.reading() as db:
            stored = meta.get(db, key)
        return Path(os.fsdecode(stored)) if stored else None

    def model_folder(self) -> Path | None:
        """The chosen one, the face models' or that of a download: the first with files of the right sizes."""
        folders = filter(
            None, (self.chosen_folder(), self._stored_folder(Key.MODELS_FOLDER), download_folder())
        )
        return next((it for it in folders if all(file.seems_in(it) for file in self.models.files)), None)

    def coverage(self) -> tuple[int, int]:
        """How many photos have been analysed, and how many there are to analyse."""
        raise NotImplementedError
