"""A pretrained model's bits for each of codenat's tokens, so that it compares with the others."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.judge.local_models import HUB_SETTINGS, require_extra
from codenat.lm.comparison import ComparedModel
from codenat.lm.corpus import Corpus, Source
from codenat.lm.evaluation import Scores, summary

if TYPE_CHECKING:
    from codenat.judge.causal import CausalModel


def is_pretrained(path: Path) -> bool:
    """Whether it is a model's folder, or reads as OWNER/NAME and not as a mistyped file."""
    if os.path.exists(path):
        return os.path.isfile(path / "config.json")
    is_name = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", path.as_posix()) and path.suffix != ".model"
    return bool(is_name) and not os.path.exists(path.parent)


def _by_token(source: Source, sub_words: Floats) -> Floats:
    """Return the log-probability of each token, and last that of the text's end.

    `sub_words` has rows of start, end and log-probability. One counts for the first token that it
    reaches. White space counts for the next token, but a gap that holds a comment counts for none.
    """
    text, (start, end, log) = source.text, sub_words.T
    starts, ends = np.append(source.start, len(text)), np.append(source.end, len(text) + 1)
    gaps = zip([0, *ends[:-1].tolist()], starts.tolist(), strict=True)
    has_comment = np.array([bool(text[first:stop].strip()) for first, stop in gaps])
    token = np.maximum.accumulate(ends).searchsorted(start, "right")
    counts = (end > starts[token]) | ~has_comment[token]
    return np.bincount(token, log * counts, len(starts)).astype(float)


def _loaded(name: str) -> "CausalModel":
    require_extra()
    os.environ.update(HUB_SETTINGS)
    from codenat.judge.causal import CausalModel

    return CausalModel(name, may_download=True)


def evaluated(name: str, corpus: Corpus, progress: Progress) -> ComparedModel:
    """Score a corpus with the pretrained model of that name, which may be downloaded."""
    if corpus._require("test")._has_pairs:
        raise Error(f"{name} reads whole texts: leave out --pairs")
    progress("Loading the model", 0, 1)
    model, parts = _loaded(name), list[Floats]()
    for source in corpus._sources():
        progress("Scoring", len(parts), len(corpus))
        parts.append(_by_token(source, np.array(list(model.sub_words(source.text)))))
    log = np.concatenate(parts)
    scores = Scores(np.exp(log), log, np.zeros(len(log), bool), np.zeros(0, int), log[:0])
    evaluation = summary(scores, model.vocabulary, np.zeros(len(corpus), bool))
    return ComparedModel(name, "pretrained, on sub-words", evaluation, scores)
