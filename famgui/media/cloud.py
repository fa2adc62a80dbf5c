"""Tells the files that a cloud drive would have to download when they are opened."""

import os

_WINDOWS_ATTRIBUTES = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_MAC_FLAG = 0x40000000  # dataless
ICLOUD_STUB = ".icloud"  # before macOS 14, IMG.jpg gave way to a small .IMG.jpg.icloud


def is_placeholder(status: os.stat_result) -> bool:
    windows, mac = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(windows & _WINDOWS_ATTRIBUTES or mac & _MAC_FLAG)


def name_behind_stub(name: str) -> str:
    """The name of the file that iCloud replaced by this one, or else the name itself."""
    return name[1 : -len(ICLOUD_STUB)] if name.endswith(ICLOUD_STUB) and name[0] == "." else name
