"""Copies of a video that hold what it shows, and only the metadata that is asked for."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import Metadata
from famgui.i18n import _
from famgui.media.heif import XMP_UUID, box
from famgui.media.orientation import combined
from famgui.media.video import trims
from famgui.media.video.container import open_container, packets, picture_stream
from famgui.media.video.frame_records import PICTURE_FILE_CODECS, blank_records
from famgui.media.video.frames import ORIENTATION_OF_MATRIX
from famgui.media.video.reader import open_video
from famgui.media.video.tags import APPLE

_MUXER_OF_FORMAT = {"mov": "mp4", "mpeg": "vob", "mpegvideo": "mpeg2video"}
# Other codecs, such as those of early phones and cameras, need QuickTime's own form of MP4.
_MP4_CODECS = frozenset(
    {"h264", "hevc", "mpeg4", "av1", "vp9", "mpeg2video", "aac", "mp3", "ac3", "eac3", "opus", "flac", "alac"}
)
# Blu-ray's form of a transport stream is the only one that can name these, and it can name few others.
_BLU_RAY_SOUNDS = frozenset({"pcm_bluray", "truehd"})


def copy_video(
    source: Path,
    dest: Path,
    metadata: Metadata,
    xmp: bytes | None = None,
    turns: int = 0,
    keeps: Callable[[str, str], bool] = lambda _name, _text: False,
) -> bool:
    """In the source's own container, with the date and position of `metadata` and the tags that it `keeps`.

    Returns whether the XMP is inside, which only MP4 and its kin allow. They and Matroska record turns.
    """
    with open_video(source) as video, open_container(source) as container:
        muxer = _muxer(container, source.suffix.lower())
        orientation = combined(video.orientation, ORIENTATION_OF_TURNS[turns % 4])
        kept = {name: text for name, text in container.metadata.items() if keeps(name, text)}
        remux(container, dest, muxer, _tags(metadata, muxer) | kept, orientation, must_encode(source))
    if xmp is None or muxer not in ("mp4", "mov"):
        return False
    with dest.open("ab") as file:
        file.write(box(b"uuid", XMP_UUID + xmp))
    return True


def must_encode(source: Path) -> bool:
    """Whether a copy of its encoded picture would take along what is not meant to be seen."""
    with open_container(source) as container:
        codec = picture_stream(container).codec_context.name
        return codec in PICTURE_FILE_CODECS or trims.needs_trimmed_frames(container)


def remux(
    container: InputContainer,
    dest: Path,
    muxer: str,
    tags: Mapping[str, str],
    orientation: int,
    encodes: bool = False,
) -> None:
    """The picture and the sounds, without what was trimmed away."""
    picture, heard = picture_stream(container), sounds(container)
    is_blu_ray = muxer == "mpegts" and any(each.codec_context.name in _BLU_RAY_SOUNDS for each in heard)
    with writing(dest, muxer, {"mpegts_m2ts_mode": "1"} if is_blu_ray else {}) as output:
        output.metadata.update(tags)
        copy = (
            trims.add_encoder(output, picture) if encodes else output.add_stream_from_template(picture, True)
        )
        copies: dict[Stream, Stream] = {each: output.add_stream_from_template(each, True) for each in heard}
        copies[copy if encodes else picture] = copy
        _show_as(copy, picture, orientation, muxer)
        output.start_encoding()  # which settles the units of time
        last: dict[Stream, int] = {}
        found = packets(container, picture, *heard)
        for packet in trims.encoded_again(found, picture, copy) if encodes else found:
            if trims.is_trimmed_away(packet, container):
                continue
            stream = packet.stream
            packet.rescale_ts(av.AVRational(*(copies[stream].time_base or 1).as_integer_ratio()))
            if packet.dts is not None:
                if stream in last and packet.dts <= last[stream]:  # muxers refuse time that stands still
                    packet.dts = last[stream] + 1
                    packet.pts = max(packet.pts or 0, packet.dts)
                last[stream] = packet.dts
            if stream is picture:
                blank_records(packet, picture.codec_context.name)
            packet.stream = copies[stream]
            output.mux(packet)


def sounds(container: InputContainer) -> list[av.AudioStream]:
    """Without those that FFmpeg does not know, such as an iPhone's second, spatial track.

    A QuickTime video whose sound tracks are all switched off was muted, and has none.
    """
    known = [stream for stream in container.streams.audio if stream.codec_context and stream.sample_rate]
    switched_on = {stream.type for stream in container.streams if stream.disposition & Disposition.default}
    is_muted = (
        container.format.name.startswith("mov") and "video" in switched_on and "audio" not in switched_on
    )
    return [] if is_muted else known


@contextmanager
def writing(dest: Path, muxer: str, options: dict[str, str] | None = None) -> Iterator[OutputContainer]:
    """The disk's errors pass as OSError."""
    if muxer in ("mp4", "mov"):
        options = {"movflags": "+faststart+use_metadata_tags"}
    try:
        with av.open(f"file:{dest}", "w", muxer, container_options=options) as output:
            yield output
    except OSError:
        raise
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableFile(_("The video is damaged, and could not be copied")) from error


def _muxer(container: InputContainer, suffix: str) -> str:
    name = container.format.name.split(",")[0]
    codecs = {
        each.codec_context.codec.canonical_name for each in (picture_stream(container), *sounds(container))
    }
    if name == "mov" and (suffix in (".mov", ".qt") or not codecs <= _MP4_CODECS):
        return "mov"
    if name == "matroska" and suffix == ".webm" and codecs <= {"vp8", "vp9", "av1", "vorbis", "opus"}:
        return "webm"
    return _MUXER_OF_FORMAT.get(name, name)


def _tags(metadata: Metadata, muxer: str) -> dict[str, str]:
    tags = {}
    is_quicktime = muxer in ("mp4", "mov")
    if metadata.taken:
        tags[APPLE + "creationdate" if is_quicktime else "date"] = metadata.taken.isoformat(
            timespec="seconds"
        )
        if is_quicktime:  # the zone is unknown, so the wall clock stands in for UTC, as in many cameras
            tags["creation_time"] = metadata.taken.replace(tzinfo=UTC).isoformat()
    if metadata.position:
        name = APPLE + "location.ISO6709" if is_quicktime else "location"
        tags[name] = "{:+09.5f}{:+010.5f}/".format(*metadata.position)
    return tags


def display_matrix(orientation: int, size: tuple[int, int] = (0, 0)) -> list[int]:
    """Turns a picture of that size, in 65,536ths of a pixel, and moves it back into view."""
    a, b, c, d = next(terms for terms, known in ORIENTATION_OF_MATRIX.items() if known == orientation)
    x, y = (-min(0, across * size[0] + down * size[1]) for across, down in ((a, c), (b, d)))
    return [a << 16, b << 16, 0, c << 16, d << 16, 0, x, y, 1 << 30]


def _show_as(copy: av.VideoStream, original: av.VideoStream, orientation: int, muxer: str) -> None:
    copy.set_display_matrix(display_matrix(orientation))
    if original.sample_aspect_ratio:
        copy.codec_context.sample_aspect_ratio = original.sample_aspect_ratio
    if original.codec_context.name == "hevc" and muxer in ("mp4", "mov"):
        copy.codec_context.codec_tag = "hvc1"  # the only name under which Apple's players take HEVC
