# The four classic learners at their best: each under the stacking layer, on its own.
dataset:
  name: reuters21578
  split: modapte
  labelled_only: true         # the 7,770 / 3,019 stories that the papers use

features:
  stemmer: porter
  stop_words: english
  title_weight: 2
  min_df: 2

learners:
  naive_bayes:
    alpha: [0.003, 0.03, 0.3]
    select: [10, 30, 100, 300, 1000, 0]   # terms kept for each category, by chi-square; 0 is all
    stack: true
  rocchio:
    rho: [1, 2, 4, 8, 16]
    stack: true
  knn:
    k: [15, 30, 60]
    power: [1, 2, 3]          # of the similarity, as a vote
    select: [30, 100, 0]
    stack: true
  svm:
    C: [0.5, 1, 2]
    stack: true

tuning: {folds: 5, metric: average_precision, per_category: false}
decisions:
  at_least_one: true          # every story here has a topic; set false with labelled_only: false
  min_positives: 20
seed: 0
