"""What `risk` knows of a line. Each function returns (signals, lines), in the order named here."""

import numpy as np

from codenat.arrays import Floats, run_starts
from codenat.detect.lines import Lines, Scored
from codenat.history.past import FilePast, Past
from codenat.syntax.stream import DATA_LINE, IMPORT_LINE, Kind, Role

ENTROPY = ("mean", "sum", "peak", "z")
REPAIR = ("suspicion",)
SHAPE = ("tokens", "calls", "members", "operators", "declares", "data", "import")
HISTORY = ("recency", "churn_nearby", "fixes_nearby", "churn_in_file", "fixes_in_file")
SIGNALS = (*ENTROPY, *REPAIR, *SHAPE, *HISTORY)

NEARBY_LINES = 30
CHURN_DAYS, FIX_DAYS = 90, 365
"""A commit's weight falls by a factor of e over these distances in lines and in time."""
_FAINT_SUSPICION = -6.0
_FORGOTTEN_DAYS = 4 * FIX_DAYS


def entropy_signals(file: Scored, z: Floats) -> Floats:
    peak = file.per_line(file.bits, np.maximum)
    return np.array([file.entropy, np.log1p(file.entropy * file.tokens), peak, z])


def repair_signals(suspicion: Floats) -> Floats:
    """Among the many lines with no likely edit, the order of their suspicions is noise."""
    signals: Floats = np.logaddexp(0, suspicion - _FAINT_SUSPICION)[None]
    return signals


def shape_signals(file: Lines) -> Floats:
    stream, role = file.stream, file.stream.role
    calls = np.roll(stream.spelled("("), -1) & (stream.kind == Kind.NAME) & (role <= Role.MEMBER)
    counted = (calls, role == Role.MEMBER, role == Role.BINARY)
    return np.array(
        [
            np.log(file.tokens),
            *(np.log1p(file.per_line(marks.astype(np.int32))) for marks in counted),
            file.per_line((role >= Role.FUNCTION) & (role <= Role.CLASS), np.logical_or),
            file.of_type(DATA_LINE),
            file.of_type(IMPORT_LINE),
        ]
    )


def history_signals(file: Lines, past: Past, own: FilePast, until: int | None = None) -> Floats:
    """With `until`, the signals are those known just before that commit."""
    days = past.days_ago if until is None else np.maximum(past.days_ago - past.days_ago[until], 0)
    until = len(days) if until is None else until
    numbers = file.numbers - 1
    signals = np.zeros((len(HISTORY), len(numbers)))
    recency, churn_nearby, fixes_nearby, churn_in_file, fixes_in_file = signals

    line, commit = own.touches()
    line, commit = line[commit < until], commit[commit < until]
    age = np.zeros(len(own.lines))
    latest = np.roll(run_starts(line), -1)
    age[line[latest]] = days[commit[latest]]
    for each in own.commits:
        if each < until and days[each] < _FORGOTTEN_DAYS:
            churn = np.exp(-days[each] / CHURN_DAYS)
            fix = np.exp(-days[each] / FIX_DAYS) * past.is_fix[each]
            churn_in_file += churn
            fixes_in_file += fix
            if len(written := line[commit == each]):
                after = np.searchsorted(written, numbers)
                neighbours = written.take([after - 1, after], mode="clip")
                closeness = np.exp(-np.abs(neighbours - numbers).min(axis=0) / NEARBY_LINES)
                churn_nearby += churn * closeness
                fixes_nearby += fix * closeness
    np.log1p(signals, out=signals)
    recency[:] = -np.log(age[numbers] + 10)
    return signals
