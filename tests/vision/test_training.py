import numpy as np

from famgui.vision import head
from resources.training import perceptron


def test_a_trained_network_learns_a_curve_and_survives_being_saved(tmp_path, monkeypatch):
    for module in (head, perceptron):
        monkeypatch.setattr(module, "WEIGHTS", tmp_path)
    inputs = np.random.default_rng(0).normal(50, 10, (3000, 4))
    wanted = np.abs(inputs[:, :1] - inputs[:, 1:2]) / 10  # no linear map can do this
    network = perceptron.Trainee(inputs[:2000], (32, 1))
    network.fit(inputs[:2000], lambda outputs, rows: outputs - wanted[rows], epochs=60, rate=0.02).save(
        "curve"
    )
    assert np.abs(head.Perceptron("curve")(inputs[2000:]) - wanted[2000:]).mean() < 0.05
