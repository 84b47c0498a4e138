"""Rescore lists of hypotheses, such as a speech recogniser's, and count their word errors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.lm.corpus import Corpus, StrPath
from codenat.lm.language_model import Model
from codenat.lm.plain_text import escape, read_lines, unescape

_WEIGHTS = np.array([0, *np.geomspace(0.001, 1000, 241)])
"""Those that are tried. Each is 6% above the one before."""


class Hypothesis(NamedTuple):
    """Some tokens, with the score that their own system gave them. Higher is better."""

    tokens: Sequence[str]
    score: float


Lists = Mapping[str, Sequence[Hypothesis]]
"""The hypotheses for each utterance, by its id."""
References = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class RescoredHypothesis:
    """A hypothesis whose `total` is its own `score` plus the weighted `log_probability`."""

    id: str
    rank: int
    text: str
    score: float
    log_probability: float
    total: float


@dataclass(frozen=True)
class Rescoring:
    """All hypotheses, each list in its new order, and the word error rates if they are known."""

    weight: float
    hypotheses: list[RescoredHypothesis]
    wer: float | None = None
    wer_before: float | None = None  # By the lists' own scores.
    wer_oracle: float | None = None  # Of the best hypothesis of each list.


def _fields(path: Path, fewest: int, form: str) -> Iterator[tuple[str, str, list[list[bytes]]]]:
    """Yield the place, the id and the other fields of each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        key, *fields = (field.split() for field in line.split(b"|||"))
        if key and len(fields) >= fewest:
            yield f"{path}:{number}", " ".join(map(unescape, key)), fields
        elif line.strip():
            raise Error(f"{path}:{number} is not of the form `{form}`")


def read_n_best(path: StrPath) -> dict[str, list[Hypothesis]]:
    """Read lines `ID ||| TOKENS ||| SCORE`, or those of Moses with features before the score."""
    lists: dict[str, list[Hypothesis]] = {}
    for place, key, fields in _fields(Path(path), 2, "ID ||| TOKENS ||| SCORE"):
        try:
            score = float(b" ".join(fields[min(len(fields), 3) - 1]))
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise Error(f"the score at {place} is no number: give one, such as -12.5")
        lists.setdefault(key, []).append(Hypothesis(list(map(unescape, fields[0])), score))
    return lists


def read_references(path: StrPath) -> dict[str, list[str]]:
    """Read lines of the form `ID ||| TOKENS`."""
    references = {}
    for place, key, fields in _fields(Path(path), 1, "ID ||| TOKENS"):
        if key in references:
            raise Error(f"{place} is a second reference for {key}: give one for each id")
        references[key] = list(map(unescape, fields[0]))
    return references


class _ScoredLists:
    """Some lists with a model's log-probabilities. Each attribute has an array for each list."""

    def __init__(self, model: Model, lists: Lists, references: References | None) -> None:
        if not lists or not all(lists.values()):
            raise Error("there is no hypothesis, or a list has none: give some")
        documents = Corpus.of(one.tokens for hypotheses in lists.values() for one in hypotheses)
        cuts = np.cumsum(list(map(len, lists.values())))[:-1]
        self.log = np.split(np.array(model.log_probabilities(documents)), cuts)
        self.own = [np.array([one.score for one in hypotheses]) for hypotheses in lists.values()]
        if references is None:
            return
        if missing := lists.keys() - references.keys():
            raise Error(f"there is no reference for {min(missing)}: give one for each id")
        self.words = max(sum(len(references[key]) for key in lists), 1)
        self.errors = [
            np.array([Levenshtein.distance(one.tokens, references[key]) for one in hypotheses])
            for key, hypotheses in lists.items()
        ]

    def totals(self, weight: float) -> list[Floats]:
        pairs = zip(self.own, self.log, strict=True)
        return [own + weight * log for own, log in pairs] if weight else self.own

    def wer(self, weight: float) -> float:
        pairs = zip(self.errors, self.totals(weight), strict=True)
        return sum(int(errors[totals.argmax()]) for errors, totals in pairs) / self.words


def tune_weight(model: Model, lists: Lists, references: References) -> float:
    """Return the model's weight that gives the fewest word errors: of several, the middle one."""
    rates = np.array(list(map(_ScoredLists(model, lists, references).wer, _WEIGHTS)))
    best = _WEIGHTS[rates == rates.min()]
    return float(best[len(best) // 2])


def rescore(
    model: Model, lists: Lists, weight: float = 1.0, references: References | None = None
) -> Rescoring:
    """Order each list by its own scores plus `weight` times the model's natural log-probability."""
    if not 0 <= weight < math.inf:
        raise Error(f"the weight is {weight}: give a number from 0 up")
    scored, rows = _ScoredLists(model, lists, references), []
    for key, log, totals in zip(lists, scored.log, scored.totals(weight), strict=True):
        for rank, at in enumerate(np.argsort(-totals, kind="stable").tolist(), 1):
            tokens, score = lists[key][at]
            text = " ".join(map(escape, tokens))
            rows.append(RescoredHypothesis(key, rank, text, score, log.item(at), totals.item(at)))
    if references is None:
        return Rescoring(weight, rows)
    oracle = sum(int(errors.min()) for errors in scored.errors) / scored.words
    return Rescoring(weight, rows, scored.wer(weight), scored.wer(0), oracle)
