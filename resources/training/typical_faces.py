"""Fits what the embeddings of one age group and gender, and of poor photos, have in common.

    python -m benchmarks.faces_cache FAIRFACE/train faces.npz --models DIR|builtin --portraits 3000
    python -m resources.training.typical_faces faces.npz

Writes resources/inference/typical_faces_KIND.npy. Run it again whenever the embeddings change.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.faces_cache import load
from famgui.inference.calibration import traits, typical_faces_file

RIDGE = 3.0  # faces' worth of pull towards zero, for the rare age groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("faces", type=Path)
    faces = load(parser.parse_args().faces).faces
    known = traits(faces)
    fitted = np.linalg.solve(known.T @ known + RIDGE * np.eye(known.shape[1]), known.T @ faces.embeddings)
    np.save(typical_faces_file(faces.models), fitted.astype(np.float32))


if __name__ == "__main__":
    main()
