# k nearest neighbours on Reuters-21578, with k tuned for each category.
dataset:
  name: reuters21578
  split: modapte
  field: topics

features:
  stemmer: [none, porter]     # a list makes one run for each value
  stop_words: english
  title_weight: 2
  min_df: 2

learners:
  knn:
    k: [1, 5, 15, 30, 45, 60, 100]   # one neighbour search serves them all

tuning: {validation: 0.3, metric: bep}
seed: 0
