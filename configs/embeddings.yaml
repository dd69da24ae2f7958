# ensemble.yaml with pretrained sentence embeddings. Needs: pip install ".[embeddings]"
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
  ensemble:
    members:
      - svm: {C: 2, features: {ngrams: 2}}
      - svm: {features: {ngrams: 2, title_weight: 10, tf: raw}}   # reads mostly the title
      - rocchio: {rho: 4}
      - knn: {k: 30, power: 3, select: 30}
      - kernel_ridge: {}
      - svm: {term_weights: rf, features: {idf: none}}            # supervised weights replace idf
      - logistic: {term_weights: log_ratio, features: {idf: none}}
      - kernel_ridge: {ridge: 0.05, embeddings: {model: Xenova/all-MiniLM-L6-v2}}

tuning: {folds: 5, metric: average_precision, per_category: false}
decisions:
  at_least_one: true          # every story here has a topic; set false with labelled_only: false
  min_positives: 20
seed: 0
