# Multinomial Naive Bayes on Reuters-21578, with the smoothing tuned for each category.
dataset:
  name: reuters21578
  split: modapte
  field: topics

features:
  stemmer: [none, porter]     # a list makes one run for each value
  stop_words: english
  title_weight: 2
  min_df: 3                   # rare words and numbers mislead Naive Bayes
  numbers: false

learners:
  naive_bayes:
    alpha: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]

tuning: {validation: 0.3, metric: bep}
seed: 0
