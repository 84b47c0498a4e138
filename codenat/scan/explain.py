"""Why a line scores as it does: each token's bits, and what the model expected instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from codenat.arrays import Hashes, Ints, distinct
from codenat.counts.batch import Batch
from codenat.counts.table import ORDER
from codenat.detect.lines import Scored
from codenat.detect.results import Finding, Place
from codenat.detect.scoring import Family
from codenat.errors import Error
from codenat.models.cache_model import CachePredictions
from codenat.models.protocol import Predictions
from codenat.risk.analysis import Analysis, Excerpt
from codenat.risk.ranking import RISK_DIGITS
from codenat.scan.report import findings_of, rounded
from codenat.syntax.stream import Kind, Stream

EXPECTED = 3
END_OF_FILE = "<end of file>"
_MOST_TOKENS = 100


@dataclass(frozen=True)
class Expectation:
    """A token that the model, reading forwards, thought likely."""

    text: str
    probability: float
    usage: str  # The longest run of tokens, ending in this one, that also stands elsewhere.
    count: int  # How often it stands elsewhere,
    place: Place | None  # and one such place.


@dataclass(frozen=True)
class ExplainedToken:
    text: str
    column: int
    bits: float
    forward_bits: float
    backward_bits: float
    expected: list[Expectation]


@dataclass(frozen=True)
class Explanation:
    path: str
    line: int
    text: str
    type: str
    entropy: float
    z: float
    suspicion: float
    risk: float
    reasons: list[str]
    finding: Finding | None
    tokens: list[ExplainedToken]
    warnings: list[str]
    _excerpt: Excerpt = field(repr=False, compare=False)


class Usages:
    """Finds runs of tokens in the files of a family. The file being explained comes first."""

    def __init__(self, streams: dict[str, Stream], path: str) -> None:
        self._paths = [path, *(other for other in streams if other != path)]
        self._streams = [streams[each] for each in self._paths]
        self._starts = np.cumsum([0, *(len(stream) + 1 for stream in self._streams)])
        self.ids: Hashes = np.concatenate([np.append(s.ids, np.uint64(0)) for s in self._streams])
        self._order = np.argsort(self.ids, kind="stable")
        self._sorted = self.ids[self._order]

    def _positions(self, token: np.uint64) -> Ints:
        first, last = (np.searchsorted(self._sorted, token, side) for side in ("left", "right"))
        return self._order[first:last]

    def expectation(
        self, token: int, expected: np.uint64, probability: float, foreign: Mapping[int, str]
    ) -> Expectation:
        anywhere = self._positions(expected)
        if not expected:
            return Expectation(END_OF_FILE, probability, "", 0, None)
        if not len(anywhere):
            return Expectation(foreign[int(expected)], probability, "", 0, None)
        ends, length = anywhere[anywhere != token], 1
        while length < min(ORDER, token + 1):
            longer = ends[self.ids[ends - length] == self.ids[token - length]]
            if not len(longer):
                break
            ends, length = longer, length + 1
        file = int(np.searchsorted(self._starts, end := (*ends[:1], token)[0], "right")) - 1
        stream, end = self._streams[file], int(end - self._starts[file])
        run = range(end - length + 1, end + 1)
        usage = " ".join("⏎" if stream.kind[n] == Kind.LAYOUT else stream.spelling(n) for n in run)
        place = Place(self._paths[file], int(stream.line[end])) if len(ends) else None
        return Expectation(stream.spelling(end), probability, usage, len(ends), place)


def explain(analysis: Analysis, path: str, number: int) -> Explanation:
    file = analysis.files[path]
    stream = file.scored.stream
    if not 1 <= number <= len(stream.line_start):
        raise Error(f"{path} has no line {number}: it has {len(stream.line_start)}")
    if not (tokens := stream.on_line(number)):
        raise Error(f"{path}:{number} holds no code: name a line on which a token starts")
    row = int(np.searchsorted(file.scored.numbers, number))
    family = analysis.family(path)
    usages = Usages(analysis.corpus.load(family.stats.lengths)[0], path)
    [excerpt] = analysis.excerpts([Place(path, number)])
    return Explanation(
        path,
        number,
        excerpt.text,
        stream.line_types[file.scored.types[row]],
        float(rounded(file.scored.entropy)[row]),
        float(rounded(file.z)[row]),
        float(rounded(file.suspects.suspicion)[row]),
        float(rounded(file.risk, RISK_DIGITS)[row]),
        excerpt.reasons,
        next((each for each in findings_of(analysis, analysis.files) if each.line == number), None),
        _explain_tokens(family, usages, file.scored, tokens),
        analysis.warnings,
        excerpt,
    )


def _explain_tokens(
    family: Family, usages: Usages, file: Scored, tokens: Sequence[int]
) -> list[ExplainedToken]:
    stream = file.stream
    batch, interpolation = Batch(family.stats.counts, [stream.ids]), family.interpolation
    predictions: Predictions = (
        interpolation.read(batch, [stream]) if interpolation else CachePredictions(batch)
    )
    ids = interpolation.tokens if interpolation else distinct(usages.ids)
    foreign = interpolation.saved.model.vocabulary.words if interpolation else {}
    expected = []
    for token in tokens[:_MOST_TOKENS]:
        [odds] = predictions.distribution(np.zeros(1, np.float32), np.array([token + 1]), ids)
        likeliest = np.argsort(-odds, kind="stable")[: min(EXPECTED, np.count_nonzero(odds))]
        expected.append(
            [
                usages.expectation(token, ids[n], round(float(odds[n]), 4), foreign)
                for n in likeliest
            ]
        )
    bits, (forward, backward) = rounded(file.bits), rounded(file.directed_bits)
    return [
        ExplainedToken(
            stream.spelling(token),
            stream.position(stream.start[token])[1],
            float(bits[token]),
            float(forward[token]),
            float(backward[token]),
            expected[n] if n < len(expected) else [],
        )
        for n, token in enumerate(tokens)
    ]
