"""A corpus from Python lists, arrays or pandas columns."""

from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import numpy as np

from textcat.datasets.corpus import Corpus
from textcat.errors import InputError
from textcat.features.documents import Documents, Texts, is_missing

_SEVERAL = list | tuple | set | frozenset | np.ndarray


def corpus_of(
    texts: Texts, labels: Iterable[Any], ids: Iterable[Any] | None, groups: Iterable[Any] | None
) -> tuple[Corpus, bool]:
    """The corpus, and whether it is single-label: plain labels rather than lists of them."""
    if (
        isinstance(labels, str)
        or not isinstance(labels, Iterable)
        or getattr(labels, "ndim", 1) != 1
    ):
        raise InputError(
            "labels must hold a label, or a list of labels, for each text; not a matrix"
        )
    documents, cells = Documents.of(texts).texts, list(labels)
    numbers = range(len(documents))
    columns = {
        "labels": cells,
        "ids": list(map(str, numbers if ids is None else ids)),
        "groups": list(numbers if groups is None else groups),
    }
    for name, column in columns.items():
        if len(column) != len(documents):
            raise InputError(f"there are {len(documents)} texts but {len(column)} {name}")
    lists = [list(cell) if isinstance(cell, _SEVERAL) else [cell] for cell in cells]
    repeats = any(len(set(each)) < len(each) for each in lists)
    one_hot = {tuple(each) for each in lists} == {(0, 1), (1, 0)}
    binary = all(len(each) == len(lists[0]) and set(each) <= {0, 1} for each in lists)
    if one_hot or (repeats and binary):
        raise InputError("labels look like a 0/1 matrix; give each text a list of label names")
    plain = [[_plain(value) for value in each if not is_missing(value)] for each in lists]
    named = [tuple(dict.fromkeys(name for name in each if name != "")) for each in plain]
    if len({isinstance(name, str) for names in named for name in names}) > 1:
        raise InputError("labels mix strings and numbers; make them all strings")
    units = [
        f"row {n}" if is_missing(g) else repr(_plain(g)) for n, g in enumerate(columns["groups"])
    ]
    corpus = Corpus(columns["ids"], documents, named, groups=None if groups is None else units)
    return corpus, not any(isinstance(cell, _SEVERAL) for cell in cells)


def _plain(value: Any) -> Any:
    """Labels keep their type, so that predictions compare equal to them."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int | float):
        return value
    return normalize("NFC", value.decode() if isinstance(value, bytes) else str(value)).strip()
