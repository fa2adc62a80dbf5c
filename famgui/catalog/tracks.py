"""Where the faces of a video are over time."""

from famgui.catalog.sql import Db


def paths(db: Db, photo: int) -> dict[int, bytes]:
    """Each face's packed path, without the turns that the user gave the video."""
    return dict(db.execute("SELECT id, path FROM faces WHERE photo = ? AND path IS NOT NULL", (photo,)))
