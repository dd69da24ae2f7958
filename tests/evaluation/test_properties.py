"""Generated cases, full of ties and empty categories, against scikit-learn and literal formulas."""

import itertools
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from textcat import evaluation as ev


@st.composite
def cases(draw, most_documents=40):
    documents, levels = draw(st.integers(2, most_documents)), draw(st.sampled_from([1, 3, 8, 999]))
    rates = draw(st.lists(st.sampled_from([0, 0.1, 0.5, 1]), min_size=2, max_size=4))
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    truth = rng.random((documents, len(rates))) < rates
    truth[0, 0] = True
    scores = rng.integers(levels, size=truth.shape).astype(draw(st.sampled_from("ifd")))
    return truth, scores, rng.random(truth.shape) < rng.permutation(rates)


def close(found, expected):
    np.testing.assert_allclose(np.array(found, dtype=float), expected, rtol=0, atol=1e-9)


def each_category(measure, truth, scores):
    return [measure(t, s) if t.any() else np.nan for t, s in zip(truth.T, scores.T, strict=True)]


def points(truth, scores):
    """Exact (precision, recall) at every threshold, from the highest down."""
    accepted = [truth[scores >= threshold].tolist() for threshold in np.unique(scores)[::-1]]
    return [(Fraction(sum(a), len(a)), Fraction(sum(a), int(truth.sum()))) for a in accepted]


def envelope(curve, level):
    return max(precision for precision, recall in curve if recall >= level)


def precision_over_all_orders(truth, scores, k):
    orders = itertools.permutations(range(len(truth)))
    ranked = [order for order in map(list, orders) if (np.diff(scores[order]) <= 0).all()]
    return np.mean([truth[order[:k]].sum() / k for order in ranked])


@given(cases(), st.sampled_from([None, "micro", "macro"]), st.sampled_from([0.5, 1, 2]))
def test_decision_measures_agree_with_sklearn(case, average, beta):
    truth, _, decisions = case
    precision, recall, f, _ = metrics.precision_recall_fscore_support(
        truth, decisions, beta=beta, average=average, zero_division=0
    )
    close(ev.precision(truth, decisions, average=average), precision)
    close(ev.recall(truth, decisions, average=average), recall)
    close(ev.f_beta(truth, decisions, beta, average=average), f)
    counts = ev.confusion_counts(truth, decisions)
    expected = metrics.multilabel_confusion_matrix(truth, decisions).reshape(-1, 4).T
    close([counts.tn, counts.fp, counts.fn, counts.tp], expected)


@given(cases())
def test_average_precision_and_curves_agree_with_sklearn(case):
    truth, scores, _ = case
    wide = scores.astype(float)  # scikit-learn would answer in the scores' own precision.
    expected = each_category(metrics.average_precision_score, truth, wide)
    close(ev.average_precision(truth, scores), expected)
    close(ev.average_precision(truth, scores, average="macro"), np.nanmean(expected))
    micro = metrics.average_precision_score(truth, wide, average="micro")
    close(ev.average_precision(truth, scores, average="micro"), micro)
    precision, recall, _ = metrics.precision_recall_curve(truth[:, 0], wide[:, 0])
    close(ev.precision_recall_curve(truth[:, 0], scores[:, 0]), [precision[-2::-1], recall[-2::-1]])


@given(cases(most_documents=5), st.integers(1, 7))
def test_a_cut_through_ties_is_the_mean_over_their_orders(case, k):
    truth, scores, _ = case
    beps = each_category(lambda t, s: precision_over_all_orders(t, s, t.sum()), truth, scores)
    close(ev.bep(truth, scores), beps)
    close(ev.bep(truth, scores, average="micro"), np.nansum(beps * truth.sum(0)) / truth.sum())
    at_k = precision_over_all_orders(truth[:, 0], scores[:, 0], k)
    close(ev.precision_at_k(truth[:, 0], scores[:, 0], k), at_k)


@given(cases())
def test_interpolated_measures_follow_their_definitions(case):
    truth, scores = case[0][:, 0], case[1][:, 0]
    curve = points(truth, scores)
    interpolated, _ = ev.precision_recall_curve(truth, scores, interpolated=True)
    close(interpolated, [float(envelope(curve, recall)) for _, recall in curve])
    eleven = sum(envelope(curve, Fraction(level, 10)) for level in range(11)) / 11
    close(ev.eleven_point(truth, scores), float(eleven))
    crossing = max(r for r in itertools.chain(*curve) if envelope(curve, r) >= r)
    close(ev.interpolated_bep(truth, scores), float(crossing))


@given(cases())
def test_row_order_changes_nothing(case):
    order = np.random.default_rng(0).permutation(len(case[0]))
    names = "abcd"[: case[0].shape[1]]
    assert ev.evaluate(*(table[order] for table in case), names) == ev.evaluate(*case, names)


def best_cut(measure):
    return lambda t, s: max(measure(float(p), float(r)) for p, r in points(t, s))


TARGETS = {
    "bep": ev.bep,
    "precision": ev.bep,
    "recall": ev.bep,
    "average_precision": ev.average_precision,
    "eleven_point": ev.eleven_point,
    "precision@7": lambda t, s: ev.precision_at_k(t, s, 7),
    "f1": best_cut(lambda p, r: p and 2 * p * r / (p + r)),
    "f0.5": best_cut(lambda p, r: p and 1.25 * p * r / (0.25 * p + r)),
    "accuracy": lambda t, s: max(np.mean((s >= cut) == t) for cut in [*s, np.inf]),
    "minimum": best_cut(min),
    "maximum": best_cut(max),
    "arithmetic": best_cut(lambda p, r: (p + r) / 2),
    "geometric": best_cut(lambda p, r: (p * r) ** 0.5),
    "harmonic": best_cut(lambda p, r: p and 2 / (1 / p + 1 / r)),
}


@pytest.mark.parametrize("name", TARGETS)
@given(case=cases(most_documents=20))
def test_a_tuning_measure_rates_each_candidate(name, case):
    truth, candidates = case[0][:, 0], case[1].T
    rate = ev.tuning_measure(name)
    close(rate(truth, candidates), [TARGETS[name](truth, scores) for scores in candidates])
    close(rate(np.zeros_like(truth), candidates), [np.nan] * len(candidates))


def test_the_whole_summary_agrees_with_the_benchmarks_sklearn_peer():
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "measures.py"))
    truth, scores, decisions = (table[:500, :40] for table in benchmark["example"]())
    assert not truth.any(axis=0).all()
    ours, peer = (benchmark[side](truth, scores.round(1), decisions) for side in ("ours", "peer"))
    for part, figures in peer.items():
        assert ours[part].keys() == figures.keys()
        for name, expected in figures.items():
            close(ours[part][name], expected)
