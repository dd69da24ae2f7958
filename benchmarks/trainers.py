"""Train one tool on a CSV file, predict another, and print the times and the micro F1 as JSON.

usage: python -m benchmarks.trainers TOOL TRAIN_CSV TEST_CSV
Each function returns the tool's predictor: texts in, a list of labels for each out.
"""

import csv
import json
import os
import sys
import time
from pathlib import Path

import numpy as np

CORES = os.cpu_count()


def read(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [
        [*filter(None, row["labels"].split("|"))] for row in rows
    ]


def textcat(texts, labels):
    import textcat

    if all(len(each) == 1 for each in labels):
        model = textcat.train(texts, [each[0] for each in labels])
        return lambda new: [[label] for label in model.predict(new)]
    return textcat.train(texts, labels).predict


def sklearn(texts, labels):
    """One-vs-rest LinearSVC on all cores, with C chosen on a 30% hold-out."""
    from sklearn.metrics import f1_score
    from sklearn.model_selection import train_test_split
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    vectorize, x, y, decide = _prepare(texts, labels)
    fit, held = train_test_split(np.arange(len(texts)), test_size=0.3, random_state=0)

    def learn(cost, rows):
        each = (
            OneVsRestClassifier(LinearSVC(C=cost), n_jobs=CORES).fit(x[rows], y[rows]).estimators_
        )
        # A label without examples gets a constant predictor, which has no weights.
        weights = np.zeros((x.shape[1], len(each)), np.float32)
        bias = np.full(len(each), -1.0)
        for column, svm in enumerate(each):
            if hasattr(svm, "coef_"):
                weights[:, column], bias[column] = svm.coef_[0], svm.intercept_[0]
        return lambda vectors: vectors.astype(np.float32) @ weights + bias

    def merit(cost):
        accepted = _accepted(learn(cost, fit)(x[held]), 0, labels)
        return f1_score(y[held].toarray(), accepted, average="micro")

    score = learn(max([0.3, 1, 3], key=merit), slice(None))
    return lambda new: decide(score(vectorize(new)), 0)


def libmultilabel(texts, labels):
    from libmultilabel.linear import train_1vsrest
    from scipy.sparse import csr_matrix

    vectorize, x, y, decide = _prepare(texts, labels)
    model = train_1vsrest(csr_matrix(y), csr_matrix(x), options="-B 1", verbose=False)
    return lambda new: decide(model.predict_values(csr_matrix(vectorize(new))), 0)


def napkinxc(texts, labels):
    from napkinxc.models import PLT

    vectorize, x, y, decide = _prepare(texts, labels)
    model = PLT("plt", threads=CORES, seed=0)
    model.fit(x.astype(np.float32), y.tolil().rows.tolist())

    def predict(new):
        scores = np.zeros((len(new), y.shape[1]), np.float32)
        for row, best in enumerate(model.predict_proba(vectorize(new).astype(np.float32), top_k=5)):
            for column, probability in best:
                scores[row, column] = probability
        return decide(scores, 0.5)

    return predict


def fasttext(texts, labels):
    import re

    import fasttext

    def clean(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    single = all(len(each) == 1 for each in labels)
    with Path("train.txt").open("w", encoding="utf-8") as file:
        for text, names in zip(texts, labels, strict=True):
            print(*(f"__label__{name}" for name in names), clean(text), file=file)
    loss = "softmax" if single else "ova"
    model = fasttext.train_supervised(
        "train.txt", epoch=25, lr=0.5, loss=loss, thread=CORES, verbose=0
    )
    options = {"k": 1} if single else {"k": -1, "threshold": 0.5}
    return lambda new: [
        [name.removeprefix("__label__") for name in names]
        for names in model.predict([*map(clean, new)], **options)[0]
    ]


def _prepare(texts, labels):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import MultiLabelBinarizer

    vectorizer, binarizer = (
        TfidfVectorizer(sublinear_tf=True),
        MultiLabelBinarizer(sparse_output=True),
    )
    x, y = vectorizer.fit_transform(texts), binarizer.fit_transform(labels)

    def decide(scores, threshold):
        return [binarizer.classes_[row].tolist() for row in _accepted(scores, threshold, labels)]

    return vectorizer.transform, x, y, decide


def _accepted(scores, threshold, labels):
    if all(len(each) == 1 for each in labels):
        return scores.argmax(1)[:, None] == np.arange(scores.shape[1])
    return scores > threshold


TOOLS = {tool.__name__: tool for tool in (textcat, sklearn, libmultilabel, napkinxc, fasttext)}

if __name__ == "__main__":
    training, (texts, labels) = read(sys.argv[2]), read(sys.argv[3])
    start = time.perf_counter()
    predict = TOOLS[sys.argv[1]](*training)
    trained = time.perf_counter()
    predicted = predict(texts)
    times = {"train": trained - start, "predict": time.perf_counter() - trained}
    hits = sum(len(set(a) & set(b)) for a, b in zip(labels, predicted, strict=True))
    print(json.dumps(times | {"f1": 2 * hits / sum(map(len, labels + predicted))}))
