# Single-label data: accuracy, error rate, the confusion matrix and the majority-class baseline.
dataset:
  name: reuters21578
  split: modapte
  categories: r8              # stories with exactly one topic, among the eight largest; or r52

features:
  stop_words: english
  title_weight: 2
  min_df: 2

learners:
  rocchio:
    rho: {from: 0, to: 30, step: 1}
  knn:
    k: [1, 5, 15, 30, 45, 60, 100]
  naive_bayes:
    alpha: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]

tuning: {validation: 0.3, metric: bep}
learning_curve: true
seed: 0
