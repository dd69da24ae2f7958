# The lecture's experiment: Rocchio on Reuters-21578, with rho tuned for each category.
dataset:
  name: reuters21578
  split: modapte              # 9,603 training and 3,299 test stories
  field: topics               # or places, people, orgs, exchanges

features:
  stemmer: [none, porter]     # a list makes one run for each value
  stop_words: english
  title_weight: 2
  min_df: 2

learners:
  rocchio:
    rho: {from: 0, to: 30, step: 1}   # searched for each category
    fixed: {rho: [0, 0.25, 1]}        # untuned baselines

tuning: {validation: 0.3, metric: bep}
seed: 0
