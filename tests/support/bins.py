"""The system's bin is the user's own, and no place for a test."""

import os
import struct
from itertools import count
from urllib.parse import quote

from famgui.media import bin, unbinning


def use_bin(monkeypatch, folder):
    """Each file lands in a folder of its own, so that equal names do not meet."""

    def move(path):
        (own := folder / str(len(list(folder.iterdir())))).mkdir()
        path.rename(own / path.name)

    folder.mkdir()
    monkeypatch.setattr(bin, "send2trash", move)
    monkeypatch.setattr(bin, "_windows_bin", lambda _drive: bin.WindowsBin(is_on=True, room=2**40))
    return folder


def use_system_bin(monkeypatch, folder, system="linux"):
    """A bin laid out as that system's is, from which undo can take files again. Returns where they lie."""
    numbers, files = count(), folder / ("files" if system == "linux" else "S-1-5-21")

    def move(path):
        name = f"{next(numbers)}{path.suffix}"
        if system == "linux":
            record = f"[Trash Info]\nPath={quote(os.fsencode(path))}\nDeletionDate=2024-01-01T00:00:00\n"
            (folder / "info" / f"{name}.trashinfo").write_text(record, "ascii")
        elif system == "windows":
            text = f"{path}\0".encode("utf-16-le")
            (files / f"$I{name}").write_bytes(struct.pack("<qqqi", 2, 0, 0, len(text) // 2) + text)
            name = f"$R{name}"
        path.rename(files / name)

    files.mkdir(parents=True)
    (folder / "info").mkdir()
    monkeypatch.setattr(bin, "send2trash", move)
    monkeypatch.setattr(bin, "_windows_bin", lambda _drive: bin.WindowsBin(is_on=True, room=2**40))
    monkeypatch.setattr(unbinning, "_home_bins", lambda: [files])
    return files
