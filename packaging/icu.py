"""Shrinks the 32 MB of Unicode data that Qt brings on Linux to what it reads: sorting, cases, time zones."""

import re
import struct
import subprocess
from pathlib import Path

# Words and names in every language, rules for breaking lines, and old encodings. Qt has its own of each.
UNUSED = re.compile(
    r"[^/]+/((brkitr|curr|lang|rbnf|region|translit|unit|zone)/|.*\.cnv$|[a-z]{2,3}[_.](?<!res_))"
)
_MARK = b"CmnD"  # the format of a package of items, 12 bytes into its header
_ALIGNMENT = 16


def smaller(package: bytes) -> bytes:
    """A package is a header, a count, an offset of its name and data for each item, the names and data."""
    (start,) = struct.unpack_from("<H", package)
    body = package[start:]
    (count,) = struct.unpack_from("<I", body)
    places = [struct.unpack_from("<II", body, 4 + 8 * number) for number in range(count)]
    ends = [data for _name, data in places[1:]] + [len(body)]
    items = {
        body[name : body.index(0, name) + 1]: body[data:end]
        for (name, data), end in zip(places, ends, strict=True)
    }
    items = {name: data for name, data in items.items() if not UNUSED.match(name[:-1].decode())}
    name_at = 4 + 8 * len(items)
    padding = -(name_at + sum(map(len, items))) % _ALIGNMENT
    data_at = name_at + sum(map(len, items)) + padding
    table = [struct.pack("<I", len(items))]
    for name, data in items.items():
        table.append(struct.pack("<II", name_at, data_at))
        name_at, data_at = name_at + len(name), data_at + len(data)
    return b"".join([package[:start], *table, *items, bytes(padding), *items.values()])


def write_smaller(library: Path, target: Path) -> None:
    """`library` is such as libicudata.so.73, which holds nothing but the package."""
    content = library.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    target.with_name("icu.dat").write_bytes(smaller(content[content.index(_MARK) - 12 :]))
    name = f"icudt{library.name.split('.')[2]}_dat"
    code = f".section .rodata\n.balign {_ALIGNMENT}\n.globl {name}\n.type {name}, %object\n"
    code += f'{name}: .incbin "icu.dat"\n'
    options = ["-shared", "-nostdlib", f"-Wl,-z,noexecstack,-soname,{target.name}", "-o", target.name]
    subprocess.run(["cc", *options, "-xassembler", "-"], input=code, text=True, check=True, cwd=target.parent)
