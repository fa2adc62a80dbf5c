"""Feeds famgui's own parsers with mutated input, for the tests and the fuzzing benchmark.

An input that reaches a new line of famgui is mutated further. A parser may only succeed or raise the error
that it documents.
"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PIL import PngImagePlugin

from famgui.domain.errors import QueryError, UnreadableFile
from famgui.domain.exports import ExportItem, ExportOptions, ExportTag
from famgui.domain.picture import Metadata
from famgui.domain.withheld import Withheld
from famgui.library.export.names import safe_name
from famgui.library.search.grammar import parse
from famgui.library.search.names import Names
from famgui.media import heif, hevc, jpeg, moments, pairing, picasa, walk
from famgui.media.dating import StatedDates
from famgui.media.file_names import date_in_name
from famgui.media.metadata import gather, xmp_metadata
from famgui.media.pictures import open_picture
from famgui.media.regions import Frame, merged
from famgui.media.takeout import parse_takeout
from famgui.media.writing.copies import tagged_copy
from famgui.media.writing.packet import Packet
from famgui.media.writing.people import drop_people, write_people
from famgui.media.xmp import Node, parse_xmp
from tests.support import pictures

STALL_SECONDS = 2  # of processor time, for one input
LARGEST_SEED = 20_000
FRAME = Frame(6, (300, 400))
TAGS = (ExportTag("Ann", None, pictures.FACE),)
SPLICES = [
    *(
        b"",
        b"\0",
        b"\xff\xff\xff\xff",
        b"\0\0\0\0",
        b"\0\0\0\1",
        b"\x7f\xff\xff\xff",
        b"\xff\xe1",
        b"\xff\xda",
    ),
    *(
        b"nan",
        b"inf",
        b"-1",
        b"0",
        b"1e999",
        b"1e-320",
        b"9" * 5000,
        b"null",
        b"true",
        b"[]",
        b"{}",
        b"pixel",
    ),
    *(
        b"\\ud800",
        b"&#0;",
        b"&amp;",
        b"<rdf:li/>",
        b"<a>",
        b"[" * 2000,
        b"(" * 400,
        b"not " * 300,
        b'"',
        b"..",
        b" " * 5000,
    ),
    *(text.encode() for text in ("٣", "²", "İ", "ß", "\u202e", "\u0301", "😀", "“", "9999-12-31", "0001")),
]
_TOKEN = re.compile(rb"[\w.-]+|<[^<>]*>|\"[^\"]*\"")


def storable(metadata: Metadata):
    """What the catalogue needs of a result."""
    names = merged([metadata.names], [])
    "".join(tag.name for tag in names).encode()
    json.dumps([metadata.position, metadata.rating, [tag.box for tag in names]], allow_nan=False)
    assert all(0 <= side <= 1.000001 for tag in names if tag.box for side in (tag.box.width, tag.box.height))


def xmp(data):
    storable(xmp_metadata(Node(parse_xmp(data)), FRAME, []))
    packet = Packet([parse_xmp(data)])
    drop_people(packet)
    packet.withhold(Withheld({"Bob"}))
    write_people(packet, TAGS, FRAME, 1, lambda _region: False)
    names = xmp_metadata(Node(parse_xmp(packet.encoded())), FRAME, []).names
    assert [tag.name for tag in names] == ["Ann"], names


def takeout(data):
    storable(parse_takeout(data, StatedDates(), []))


def picasa_files(data):
    ini = picasa.parse_ini(data)
    for name in ini.sections:
        storable(picasa.picasa_metadata(ini, name, ini.contacts, 6, []))
    picasa.parse_contacts(data)


def names_and_dates(data):
    text = data.decode(errors="surrogateescape")
    with suppress(ValueError):
        moments.parse_date(text)
    moments.parse_circa(text)
    date_in_name(text[:255])
    list(pairing.takeout_names(text[:255]))
    name = safe_name(text)
    assert name.strip(". ") == name and not {"/", "\\", "\0"} & set(name) and 0 < len(name.encode()) < 210


def jpeg_segments(data):
    header = jpeg.read_header(data)
    header.colour_profile(), header.xmp_packets(), jpeg.picture_end(data, header), header.size()
    jpeg.rewritten(header, [jpeg.Segment(jpeg.COMMENT, b"more"), *header.segments])


def heif_boxes(data):
    (
        heif.container_orientation(data),
        heif.coded_ranges(data),
        heif.xmp_packets(data),
        hevc.layout_of(data),
        heif.exif_block(data),
    )


def whole_file(data):
    """Reads a file's metadata and makes a tagged copy of it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.jpg")
        path.write_bytes(data)
        found, picture = walk.describe(path), open_picture(data, path.name)
        storable(gather(found, picture.embedded, Frame(picture.orientation or 1, picture.size))[0])
        item = ExportItem(path, path, taken=datetime(2001, 2, 3), date_corrected=True, tags=TAGS)
        tagged_copy(found, item, ExportOptions(complete=len(data) % 2 == 0), Withheld({"Bob"}))


def query(data):
    parse(data.decode(errors="surrogateescape"), Names({1: "Ann", 2: "Bob", 3: "Cy Lee", 4: "May"}))


def targets():
    """For each parser: its function, the error it may raise, its seeds, and the suffixes of more seeds."""
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", pictures.FULL_XMP.decode())
    text.add_text("Comment", "Bob", zip=True)
    options = {"orientation": 6, "taken": "2019:05:17 14:03:22", "xmp": pictures.FULL_XMP, "pnginfo": text}
    files = {suffix: pictures.picture_bytes(suffix, **options) for suffix in ("jpg", "png", "webp", "heic")}
    tiny = pictures.scene((8, 8))
    files["tif"] = pictures.picture_bytes("tif", image=tiny, tiffinfo={700: pictures.FULL_XMP, 270: "Bob"})
    pair = pictures.picture_bytes("mpo", image=tiny, save_all=True, append_images=[tiny])
    names = ["2019:05:17 14:03:22", "2019-05-17T14:03:22.5+02:00", "FB_IMG_1558094602000.jpg", "con.jpg"]
    names += ["Screenshot 2019-05-17 at 2.03.22 PM.png", "PXL_20231006_063000139-edited(1).jpg"]
    queries = ['Ann and (Bob or "Cy Lee") not role:child', "only mother 2019..2021-05", "Ann at 3-5 -beach"]
    queries += ['folder:"a b" event:party caption:x favourites', "after 2019-05 before May 2020, #12 | kids"]
    queries += ["between 17/05/2019 and 2020 without name:Bob", "Cy Lee aged 2 since 3 june 2018 date:2019"]
    return {
        "xmp": (xmp, UnreadableFile, [pictures.FULL_XMP], ["xmp"]),
        "takeout": (takeout, UnreadableFile, [pictures.TAKEOUT], ["json"]),
        "picasa": (picasa_files, UnreadableFile, [pictures.PICASA, pictures.CONTACTS], ["ini", "xml"]),
        "names": (names_and_dates, (), [name.encode() for name in names], []),
        "jpeg": (jpeg_segments, UnreadableFile, [files["jpg"], pair], ["jpg"]),
        "heif": (heif_boxes, (), [files["heic"], pictures.picture_bytes("avif", 7)], []),
        "files": (whole_file, UnreadableFile, [*files.values(), pair], ["jpg", "png", "webp", "tif"]),
        "query": (query, QueryError, [text.encode() for text in queries], []),
    }


def mutated(data, corpus, random):
    for _ in range(random.choice((1, 1, 1, 2, 3, 8))):
        start = random.randrange(min(len(data), random.choice((600, LARGEST_SEED))) + 1)
        end = start + random.choice((0, 1, 1, 2, 4, 30))
        other = random.choice(corpus)
        if random.random() < 0.5 and (token := _TOKEN.search(data, start)):
            start, end = token.span()
        borrowed = _TOKEN.search(other, random.randrange(len(other) + 1))
        same_length = random.randbytes(end - start)
        choices = (random.choice(SPLICES), borrowed[0] if borrowed else b"", data[start:end] * 2, same_length)
        new = random.choice(choices)
        if random.random() < 0.3:  # keeps the offsets of a binary format true
            end = start + len(new)
        data = data[:start] + new + (data[end:] if random.random() < 0.98 else b"")
    return data[: 3 * LARGEST_SEED]


def fuzz(function, allowed, corpus, keep_going, seed=0):
    """Returns how many inputs ran, and one input for each place of failure."""
    generator, lines, failures, runs = random.Random(seed), set(), {}, 0

    def trace(frame, _event, _argument):
        if not frame.f_globals.get("__name__", "").startswith("famgui."):
            return None
        lines.add((frame.f_code, frame.f_lineno))
        return trace

    while keep_going(runs):
        data = mutated(generator.choice(corpus), corpus, generator)
        known, start, tracer, runs = len(lines), time.thread_time(), sys.gettrace(), runs + 1
        sys.settrace(trace)
        try:
            with suppress(allowed):
                function(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            failures.setdefault(f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}", data)
        finally:
            sys.settrace(tracer)
        if time.thread_time() - start > STALL_SECONDS:
            failures.setdefault("stall", data)
        elif len(lines) > known:
            corpus.append(data)
    return runs, failures
