"""Estimators that turn n-gram counts into a backoff model (see Chen and Goodman, 1998).

In go the `Grams` of each length, which `estimate.count_grams` counts. A smoother yields an
`Estimate` for each length, and `estimate.assemble` joins those into a `Backoff` model.

Say that `a` was followed three times by `b` and once by `c`. With a discount of 0.5, `discounting`
lets the two bigrams keep 2.5 and 0.5, and frees 1. So `assemble` gives `b` after `a` the
probability 2.5/4, plus a quarter of its probability as a unigram. `simple`, `good_turing` and
`jelinek_mercer` differ only in what is kept and what is freed.
"""
