"""Runs networks with OpenVINO on one thread, and keeps their compiled form for the next start."""

import contextlib
import hashlib
import platform
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from platformdirs import user_cache_path

from famgui.vision.files import replacing

# Importing OpenVINO also loads its model converter, which reports usage and writes a consent file.
# With these two blocked it carries on without the converter.
sys.modules["openvino.tools.ovc"] = sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402
from openvino.passes import ConstantFolding, Manager  # noqa: E402

__all__ = ["Network", "has_bfloat16", "is_x86", "ops", "ov", "taking_pixels", "unpack_weights"]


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


def _read_intact(file: Path) -> bytes | None:
    """OpenVINO would run damaged weights without complaint."""
    with contextlib.suppress(OSError), file.open("rb") as stream:
        digest, blob = stream.read(8), stream.read()
        if digest == xxhash.xxh3_64_digest(blob):
            return blob
    return None


class Network:
    """An ONNX file after `adapt` has changed its graph. Takes a batch of 8-bit RGB pictures."""

    def __init__(self, file: Path, adapt: Callable[[ov.Model], ov.Model], variant: str) -> None:
        """`variant` names what `adapt` does, and must change whenever that does."""
        core, settings = _core(), _settings()
        processor = core.get_property("CPU", "FULL_DEVICE_NAME")
        key = hashlib.sha256(repr((variant, ov.get_version(), processor, settings)).encode()).hexdigest()
        kept = user_cache_path("famgui", appauthor=False) / "compiled" / f"{file.stem}-{key[:16]}.blob"
        if blob := _read_intact(kept):
            compiled = core.import_model(blob, "CPU", settings)
        else:
            compiled = core.compile_model(adapt(core.read_model(file)), "CPU", settings)
            blob = compiled.export_model().getvalue()
            # A full or read-only cache only makes the next start slower.
            with contextlib.suppress(OSError), replacing(kept) as partial:
                partial.write_bytes(xxhash.xxh3_64_digest(blob) + blob)
        self._request = compiled.create_infer_request()

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        """The outputs are valid until the next call."""
        self._request.set_input_tensor(ov.Tensor(np.require(pixels[None], requirements=["C", "W"]), True))
        self._request.infer(share_outputs=True)
        return [tensor.data for tensor in self._request.output_tensors]


def unpack_weights(model: ov.Model) -> None:
    """The published files hold bytes and scales. Afterwards each layer's weights are one constant."""
    passes = Manager()
    passes.register_pass(ConstantFolding())
    passes.run_passes(model)


def taking_pixels(model: ov.Model) -> ov.Model:
    """Moves the conversion from interleaved bytes to planes of floats into the graph."""
    steps = ov.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    return steps.build()
