"""What an export will hold and leave out, and what it did, in words."""

from famgui.domain.exports import ExportFormat, ExportOptions, ExportPreview, ExportReport
from famgui.i18n import _, file_size, listed, pgettext
from famgui.ui.widgets.text import counted, photo_count, video_count

MOST_NAMES = 3


def contents(preview: ExportPreview) -> str:
    stills = preview.photos - preview.videos
    videos = video_count(preview.videos) if preview.videos else ""
    return listed(filter(None, (photo_count(stills) if stills or not videos else "", videos)))


def before(preview: ExportPreview, options: ExportOptions, removals: int | None) -> str:
    """The size, and then what is left out."""
    size = preview.estimated_bytes(options)
    rough = file_size(size, rough=True)
    offline = 0 if options.format.is_list else preview.offline
    if options.complete:
        private = _("Locations and cameras’ serial numbers are included, so keep these to yourself.")
    elif options.format is ExportFormat.COPIES:
        private = _("Locations and cameras’ serial numbers are left out.")
    else:
        private = _("Locations are left out.")
    sentences = [
        _("About {size}.").format(size=rough),
        private,
        _("With the whole library, archived photos and all versions of a shot go too.")
        if options.complete
        else "",
        preview.hidden_note if options.complete else "",
        counted(
            "In {count} photo, words that name a hidden person are left out.",
            "In {count} photos, words that name a hidden person are left out.",
            preview.withheld,
        )
        if preview.withheld
        else "",
        counted(
            "{count} is in the cloud or on a drive that is not connected, and cannot be copied.",
            "{count} are in the cloud or on a drive that is not connected, and cannot be copied.",
            offline,
        )
        if offline
        else "",
        "" if removals is None else _("The earlier export there is brought up to date."),
        counted("{count} photo of it is removed.", "{count} photos of it are removed.", removals)
        if removals
        else "",
    ]
    return " ".join(filter(None, sentences))


def guesses(preview: ExportPreview) -> str:
    faces, roles = preview.guessed_faces, preview.guessed_roles
    parts = (
        counted("{count} guessed face", "{count} guessed faces", faces) if faces else "",
        counted("{count} guessed role", "{count} guessed roles", roles) if roles else "",
    )
    names = [guess.person.label for guess in preview.guesses]
    return _(
        "Only names that you have confirmed or accepted go out. That leaves out {guesses}, of {names}."
    ).format(
        guesses=listed(filter(None, parts)),
        names=listed(
            names[:MOST_NAMES] + [pgettext("ends a list of names", "others")] * (len(names) > MOST_NAMES)
        ),
    )


def after(report: ExportReport) -> tuple[str, list[str]]:
    """What happened, and a line for each file that needs a look."""
    sentences = [
        _("Saved as {path}").format(path=report.destination),
        counted("{count} was up to date already.", "{count} were up to date already.", report.unchanged)
        if report.unchanged
        else "",
        counted("{count} earlier photo was removed.", "{count} earlier photos were removed.", report.removed)
        if report.removed
        else "",
    ]
    return "\n".join(filter(None, sentences)), report.remarks
