"""Train, compare, save and reuse language models of your own. docs/models.md is the manual.

In go documents: source files, or lines of tokens. Out comes a `Model`, which gives tokens their
probabilities and can be saved. A scan needs nothing here, unless it is given such a model.

    train, dev, test = lm.Corpus.read("src").split()
    model = lm.train(train, "ngram", order=3)
    model.evaluate(test).perplexity

`corpus` holds the documents, which `sources` has lexed or `plain_text` has read. `training` checks
the options as a `recipe`, and hands a `job` to `count_training` or `network_training`. They return
one of the `models`, which `language_model` wraps as the public `Model`. `evaluation` scores the
test documents with it, and `comparison` does so for several. `study` adds their intervals and
costs. `token_scores` and `sentences` list the scores by token and by line, and `rescoring` orders
hypotheses by them. `arpa` exchanges n-gram models with other toolkits, and `insight` looks inside a
network.
"""

from codenat.lm.corpus import Corpus, Split
from codenat.lm.evaluation import Evaluation
from codenat.lm.language_model import Model, load, load_arpa
from codenat.lm.rescoring import (
    Hypothesis,
    RescoredHypothesis,
    Rescoring,
    read_n_best,
    read_references,
    rescore,
    tune_weight,
)
from codenat.lm.study import StudiedModel, Study, compare
from codenat.lm.token_scores import TokenScore
from codenat.lm.training import mix, train

__all__ = [
    "Corpus",
    "Evaluation",
    "Hypothesis",
    "Model",
    "RescoredHypothesis",
    "Rescoring",
    "Split",
    "StudiedModel",
    "Study",
    "TokenScore",
    "compare",
    "load",
    "load_arpa",
    "mix",
    "read_n_best",
    "read_references",
    "rescore",
    "train",
    "tune_weight",
]
