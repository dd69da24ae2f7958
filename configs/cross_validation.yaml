# Nested cross-validation over all 12,902 ModApte stories. Each story is tested once.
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
    rho: {from: 0, to: 30, step: 1}   # without `step`, a numerical search from coarse to fine

protocol: {kind: cross_validation, folds: 5}   # the outer folds, which measure
tuning: {folds: 5, metric: bep, rule: mean}    # the inner folds, which choose; or rule: shortlist
seed: 0
