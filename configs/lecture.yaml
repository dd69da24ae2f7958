# The whole lecture: rocchio.yaml, knn.yaml and naive_bayes.yaml in one run, and its illustrations.
dataset:
  name: reuters21578
  split: modapte

features:
  stemmer: [none, porter]
  stop_words: english
  title_weight: 2
  min_df: 2

learners:
  rocchio:
    rho: {from: 0, to: 30, step: 1}
    fixed: {rho: [0, 0.25, 1]}
  knn:
    k: [1, 5, 15, 30, 45, 60, 100]
  naive_bayes:
    alpha: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    features: {min_df: 3, numbers: false}

tuning: {validation: 0.3, metric: bep}
lecture: true                 # the two worked confusion matrices, and the plot of the five means
seed: 0
