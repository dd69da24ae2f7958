import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textcat import InputError
from textcat.splits import Splitter, join_units


def long_tailed(documents=3000, categories=60, seed=0):
    random = np.random.default_rng(seed)
    return random.random((documents, categories)) < 0.4 / np.arange(1, categories + 1)


def test_folds_give_each_category_its_share():
    truth = long_tailed()
    splits = Splitter(truth, np.arange(3000)).folds(5)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(3000))
    for train, test in splits:
        assert len(train) + len(test) == 3000
        assert abs(len(test) - 600) <= 1
        assert np.abs(truth[test].sum(0) - truth.sum(0) / 5).max() < 3


def test_a_hold_out_of_many_small_classes_still_gives_the_large_ones_their_share():
    classes = np.concatenate([np.zeros(200, int), np.arange(1, 500).repeat(2), [500]])
    truth = classes[:, None] == np.arange(501)
    [(train, test)] = Splitter(truth, np.arange(len(truth))).holdout(0.3)
    assert abs(truth[test, 0].sum() - 60) <= 1
    assert abs(len(test) / len(truth) - 0.3) < 0.01
    assert truth[train].any(0).all()


def test_the_seed_decides_the_split():
    splitter = Splitter(long_tailed(200), np.arange(200))
    first, second = splitter.holdout(0.3, seed=1, repeats=2)
    assert np.array_equal(first.test, splitter.holdout(0.3, seed=1)[0].test)
    assert not np.array_equal(first.test, second.test)
    assert not np.array_equal(first.test, splitter.holdout(0.3, seed=2)[0].test)


@given(
    st.lists(st.integers(0, 8), min_size=3).filter(lambda units: len(set(units)) > 2),
    st.integers(0, 99),
)
def test_units_stay_whole_and_no_side_is_empty(units, seed):
    units = np.array(units)
    splitter = Splitter(long_tailed(len(units), 4, seed), units)
    for train, test in splitter.folds(3, seed) + splitter.holdout(0.3, seed):
        assert min(len(train), len(test)) > 0
        assert not set(units[train]) & set(units[test])


def test_date_order_always_tests_on_later_documents():
    dates = np.random.default_rng(0).permutation(100)
    splitter = Splitter(long_tailed(100), np.arange(100), dates)
    splits = splitter.folds(4) + splitter.holdout(0.3)
    assert [len(train) for train, _ in splits] == [20, 40, 60, 80, 70]
    assert all(dates[train].max() < dates[test].min() for train, test in splits)


def test_date_order_leaves_out_the_later_rows_of_a_training_group():
    units = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 0])
    splitter = Splitter(np.ones((10, 1), bool), units, np.arange(10))
    with pytest.warns(UserWarning, match="left out"):
        [(train, test)] = splitter.holdout(0.3)
    assert (train.tolist(), test.tolist()) == ([0, 1, 2, 3, 4, 5], [6, 7, 8])
    with pytest.raises(InputError, match="no `repeats`"):
        splitter.folds(2, repeats=2)


def test_a_duplicate_joins_two_groups():
    units = join_units(np.array([0, 1, 1, 2, 3]), ["a", "a", "b", "b", "c"])
    assert len(set(units[:4])) == 1
    assert units[4] != units[0]


def test_more_folds_than_documents():
    with pytest.raises(InputError, match="cannot split 3 documents into 5 folds"):
        Splitter(long_tailed(3), np.arange(3)).folds(5)
