"""The lists of files that the Windows installer is given."""


def test_the_uninstaller_names_each_file_and_removes_inner_folders_first(script, tmp_path):
    for name in ("famgui.exe", "_internal/a/$b.dll"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    install, uninstall = script("installer").commands(tmp_path)

    assert install[-2:] == [r'SetOutPath "$INSTDIR\_internal\a"', f'File "{tmp_path / "_internal/a/$b.dll"}"']
    assert uninstall == [
        r'Delete "$INSTDIR\famgui.exe"',
        r'Delete "$INSTDIR\_internal\a\$$b.dll"',
        r'RMDir "$INSTDIR\_internal\a"',
        r'RMDir "$INSTDIR\_internal"',
    ]
