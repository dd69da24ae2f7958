# A linear support vector machine on Reuters-21578, with C tuned for each category.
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
  svm:
    C: [0.25, 0.5, 1, 2, 4]

tuning: {validation: 0.3, metric: bep}
seed: 0
