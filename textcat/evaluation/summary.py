"""All the headline measures of one run, as plain JSON types."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textcat.errors import InputError
from textcat.evaluation.counts import confusion_counts
from textcat.evaluation.diagnostics import cooccurrences
from textcat.evaluation.inputs import as_decisions, as_scores, as_truth
from textcat.evaluation.ranking import Ranking, macro


def evaluate(
    truth: ArrayLike,
    scores: ArrayLike,
    decisions: ArrayLike,
    categories: Sequence[str],
    *,
    single_label: bool = False,
    name: str = "scores",
) -> dict[str, Any]:
    """`micro`, `macro` and per-category measures of documents × categories arrays.

    Values are fractions, or None where undefined; `undefined` counts the categories that 0/0
    touches. `name` is what error messages call the run.
    """
    truth = as_truth(truth)
    names = [str(category) for category in categories]
    if not len(set(names)) == len(names) == truth.shape[1]:
        raise InputError(
            f"{name}: truth has {truth.shape[1]} columns but there are {len(names)} category "
            f"names, {len(set(names))} of them distinct; give each column its own name"
        )
    scores = as_scores(scores, truth, name, names)
    decisions = as_decisions(decisions, truth, f"{name} (decisions)")

    counts, ranking = confusion_counts(truth, decisions), Ranking(truth, scores)
    pooled_counts, pooled_ranking = counts.pooled(), Ranking.pooled(truth, scores)
    measures = {
        "bep": ranking.bep(),
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "average_precision": ranking.average_precision(),
        "eleven_point": ranking.eleven_point(),
    }
    micro = {
        "bep": ranking.micro_bep(),
        "precision": pooled_counts.precision,
        "recall": pooled_counts.recall,
        "f1": pooled_counts.f1,
        "average_precision": pooled_ranking.average_precision()[0],
        "bep_global": pooled_ranking.micro_bep(),
    }
    averages = {key: macro(values) for key, values in measures.items()} | {"mf1": counts.mf1}
    columns = _plain({"support": ranking.support} | vars(counts) | measures)
    without_positives = int(np.sum(ranking.support == 0))
    summary = {
        "micro": _plain(micro),
        "macro": _plain(averages),
        "categories": {
            category: {key: values[index] for key, values in columns.items()}
            for index, category in enumerate(names)
        },
        "undefined": {
            "bep": without_positives,
            "precision": int(np.sum(counts.tp + counts.fp == 0)),
            "recall": without_positives,
        },
    }
    if single_label:
        summary["single_label"] = _single_label(truth, decisions, name)
    return summary


def _single_label(truth: np.ndarray, decisions: np.ndarray, name: str) -> dict[str, Any]:
    for kind, flags in (("true", truth), ("predicted", decisions)):
        labels = flags.sum(axis=1)
        if labels.max() > 1:
            raise InputError(
                f"{name}: row {labels.argmax()} has {labels.max()} {kind} labels, "
                "but single-label measures allow one"
            )
    matrix = cooccurrences(truth, decisions)
    # A document whose class is outside the label set is in no cell, but is still an error.
    accuracy = float(matrix.trace() / len(truth))
    return {"accuracy": accuracy, "error_rate": 1 - accuracy, "confusion": matrix.tolist()}


def _plain(figures: dict[str, Any]) -> dict[str, Any]:
    """Python numbers and lists in place of NumPy's, with None for NaN."""
    return {
        key: np.where(np.isnan(value), np.array(None), value).tolist()
        for key, value in figures.items()
    }
