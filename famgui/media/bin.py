"""The system's bin. What it cannot take stays where it is, and is never erased instead."""

import ctypes
import os
import shutil
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from send2trash import send2trash

from famgui.i18n import _
from famgui.media.drives import DRIVE_FIXED, volume_name, windows_drive
from famgui.media.read_only import require_writable

LONGEST_WINDOWS_PATH = 259  # beyond it the shell erases
_EXPLORER = r"Software\Microsoft\Windows\CurrentVersion\Explorer"
_POLICIES = r"Software\Microsoft\Windows\CurrentVersion\Policies\Explorer"
_USUAL_SHARE = 0.05  # of a drive: the least that Windows gives a bin whose size was never set
_CLUSTER = 2**16  # bytes that a file and its record may take in the bin beyond its size


class NoBin(OSError):
    """The file would be erased, or would push older files out of the bin."""


class WindowsBin(NamedTuple):
    is_on: bool
    room: int  # bytes


class Bin:
    """For one run of moves, since Windows takes long to add up what a bin holds.

    Linux and macOS fail where there is no bin. Windows erases without a word on shares and sticks, where the
    bin is switched off, and when a file is too large. A full bin erases its oldest files.
    """

    def __init__(self) -> None:
        self._drives: dict[str, WindowsBin | None] = {}

    def put(self, path: Path) -> str | None:
        """Raises OSError if the file stays. A link goes itself, and not the file that it leads to.

        Returns where it landed on macOS, which does not let programs list the bin.
        """
        path = Path(os.path.realpath(path.parent), path.name)  # also of a mapped or substituted drive
        require_writable(path.parent)
        if drive := windows_drive(path):
            self._make_room(path, drive)
        if sys.platform == "darwin":
            import fcntl

            opened = os.open(path, os.O_RDONLY | os.O_SYMLINK)  # which follows the file as it moves
            try:
                send2trash(path)
                with suppress(OSError):
                    return os.fsdecode(fcntl.fcntl(opened, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0])
            finally:
                os.close(opened)
        else:
            send2trash(path)
        return None

    def _make_room(self, path: Path, drive: str) -> None:
        if drive not in self._drives:
            self._drives[drive] = _windows_bin(drive)
        found, size = self._drives[drive], path.lstat().st_size + _CLUSTER
        if found is None:
            raise NoBin(_("Windows has no bin on network drives, sticks and cards"))
        if not found.is_on:
            raise NoBin(_("the bin is switched off for this drive"))
        if len(str(path)) > LONGEST_WINDOWS_PATH:
            raise NoBin(_("its path is too long for the bin"))
        if size > found.room:
            raise NoBin(_("the bin is too full; empty it or make it larger"))
        self._drives[drive] = found._replace(room=found.room - size)


def _windows_bin(drive: str) -> WindowsBin | None:
    """None where the drive has none, or Windows does not tell."""
    if sys.platform == "win32":
        held = ctypes.create_string_buffer(struct.pack("Iqq", struct.calcsize("Iqq"), 0, 0))  # SHQUERYRBINFO
        if (
            ctypes.windll.kernel32.GetDriveTypeW(drive) == DRIVE_FIXED
            and (volume := volume_name(drive))
            and ctypes.windll.shell32.SHQueryRecycleBinW(drive, held) == 0
        ):
            key = rf"{_EXPLORER}\BitBucket\Volume\{volume[volume.index('{') : -1]}"
            total, megabytes = shutil.disk_usage(drive).total, _setting(key, "MaxCapacity")
            capacity = _USUAL_SHARE * total if megabytes is None else megabytes * 2**20
            if (percent := _setting(_POLICIES, "RecycleBinSize")) is not None:
                capacity = min(capacity, total * percent / 100)
            is_off = _setting(key, "NukeOnDelete") or _setting(_POLICIES, "NoRecycleFiles")
            return WindowsBin(not is_off, int(capacity) - struct.unpack_from("Iqq", held)[1])
    return None


def _setting(key: str, name: str) -> int | None:
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            with suppress(OSError, ValueError), winreg.OpenKey(hive, key) as opened:
                return int(winreg.QueryValueEx(opened, name)[0])
    return None
