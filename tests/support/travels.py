"""Gives a simulated library's photos positions, as their files would."""

from famgui.catalog import details

LONDON, WESTMINSTER, RICHMOND = (51.508, -0.128), (51.4995, -0.1248), (51.461, -0.303)
MUNICH, ROME, SIENA, FLORENCE = (48.137, 11.575), (41.890, 12.492), (43.318, 11.331), (43.773, 11.256)


def locate(library, positions):
    """`positions` maps photos to a latitude and longitude."""
    with library.catalog.writing() as db:
        sql = "UPDATE files SET latitude = ?, longitude = ?, place = NULL WHERE photo = ?"
        db.executemany(sql, [(*position, photo) for photo, position in positions.items()])
        details.refresh(db, positions)
    library.places.name_positions()


def photos_by_event(library, least):
    """Of the events that have at least that many."""
    events = {}
    for photo in library.browse.photos(library.browse.timeline().ids).values():
        events.setdefault(photo.event, []).append(photo.id)
    return [photos for event, photos in events.items() if event and len(photos) >= least]
