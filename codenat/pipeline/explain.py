"""Why a line scores as it does: each token's bits, and what the model expected instead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from codenat.arrays import Array, Floats
from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import CachePredictions
from codenat.ngram.lines import Scored
from codenat.ngram.table import ORDER
from codenat.pipeline.analysis import Analysis, Excerpt
from codenat.pipeline.families import Family
from codenat.risk.ranking import RISK_DIGITS
from codenat.sources.places import Place, Places
from codenat.syntax.layout import is_layout
from codenat.syntax.stream import LONG_STRING, Role, Stream
from codenat.wording import counted

EXPECTED = 3
END_OF_FILE = "<end of file>"
_MOST_TOKENS = 100
_ODD_BITS, _USUAL_SHARE = 6, 0.1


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
    """A token with its surprisal, and what the model expected in its place."""

    text: str
    column: int
    bits: float
    forward_bits: float
    backward_bits: float
    expected: list[Expectation]


@dataclass(frozen=True)
class Opinion:
    """What the judge made of one repair."""

    kind: str
    found: str
    suggestion: str
    counts: float  # The suspicion without the judge.
    judge: float  # How much likelier the judge finds the repaired text, as a natural logarithm.
    suspicion: float


@dataclass(frozen=True)
class Explanation:
    """Why one line scores as it does. The fields are those of the JSON of `codenat explain`."""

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
    opinions: list[Opinion] = field(default_factory=list)
    cell: int | None = None
    cell_line: int | None = None
    summary: str = ""  # What is odd about the line, and what is usual there.


def _expectation(
    usages: Usages, places: Places, token: int, word: str, probability: float
) -> Expectation:
    """Find the longest run of the tokens before this one that stands elsewhere with the word."""
    stream = usages.stream
    stands_here = stream.spelling(token) == word
    for first in range(max(token + 1 - ORDER, 0), token + 1):
        run = [*map(stream.spelling, range(first, token)), word]
        if (count := usages.count(run) - stands_here) > 0 or (first == token and stands_here):
            usage = " ".join("⏎" if is_layout(text) else text for text in run)
            other = usages.place(run, first) if count else None
            place = other and places.of(other.path, other.line)
            return Expectation(word, probability, usage, count, place)
    return Expectation(word, probability, "", 0, None)


def explain(analysis: Analysis, path: str, number: int) -> Explanation:
    """Explain the line of a file that has this number."""
    file = analysis.ranking.files[path]
    stream, places = file.scored.stream, analysis.places
    if not places.cells(path) and not 1 <= number <= len(stream.line_start):
        raise Error(f"{path} has no line {number}: it has {len(stream.line_start)}")
    rows = np.flatnonzero(np.isin(file.scored.numbers, places.lines_at(path, number)))
    if not len(rows):
        raise Error(f"{path}:{number} holds no code: name a line on which a token starts")
    # One line of a notebook may hold many of code.
    row = int(rows[file.suspects.suspicion[rows].argmax()])
    line = int(file.scored.numbers[row])
    tokens, place = stream.on_line(line), places.of(path, line)
    family = analysis.scores.family(path)
    usages = Usages(family.files, family.stats, path, stream)
    [excerpt] = analysis.excerpts([place])
    finding = next((finding for finding in analysis.findings if finding.place == place), None)
    explained = _explain_tokens(family, usages, places, file.scored, tokens)
    roles = stream.role[tokens].tolist()
    return Explanation(
        path,
        number,
        excerpt.text,
        stream.line_types[file.scored.types[row]],
        float(_rounded(file.scored.entropy)[row]),
        float(_rounded(file.z)[row]),
        float(_rounded(file.suspects.suspicion)[row]),
        float(_rounded(file.risk, RISK_DIGITS)[row]),
        excerpt.reasons,
        finding,
        explained,
        analysis.notices.warnings,
        excerpt,
        list(_opinions(family.files.text(path), stream, file.suspects.candidates.get(line, []))),
        place.cell,
        place.cell_line,
        _summary(explained, roles, finding),
    )


def _summary(
    tokens: Sequence[ExplainedToken], roles: Sequence[int], finding: Finding | None
) -> str:
    """Say which token of a line is the odd one, and what the project has in such a place."""
    # A name is always surprising where it is defined, and that says nothing against it.
    used = [
        token
        for token, role in zip(tokens, roles, strict=True)
        if not Role.VARIABLE <= role <= Role.CLASS
    ]
    blamed = [token for token in tokens if finding and token.column == finding.column]
    odd = max(
        blamed or used or tokens, key=lambda token: min(token.forward_bits, token.backward_bits)
    )
    if not finding and min(odd.forward_bits, odd.backward_bits) < _ODD_BITS:
        return "Nothing is odd here: the project has lines much like this one."
    text = "a long string" if odd.text == LONG_STRING else f"`{odd.text}`"
    opening = f"What is odd here is {text}"
    if finding and finding.suggestion:
        return f"{opening}, where `{' '.join(finding.suggestion.split())}` would be usual."
    usual = next((other for other in odd.expected if other.text != odd.text), None)
    if (
        not usual
        or usual.probability < _USUAL_SHARE
        or usual.usage == usual.text
        or not usual.place
    ):
        return f"{opening}, though no one token is usual in its place."
    times = counted(usual.count, "time")
    return f"{opening}: the project has `{usual.usage}` {times}, as at {usual.place}."


def _opinions(text: str, stream: Stream, candidates: Sequence[Candidate]) -> Iterator[Opinion]:
    for candidate in candidates:
        if candidate.opinions:
            found = text[stream.start[candidate.span[0]] : stream.end[candidate.span[-1]]]
            suggestion = candidate.replacement(text) or ""
            figures = _rounded(np.array([*candidate.opinions, candidate.suspicion]))
            yield Opinion(candidate.kind, found, suggestion, *figures.tolist())


def _explain_tokens(
    family: Family, usages: Usages, places: Places, file: Scored, tokens: Sequence[int]
) -> list[ExplainedToken]:
    """Give each token its bits, and the first `_MOST_TOKENS` their expectations as well."""
    stream = file.stream
    batch, interpolation = Batch(family.stats.counts, [stream.ids]), family.interpolation
    predictions = interpolation.read(batch, [stream]) if interpolation else CachePredictions(batch)
    words = family.stats.words() | {0: END_OF_FILE}
    ids = interpolation.tokens if interpolation else np.array(sorted(words), np.uint64)
    words = {**(interpolation.saved.model.vocabulary.words if interpolation else {}), **words}
    expected = []
    for token in tokens[:_MOST_TOKENS]:
        [chances] = predictions.distribution(np.zeros(1, np.float32), np.array([token + 1]), ids)
        likeliest = np.argsort(-chances, kind="stable")[: min(EXPECTED, np.count_nonzero(chances))]
        guesses = [(words[int(ids[row])], round(float(chances[row]), 4)) for row in likeliest]
        expected.append([_expectation(usages, places, token, *guess) for guess in guesses])
    bits, (forward, backward) = _rounded(file.bits), _rounded(file.directed_bits)
    position = cells.position if (cells := places.cells(usages.path)) else stream.position
    return [
        ExplainedToken(
            stream.spelling(token),
            position(stream.start.item(token))[1],
            float(bits[token]),
            float(forward[token]),
            float(backward[token]),
            expected[index] if index < len(expected) else [],
        )
        for index, token in enumerate(tokens)
    ]


def _rounded(values: Array, digits: int = 4) -> Floats:
    return values.astype(np.float64).round(digits) + 0.0  # The sum turns -0.0 into 0.0.
