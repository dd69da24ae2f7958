"""Exact cosine neighbours, found block by block so that memory stays linear."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textcat.features.weighting import unit_rows

#: Similarities held at once by one thread.
BLOCK_CELLS = 1_000_000
#: A term in more than this share of the documents is multiplied faster as a dense row.
COMMON = 0.03


class Neighbours(NamedTuple):
    """Pairs of query and training document, by query and then from most to least similar."""

    query: np.ndarray
    document: np.ndarray
    similarity: np.ndarray


class Index:
    """Uses no BLAS, so equal documents get exactly equal similarities wherever they stand."""

    def __init__(self, x: csr_array) -> None:
        by_term = unit_rows(x).astype(np.float32).T.tocsr()
        is_common = np.diff(by_term.indptr) > COMMON * x.shape[0]
        self.common, self.rare = np.flatnonzero(is_common), np.flatnonzero(~is_common)
        self.common_rows, self.rare_rows = by_term[self.common].toarray(), by_term[self.rare]
        self.size = x.shape[0]

    def blocks(self, queries: csr_array) -> list[tuple[int, csr_array, csr_array]]:
        """The first row of each block of queries, and its common and its rare terms."""
        queries = unit_rows(queries).astype(np.float32)
        common, rare = queries[:, self.common], queries[:, self.rare]
        step = max(16, BLOCK_CELLS // self.size)
        starts = range(0, queries.shape[0] or 1, step)
        return [
            (start, common[start : start + step], rare[start : start + step]) for start in starts
        ]

    def nearest(self, block: tuple[int, csr_array, csr_array], k: int) -> Neighbours:
        """At least the `k` nearest and all that tie with the last; none that share no term."""
        first, common, rare = block
        similarity = common @ self.common_rows
        similarity += (rare @ self.rare_rows).toarray()
        floor = np.maximum(_floor(similarity, k), np.finfo(np.float32).tiny)
        cells = np.flatnonzero(similarity >= floor)
        query, document = np.divmod(cells, self.size)
        values = similarity.ravel()[cells]
        # Positive floats order as their bits do, so one integer sort does both keys.
        order = np.argsort((query << 32) - values.view(np.int32))
        return Neighbours(query[order] + first, document[order], values[order].astype(float))


def _floor(similarity: np.ndarray, k: int) -> np.ndarray:
    """For each row, a value at or a little below its k-th largest.

    The k-th largest among the maxima of groups is such a value, and far cheaper to find.
    """
    queries, size = similarity.shape
    if k >= size:
        return np.zeros((queries, 1), np.float32)
    depth = max(1, size // (8 * k))
    groups = size // depth
    maxima = similarity[:, : depth * groups].reshape(queries, depth, groups).max(1)
    return np.partition(maxima, groups - k, axis=1)[:, [groups - k]]
