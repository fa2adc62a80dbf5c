"""Apple Photos keeps a face's place in the edited picture. This finds it in the original."""

import json
import math
import plistlib
import zlib
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from famgui.domain.box import Box

MOST_BYTES = 20_000_000  # retouching strokes reach a few hundred thousand
WHOLE = Box(0.0, 0.0, 1.0, 1.0)


class Edit(NamedTuple):
    orientation: int
    crop: Box = WHOLE  # of the picture before its orientation

    def in_original(self, box: Box) -> Box:
        """Before its orientation. Straightening is left out: it moves a face by less than its size."""
        box, crop = box.stored(self.orientation), self.crop
        left, top = crop.left + box.left * crop.width, crop.top + box.top * crop.height
        return Box(left, top, box.width * crop.width, box.height * crop.height)


def read_edit(library: Path, file_name: str, orientation: int) -> Edit:
    """No change where the recipe is missing, or is that of another app."""
    path = library / "resources" / "renders" / file_name[0] / f"{Path(file_name).stem}.plist"
    try:
        packed = plistlib.loads(path.read_bytes())["adjustmentData"]
        recipe = json.loads(zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, MOST_BYTES))
        master, crop = recipe["metadata"], WHOLE
        for step in recipe["adjustments"]:
            if step["identifier"] == "Crop" and step.get("enabled", True):
                left, width = (step["settings"][key] / master["masterWidth"] for key in ("xOrigin", "width"))
                low, height = (
                    step["settings"][key] / master["masterHeight"] for key in ("yOrigin", "height")
                )
                crop = Box(left, 1 - low - height, width, height)
        if master["orientation"] in range(1, 9) and math.isfinite(sum(crop)):
            return Edit(master["orientation"], crop)
    except (OSError, ValueError, LookupError, TypeError, ArithmeticError, ExpatError, zlib.error):
        pass
    return Edit(orientation)
