"""Rocchio, with the lecture's one parameter ρ = γ / β for each category."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from textcat.features.weighting import unit_rows
from textcat.learners.base import Matrix
from textcat.learners.linear import LinearLearner, Weights
from textcat.learners.training_set import TrainingSet
from textcat.settings import setting


@dataclass(eq=False)
class Rocchio(LinearLearner):
    """profile = max(0, mean of positives − ρ · mean of negatives); score = cosine with it.

    A larger ρ drops more of the terms that negatives use too, so it acts as feature selection
    (Moschitti 2003, "A Study on Optimal Parameter Tuning for Rocchio Text Classifier").
    """

    title = "Rocchio"
    default_grid: ClassVar = {"rho": [0, 0.5, 1, 2, 4, 8, 16, 30]}

    rho: float = setting(1.0, float, 0, 10**6, tunable=True)

    def weights(self, data: TrainingSet, category: int, **candidates: Any) -> Weights:
        # A term that no positive has can only be clipped to 0, so it is never looked at.
        terms, in_positives, totals = data.sums(category)
        positives, negatives = data.sizes(category)
        positive_mean = in_positives[:, None] / max(positives, 1)
        negative_mean = (totals[terms] - in_positives)[:, None] / max(negatives, 1)

        profiles = np.maximum(0, positive_mean - candidates["rho"] * negative_mean)

        selected = data.selected(category, self.selection, candidates["select"])
        if selected is not None:
            profiles *= selected[terms]
        lengths = np.sqrt(np.einsum("tc,tc->c", profiles, profiles))
        profiles /= np.where(lengths > 0, lengths, 1)
        return Weights(terms, profiles, np.zeros(len(lengths)))

    def prepare(self, x: Matrix) -> Matrix:
        return unit_rows(x)
