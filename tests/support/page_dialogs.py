"""The dialogs that no command or menu opens, for the walk in the pseudo-language."""

from pathlib import Path

from famgui.domain import query as q
from famgui.domain.duplicates import Copy, DuplicateSet
from famgui.domain.relatives import Replacement
from famgui.ui.duplicates import compare as duplicates
from famgui.ui.duplicates.dialog import KeepBestDialog
from famgui.ui.editing import erasing
from famgui.ui.editing.birth import DeathDialog
from famgui.ui.editing.following import FollowersDialog
from famgui.ui.editing.related import RelatedDialog
from famgui.ui.editing.versions import VersionsDialog
from famgui.ui.events.dialogs import CoverDialog, RenameDialog, SplitEventDialog
from famgui.ui.export.guesses import GuessesDialog
from famgui.ui.photos.page import SaveSearchDialog
from famgui.ui.relatives.receiving import ReceiveDialog
from famgui.ui.shell.backups import OtherBackupDialog
from famgui.ui.shell.errors import ErrorDialog
from famgui.ui.tree.dialogs import AddPersonDialog, MatchDialog
from famgui.ui.viewer import compare as culling
from famgui.ui.viewer.programs import ProgramDialog


def page_dialogs(window):
    """Yields each, or None for one that has opened itself."""
    session, library = window.session, window.session.library
    at, (first, second, *_others) = (session, window), session.state.visible.values()
    ids = library.search.find(f"#{first.id}").ids[:2]
    photos, card = list(library.browse.photos(ids).values()), library.social.events()[0]
    faces = [face.id for face in library.browse.faces_in(ids)]
    copies = (Copy(each.id, each.id, each.path, 9000, 400, 300, False, ids[0]) for each in photos)
    sets = library.duplicates.sets(False, set())[:1] or [DuplicateSet(ids[0], tuple(copies))]
    library.correct.name(first.id, "zzz")
    shared = library.folder / "zzz.famshare"
    library.relatives.share(q.Chosen(tuple(ids)), shared, None)

    yield DeathDialog(*at, first)
    yield RelatedDialog(*at, first, second)
    yield FollowersDialog(*at, faces[0], "zzz", faces[1:], print)
    yield VersionsDialog(*at, ids[0])
    yield erasing.forget(*at, first)
    yield erasing.remove_folder(*at, library.browse.folders()[0])
    yield AddPersonDialog(*at, print)
    yield MatchDialog(*at)
    yield RenameDialog(*at, card.event)
    yield SplitEventDialog(*at, card.event)
    yield CoverDialog(*at, card)
    yield culling.CompareDialog(*at, ids, True)
    yield duplicates.CompareDialog(*at, sets)
    yield KeepBestDialog(*at, sets, set())
    yield GuessesDialog(*at, library.exports.preview(q.Shows(first.id)).guesses)
    yield ReceiveDialog(*at, shared)
    yield OtherBackupDialog(*at, shared, Replacement({"people": 2, "ties": 1}, (Path("zzz"),)))
    yield SaveSearchDialog(window.navigator.page, "zzz")
    yield ProgramDialog(*at, Path("zzz.zzz"))
    yield ErrorDialog(*at, "zzz")
