import pytest

from famgui.media import bin
from famgui.media.bin import Bin, NoBin, WindowsBin
from tests.support.bins import use_bin


@pytest.mark.parametrize(
    ("found", "name", "moved"),
    [
        (None, "a", 0),
        (WindowsBin(is_on=False, room=10**9), "a", 0),
        (WindowsBin(is_on=True, room=10**9), "a" * 240, 0),
        (WindowsBin(is_on=True, room=2_500_000), "a", 2),
    ],
    ids=["share or stick", "switched off", "long path", "fills up"],
)
def test_what_windows_would_erase_stays(tmp_path, monkeypatch, found, name, moved):
    use_bin(monkeypatch, tmp_path / "bin")
    monkeypatch.setattr(bin, "windows_drive", lambda path: "D:\\")
    monkeypatch.setattr(bin, "_windows_bin", lambda drive: found)
    paths, system_bin = [tmp_path / f"{name}{number}.jpg" for number in range(3)], Bin()
    for path in paths:
        path.write_bytes(bytes(10**6))
    for path in paths[:moved]:
        system_bin.put(path)
    with pytest.raises(NoBin):
        system_bin.put(paths[moved])
    assert [path.exists() for path in paths] == [number >= moved for number in range(3)]
