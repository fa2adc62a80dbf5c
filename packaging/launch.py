"""Runs famgui or its tests from a checkout, setting up all that they need.

python3 packaging/launch.py app [ARGS]     ARGS go to famgui: a folder, or `index FOLDER`
python3 packaging/launch.py test [ARGS]    ARGS go to pytest
"""

import os
import subprocess
import sys

# This file keeps to syntax that old Pythons can parse, so that they get as far as this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"famgui needs Python 3.11 or later, and this is Python {sys.version.split()[0]}.\n"
        "Install a newer one and run this command with it."
    )

import system_packages
from environment import ROOT, prepare

ENVIRONMENT = ROOT / ".venv"


def run_app(arguments: list[str]) -> None:
    programs = prepare(ENVIRONMENT)
    # Goes on where some are missing: the command line needs none of them, and Wayland only a few.
    system_packages.provide(system_packages.FOR_THE_WINDOW)
    hand_over([str(programs / "famgui"), *arguments])


def run_tests(arguments: list[str]) -> None:
    if not system_packages.provide(system_packages.FOR_THE_TESTS):
        sys.exit(1)
    programs = prepare(ENVIRONMENT, extras=["test", "lint"])
    # pytest finds the project from the paths that it is given, or else from where it starts.
    if not any(os.path.exists(argument.split("::")[0]) for argument in arguments):  # noqa: PTH110
        os.chdir(ROOT)
    hand_over([str(programs / "pytest"), "--numprocesses=logical", *arguments])


def hand_over(command: list[str]) -> None:
    """Becomes the command, so that signals reach it. Windows can only wait for it."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    actions = {"app": run_app, "test": run_tests}
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
    elif arguments and arguments[0] in actions:
        actions[arguments[0]](arguments[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to start again.")
