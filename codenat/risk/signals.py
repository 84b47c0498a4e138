"""The signals of a line that its risk is worked out from: entropy, repairs, shape and history."""

from typing import TYPE_CHECKING

import numpy as np

from codenat.arrays import Bools, Floats, run_starts
from codenat.detect.suspects import Suspects
from codenat.ngram.lines import Lines, Scored
from codenat.sources.languages import keywords_of
from codenat.syntax.stream import DATA_LINE, Kind, Role, Stream

if TYPE_CHECKING:
    from codenat.history.past import FilePast, Past

Signals = dict[str, Floats]
"""By name: a value for each line."""

ENTROPY = ("mean", "sum", "use_bits", "definition_bits")
REPAIR = ("suspicion", "all_edits", "guarded_edit", "copy")
SHAPE = (
    "tokens", "calls", "members", "operators", "arithmetic", "returns",
    "declares", "types", "string_length", "wordless", "data_in_file",
)  # fmt: skip
HISTORY = ("recency", "churn_nearby", "fixes_nearby")
CHANGE = ("sum_before", "new_names", "repeated")

NEARBY_LINES = 30
CHURN_DAYS, FIX_DAYS = 90, 365
"""A commit's weight falls by a factor of e over these distances in lines and in time."""
_FAINT_SUSPICION, _FAINTER, _FAINTEST = -6.0, -8.0, -11.5
_FORGOTTEN_DAYS = 4 * FIX_DAYS


def is_use(stream: Stream) -> Bools:
    """Mark the names that are used, as opposed to defined or assigned."""
    marks: Bools = (stream.kind == Kind.NAME) & (stream.role < Role.ASSIGNED)
    return marks


def entropy_signals(file: Scored) -> Signals:
    """Measure how surprising each line is.

    Uses and definitions are kept apart, since a new name is surprising where it is defined, and
    that says nothing against it.
    """
    bits, uses = file.bits, is_use(file.stream)
    return {
        "mean": file.entropy,
        "sum": np.log1p(file.entropy * file.tokens),
        "use_bits": np.log1p(file.per_line(bits * uses)),
        "definition_bits": np.log1p(
            file.per_line(bits * ((file.stream.kind == Kind.NAME) & ~uses))
        ),
    }


def repair_signals(suspects: Suspects) -> Signals:
    """Measure how likely each line is to need one of the edits that were proposed for it.

    Faint suspicions are flattened: among the many lines with no likely edit, their order is noise.
    """
    return {
        "suspicion": np.logaddexp(0, suspects.suspicion - _FAINT_SUSPICION),
        "all_edits": np.logaddexp(0, suspects.proposal_odds.together - _FAINTEST),
        "guarded_edit": np.logaddexp(0, suspects.proposal_odds.guarded - _FAINTER),
        "copy": np.logaddexp(0, suspects.proposal_odds.copy - _FAINTER),
        "clone_length": np.log1p(suspects.clone_length),
    }


def shape_signals(file: Lines, family: str) -> Signals:
    """Measure what each line is made of, such as its tokens, calls and operators."""
    stream, role, kind = file.stream, file.stream.role, file.stream.kind
    lines = len(file.numbers)
    counted = {
        "calls": np.roll(stream.spelled("("), -1) & (kind == Kind.NAME) & (role <= Role.MEMBER),
        "members": role == Role.MEMBER,
        "operators": role == Role.BINARY,
        "arithmetic": (role == Role.BINARY) & stream.among("+-*/%"),
        "returns": stream.among(keywords_of(family).returns),
        "types": role == Role.TYPE,
        "string_length": (stream.end - stream.start) * (kind == Kind.STRING),
    }
    totals = np.log1p(file.per_line(np.array(list(counted.values()), np.int32)))
    return dict(zip(counted, totals, strict=True)) | {
        "tokens": np.log(file.tokens),
        "declares": file.per_line((role >= Role.FUNCTION) & (role <= Role.CLASS), np.logical_or),
        "wordless": file.per_line(kind > Kind.STRING, np.logical_and),
        "data_in_file": np.full(lines, file.of_type(DATA_LINE).sum() / max(lines, 1)),
    }


def history_signals(file: Lines, past: "Past", file_past: "FilePast") -> Signals:
    """Measure how lately each line changed, and how many commits and fixes came near it."""
    days = past.days_ago
    numbers = file.numbers - 1
    signals = np.zeros((len(HISTORY), len(numbers)))
    recency, churn_nearby, fixes_nearby = signals

    line, writer = file_past.touches()
    age = np.zeros(len(file_past.lines))
    latest = np.roll(run_starts(line), -1)
    age[line[latest]] = days[writer[latest]]
    for commit in file_past.commits:
        if days[commit] < _FORGOTTEN_DAYS:
            churn = np.exp(-days[commit] / CHURN_DAYS)
            fix = np.exp(-days[commit] / FIX_DAYS) * past.is_fix[commit]
            if len(written := line[writer == commit]):
                after = np.searchsorted(written, numbers)
                neighbours = written.take([after - 1, after], mode="clip")
                closeness = np.exp(-np.abs(neighbours - numbers).min(axis=0) / NEARBY_LINES)
                churn_nearby += churn * closeness
                fixes_nearby += fix * closeness
    np.log1p(signals, out=signals)
    recency[:] = -np.log(age[numbers] + 10)
    return dict(zip(HISTORY, signals, strict=True))
