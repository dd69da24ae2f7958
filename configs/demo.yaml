# rocchio.yaml on a small synthetic corpus that ships with the package. It needs no network.
dataset:
  name: demo

features:
  stemmer: [none, porter]
  stop_words: english

learners:
  rocchio:
    rho: {from: 0, to: 30, step: 1}
    fixed: {rho: [0, 0.25, 1]}

tuning: {validation: 0.3, metric: bep}
seed: 0
