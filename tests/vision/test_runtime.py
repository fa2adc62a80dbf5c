"""The networks give the same answers on any processor, and the runtime keeps to itself."""

import json
import os
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
from platformdirs import user_cache_path

from famgui.vision.download import SFACE, YUNET
from famgui.vision.geometry import Detection, aligned
from famgui.vision.quantise import whole_weights
from famgui.vision.runtime import ov, read_onnx
from famgui.vision.sface import SFace
from famgui.vision.yunet import YuNet
from tests.vision.scenes import FACES, picture

AVX2_ONLY = {"OV_CPU_MAX_ISA": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
SCRIPT = """
import json, sys
from pathlib import Path
from famgui.media.pictures import open_picture
from famgui.vision.analyser import load_analyser
from famgui.vision.download import obtain_models

models, photo = map(Path, sys.argv[1:])
_, (face,) = load_analyser(obtain_models(models)).analyse(open_picture(photo.read_bytes(), photo.name))
assert not [name for name, module in sys.modules.items() if module and "telemetry" in name]
print(json.dumps([face.embedding.tolist(), face.ages.tolist()]))
"""


def test_a_processor_without_avx512_gives_the_same_face(full, model_dir, portraits, studio):
    command = [sys.executable, "-c", SCRIPT, model_dir, portraits["obama"]]
    output = subprocess.check_output(command, env=os.environ | AVX2_ONLY)
    embedding, ages = json.loads(output)
    (face,) = full.analyse(picture(studio.pixels["obama"]))[1]
    assert face.embedding @ embedding > 0.98
    assert face.ages == pytest.approx(ages, abs=0.1)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_analysis_opens_no_connection_and_writes_only_to_the_programs_cache(model_dir, portraits, tmp_path):
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg", "-o", trace]
    # Nothing else is passed on: OpenVINO's telemetry would stay quiet if it saw CI=true.
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run(
        [*strace, sys.executable, "-c", SCRIPT, model_dir, portraits["obama"]], env=environment, check=True
    )
    assert "AF_INET" not in trace.read_text()
    assert {path.parent for path in home.rglob("*") if path.is_file()} == {home / ".cache/famgui/compiled"}


def test_detections_match_opencvs_own(model_dir, studio):
    pixels = studio.scene((640, 480), ("obama", (150, 200), 170), ("astronaut", (450, 300), 30))[0]
    reference = cv2.FaceDetectorYN.create(str(model_dir / YUNET.name), "", (640, 480), 0.6)
    rows = sorted(reference.detect(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tolist())
    faces = sorted(YuNet(model_dir / YUNET.name).detect(pixels), key=lambda face: face.box.left)
    assert len(faces) == 2
    for face, row in zip(faces, rows, strict=True):
        assert [*face.box, *face.landmarks.ravel()] == pytest.approx(row[:14], abs=0.04 * face.size)
        assert face.score == pytest.approx(row[14], abs=0.02)


def test_sface_from_the_cache_gives_what_it_gave_when_compiled(model_dir, studio):
    crop = aligned(studio.pixels["obama"], Detection.assumed(FACES["obama"]).landmarks)
    compiled, cached = (SFace(model_dir / SFACE.name).features(crop) for _start in range(2))
    assert np.array_equal(compiled, cached)


def test_a_damaged_or_unwritable_cache_changes_no_result(model_dir, studio):
    pixels = studio.scene((128, 128), ("obama", (64, 64), 60))[0]

    def landmarks():
        return YuNet(model_dir / YUNET.name).detect(pixels)[0].landmarks

    expected, folder = landmarks(), user_cache_path("famgui", appauthor=False) / "compiled"
    (kept,) = folder.glob("*.blob")
    data = kept.read_bytes()
    shutil.rmtree(folder)
    folder.touch()
    assert np.array_equal(landmarks(), expected)
    folder.unlink()
    folder.mkdir()
    kept.write_bytes(data[:5000] + bytes(20_000) + data[25_000:])
    assert np.array_equal(landmarks(), expected)
    written = kept.stat().st_mtime_ns  # last, since Windows lets nobody change a file that is in use
    assert np.array_equal(landmarks(), expected) and kept.stat().st_mtime_ns == written


def test_embeddings_from_bytes_match_those_from_floats(model_dir, studio):
    """Libraries hold embeddings from both, and compare them."""
    crops = [aligned(studio.pixels[name], Detection.assumed(box).landmarks) for name, box in FACES.items()]
    crops += [cv2.addWeighted(crop, 1.5, crop, 0, -64) for crop in crops]  # harsh light
    quantised = SFace(model_dir / SFACE.name)
    exact = ov.Core().compile_model(
        read_onnx(model_dir / SFACE.name), "CPU", {"INFERENCE_PRECISION_HINT": "f32"}
    )
    for crop in crops:
        ours = quantised.features(crop)[:128]
        published = exact({"data": crop.transpose(2, 0, 1)[None].astype(np.float32)})[0][0]
        assert ours @ published > 0.985 * np.linalg.norm(ours) * np.linalg.norm(published)


@pytest.mark.parametrize("seed", range(5))
def test_no_pair_of_whole_weights_can_overflow_16_bits(seed):
    weights = np.random.default_rng(seed).uniform(-1, 1, (32, 64, 1, 1))
    whole, scales = whole_weights(weights)
    pairs = whole.reshape(32, -1, 2)
    assert 255 * max(pairs.clip(0).sum(2).max(), (-pairs).clip(0).sum(2).max()) < 2**15
    assert np.all(np.abs(whole * scales - weights) <= scales * 0.5001)
