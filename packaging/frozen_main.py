"""The bundle's entry point."""

import os
import sys

import placeholders

from famgui.__main__ import main


def restore_environment() -> None:
    """The file manager and browser that famgui opens must load the system's libraries, not the bundle's."""
    os.environ.pop("QT_PLUGIN_PATH", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so famgui's own workers set theirs up again


if __name__ == "__main__":
    if sys.platform == "linux":
        restore_environment()
    if sys.platform == "win32":  # FFmpeg's x265 and C++ runtime also serve libheif and libjxl
        os.add_dll_directory(rf"{sys._MEIPASS}\av.libs")
    placeholders.install()
    sys.exit(main())
