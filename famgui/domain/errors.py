"""Failures that a user can understand. Their text is shown as it stands."""


class FamguiError(Exception):
    """Says what went wrong and, where possible, what to do."""

    def __str__(self) -> str:
        """The message itself, and not a plain copy, so that it can be stored without its language."""
        return self.args[0] if len(self.args) == 1 and isinstance(self.args[0], str) else super().__str__()


class UnreadableFile(FamguiError):
    """One file cannot be used. The text is the reason, without the path."""


class ModelsUnavailable(FamguiError):
    """The full face models could not be downloaded, found or verified."""


class Refused(FamguiError):
    """A correction that cannot hold, such as being one's own ancestor."""


class QueryError(FamguiError):
    """A search that cannot be read. `start` and `end` mark the characters at fault."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start, self.end = start, end


class NameTaken(Refused):
    """Someone else has that name. `person` is who, so that a merge can be offered."""

    def __init__(self, message: str, person: int) -> None:
        super().__init__(message)
        self.person = person


class NotAllMoved(FamguiError):
    """A deletion was undone or redone, but not every file is where it should be."""


class StorageError(FamguiError):
    """The library cannot be read or written."""


class DamagedLibrary(StorageError):
    """The catalogue is not a sound database."""


class DamagedBackup(FamguiError):
    """A file that cannot be restored from."""


class NobodyFound(FamguiError):
    """No person has that name or id."""
