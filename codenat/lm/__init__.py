"""Train, compare, save and reuse language models. See docs/models.md."""

from codenat.lm.corpus import Corpus
from codenat.lm.evaluation import Evaluation
from codenat.lm.language_model import Model, load, load_arpa
from codenat.lm.training import mix, train

__all__ = ["Corpus", "Evaluation", "Model", "load", "load_arpa", "mix", "train"]
