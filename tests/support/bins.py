"""The system's bin is the user's own, and no place for a test."""

from famgui.media import bin


def use_bin(monkeypatch, folder):
    """Each file lands in a folder of its own, so that equal names do not meet."""

    def move(path):
        (own := folder / str(len(list(folder.iterdir())))).mkdir()
        path.rename(own / path.name)

    folder.mkdir()
    monkeypatch.setattr(bin, "send2trash", move)
    monkeypatch.setattr(bin, "_windows_bin", lambda _drive: bin.WindowsBin(is_on=True, room=2**40))
    return folder
