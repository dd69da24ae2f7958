"""`train`: from labelled texts to a model, with every choice made on held-out documents."""

import logging
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from textcat import parallel
from textcat.assessment import assess
from textcat.datasets.columns import corpus_of
from textcat.datasets.corpus import Corpus
from textcat.datasets.inspection import similar_labels
from textcat.features import Texts
from textcat.model import Model
from textcat.recipe_choice import choose_recipe, distinct
from textcat.settings import Allowed
from textcat.training import Examples, Recipe, Trainer

log = logging.getLogger("textcat")

#: The estimate holds out this share, up to this many documents, if there are at least so many.
ESTIMATE_SHARE, ESTIMATE_MOST, ESTIMATE_NEEDS = 0.2, 10_000, 20
#: Below this many documents, thresholds and calibration also gain from the held-out ones.
RETUNE_BELOW = 1000


def train(
    texts: Texts,
    labels: Iterable[Any],
    learner: str | Recipe = "auto",
    *,
    ids: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    embeddings: str | None = None,
    seed: int = 0,
) -> Model:
    """Train on `texts` and, for each, one label (single-label) or a list of them (multi-label).

    `learner` is a name, or a `Recipe` to follow as it stands. Documents of one group stay on one
    side of every split. `model.about["estimate"]` holds the figures on held-out documents.
    """
    Allowed(int, 0, 2**32 - 1).check("seed", seed)
    corpus, single_label = corpus_of(texts, labels, ids, groups)
    with parallel.jobs():
        return train_corpus(corpus, learner, embeddings, single_label, seed)


def train_corpus(
    corpus: Corpus,
    learner: str | Recipe = "auto",
    embeddings: str | None = None,
    single_label: bool | None = None,
    seed: int = 0,
) -> Model:
    """The corpus's own test set gives the estimate and is never learnt from. Without one, some
    documents are held out for the estimate and join the final fit afterwards."""
    rows = corpus.training_rows()
    everything = Examples.of(corpus, rows, single_label, by_date=corpus.dates is not None)
    examples = everything[rows]
    examples.warn_of_rare(5)
    _warn_of_slips([str(name) for name in examples.categories])
    test = np.setdiff1d(np.arange(len(corpus)), rows)
    if not len(test) and distinct(examples) >= ESTIMATE_NEEDS:
        share = min(ESTIMATE_SHARE, ESTIMATE_MOST / len(rows))
        rows, test = examples.splitter.holdout(share, seed)[0]

    development = everything[rows]
    name, recipe = "custom", learner
    if not isinstance(recipe, Recipe):
        name, recipe = choose_recipe(development, recipe, embeddings, seed)
    recipe.check()
    log.info("training %s on %d documents", name, len(development))
    model = Trainer(development, recipe.tuning, seed).fit(recipe)
    held_out = everything[test].documents, [corpus.labels[row] for row in test]
    estimate = assess(model, *held_out) if len(test) else None

    if len(development) < len(examples):
        log.info("training again on all %d documents", len(examples))
        trainer = Trainer(examples, recipe.tuning, seed)
        model = trainer.fit(recipe) if len(examples) < RETUNE_BELOW else trainer.refit(model)
    about = {"learner": name, "features": str(recipe.members[0].features), "estimate": estimate}
    return replace(model, about=model.about | about)


def _warn_of_slips(names: list[str]) -> None:
    """Labels stay as they are given, but these are seldom meant."""
    for alike in similar_labels(names)[:3]:
        warnings.warn(f"labels that differ only in case or spaces: {alike}", stacklevel=3)
    known = set(names)
    for name in names:
        if len(parts := re.split(r"\s*[|;]\s*", name)) > 1 and known.issuperset(parts):
            warnings.warn(f"{name!r} counts as one label, not as {parts}", stacklevel=3)
            return
