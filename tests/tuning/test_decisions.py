import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from textcat import Decisions
from textcat.decisions import Calibration
from textcat.decisions.regression import fit_logistic, informative_cells, sigmoid
from textcat.decisions.stack import Stack
from textcat.evaluation import f_beta
from textcat.evaluation.diagnostics import reliability
from textcat.features import Documents

SCORES = np.arange(10.0, 0, -1)[:, None]
TRUTH = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 1], bool)[:, None]


@pytest.mark.parametrize(
    ("decisions", "threshold"),
    [
        (Decisions("global"), 4.5),  # Six accepted: F1 = 10 / 12.
        (Decisions("proportional"), 8.5),  # A fifth of ten.
        (Decisions(), 6.5),  # Halfway between the two.
        (Decisions("precision", target=0.9), 7.5),
        (Decisions("recall", target=0.6), 4.5),
    ],
)
def test_thresholds_by_hand(decisions, threshold):
    assert decisions.fit(SCORES, TRUTH, np.array([0.2])).thresholds_ == [threshold]


def test_a_precision_out_of_reach_accepts_nothing():
    decisions = Decisions("precision", min_positives=1).fit(SCORES, ~TRUTH, np.array([0.4]))
    assert not decisions.decide(SCORES).any()


def test_top_k_and_at_least_one():
    scores = np.array([[0.1, 0.3, 0.2], [0.9, 0.1, 0.8]])
    assert Decisions("top_k", k=2).decide(scores).tolist() == [[0, 1, 1], [1, 0, 1]]
    decisions = Decisions(at_least_one=True)
    decisions.thresholds_ = np.full(3, 0.5)
    assert decisions.decide(scores).tolist() == [[0, 1, 0], [1, 0, 1]]


def test_scores_that_are_all_zero_accept_nothing_and_a_universal_label_everything():
    truth = np.column_stack([np.arange(100) < 6, np.ones(100, bool)])
    decisions = Decisions().fit(np.zeros((100, 2)), truth, truth.mean(0))
    assert decisions.decide(np.zeros((1, 2))).tolist() == [[False, True]]


def noisy(seed, documents, shares):
    random = np.random.default_rng(seed)
    truth = random.random((documents, len(shares))) < shares
    return random.normal(size=truth.shape) + 2.5 * truth, truth


def test_the_guard_beats_a_plain_optimum_when_most_categories_are_rare():
    shares = np.array([0.3] + [0.002] * 40)
    (held, held_truth), (scores, truth) = noisy(0, 1000, shares), noisy(1, 5000, shares)
    plain = Decisions(min_positives=1)
    plain.thresholds_ = plain._best_cuts(held, held_truth)
    guarded = Decisions().fit(held, held_truth, shares)
    f1 = [f_beta(truth, each.decide(scores), average="micro") for each in (plain, guarded)]
    assert f1[1] > f1[0] + 0.1


def test_newton_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(200, 4)), random.random(200) * 3
    positive = x[:, 0] + random.normal(size=200) > 0
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(x, positive, weights)
    np.testing.assert_allclose(
        fit_logistic(x, positive, weights, np.full(4, 2.0)), peer.coef_[0], atol=1e-5
    )


def test_the_sample_of_cells_keeps_every_positive_and_the_total_weight():
    scores, truth = noisy(0, 5000, np.array([0.01, 0.0, 1.0]))
    rows, columns, weights = informative_cells(scores, truth, 100)
    assert truth[rows, columns].sum() == truth.sum()
    assert np.bincount(columns, weights).tolist() == [5000, 0, 5000]  # No positive, no weight.
    assert np.sum(columns < 2) < 400


def test_calibration_finds_the_true_probabilities_on_new_documents():
    shares = np.array([0.4, 0.1, 0.02])
    (held, held_truth), (scores, truth) = noisy(0, 6000, shares), noisy(1, 6000, shares)
    calibration = Calibration().fit(7 * held + 3, held_truth, held_truth.sum(0))
    probabilities = sigmoid(calibration.log_odds(7 * scores + 3))
    exact = sigmoid(2.5 * scores - 2.5**2 / 2 + np.log(shares / (1 - shares)))
    assert np.abs(probabilities - exact).mean() < 0.01
    assert reliability(truth, probabilities)["ece"] < 0.01


def test_the_stack_gains_from_a_second_member_and_from_names():
    shares, names = np.full(4, 0.15), ["oil", "gas", "tin", "tea"]
    first, truth = noisy(0, 4000, shares)
    second = np.random.default_rng(5).normal(size=truth.shape) + 2.5 * truth
    named = truth & (np.arange(4000) % 2 == 0)[:, None]
    held, new = np.arange(2000), np.arange(2000, 4000)

    def f1(members, texts):
        documents = Documents.of(texts)
        stack = Stack(names).fit(
            [m[held] for m in members], documents[held], truth[held], shares * 2000, truth[held]
        )
        accepted = stack.log_odds([m[new] for m in members], documents[new]) > 0
        return f_beta(truth[new], accepted, average="micro")

    alone = f1([first], [""] * 4000)
    assert f1([first, second], [""] * 4000) > alone + 0.08
    assert f1([first], [" ".join(np.array(names)[row]) for row in named]) > alone + 0.05
