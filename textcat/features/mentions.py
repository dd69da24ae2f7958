"""Where the categories' own names occur."""

from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from textcat.features.documents import Documents
from textcat.features.ragged import Lists, number_lists
from textcat.features.stemming import stem_words
from textcat.features.tokens import Tokens, tokenize


class Names:
    """A name is mentioned where all its words occur, in any order and any inflection."""

    def __init__(self, names: list[str], stemmer: str) -> None:
        self.key, self.stemmer = (tuple(names), stemmer), stemmer
        stems = [set(stem_words(tokenize(name), stemmer)) - {""} for name in names]
        words, lists = number_lists([sorted(each) for each in stems])
        self.places = {word: place for place, word in enumerate(words)}
        self.lengths = np.diff(lists.starts)
        uses = csr_array((np.ones(len(lists.values)), *lists), (len(names), len(words))).tocsc()
        #: For each word, the names that have it.
        self.users = Lists(uses.indices, uses.indptr)

    def mentions(self, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
        """Documents × names: mentioned in the title, and mentioned anywhere."""
        found = documents.memo.get(self.key, lambda: self._find(documents.all_tokens()))
        return documents.take(found[0]), documents.take(found[1])

    def _find(self, tokens: Tokens) -> np.ndarray:
        stems = stem_words(tokens.words, self.stemmer)
        word = np.fromiter(map(self.places.get, stems, repeat(-1)), np.int32)[tokens.stream]
        places = np.flatnonzero(word >= 0)
        rows = tokens.starts.searchsorted(places, "right") - 1
        keys = rows << 32 | word[places]
        found = np.zeros((2, len(tokens.bodies), len(self.lengths)), bool)
        for table, chosen in zip(found, (keys[places < tokens.bodies[rows]], keys), strict=True):
            distinct = np.unique(chosen)
            names, lengths = self.users.expand(distinct & 0xFFFFFFFF)
            cells = (distinct >> 32).repeat(lengths) * len(self.lengths) + names
            cells, words = np.unique(cells, return_counts=True)
            table.flat[cells] = words == self.lengths[cells % len(self.lengths)]
        return found
