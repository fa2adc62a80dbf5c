"""Frees native libraries from others that they link to, and that famgui never makes them call."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path


@cache
def elf_links(file: str) -> set[str]:
    """Only the direct ones, where PyInstaller also lists what those link to."""
    return set(re.findall(r"\(NEEDED\).*\[(.+)\]", _output("readelf", "--dynamic", file)))


@cache
def elf_symbols(file: str, which: str) -> dict[str, str]:
    """Each name with its version, and nm's letter for its kind."""
    lines = _output("nm", "--dynamic", which, file).splitlines()
    return {line.split()[-1].replace("@@", "@"): line.split()[-2] for line in lines}


def write_stub(library: str, users: Collection[str], stub: Path) -> None:
    """For Linux: a library that has what the `users` take from this one, where every function returns 0."""
    wanted = {name for user in users for name in elf_symbols(user, "--undefined-only")}
    code, versions = [], defaultdict(list)
    for number, (symbol, kind) in enumerate(elf_symbols(library, "--defined-only").items()):
        if symbol in wanted:
            name, _, version = symbol.partition("@")
            function = f'long s{number}(void) __asm__("{name}"); long s{number}(void) {{ return 0; }}'
            code.append(function if kind in "TWi" else f'long s{number}[64] __asm__("{name}") = {{0}};')
            versions[version].append(name)
    stub.parent.mkdir(parents=True, exist_ok=True)
    options = ["-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{stub.name}", "-o", str(stub)]
    if listed := "".join(f"{each} {{ {'; '.join(names)}; }};\n" for each, names in versions.items() if each):
        (script := stub.with_name("versions.map")).write_text(listed)
        options.append(f"-Wl,--version-script={script}")
    subprocess.run(["cc", *options, "-xc", "-"], input="\n".join(code), text=True, check=True)


def write_relinked(file: str, changes: Mapping[str, str | None], copy: Path) -> None:
    """For Windows: a copy that imports from another file in place of each library, or for None not at all."""
    import pefile  # comes with PyInstaller, on Windows

    image = pefile.PE(data=Path(file).read_bytes(), fast_load=True)
    image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
    content, table, entries = bytearray(image.__data__), b"", image.DIRECTORY_ENTRY_IMPORT
    for entry in entries:
        if (old := entry.dll.decode()) not in changes:
            table += entry.struct.__pack__()
        elif other := changes[old]:
            new, wanted = Path(other).name, {each.name for each in entry.imports}
            if len(new) > len(old) or not wanted <= _pe_exports(other):
                raise ValueError(f"{new} cannot stand in for {old} in {file}")
            start = image.get_offset_from_rva(entry.struct.Name)
            content[start : start + len(old)] = new.encode().ljust(len(old), b"\0")
            table += entry.struct.__pack__()
    start, size = entries[0].struct.get_file_offset(), len(entries) * entries[0].struct.sizeof()
    content[start : start + size] = table.ljust(size, b"\0")  # an entry of zeros ends the table
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(content)


@cache
def _pe_exports(file: str) -> set[bytes]:
    import pefile

    image = pefile.PE(data=Path(file).read_bytes(), fast_load=True)
    image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_EXPORT"]])
    return {symbol.name for symbol in image.DIRECTORY_ENTRY_EXPORT.symbols}


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
