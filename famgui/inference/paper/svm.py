"""Linear SVMs with probability outputs."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC


class Classifier(NamedTuple):
    """One SVM, or one for each class, with Platt's sigmoid folded into the weights."""

    weights: np.ndarray  # (features,) or (features, classes)
    bias: np.ndarray

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.bias

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return expit(self.log_odds(features))


def fit(features: np.ndarray, positive: np.ndarray) -> Classifier:
    """From (examples, features) and an (examples,) mask. Both classes weigh the same."""
    scaler = StandardScaler().fit(features)
    scaled = scaler.transform(features)
    svm = LinearSVC(class_weight="balanced", dual=False).fit(scaled, positive)
    platt = LogisticRegression(class_weight="balanced").fit(svm.decision_function(scaled)[:, None], positive)
    weights = platt.coef_[0, 0] * svm.coef_[0] / scaler.scale_
    return Classifier(
        weights, platt.coef_[0, 0] * svm.intercept_[0] + platt.intercept_[0] - weights @ scaler.mean_
    )
