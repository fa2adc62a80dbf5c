"""Takes a catalogue or backup of format 2 to format 3."""

from famgui.catalog.sql import Db, run_script

_CHANGES = """
"""


def upgrade(db: Db) -> None:
    run_script(db, _CHANGES)
