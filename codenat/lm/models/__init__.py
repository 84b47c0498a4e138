"""The language models that `lm` trains, all behind one `protocol`.

In goes a text of token ids. Out come a model's predictions: the probability of any token at any
position. Take a trigram model with a cache, as it reads `x = x + 1`.

`smoothing` has made a `backoff` model from the training counts. Its `vocabulary` lacks `x`, so that
gets one share of what is kept for unknown tokens. The file cache in `caches` knows `x` the second
time. `mixture` takes a weighted mean of the two, whose weights `fitting` can make depend on the
context. `files` saves it all as one file, with its `origin`, which tells what it was trained on.

`neural` has the networks, and `variants` other ways to read with them. `closed` and `folds` wrap
any model. `interpolation` mixes a saved model into that of a scan. `bimodal` alone is no model of
tokens: it predicts parse trees from words, for search.
"""
