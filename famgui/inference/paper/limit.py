"""How many faces the published method takes. Light enough to import before any work starts."""

from famgui.domain.errors import FamguiError
from famgui.i18n import _

# The solver keeps a number for each pair of faces and each person, and visits all of them in every sweep.
# The paper's largest collection has 214 faces; docs/benchmarks.md gives the time at this size.
MAX_FACES = 1000


def check_size(face_count: int) -> None:
    if face_count > MAX_FACES:
        raise FamguiError(
            _(
                "The paper method compares every face with every other, so it takes at most {limit:,} faces. "
                "This library has at least {count:,}. Use the default method: famgui index --method joint"
            ).format(limit=MAX_FACES, count=face_count)
        )
