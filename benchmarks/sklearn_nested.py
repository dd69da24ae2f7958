"""configs/cross_validation.yaml, the way sklearn_peer.py would do it.

usage: python -m benchmarks.sklearn_nested CORPUS_DIR
"""

import functools
import re
import sys

import numpy as np
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.model_selection import KFold

from benchmarks.sklearn_peer import LEARNERS, hits, load

train, test = load(sys.argv[1])
names = sorted(set().union(*(t for _, t in train)) & set().union(*(t for _, t in test)))
y = np.array([[name in topics for name in names] for _, topics in train + test])
folds = KFold(5, shuffle=True, random_state=0)
rocchio, grid = LEARNERS["rocchio"]
token = re.compile(r"[a-z]{2,}").findall


def scores(counts, fit, held, rhos):
    idf = TfidfTransformer(sublinear_tf=True).fit(counts[fit])
    return rocchio(idf.transform(counts[fit]), y[fit], idf.transform(counts[held]), rhos)


def words(stem, text):
    return [stem(w) for w in token(text.lower()) if w not in ENGLISH_STOP_WORDS]


for label, stem in (("unstemmed", str), ("stemmed", functools.cache(PorterStemmer().stem))):
    counter = CountVectorizer(analyzer=functools.partial(words, stem))
    counts, found = counter.fit_transform(text for text, _ in train + test), 0
    for outer, tested in folds.split(y):
        table = sum(
            np.array(
                [hits(s, y[outer[held]]) for s in scores(counts, outer[fit], outer[held], grid)]
            )
            for fit, held in folds.split(outer)
        )
        [chosen] = scores(counts, outer, tested, [np.array(grid)[table.argmax(0)]])
        found += hits(chosen, y[tested]).sum()
    print(label, f"micro BEP {found / y.sum():.3f}")
