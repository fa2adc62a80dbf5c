"""The fitted constants of the family model, which resources/training/family_model.py writes."""

import json
from functools import cache
from pathlib import Path

from famgui.assets import RESOURCES
from famgui.domain.people import ModelKind

Weights = dict[str, dict[str, float]]  # by table, then by feature


def weights_file(models: ModelKind) -> Path:
    return RESOURCES / "inference" / f"family_{models}.json"


@cache
def load_weights(models: ModelKind) -> Weights:
    return json.loads(weights_file(models).read_text(encoding="utf-8"))
