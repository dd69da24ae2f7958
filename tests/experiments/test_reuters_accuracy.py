"""The shipped configs stay at the level of the published results on the real corpus."""

import json

import pytest
from helpers import textcat


def runs(config, folder, out):
    textcat("run", config, "--no-figures", "--set", f"dataset.path={folder}", "--out", out)
    return {run["name"]: run for run in json.loads((out / "results.json").read_bytes())["runs"]}


def test_the_lectures_learners_beat_joachims_1998(reuters_folder, tmp_path):
    found = runs("lecture", reuters_folder, tmp_path)
    bep = {name: run["micro"]["bep"] for name, run in found.items()}
    for learner, published in {"rocchio": 0.799, "knn": 0.826, "naive_bayes": 0.723}.items():
        assert bep[f"{learner}-none-tuned"] > published
        f1 = found[f"{learner}-none-tuned"]["micro"]["f1"]
        assert f1 == pytest.approx(bep[f"{learner}-none-tuned"], abs=0.015)
    assert bep["rocchio-none-tuned"] > bep["rocchio-none-rho1"] + 0.02


def test_the_stacked_learners_beat_li_and_yang_2003(reuters_folder, tmp_path):
    published = {"naive_bayes": (80, 47), "rocchio": (85, 59), "knn": (86, 60), "svm": (89, 60)}
    found = runs("classics", reuters_folder, tmp_path)
    for learner, (micro, macro) in published.items():
        run = found[f"{learner}-porter-tuned"]
        assert 100 * run["micro"]["f1"] > micro
        assert 100 * run["macro"]["f1"] > macro
