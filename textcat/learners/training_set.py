"""Per-category statistics of a training matrix, and feature selection from them."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from textcat.features.documents import Memo
from textcat.features.selection import SELECTIONS, Association
from textcat.features.weighting import with_values
from textcat.learners.base import Learner
from textcat.settings import setting


@dataclass(eq=False, kw_only=True)
class SelectingLearner(Learner):
    #: How many terms each category keeps; 0 keeps all.
    select: int = setting(0, int, 0, 10**9, tunable=True)
    selection: str = setting("chi2", str, names=SELECTIONS)


@dataclass
class TrainingSet:
    x: csr_array
    truth: np.ndarray
    _memo: Memo = field(default_factory=Memo)

    def sizes(self, category: int) -> tuple[int, int]:
        """The numbers of positive and negative documents."""
        positives = int(self._memo.get("sizes", lambda: self.truth.sum(0))[category])
        return positives, len(self.truth) - positives

    def sums(self, category: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The terms of the category's documents, their sums over those, and every term's total."""
        return self._sums("weights", category)

    def association(self, category: int, measure: Association) -> np.ndarray:
        """`measure` for every term."""
        terms, counts, df = self._sums("presence", category)
        a = np.zeros(len(df))
        a[terms] = counts
        positives, negatives = self.sizes(category)
        return measure(a, df - a, positives - a, negatives - (df - a))

    def selected(self, category: int, selection: str, sizes: np.ndarray) -> np.ndarray | None:
        """Terms × sizes: whether a term is among the category's best. None if all are kept.

        Terms that tie with the last one are kept too, so the alphabet plays no part.
        """
        if not sizes.any():
            return None
        merit = self.association(category, SELECTIONS[selection])
        best_first = np.sort(merit)[::-1]
        return merit[:, None] >= best_first[np.minimum(sizes, len(merit)) - 1]

    def _sums(self, kind: str, category: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        def compute() -> tuple[csr_array, np.ndarray]:
            x = self.x if kind == "weights" else with_values(self.x, np.ones(self.x.nnz))
            by_category = csr_array(self.truth).T.tocsr() @ x
            # Through columns and back: a counting sort, quicker than sorting each long row.
            return by_category.tocsc().tocsr(), x.sum(0)

        sums, totals = self._memo.get(kind, compute)
        row = slice(sums.indptr[category], sums.indptr[category + 1])
        return sums.indices[row], sums.data[row], totals
