"""The bundle's licence texts, gathered for small made-up wheels with the real table."""

import shutil
from importlib.metadata import Distribution
from pathlib import Path

import pytest


@pytest.fixture
def licences(script):
    return script("licence_texts")


@pytest.fixture
def install(tmp_path):
    def install(name, *files, licence="Its own terms."):
        info = f"{name}-1.dist-info"
        contents = dict.fromkeys(files, "") | {f"{info}/METADATA": f"Name: {name}\nVersion: 1\n"}
        if licence:
            contents[f"{info}/LICENSE"] = licence
        for file, text in (contents | {f"{info}/RECORD": "\n".join(contents)}).items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text)
        return [tmp_path / file for file in files]

    return install


@pytest.fixture
def gather(licences, tmp_path):
    def gather(binaries, modules=()):
        installed = map(Distribution.at, tmp_path.glob("*.dist-info"))
        return licences.gather(modules, binaries, installed, tmp_path)

    return gather


@pytest.mark.parametrize("file", ["libvpx-e67815b1.so.12.1.0", "libvpx-1-0a1b2c3d.dll", "libvpx.12.dylib"])
def test_a_library_inside_a_wheel_gets_its_own_notice(install, gather, file):
    texts = gather(install("video", "video/_core.abi3.so", f"video.libs/{file}"))

    assert "The WebM Project authors" in texts["texts/libvpx.txt"].read_text()
    assert texts["python/video/LICENSE"].read_text() == "Its own terms."
    assert f"video: {file}\n    texts/libvpx.txt\n" in texts["INDEX.txt"].read_text()
    assert "texts/Opus.txt" not in texts


def test_a_library_that_is_linked_in_gets_its_notice(install, gather):
    install("pillow", licence="BROTLI")
    texts = gather(install("pillow_jxl_plugin", "jxl/jxl.cpython-311-x86_64-linux-gnu.so"))

    assert {"texts/libjxl.txt", "texts/Highway.txt", "python/pillow/LICENSE"} <= texts.keys()


def test_everything_without_a_notice_is_named_though_its_wheel_has_a_licence(licences, install, gather):
    binaries = install("video", "video.libs/libnovel-12345678.so.1", "video.libs/libopus-12345678.so.0")
    modules = install("bare", "bare.py", licence="")
    install("unbundled", "unbundled.py", licence="")

    with pytest.raises(licences.MissingNotice, match=r":\n  bare\n  video: libnovel-12345678.so.1$"):
        gather(binaries, modules)


def test_a_wheel_serves_for_a_library_only_while_its_text_names_it(licences, install, gather):
    binaries = install("video", "video.libs/libdav1d-89961af5.so.7")
    install("pillow", licence="Pillow's terms, and those of DAV1D.")
    assert "python/pillow/LICENSE" in gather(binaries)

    install("pillow", licence="Pillow's terms.")
    with pytest.raises(licences.MissingNotice, match="libdav1d"):
        gather(binaries)


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian's list of packages")
def test_a_system_library_has_its_packages_text_and_a_namesake_has_none(licences, gather, tmp_path):
    library = next(Path("/usr/lib").glob("*/libxkbcommon.so.0")).resolve()
    assert "system/libxkbcommon0/copyright" in gather([library])

    with pytest.raises(licences.MissingNotice, match="libxkbcommon"):
        gather([Path(shutil.copy(library, tmp_path))])


def test_libraries_that_cannot_go_with_the_gpl_are_found_inside_others(licences, tmp_path):
    files = {
        "cv2.pyd": b"MZ ippStsNoErr: No errors",
        "libcrypto.so": b"\x7fELF OpenSSL 1.1.1k  FIPS 25 Mar 2021",
        "libcrypto.dll": b"MZ OpenSSL 3.6.4 25 Aug 2026",
        "LICENSE.txt": b"Intel Integrated Performance Primitives",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    assert licences.incompatible(tmp_path) == ["Intel IPP in cv2.pyd", "OpenSSL before 3.0 in libcrypto.so"]


def test_the_table_and_the_texts_beside_it_agree(licences):
    notices = licences.notices()
    copied = {notice.name for notice in notices if notice.source}

    assert {file.stem for file in (licences.FOLDER / "texts").iterdir()} == copied | {*licences.REFERRED_TO}
    assert all(bool(notice.source) != bool(notice.wheel) for notice in notices)
    assert all(notice.libraries or notice.packages for notice in notices)
