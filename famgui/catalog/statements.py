"""What the user and the files' tags state about some photos, to see whether one could stand for another."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from famgui.catalog import corrections, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import LIST, Db, listed
from famgui.catalog.tables import table
from famgui.domain.text import fold

# Where two versions are in one album, either's place in it will do.
_MAY_DIFFER = {Correction.ALBUM_PHOTO}


class Statements:
    def __init__(self, db: Db, photos: Collection[int]) -> None:
        self._values: dict[int, dict[tuple, tuple]] = defaultdict(dict)  # photo: (kind, further key): value
        for kind in set(stacks.shared_kinds(db, "photos")) - _MAY_DIFFER:
            keys = len(table(db, kind).keys)
            for row in corrections.rows(db, kind, photos):
                self._values[row[0]][kind, *row[1:keys]] = row[keys:]
        self._chosen = corrections.values(db, Correction.BEST_VERSION, photos).keys()
        self._unstacked = corrections.values(db, Correction.UNSTACKED, photos).keys()
        for photo in self._chosen:
            self._values[photo][Correction.BEST_VERSION,] = (photo,)

        sql = f"SELECT photo, caption FROM files WHERE photo IN {LIST} AND caption NOTNULL"
        self._file_captions: dict[int, set[str]] = defaultdict(set)
        for photo, caption in db.execute(sql, (listed(photos),)):
            self._file_captions[photo].add(fold(caption))

        def of_faces(sql: str) -> list[tuple]:
            faces = f"SELECT id FROM faces WHERE photo IN {LIST} AND state != 'lost'"
            return db.execute(f"SELECT * FROM ({sql}) WHERE face IN ({faces})", (listed(photos),)).fetchall()

        # Who or what each face is. A held face may be all that ties a name to the photos.
        labels = "SELECT face, coalesce(person, label) FROM face_labels WHERE label"
        self._labelled = dict(of_faces(f"{labels} != '{Label.HELD}'"))
        self._labelled |= of_faces("SELECT id AS face, state FROM faces WHERE state = 'forgotten'")
        self._held = dict(of_faces(f"{labels} = '{Label.HELD}' AND person IN (SELECT person FROM names)"))
        self._tagged = dict(of_faces("SELECT face, person FROM tags JOIN aliases a ON a.id = alias"))
        self._rejected = set(of_faces("SELECT face, person FROM rejections"))

    def is_chosen(self, photo: int) -> bool:
        """As the best version."""
        return photo in self._chosen and photo not in self._unstacked

    def name_any(self, faces: Iterable[int]) -> bool:
        return any(isinstance(self._labelled.get(face, self._tagged.get(face)), int) for face in faces)

    def differ(self, ours: list[int], theirs: list[int], twins: Iterable[tuple[int, int]]) -> bool:
        """Whether one stack of them all would have to drop or overrule something."""
        if self._captions_differ(ours, theirs):
            return True
        values = [(self._values[one], self._values[other]) for one in ours for other in theirs]
        return any(
            one[key] != other[key] for one, other in values for key in one.keys() & other.keys()
        ) or any(self._faces_differ(*pair) for pair in twins)

    def _captions_differ(self, *parts: list[int]) -> bool:
        """Those in their files. A caption that the user gave overrules them all."""
        if any((Correction.CAPTION,) in self._values[photo] for part in parts for photo in part):
            return False
        ours, theirs = ({each for photo in part for each in self._file_captions[photo]} for part in parts)
        return bool(ours and theirs and ours != theirs)

    def _faces_differ(self, *twins: int) -> bool:
        """A label overrules a tag in the other version, as it does one in its own."""
        labelled = {self._labelled[face] for face in twins if face in self._labelled}
        tagged = {self._tagged[face] for face in twins if face in self._tagged}
        held = {self._held[face] for face in twins if face in self._held}
        stated = (labelled or tagged) | held
        return len(stated) > 1 or any((face, who) in self._rejected for face in twins for who in labelled)
