"""The made-up corpora: the shipped demo, and the benchmarks' generators."""

import csv
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from textcat.datasets import label_matrix
from textcat.datasets.reuters import DEMO_FOLDER, load_demo, load_sgml

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def corpora():
    return runpy.run_path(str(ROOT / "benchmarks" / "corpora.py"))


def test_shipped_demo_is_the_generators_output(tmp_path):
    runpy.run_path(str(ROOT / "data" / "make_demo.py"))["main"](tmp_path)
    shipped = (DEMO_FOLDER / "reut2-000.sgm").read_bytes()
    assert (tmp_path / "reut2-000.sgm").read_bytes() == shipped
    assert b"SYNTHETIC" in shipped[:100]
    assert len(shipped) < 700_000


def test_demo_has_the_shape_of_reuters():
    demo = load_demo()
    support = label_matrix(demo.labels, demo.categories).sum(axis=0)
    assert (demo.about["name"], demo.about["synthetic"]) == ("demo", True)
    assert (len(demo), demo.is_test.sum(), len(demo.categories)) == (960, 320, 12)
    assert "acq" in demo.categories
    assert support.max() > 10 * support.min()
    assert {len(labels) for labels in demo.labels} == {0, 1, 2, 3}
    assert len(load_demo(field="places").categories) == 8


def test_tuning_matters_on_the_demo():
    demo = load_demo()
    texts, truth = np.array(demo.texts), label_matrix(demo.labels, demo.categories)

    def hits(fit, scored):
        """Positives above the break-even point, for each ρ and category."""
        words = TfidfVectorizer(sublinear_tf=True)
        known, new = words.fit_transform(texts[fit]).toarray(), words.transform(texts[scored])
        found = np.zeros((31, len(demo.categories)))
        for column, member in enumerate(truth.T):
            positive, negative = known[member[fit]].mean(axis=0), known[~member[fit]].mean(axis=0)
            for rho in range(31):
                ranking = np.argsort(-(new @ np.maximum(0, positive - rho * negative)))
                found[rho, column] = member[scored][ranking[: member[scored].sum()]].sum()
        return found

    chosen = hits(slice(448), slice(448, 640)).argmax(axis=0)
    share = hits(slice(640), slice(640, None)) / truth[640:].sum()
    tuned = share[chosen, range(len(chosen))].sum()
    assert tuned > max(share[0].sum(), share[1].sum()) + 0.05


def test_generated_newswire(corpora, tmp_path):
    corpora["write_newswire"](tmp_path, 0.1)
    corpus = load_sgml(tmp_path)
    assert (len(set(corpus.texts)), corpus.is_test.sum(), len(corpus.categories)) == (1290, 330, 90)
    assert np.mean([len(text.split()) for text in corpus.texts]) == pytest.approx(130, rel=0.1)
    assert not all(text.isascii() for text in corpus.texts)
    with pytest.raises(FileExistsError):
        corpora["write_newswire"](tmp_path, 0.1)


def test_generated_tables_depend_on_the_seed_alone(corpora, tmp_path):
    def table(**options):
        corpora["write_table"](tmp_path / "table.csv", 300, 20, **options)
        with (tmp_path / "table.csv").open(encoding="utf-8", newline="") as file:
            return {row["text"]: row["labels"] for row in csv.DictReader(file)}

    first = table(seed=0)
    assert len(first) == 300
    assert table(seed=0) == first
    assert first.keys().isdisjoint(table(seed=1))
    assert "|" in "".join(first.values())
    assert "|" not in "".join(table(multi_label=False).values())
