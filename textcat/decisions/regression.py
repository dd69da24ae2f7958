"""Weighted logistic regression by Newton's method, for the small models that sit on scores."""

from typing import Any

import numpy as np
from scipy.sparse import diags_array, issparse


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_logistic(
    features: Any, positive: np.ndarray, weights: np.ndarray, penalty: np.ndarray, prior: Any = 0
) -> np.ndarray:
    """Minimizes Σ weight · log-loss + ½ Σ penalty · (coefficient − prior)²."""
    from scipy.sparse.linalg import spsolve

    signs = np.where(positive, -1.0, 1.0)

    def loss(coefficients: np.ndarray) -> float:
        errors = np.logaddexp(0, signs * (features @ coefficients))
        return weights @ errors + penalty @ (coefficients - prior) ** 2 / 2

    coefficients = np.zeros(features.shape[1])
    before = loss(coefficients)
    for _ in range(100):
        p = sigmoid(features @ coefficients)
        gradient = features.T @ (weights * (p - positive)) + penalty * (coefficients - prior)
        hessian = features.T @ (diags_array(weights * p * (1 - p)) @ features) + diags_array(
            penalty
        )
        step = (spsolve if issparse(hessian) else np.linalg.solve)(hessian, gradient)
        while (after := loss(coefficients - step)) > before:
            step /= 2
        coefficients -= step
        if before - after <= 1e-7 * before:
            break
        before = after
    return coefficients


def log_sizes(sizes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Centred. No category counts as smaller than the smallest that has a positive in `truth`."""
    shown = sizes[truth.any(0)]
    size = np.log1p(np.maximum(sizes, shown.min() if len(shown) else sizes.max()))
    return size - size.mean()


def informative_cells(
    scores: np.ndarray, truth: np.ndarray, negatives: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, columns and weights of a sample that stands for all cells of `scores`.

    Nearly all cells are easy negatives. Each category keeps its positives, its highest negatives,
    and ever fewer of the lower ones, each weighted by the ranks it stands for. A category without
    positives weighs nothing: its negatives alone would teach that it never applies.
    """
    rows, weights = [], []
    for column, positive in zip(scores.T, truth.T, strict=True):
        own, others = np.flatnonzero(positive), np.flatnonzero(~positive)
        others = others[np.argsort(-column[others], kind="stable")]
        ends = np.geomspace(1, max(1, len(others)), negatives + 2 * len(own)).round().astype(int)
        edges = np.unique(np.minimum(np.append(0, ends), len(others)))
        rows.append(np.append(own, others[(edges[:-1] + edges[1:] - 1) // 2]))
        weights.append(np.append(np.ones(len(own)), np.diff(edges)) * positive.any())
    columns = np.arange(len(rows)).repeat([len(each) for each in rows])
    return np.concatenate(rows), columns, np.concatenate(weights)
