"""Learners whose score is a weighted sum of a document's terms."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array, issparse

from textcat.features.tokens import offsets
from textcat.learners.base import Candidate, Learner, Matrix, Sweep
from textcat.learners.training_set import SelectingLearner, TrainingSet
from textcat.parallel import cores

#: Up to this many weights are held as a dense matrix, which scores faster than a sparse one.
DENSE_WEIGHTS = 4_000_000


class Weights(NamedTuple):
    """One category's weights under each of several candidates."""

    #: The terms that have a weight, ascending; None for all.
    terms: np.ndarray | None
    #: Terms × candidates.
    values: np.ndarray
    bias: np.ndarray


@dataclass(eq=False)
class LinearLearner(SelectingLearner):
    """A subclass gives `weights`, which serves both tuning and the final fit."""

    def weights(self, data: TrainingSet, category: int, **candidates: Any) -> Weights:
        """Each tunable parameter arrives as an array with one value per candidate."""
        raise NotImplementedError

    def prepare(self, x: Matrix) -> Matrix:
        """The vectors that the weights apply to."""
        return x

    def learn(self, x: Matrix, truth: np.ndarray) -> Self:
        return self.learn_from(TrainingSet(x, truth))

    def learn_from(self, data: TrainingSet) -> Self:
        params = list(enumerate(self.per_category(data.truth.shape[1])))
        # Alternate categories, so that each core gets large and small ones.
        step = self.batches(len(params))
        work = partial(_learn_batch, self, data)
        batches = [params[start::step] for start in range(step)]
        learnt: list[Any] = [None] * len(params)
        for start, batch in enumerate(self.spread(work, batches, data.x.nnz * len(params))):
            learnt[start::step] = batch
        terms, values, bias = zip(*learnt, strict=True)
        columns = (
            np.concatenate(values),
            np.concatenate(terms),
            offsets(np.array([*map(len, terms)])),
        )
        matrix = csc_array(columns, (data.x.shape[1], len(params)))
        cells = matrix.shape[0] * matrix.shape[1]
        dense = cells <= max(DENSE_WEIGHTS, 1.5 * matrix.nnz)
        self.weights_ = matrix.tocsr().toarray() if dense else matrix.tocsr()
        self.bias_ = np.array(bias)
        return self

    def batches(self, categories: int) -> int:
        return min(categories, cores().share)

    def scores(self, x: Matrix) -> np.ndarray:
        product = self.prepare(x) @ self.weights_
        scores = product.toarray() if issparse(product) else product
        scores += self.bias_
        return scores

    def category_weights(self, category: int) -> np.ndarray:
        column = self.weights_[:, [category]]
        return (column.toarray() if issparse(column) else column)[:, 0]

    def contributions(self, x: Matrix, category: int) -> tuple[np.ndarray, np.ndarray]:
        """The terms of the one document `x`, and what each adds to its score."""
        vector = self.prepare(x)
        weights = self.weights_[vector.indices]
        weights = weights.toarray() if issparse(weights) else weights
        return vector.indices, vector.data * weights[:, category]

    def candidate_weights(
        self, data: TrainingSet, category: int, candidates: list[Candidate]
    ) -> Weights:
        tunable = [name for name, allowed in self.allowed().items() if allowed.tunable]
        columns = {
            name: np.array([each.get(name, getattr(self, name)) for each in candidates])
            for name in tunable
        }
        return self.weights(data, category, **columns)

    def sweep(self, x: Matrix, truth: np.ndarray, queries: Matrix, grid: list[Candidate]) -> Sweep:
        return LinearSweep(self, x, truth, queries)


class LinearSweep(Sweep):
    """All of a category's candidates are scored by one product."""

    def __init__(self, learner: Learner, x: Matrix, truth: np.ndarray, queries: csr_array) -> None:
        super().__init__(learner, x, truth, queries)
        self.data = TrainingSet(x, truth)
        self.by_term = self.learner.prepare(queries).tocsc()

    def category(self, category: int, candidates: list[Candidate]) -> np.ndarray:
        terms, values, bias = self.learner.candidate_weights(self.data, category, candidates)
        queries = self.by_term if terms is None else self.by_term[:, terms]
        return np.add((queries @ values).T, bias[:, None], order="C")

    def chosen(self, learner: Any) -> np.ndarray:
        return replace(learner).learn_from(self.data).scores(self.queries)


def _learn_batch(
    learner: LinearLearner, data: TrainingSet, batch: list[tuple[int, Candidate]]
) -> list[tuple[np.ndarray, np.ndarray, float]]:
    learnt = []
    for category, params in batch:
        terms, values, bias = learner.candidate_weights(data, category, [params])
        used = np.flatnonzero(values[:, 0]).astype(np.int32)
        learnt.append((used if terms is None else terms[used], values[used, 0], bias[0]))
    return learnt
