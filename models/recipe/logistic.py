"""Logistic regression, by Newton's method."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit_logistic(inputs: Floats, targets: Floats, penalty: float, importance: Floats | float = 1.0) -> Floats:
    """Return the weights, whose squares cost `penalty`. The first is the intercept, which is free."""
    weights, penalties = np.zeros(inputs.shape[1]), np.diag([1e-6] + [penalty] * (inputs.shape[1] - 1))
    for _ in range(15):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (importance * chances * (1 - chances)) @ inputs + penalties
        weights -= np.linalg.solve(curvature, inputs.T @ (importance * (chances - targets)) + penalties @ weights)
    return weights
