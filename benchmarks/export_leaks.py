"""Exports every picture under a folder, by default and complete, and has ExifTool list what each copy holds.

python -m benchmarks.export_leaks FOLDER
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportOptions, ExportTag
from famgui.library.export.items import Destination, ExportContent
from famgui.library.export.writer import write_export
from famgui.media.walk import walk
from tests.support.exiftool import exiftool
from tests.support.pictures import FACE, opened, read

PRIVATE = re.compile(
    r"GPS|Serial|MakerNote|Thumbnail|Preview|MPImage|Trailer|Location|City|UniqueID|DocumentID"
)
SIDE = 300


def private_tags(path):
    [tags] = json.loads(exiftool("-m", "-json", "-a", "-u", "-ee", "-G", "--File:all", path))
    return {name for name in tags if PRIVATE.search(name)}


def main(folder):
    items = []
    for number, found in enumerate(walk(folder).files, 1):
        path = Path(found.path)
        try:
            opened(path).pixels(SIDE)
            stated = vars(read(path)[0])
        except UnreadableFile:
            continue
        fields = {key: stated[key] for key in ("taken", "precision", "caption", "keywords")}
        items.append(
            ExportItem(
                path,
                Path(f"{number}{path.suffix}"),
                number,
                tags=(ExportTag("New Name", None, FACE),),
                **fields,
            )
        )
    counts = Counter(pictures=len(items))
    for complete in (False, True):
        with tempfile.TemporaryDirectory() as temporary:
            out = Path(temporary)
            *_steps, report = write_export(
                ExportContent(items), Destination(out, "x", out), ExportOptions(complete=complete)
            )
            print(*report.skipped, sep="\n")
            for item in items:
                for copy in (path for path in out.glob(f"{item.photo}.*") if path.suffix != ".xmp"):
                    before, after, metadata = private_tags(item.source), private_tags(copy), read(copy)[0]
                    checks = {
                        "private tags all kept" if complete else "no private tag": before <= after
                        if complete
                        else not after,
                        "only the new name": [tag.name for tag in metadata.names] == ["New Name"],
                        "same date and caption": (metadata.taken, metadata.caption)
                        == (item.taken, item.caption),
                        "same pixels": np.array_equal(
                            opened(copy).pixels(SIDE), opened(item.source).pixels(SIDE)
                        ),
                    }
                    counts["originals with private tags"] += complete and bool(before)
                    for name, holds in checks.items():
                        counts[f"{'complete' if complete else 'default'}: {name}"] += holds
                        if not holds:
                            print(
                                f"{item.source}, complete={complete}: not so: {name}",
                                before - after if complete else after,
                            )
    for name, count in counts.items():
        print(f"{count:5} {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
