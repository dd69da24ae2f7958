"""Scores to log-odds that can be read as probabilities and compared across categories."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from textcat.decisions.regression import fit_logistic, informative_cells, log_sizes
from textcat.estimator import Estimator

#: The penalties on the line that all categories share, and on each one's departure from it.
SHARED, OWN = 0.05, 1.0
#: Before any evidence, a higher score is taken to be better: the shared slope, per standard
#: deviation of the scores, is pulled towards this with the weight of about ten documents.
PRIOR_SLOPE, PRIOR_WEIGHT = 2.0, 2.0


@dataclass(eq=False)
class Calibration(Estimator):
    """Platt scaling: log-odds = slope · score + offset, for each category.

    Each line is pulled towards one that all categories share and that varies with their size, so
    a category with few held-out positives, or none, still gets a sound one.
    """

    def fit(self, scores: np.ndarray, truth: np.ndarray, sizes: np.ndarray) -> Self:
        """From held-out `scores`; `sizes` counts each category's training documents."""
        rows, columns, weights = informative_cells(scores, truth, 100)
        values = scores[rows, columns]
        centre, spread = values.mean(), values.std() or 1.0
        size = log_sizes(sizes, truth)
        # A category's slope, and likewise its offset, is its row of `parts` times the coefficients.
        count = len(sizes)
        own = csr_array((np.ones(count), (np.arange(count), np.arange(count))))
        parts = hstack([csr_array(np.column_stack([np.ones(count), size])), own], "csr")
        standard = ((values - centre) / spread)[:, None]
        features = hstack([parts[columns].multiply(standard), parts[columns]], "csr")
        penalty = np.tile([SHARED, SHARED] + [OWN] * count, 2)
        prior = np.zeros(len(penalty))
        prior[0], penalty[0] = PRIOR_SLOPE, PRIOR_WEIGHT
        prior[count + 2] = -np.log(count)  # The shared offset: one label among them all.
        fitted = fit_logistic(features, truth[rows, columns], weights, penalty, prior)
        slope, offset = np.split(fitted, 2)
        # On a few noisy documents a slope can come out negative, which would turn a ranking over.
        self.slope_ = np.maximum(parts @ slope, 0.1) / spread
        self.offset_ = parts @ offset - self.slope_ * centre
        return self

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        return scores * self.slope_ + self.offset_
