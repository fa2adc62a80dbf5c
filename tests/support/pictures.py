"""Small pictures and sidecars of every format, made on the spot."""

import io
import json
import struct

import numpy as np
import pillow_heif
from PIL import Image

from famgui.domain.box import Box
from famgui.media import metadata, pictures, walk

pillow_heif.register_heif_opener()

# A red patch stands for a face. It lies somewhere else under each orientation.
FACE = Box(0.125, 0.25, 0.25, 0.25)
SIZE = (192, 128)
FORMATS = {
    "jpg": "JPEG",
    "mpo": "MPO",
    "png": "PNG",
    "webp": "WEBP",
    "tif": "TIFF",
    "heic": "HEIF",
    "avif": "AVIF",
}
# What turns an upright picture into the one that a camera stores with each orientation.
_TURN = Image.Transpose
TO_STORED = {
    2: _TURN.FLIP_LEFT_RIGHT,
    3: _TURN.ROTATE_180,
    4: _TURN.FLIP_TOP_BOTTOM,
    5: _TURN.TRANSPOSE,
    6: _TURN.ROTATE_90,
    7: _TURN.TRANSVERSE,
    8: _TURN.ROTATE_270,
}
NAMESPACES = """xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:digiKam="http://www.digikam.org/ns/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#" xmlns:MP="http://ns.microsoft.com/photo/1.2/"
 xmlns:MPRI="http://ns.microsoft.com/photo/1.2/t/RegionInfo#"
 xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
 xmlns:stDim="http://ns.adobe.com/xap/1.0/sType/Dimensions#" xmlns:acdsee-rs="http://ns.acdsee.com/regions/"
 xmlns:acdsee-stArea="http://ns.acdsee.com/sType/Area#"
 xmlns:mediapro="http://ns.iview-multimedia.com/mediapro/1.0/"
 xmlns:GCamera="http://ns.google.com/photos/1.0/camera/" """


def scene(size=SIZE):
    image = Image.new("RGB", size, (40, 90, 160))
    left, top, width, height = (round(part * side) for part, side in zip(FACE, size * 2, strict=True))
    image.paste((230, 20, 20), (left, top, left + width, top + height))
    return image


def red_box(pixels):
    pixels = np.asarray(pixels).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] > pixels[..., 2] + 40)
    height, width = pixels.shape[:2]
    across, down = np.ptp(columns) + 1, np.ptp(rows) + 1
    return Box(columns.min() / width, rows.min() / height, across / width, down / height)


def stored_scene(orientation):
    return scene().transpose(TO_STORED[orientation]) if orientation in TO_STORED else scene()


def picture_bytes(suffix="jpg", orientation=None, taken=None, image=None, **options):
    if suffix == "dng":
        return dng_bytes(orientation or 1)
    exif = Image.Exif()
    if orientation:
        exif[0x0112] = orientation
    if taken:
        exif.get_ifd(0x8769)[0x9003] = taken
    if orientation or taken:
        options["exif"] = exif.tobytes()
    file = io.BytesIO()
    (image or stored_scene(orientation)).save(file, FORMATS[suffix], **options)
    return file.getvalue()


def dng_bytes(orientation=1):
    """The scene as a sensor with red, green, green and blue cells records it."""
    colours = np.asarray(stored_scene(orientation)).astype("<u2") * 200
    cells = colours[..., 1].copy()
    cells[::2, ::2], cells[1::2, 1::2] = colours[::2, ::2, 0], colours[1::2, 1::2, 2]
    height, width = cells.shape
    numbers = {254: 0, 256: width, 257: height, 258: 16, 259: 1, 262: 32803, 273: 8, 274: orientation}
    numbers |= {277: 1, 278: height, 279: cells.nbytes, 50717: 65535}
    fields = {tag: (4, 1, struct.pack("<I", value)) for tag, value in numbers.items()}
    fields |= {tag: (3, 1, fields[tag][2]) for tag in (258, 259, 262, 274, 277)}
    fields |= {271: (2, 4, b"Cam\0"), 272: (2, 4, b"One\0"), 33421: (3, 2, b"\2\0\2\0")}
    fields |= {33422: (1, 4, b"\0\1\1\2"), 50706: (1, 4, b"\1\4\0\0")}
    table = b"".join(struct.pack("<HHI4s", tag, *fields[tag]) for tag in sorted(fields))
    header = b"II*\0" + struct.pack("<I", 8 + cells.nbytes)
    return header + cells.tobytes() + struct.pack("<H", len(fields)) + table + bytes(4)


def xmp(body="", attributes=""):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" {NAMESPACES} {attributes}>
{body}
</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


def region(name, box=FACE, kind="Face"):
    x, y = box.centre
    area = f'stArea:x="{x}" stArea:y="{y}" stArea:w="{box.width}" stArea:h="{box.height}"'
    return (
        f'<rdf:Description mwg-rs:Name="{name}" mwg-rs:Type="{kind}"><mwg-rs:Area {area}/></rdf:Description>'
    )


def mwg(*regions, size=None):
    stated = f'<mwg-rs:AppliedToDimensions stDim:w="{size[0]}" stDim:h="{size[1]}"/>' if size else ""
    listed = bag("mwg-rs:RegionList", *regions)
    return f'<mwg-rs:Regions rdf:parseType="Resource">{stated}{listed}</mwg-rs:Regions>'


def microsoft(name, rectangle):
    item = f'<rdf:Description MPReg:PersonDisplayName="{name}" MPReg:Rectangle="{rectangle}"/>'
    return f'<MP:RegionInfo rdf:parseType="Resource">{bag("MPRI:Regions", item)}</MP:RegionInfo>'


def iptc_region(name, unit="relative", numbers=FACE):
    sides = " ".join(f'ext:rb{field}="{number}"' for field, number in zip("XYWH", numbers, strict=True))
    boundary = f'<ext:RegionBoundary ext:rbShape="rectangle" ext:rbUnit="{unit}" {sides}/>'
    person = bag("ext:PersonInImage", name)
    return bag("ext:ImageRegion", f"<rdf:Description>{boundary}{person}</rdf:Description>")


FULL_XMP = xmp(
    mwg(region("Ann"), region("Rex", Box(0.7, 0.1, 0.2, 0.2), "Pet"))
    + microsoft("Bob", "0.5, 0.5, 0.25, 0.25")
    + iptc_region("Cy", numbers=(0.8, 0.8, 0.1, 0.1))
    + bag("ext:PersonInImage", "Ann", "Bob", "Di")
    + bag("dc:subject", "beach", "Bob")
    + bag("lr:hierarchicalSubject", "People|Bob", "Places|Oslo")
    + bag("digiKam:TagsList", "People/Bob")
    + '<dc:description><rdf:Alt><rdf:li xml:lang="x-default">Bob swims</rdf:li></rdf:Alt></dc:description>',
    'xmp:Rating="4" exif:DateTimeOriginal="2019-05-17T14:03:22+02:00"'
    ' exif:GPSLatitude="59,54.5N" exif:GPSLongitude="10,45.0W"',
)
TAKEOUT = json.dumps(
    {
        "title": "a.jpg",
        "description": "At the lake",
        "photoTakenTime": {"timestamp": "1449403200"},
        "geoData": {"latitude": 52.5, "longitude": -13.25},
        "people": [{"name": "Ann"}, {"name": "Béla"}],
    },
    indent=1,
    ensure_ascii=False,
).encode()
PICASA = """[Contacts2]
1111111111111111=Béla;;
[a.jpg]
caption=At the lake
keywords=lake,summer
faces=rect64(2000400060008000),1111111111111111;rect64(3f845bcb59418507),ffffffffffffffff
""".encode()
CONTACTS = b'<contacts><contact id="3333333333333333" name="Cy"/></contacts>'


def opened(path):
    return pictures.open_picture(pictures.read_file(path), path.name)


def read(path):
    """A file's metadata and the warnings about it."""
    return metadata.read_metadata(walk.describe(path), pictures.read_file(path), opened(path))
