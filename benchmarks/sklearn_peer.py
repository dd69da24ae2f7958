"""The lecture's protocol as a competent scikit-learn + NLTK user would script it.

usage: sklearn_peer.py CORPUS_DIR rocchio|knn|naive_bayes|svm
Stems are memoised, the 90 categories share one matrix product and BEP uses a partition,
so this is a fair peer, not a straw man.
"""

import functools
import glob
import html
import re
import sys

import numpy as np
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC


def load(folder):
    parts = {"TRAIN": [], "TEST": []}
    for name in sorted(glob.glob(folder + "/reut2-*.sgm")):
        raw = open(name, encoding="latin-1").read()
        for m in re.finditer(
            r'<REUTERS TOPICS="YES" LEWISSPLIT="(TRAIN|TEST)".*?</REUTERS>', raw, re.S
        ):
            topics = re.findall(r"<D>(.*?)</D>", re.search(r"<TOPICS>.*?</TOPICS>", m[0])[0])
            text = re.search(r"<TEXT.*?</TEXT>", m[0], re.S)[0]
            parts[m[1]].append((html.unescape(re.sub(r"<[^>]*>", " ", text)), set(topics)))
    return parts["TRAIN"], parts["TEST"]


def hits(scores, truth):
    out = np.zeros(truth.shape[1])
    for c, r in enumerate(truth.sum(0)):
        if r:
            out[c] = truth[np.argpartition(-scores[:, c], r - 1)[:r], c].sum()
    return out


def rocchio(x, y, q, grid):
    total, n = np.asarray(x.T @ y.astype(float)), y.sum(0)
    pos, neg = total / np.maximum(n, 1), (np.asarray(x.sum(0)).T - total) / (len(y) - n)
    return [q @ np.maximum(0, pos - rho * neg) for rho in grid]


def knn(x, y, q, grid):
    dist, idx = (
        NearestNeighbors(n_neighbors=max(grid), metric="cosine", n_jobs=-1).fit(x).kneighbors(q)
    )
    return [np.einsum("dk,dkc->dc", 1 - dist[:, :k], y[idx[:, :k]]) for k in grid]


def each_category(make, score):
    def learn(x, y, q, grid):
        return [
            np.column_stack(
                [
                    score(make(v).fit(x, col), q) if col.any() else np.zeros(q.shape[0])
                    for col in y.T
                ]
            )
            for v in grid
        ]

    return learn


LEARNERS = {
    "rocchio": (rocchio, list(range(31))),
    "knn": (knn, [1, 5, 15, 30, 45, 60, 100]),
    "naive_bayes": (
        each_category(
            lambda a: MultinomialNB(alpha=a),
            lambda m, q: np.diff(m.predict_joint_log_proba(q))[:, 0],
        ),
        [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1],
    ),
    "svm": (
        each_category(lambda c: LinearSVC(C=c), lambda m, q: m.decision_function(q)),
        [0.25, 0.5, 1, 2, 4],
    ),
}


def main():
    train, test = load(sys.argv[1])
    learn, grid = LEARNERS[sys.argv[2]]
    names = sorted(set().union(*(t for _, t in train)) & set().union(*(t for _, t in test)))
    binarize = MultiLabelBinarizer(classes=names).fit([])
    y, y_test = (
        binarize.transform([t & set(names) for _, t in part]).astype(bool) for part in (train, test)
    )
    fit, val = train_test_split(np.arange(len(train)), test_size=0.3, random_state=0)
    token = re.compile(r"[a-z]{2,}").findall
    for label, stem in (("unstemmed", str), ("stemmed", functools.cache(PorterStemmer().stem))):
        counter = CountVectorizer(
            analyzer=lambda t: [stem(w) for w in token(t.lower()) if w not in ENGLISH_STOP_WORDS]
        )
        counts, counts_test = (
            counter.fit_transform(t for t, _ in train),
            counter.transform(t for t, _ in test),
        )
        idf = TfidfTransformer(sublinear_tf=True).fit(counts[fit])
        best = np.argmax(
            [
                hits(s, y[val])
                for s in learn(idf.transform(counts[fit]), y[fit], idf.transform(counts[val]), grid)
            ],
            0,
        )
        idf.fit(counts)
        x, q = idf.transform(counts), idf.transform(counts_test)
        if learn in (rocchio, knn):
            scores = np.stack(learn(x, y, q, grid))[best, :, np.arange(len(names))].T
        else:
            scores = np.column_stack(
                [learn(x, y[:, [c]], q, [grid[b]])[0] for c, b in enumerate(best)]
            )
        print(label, "micro BEP %.3f" % (hits(scores, y_test).sum() / y_test.sum()))


if __name__ == "__main__":
    main()
