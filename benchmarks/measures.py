"""The full set of measures, by textcat and by scikit-learn. Both return the same nested figures.

`python benchmarks/measures.py` checks that they agree on generated scores of ModApte's size.
"""

import numpy as np

DOCUMENTS, CATEGORIES = 3299, 90


def example(seed=0):
    """Truth, scores and decisions with long-tailed categories and some ties."""
    rng = np.random.default_rng(seed)
    truth = rng.random((DOCUMENTS, CATEGORIES)) < 0.33 / np.arange(1, CATEGORIES + 1) ** 1.2
    scores = (3.5 * truth + rng.normal(size=truth.shape)).round(4)
    return truth, scores, scores > 2.8


def ours(truth, scores, decisions):
    from textcat.evaluation import evaluate

    summary = evaluate(truth, scores, decisions, [str(c) for c in range(truth.shape[1])])
    rows = list(summary["categories"].values())
    categories = {key: np.array([row[key] for row in rows], dtype=float) for key in rows[0]}
    return {"micro": summary["micro"], "macro": summary["macro"], "categories": categories}


def peer(truth, scores, decisions):
    from sklearn import metrics

    tn, fp, fn, tp = metrics.multilabel_confusion_matrix(truth, decisions).reshape(-1, 4).T
    *each, support = metrics.precision_recall_fscore_support(truth, decisions, zero_division=0)
    *pooled, _ = metrics.precision_recall_fscore_support(
        truth, decisions, average="micro", zero_division=0
    )
    names = ("precision", "recall", "f1")
    measures = dict(zip(names, each, strict=True))
    ranked = np.full((3, len(support)), np.nan)
    for category in np.flatnonzero(support):
        ranked[:, category] = _ranking_measures(truth[:, category], scores[:, category])
    measures["bep"], measures["average_precision"], measures["eleven_point"] = ranked

    micro = dict(zip(names, pooled, strict=True))
    micro["bep"] = np.nansum(measures["bep"] * support) / support.sum()
    micro["bep_global"], micro["average_precision"], _ = _ranking_measures(
        truth.ravel(), scores.ravel()
    )
    macro = {name: np.nanmean(values) for name, values in measures.items()}
    precision, recall = macro["precision"], macro["recall"]
    macro["mf1"] = 2 * precision * recall / (precision + recall)
    counts = {"support": support, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
    return {"micro": micro, "macro": macro, "categories": counts | measures}


def _ranking_measures(truth, scores):
    """BEP, average precision and 11-point precision.

    scikit-learn has no call for the first and the last; one curve of its serves both.
    """
    from sklearn import metrics

    positives = truth.sum()
    false_rate, recall, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    hits = np.rint(recall * positives)
    accepted = hits + np.rint(false_rate * (len(truth) - positives))
    best_from_here = np.maximum.accumulate((hits / np.maximum(accepted, 1))[::-1])[::-1]
    return (
        np.interp(positives, accepted, hits) / positives,
        metrics.average_precision_score(truth, scores),
        best_from_here[np.searchsorted(10 * hits, np.arange(11) * positives)].mean(),
    )


if __name__ == "__main__":
    data = example()
    found, expected = ours(*data), peer(*data)
    for part, figures in found.items():
        for name, value in figures.items():
            np.testing.assert_allclose(value, expected[part][name], rtol=0, atol=1e-9, err_msg=name)
    print("textcat and scikit-learn agree on every measure")
