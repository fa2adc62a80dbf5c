"""Runs famgui's Windows code on Linux, under Wine, which this sets up from nothing.

python3 packaging/wine.py test [ARGS]      the tests; ARGS go to pytest
python3 packaging/wine.py bundle [--quick] the Windows bundle and its installer, which --quick compresses less
python3 packaging/wine.py python [ARGS]    Windows' Python, as in `python -m famgui index FOLDER`
python3 packaging/wine.py wine [ARGS]      any Windows program, as in `wine dist/famgui-0.4.0-setup.exe`

All that it sets up goes into build/wine, or the folder that FAMGUI_WINE names. It needs micromamba.
"""

import hashlib
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import build_bundle
import opencv
import system_packages
from environment import CONSTRAINTS, ROOT

FOLDER = Path(os.environ.get("FAMGUI_WINE", ROOT / "build" / "wine")).absolute()
PREFIX = Path(os.environ.get("WINEPREFIX", FOLDER / "prefix"))
# By the project's extra that each has. They are apart, since PyInstaller would take the test tools along.
PYTHONS = {"test": FOLDER / "python", "bundle": FOLDER / "bundle-python"}
PYTHON_VERSION = "3.11"
# Newer ones link to Windows' own icuuc.dll, which Wine 8 lacks.
QT = "6.8.3"
# Rust's runtime takes random numbers from this library of Windows 10, which Wine 8 lacks.
BCRYPTPRIMITIVES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
UI_SETTINGS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
)

ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
    # Microsoft's runtimes in place of Wine's, with which NumPy aborts and LibRaw develops noise. The others
    # are off: they would offer to download .NET and a browser, and add to the menu of the Linux desktop.
    "WINEDLLOVERRIDES": "ucrtbase,vcomp140,msvcp140,vcruntime140,vcruntime140_1=n,b;"
    "mscoree,mshtml,winemenubuilder.exe=",
    "LC_ALL": "C.UTF-8",  # how Wine spells file names on Linux
    "PYTHONDONTWRITEBYTECODE": "",  # uv compiles nothing, so each new process would compile NumPy again
}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, check=True, env=os.environ | ENVIRONMENT | variables, stdout=sys.stderr)


def fetch_python(home: Path) -> None:
    if (home / "python.exe").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches Python for Windows.")
    create = ["micromamba", "create", "--quiet", "--yes", "--platform=win-64", f"--prefix={home}"]
    create += ["--override-channels", "--channel=conda-forge", f"python={PYTHON_VERSION}"]
    run(*create, MAMBA_ROOT_PREFIX=str(FOLDER / "mamba"))


def prepare_prefix() -> None:
    """A Windows 10 that has no Python."""
    if not system_packages.provide(system_packages.FOR_WINE):
        sys.exit(1)
    system = PREFIX / "drive_c" / "windows" / "system32"
    if (colours := system / "colours.dll").exists():  # which is made last
        return
    PREFIX.mkdir(parents=True, exist_ok=True)
    run("wineboot", "--init")
    run("wine", "winecfg", "-v", "win10")
    for link in filter(Path.is_symlink, PREFIX.glob("drive_c/users/*/*")):  # to the Linux user's own folders
        link.unlink()
        link.mkdir()
    fetch_python(PYTHONS["test"])  # for the C runtime, which is part of Windows 10
    shutil.copyfile(PYTHONS["test"] / "ucrtbase.dll", system / "ucrtbase.dll")
    with tempfile.TemporaryDirectory() as scratch:
        (definition := Path(scratch, "exports.def")).write_text(BCRYPTPRIMITIVES)
        run("ld", "-m", "i386pep", "--shared", "--entry=0", definition, "-o", system / "bcryptprimitives.dll")
    run("wine", "reg", "add", UI_SETTINGS, "/f", "/v", "DllPath", "/d", colours.name)
    run("x86_64-w64-mingw32-gcc-posix", "-shared", Path(__file__).with_name("wine_colours.c"), "-o", colours)


def prepare_python(extra: str) -> Path:
    """Windows' Python with the wheels for Windows, kept in step with the dependencies."""
    home, tools = PYTHONS[extra], FOLDER / "tools"
    stamp = home / "famgui-stamp"
    inputs = (ROOT / "pyproject.toml", CONSTRAINTS)
    recipe = hashlib.sha256(b"".join(map(Path.read_bytes, inputs)) + f"{QT} {ROOT}".encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == recipe:
        return home
    fetch_python(home)
    # Unlike pip, uv can choose dependencies by the markers of another system.
    if not (uv := tools / "bin" / "uv").exists():
        run(sys.executable, "-m", "pip", "install", "--quiet", f"--target={tools}", "uv")
    install = [uv, "pip", "install", "--quiet", f"--target={home / 'Lib' / 'site-packages'}"]
    install += ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON_VERSION}"]
    install += [f"--python={sys.executable}", f"--constraint={CONSTRAINTS}", f"--cache-dir={FOLDER / 'uv'}"]
    wanted = [f"{ROOT}[{extra}]", f"PySide6-Essentials=={QT}", f"PySide6-Addons=={QT}"]
    run(*install, "--editable", *wanted, *(["pytest-timeout", "pip"] if extra == "test" else []))
    stamp.write_text(recipe)
    return home


def wine(*command: str | Path, **variables: str) -> int:
    """Windows' Python cannot start with a Linux file for its output, so that goes through a pipe."""
    start = partial(subprocess.Popen, ["wine", *command], env=os.environ | ENVIRONMENT | variables)
    if not any(stat.S_ISREG(os.fstat(stream.fileno()).st_mode) for stream in (sys.stdout, sys.stderr)):
        return start().wait()
    cat = subprocess.Popen("cat", stdin=subprocess.PIPE)
    status = start(stdout=cat.stdin, stderr=cat.stdin).wait()
    with suppress(subprocess.TimeoutExpired):  # Wine's server keeps the pipe while any other program runs
        cat.communicate(timeout=1)
    return status


def python(*arguments: str | Path, extra: str = "test", **variables: str) -> int:
    home = prepare_python(extra)
    path = ";".join(map(windows_path, (home, home / "Library" / "bin")))
    return wine(home / "python.exe", *arguments, PYTHONPATH=windows_path(ROOT), WINEPATH=path, **variables)


@contextmanager
def exiftool_pipes() -> Iterator[Path]:
    """Linux's ExifTool behind two named pipes: a pipe made under Wine reaches no Linux program."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for drive in "cz":  # with these, a path such as C:/users is also a relative path on Linux
            (folder / f"{drive.upper()}:").symlink_to(PREFIX / "dosdevices" / f"{drive}:")
        for name in ("questions", "answers"):
            os.mkfifo(folder / name)
        # Opened for both reading and writing, so that they outlast each test that opens and closes them.
        with (
            (folder / "questions").open("r+b", 0) as questions,
            (folder / "answers").open("r+b", 0) as answers,
        ):
            command = ["exiftool", "-stay_open", "True", "-@", "-"]
            with subprocess.Popen(command, stdin=questions, stdout=answers, cwd=folder) as process:
                try:
                    yield folder
                finally:
                    process.kill()


def test(*arguments: str) -> int:
    os.chdir(ROOT)
    font = subprocess.check_output(["fc-match", "--format=%{file}", "sans-serif"], text=True)
    shutil.copy(font, PREFIX / "drive_c" / "windows" / "Fonts")  # which Wine leaves empty
    # On Windows a timeout ends the process, so the tests run in a worker, which is replaced.
    options = ["-p", "tests.support.wine", "--timeout=300", "--numprocesses=1", "--max-worker-restart=50"]
    with exiftool_pipes() as pipes:
        return python("-m", "pytest", *options, *arguments, EXIFTOOL_PIPES=windows_path(pipes))


def bundle(*_options: str) -> int:
    if not system_packages.provide(system_packages.FOR_THE_WINDOWS_BUNDLE):
        return 1
    home, work, output = prepare_python("bundle"), FOLDER / "pyinstaller", ROOT / "dist" / "windows"
    library = home / "libs" / f"python{PYTHON_VERSION.replace('.', '')}.lib"
    target = opencv.Target(home / "include", home / "Lib/site-packages/numpy/_core/include", library)
    site = windows_path(opencv.build(FOLDER / "opencv", target))
    folders = [f"--workpath={windows_path(work)}", f"--distpath={windows_path(output)}"]
    os.chdir(ROOT)
    if failure := python(*build_bundle.PYINSTALLER, *folders, extra="bundle", FAMGUI_OPENCV=site):
        return failure
    build_bundle.finish(output / "famgui", "win32", work)
    return 0


def main(arguments: list[str]) -> int:
    actions = {"test": test, "bundle": bundle, "python": python, "wine": wine}
    if not arguments or arguments[0] not in actions:
        sys.exit(__doc__)
    prepare_prefix()
    return actions[arguments[0]](*arguments[1:])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
