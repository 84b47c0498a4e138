"""The log-probability of each sentence of a corpus, or of each line of its source files."""

import math
from dataclasses import dataclass
from itertools import groupby

from codenat.executors.progress import Progress
from codenat.lm.corpus import Corpus
from codenat.lm.language_model import Model
from codenat.lm.token_scores import token_places


@dataclass(frozen=True, slots=True)
class SentenceScore:
    """A line with its natural log-probability. A document's end counts as a token of its last."""

    path: str
    line: int
    tokens: int
    unknown: int
    log_probability: float
    bits_per_token: float
    text: str


def sentence_scores(model: Model, corpus: Corpus, progress: Progress) -> list[SentenceScore]:
    """Score each line that has a token. In a source file, the lines before it are its context."""
    _, scores = model._evaluate(corpus, False, progress)
    columns = token_places(corpus), scores.log_probability.tolist(), scores.is_unknown.tolist()
    rows, sentences = zip(*columns, strict=True), []
    for (path, line), group in groupby(rows, lambda row: (row[0].path, row[0].line)):
        places, logs, unknown = zip(*group, strict=True)
        log, text = sum(logs), " ".join(place.token for place in places if place.kind != "end")
        bits = -log / len(logs) / math.log(2)
        sentences.append(SentenceScore(path, line, len(logs), sum(unknown), log, bits, text))
    return sentences
