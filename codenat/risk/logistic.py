"""Logistic regression with a Gaussian prior, by Newton's method."""

import numpy as np

from codenat.arrays import Bools, Floats

_STEPS = 25


def sigmoid(logit: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logit))


def fit_logistic(
    features: Floats, labels: Bools, weight: Floats, offset: Floats, precision: Floats
) -> Floats:
    """Return the coefficients of (features, examples), each drawn to 0 by its prior precision."""
    coefficients = np.zeros(len(features))
    for _ in range(_STEPS):
        p = sigmoid(offset + coefficients @ features)
        slope = features @ (weight * (p - labels)) + precision * coefficients
        curvature = (features * (weight * p * (1 - p))) @ features.T + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        size = np.abs(step).max()
        coefficients -= step / max(size, 1)  # Rare labels make a full first step overshoot.
        if size < 1e-6:
            break
    return coefficients
