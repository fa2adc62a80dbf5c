"""All that a user's corrections amount to, in plain values that any version of famgui can give."""


def snapshot(library):
    browse = library.browse
    ids = browse.timeline().ids
    everyone = browse.people(hidden=True)
    return {
        "people": sorted(
            [
                who.id,
                who.name or "",
                who.role if who.role_confirmed else "?",
                who.birth_given,
                who.hidden,
                who.is_me,
            ]
            for who in everyone
            if who.name or who.role_confirmed or who.birth_given or who.hidden or who.is_me
        ),
        "ties": [list(tie) for tie, given in browse.ties().items() if given],
        "faces": [
            [face.id, face.person, face.confirmed, face.stranger] for face in browse.faces_in(ids, True)
        ],
        "photos": [
            [photo.id, str(photo.taken), photo.turns, photo.favourite, photo.caption]
            for photo in sorted(browse.photos(ids).values(), key=lambda photo: photo.id)
        ],
        "events": [[event.title, event.photos] for event in browse.events() if event.id < 0],
        "searches": library.search.saved(),
    }
