"""A table's columns and references as SQLite reports them, so that no other code lists them again."""

from typing import NamedTuple

from famgui.catalog.sql import Db, marks

# Types of columns that refer to these.
FOLDER, PHOTO, FACE, PERSON = (
    f"INTEGER NOT NULL REFERENCES {parent} ON DELETE CASCADE"
    for parent in ("folders", "photos", "faces", "people")
)
MAYBE_FACE, MAYBE_PERSON = (column.replace(" NOT NULL", "") for column in (FACE, PERSON))


class Table(NamedTuple):
    name: str
    types: dict[str, str]  # column: type, in the table's order
    keys: list[str]
    parents: dict[str, str]  # column: the table whose id it holds

    @property
    def columns(self) -> list[str]:
        return list(self.types)

    @property
    def subject(self) -> str:
        """The column of what a row is about."""
        return self.columns[0]

    @property
    def about(self) -> str | None:
        """The table of the subject."""
        return self.parents.get(self.subject)

    @property
    def on_conflict(self) -> str:
        """Makes an insert replace the row. REPLACE would skip the journal's triggers."""
        others = [f"{name} = excluded.{name}" for name in self.columns if name not in self.keys]
        return f"ON CONFLICT DO UPDATE SET {', '.join(others)}" if others else "ON CONFLICT DO NOTHING"

    @property
    def upsert(self) -> str:
        return f"INSERT INTO {self.name} VALUES ({marks(len(self.types))}) {self.on_conflict}"

    def referring_to(self, parent: str) -> list[str]:
        return [name for name, table in self.parents.items() if table == parent]


_known: dict[str, Table] = {}


def table(db: Db, name: str) -> Table:
    if name not in _known:
        columns = db.execute("SELECT name, type, pk FROM pragma_table_info(?)", (name,)).fetchall()
        parents = dict(db.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', (name,)))
        keys = [column for column, _type, is_key in columns if is_key]
        _known[name] = Table(name, {column: kind for column, kind, _key in columns}, keys, parents)
    return _known[name]
