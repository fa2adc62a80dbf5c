"""The command that switches sidecars on and off."""

from enum import StrEnum
from typing import Annotated

from typer import Argument

from famgui.cli.common import LibraryOption, opened, progress_bar, say
from famgui.i18n import _


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def sidecars(
    switch: Annotated[Switch | None, Argument(metavar="on|off")] = None, library: LibraryOption = None
) -> None:
    """Keep names, dates, captions and keywords in an XMP file beside each photo."""
    with opened(library) as it:
        if switch:
            it.sidecars.switch(switch is Switch.ON)
            with progress_bar() as bar:
                task = bar.add_task(_("Writing sidecars"), total=None)
                for step in it.sidecars.steps():
                    bar.update(task, completed=step.done, total=step.total)
                    if step.message:
                        say(step.message)
        is_on = it.sidecars.is_on()
    print(_("Sidecars are on.") if is_on else _("Sidecars are off. Any that were written stay."))
