"""Writes constraints.txt from the versions in this environment. Run it once the tests pass there.

.venv/bin/python packaging/constraints.py
"""

import tomllib
from importlib import metadata

from environment import CONSTRAINTS, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

TESTED_EXTRAS = ("test", "lint")
HEADING = """\
# The versions that were tested, as packaging/constraints.py found them. Each is an upper limit: pip takes
# that very version, or the nearest older one on a computer for which it has no wheel.
"""


def declared(extras: tuple[str, ...]) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = [line for extra in extras for line in project["optional-dependencies"][extra]]
    return project["dependencies"] + optional


def installed(extras: tuple[str, ...] = ()) -> dict[str, metadata.Distribution]:
    """The project's dependencies on this computer, and theirs in turn."""
    waiting = [(line, "") for line in declared(extras)]
    found, seen = {}, set()
    while waiting:
        line, asked_extra = waiting.pop()
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate({"extra": asked_extra}):
            continue
        name = canonicalize_name(requirement.name)
        found[name] = metadata.distribution(name)
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(further, extra) for further in found[name].requires or ()]
    return dict(sorted(found.items()))


if __name__ == "__main__":
    lines = (f"{name}<={each.version}\n" for name, each in installed(TESTED_EXTRAS).items())
    CONSTRAINTS.write_text(HEADING + "".join(lines), "utf-8")
