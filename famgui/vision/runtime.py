"""Runs networks with OpenVINO on one thread, and keeps their compiled form for the next start."""

import contextlib
import hashlib
import io
import mmap
import platform
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from filelock import FileLock
from platformdirs import user_cache_path

from famgui.atomic import replacing

# Importing OpenVINO also loads its model converter, which reports usage and writes a consent file.
# With these two blocked it carries on without the converter.
sys.modules["openvino.tools.ovc"] = sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402
from openvino.frontend import FrontEndManager, NodeContext  # noqa: E402
from openvino.frontend.onnx import ConversionExtension  # noqa: E402
from openvino.passes import ConstantFolding, Manager  # noqa: E402

__all__ = ["Network", "compiled", "has_bfloat16", "is_x86", "ops", "ov", "taking_pixels", "unpack_weights"]

DIGEST_BYTES = 8
_mapped: list[mmap.mmap] = []  # networks read their weights from these for as long as the process lives


@cache
def _core() -> ov.Core:
    return ov.Core()


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def has_bfloat16() -> bool:
    return "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def _settings() -> dict[str, object]:
    return {
        "INFERENCE_PRECISION_HINT": "bf16" if has_bfloat16() else "f32",
        "INFERENCE_NUM_THREADS": 1,
        "ENABLE_CPU_PINNING": False,  # or every worker would pin itself to the first core
    }


def _read_intact(file: Path) -> mmap.mmap | None:
    """OpenVINO would run damaged weights without complaint. Mapped, since it would copy bytes."""
    with contextlib.suppress(OSError, ValueError), file.open("rb") as stream:  # an empty file is a ValueError
        blob = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
        if blob[:DIGEST_BYTES] == xxhash.xxh3_64_digest(memoryview(blob)[DIGEST_BYTES:]):
            return blob
    return None


def _write_with_digest(file: Path, blob: memoryview) -> None:
    with replacing(file) as partial, partial.open("wb") as stream:
        stream.writelines([xxhash.xxh3_64_digest(blob), blob])


def compiled(name: str, variant: str, build: Callable[[], ov.Model]) -> ov.CompiledModel:
    """The network that `build` makes, from the cache if it is there.

    `variant` names what `build` does, and must change whenever that does.
    """
    core, settings = _core(), _settings()
    processor = core.get_property("CPU", "FULL_DEVICE_NAME")
    key = hashlib.sha256(repr((variant, ov.get_version(), processor, settings)).encode()).hexdigest()
    file = user_cache_path("famgui", appauthor=False) / "compiled" / f"{name}-{key[:16]}.blob"
    with contextlib.ExitStack() as building:
        if not (blob := _read_intact(file)):
            # One worker builds while the others wait. A full or read-only cache only makes starting slower.
            with contextlib.suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                building.enter_context(FileLock(file.with_suffix(".lock")))
            blob = _read_intact(file)
        if not blob:
            network = core.compile_model(build(), "CPU", settings)
            with contextlib.suppress(OSError):
                _write_with_digest(file, network.export_model().getbuffer())
            return network
    _mapped.append(blob)
    weights = ov.Tensor(np.frombuffer(blob, np.uint8, offset=DIGEST_BYTES), True)
    network = core.import_model(weights, "CPU", settings)
    if sys.platform == "linux":
        blob.madvise(mmap.MADV_DONTNEED)  # most weights are repacked by now, and the rest are read on use
    return network


class Network:
    """An ONNX file after `adapt` has changed its graph, which must end with `taking_pixels`."""

    def __init__(self, file: Path, adapt: Callable[[ov.Model], ov.Model], variant: str) -> None:
        network = compiled(file.stem, variant, lambda: adapt(read_onnx(file)))
        self._request = network.create_infer_request()
        self._frame = self._request.get_input_tensor().data[0]
        self._outputs = [tensor.data for tensor in self._request.output_tensors]  # of a fixed size and place

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        """Takes RGB, (height, width, 3), and pads it with black. Outputs last until the next call."""
        height, width = pixels.shape[:2]
        self._frame[:height, :width] = pixels
        self._frame[:height, width:] = self._frame[height:] = 0
        self._request.infer(share_outputs=True)
        return self._outputs


def read_onnx(file: Path) -> ov.Model:
    """OpenVINO before 2026.5, which is all that Intel Macs have, cannot read weights scaled by the block."""
    frontend = FrontEndManager().load_by_framework("onnx")
    frontend.add_extension(ConversionExtension("DequantizeLinear", _dequantised))
    return frontend.convert(frontend.load(io.BytesIO(file.read_bytes())))


def _dequantised(node: NodeContext) -> list[ov.Output]:
    weights, *by_block = (node.get_input(number).get_node().data.astype(np.float32) for number in range(3))
    axis, block = node.get_attribute("axis", 1), node.get_attribute("block_size", 0)
    scales, zeros = (values.take(np.arange(weights.shape[axis]) // block, axis) for values in by_block)
    return ops.constant((weights - zeros) * scales).outputs()


def unpack_weights(model: ov.Model) -> None:
    """The published files hold bytes and scales. Afterwards each layer's weights are one constant."""
    passes = Manager()
    passes.register_pass(ConstantFolding())
    passes.run_passes(model)


def taking_pixels(model: ov.Model) -> ov.Model:
    """Makes the graph take interleaved colours, as pictures have them and as its kernels want them."""
    steps = ov.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    return steps.build()
