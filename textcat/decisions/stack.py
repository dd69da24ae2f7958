"""Stacking: one logistic model, shared by all categories, on the members' held-out scores."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from textcat.decisions.calibration import PRIOR_SLOPE
from textcat.decisions.regression import fit_logistic, informative_cells, log_sizes, sigmoid
from textcat.estimator import Estimator
from textcat.features import Documents
from textcat.features.mentions import Names

PENALTY = 1.0
#: The name of a signal in explanations, and its values: documents × categories.
Signal = tuple[str, np.ndarray]


@dataclass(eq=False)
class Stack(Estimator):
    """log-odds = Σ weight · signal, where each weight is linear in the log of the category's size.

    Rare categories thus borrow from common ones. The signals are each member's score, its score
    for the document's best other category, and whether the category's name occurs. A second round
    adds what the first one believes of the other categories, which tells "wheat, so also grain".
    """

    names: list[str] = field(default_factory=list)
    stemmer: str = "none"

    def fit(
        self,
        members: list[np.ndarray],
        documents: Documents,
        truth: np.ndarray,
        sizes: np.ndarray,
        findable: np.ndarray,
    ) -> Self:
        """From held-out scores. `sizes` counts each category's training documents, and `findable`
        is `truth` without the positives that the members had no example of."""
        mentions = self._names.mentions(documents)
        hits = np.array([(mentioned & truth).sum(0) for mentioned in mentions])
        positives = truth.sum(0)
        # How far a category's name can be trusted where it occurs, and where it does not.
        self.name_precision_ = np.log((hits + 1) / (np.sum(mentions, axis=1) + 2))
        self.name_misses_ = np.log(1 - (hits + 1) / (positives + 2))
        labels = csr_array(truth).astype(float)
        together = labels.T @ labels
        together.setdiag(0)
        together.eliminate_zeros()
        #: [i, j] is the share of category i's documents that also have category j.
        self.implied_ = csr_array(together / (positives[:, None] + 2))

        size = log_sizes(sizes, findable)
        size /= size.std() if np.ptp(size) else 1
        rough = np.asarray(sum(scores / (np.ptp(scores) or 1) for scores in members))
        fit_round = partial(_fit_round, findable, size, len(members))
        self.rounds_ = [fit_round(self._signals(members, documents, None), rough)]
        first = self._round(0, members, documents, None)
        self.rounds_.append(fit_round(self._signals(members, documents, first), first))
        return self

    def log_odds(self, members: list[np.ndarray], documents: Documents) -> np.ndarray:
        return self._round(1, members, documents, self._round(0, members, documents, None))

    def parts(
        self, members: list[np.ndarray], document: Documents, category: int
    ) -> tuple[list[float], dict[str, float]]:
        """For one document: each member's weight, and what the other signals add."""
        *weights, baseline = self.rounds_[1][:, category].tolist()
        signals = self._signals(members, document, self._round(0, members, document, None))
        added = defaultdict(float, baseline=baseline)
        for weight, (name, values) in list(zip(weights, signals, strict=True))[len(members) :]:
            added[name] += weight * values[0, category]
        return weights[: len(members)], added

    def _round(
        self, index: int, members: list[np.ndarray], documents: Documents, first: np.ndarray | None
    ) -> np.ndarray:
        *weights, baseline = self.rounds_[index]
        total = np.tile(baseline, (len(documents), 1))
        for weight, (_, values) in zip(
            weights, self._signals(members, documents, first), strict=True
        ):
            total += weight * values
        return total

    def _signals(
        self, members: list[np.ndarray], documents: Documents, first: np.ndarray | None
    ) -> Iterator[Signal]:
        """One at a time, since each is as large as a matrix of scores."""
        for scores in members:
            yield "member", scores
        for scores in members:
            yield "other categories", _best_other(scores)
        mentions = self._names.mentions(documents)
        for index, place in enumerate(("label in the title", "label in the text")):
            yield place, mentions[index]
            yield place, mentions[index] * self.name_precision_[index]
            yield place, ~mentions[index] * self.name_misses_[index]
        if first is not None:
            p = sigmoid(first)
            yield "other categories", np.log(p @ self.implied_ + 0.01)
            yield "other categories", _best_other(first).clip(-5, 5)
            yield "other categories", np.log(p.sum(1, keepdims=True) - p + 0.05)

    @cached_property
    def _names(self) -> Names:
        return Names(self.names, self.stemmer)


def _fit_round(
    truth: np.ndarray, size: np.ndarray, members: int, signals: Iterator[Signal], guide: np.ndarray
) -> np.ndarray:
    """Each category's weight for each signal, and last its baseline."""
    rows, columns, counts = informative_cells(guide, truth, 100)
    values = np.column_stack([signal[rows, columns] for _, signal in signals])
    centre, spread = values.mean(0), values.std(0)
    spread[spread < 1e-9] = np.inf  # A constant signal gets no weight.
    standard = np.column_stack([(values - centre) / spread, np.ones(len(rows))])
    features = np.hstack([standard, standard * size[columns, None]])
    penalty, prior = np.full(features.shape[1], PENALTY), np.zeros(features.shape[1])
    prior[:members] = PRIOR_SLOPE / members  # Before any evidence, the members' mean.
    fitted = fit_logistic(features, truth[rows, columns], counts, penalty, prior)
    shared, by_size = np.split(fitted, 2)
    weights = shared[:, None] + by_size[:, None] * size
    weights[:-1] /= spread[:, None]
    weights[-1] -= centre @ weights[:-1]
    return weights


def _best_other(scores: np.ndarray) -> np.ndarray:
    if scores.shape[1] == 1:
        return np.zeros_like(scores)
    second, best = np.hsplit(np.partition(scores, -2, axis=1)[:, -2:], 2)
    return np.where(scores == best, second, best)
