"""The chance that a small fix changes a line within a year: a logistic model over its signals."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Floats
from codenat.detect.lines import Lines
from codenat.history.past import Past
from codenat.risk.logistic import fit_logistic
from codenat.risk.signals import HISTORY, SHAPE, SIGNALS, history_signals, shape_signals
from codenat.sources.exclusions import is_test
from codenat.syntax.corpus import Corpus
from codenat.syntax.stream import token_id

WEIGHTS_FILE = Path(__file__).with_name("risk.json")
TEST_LOG_ODDS = -2.0
"""A choice, not a fit: the labels leave tests out, and a bug in shipped code matters more."""

FEWEST_FIXES = 20
SMALL_FIX_LINES = 10
_REHEARSAL_DAYS = 365
_SAMPLED_FILES = 50
_MOST_EVIDENCE = 100  # Fixed lines come in clusters, so a thousand of them prove little more.
_PRIOR_STRENGTH = 800
_OWN = slice(SIGNALS.index(SHAPE[0]), None)


@dataclass(frozen=True)
class RiskModel:
    intercept: float
    weights: Floats  # By signal.
    centres: Floats  # By signal: its value on an ordinary line.
    adapted: bool = False

    def contributions(self, signals: Floats) -> Floats:
        """Return log-odds by signal and line. History's rows may be missing."""
        rows = slice(len(signals))
        return self.weights[rows, None] * (signals - self.centres[rows, None])

    def log_odds(self, path: str, signals: Floats) -> Floats:
        total: Floats = self.contributions(signals).sum(axis=0)
        return total + self.intercept + TEST_LOG_ODDS * is_test(path)

    def history_alone(self, signals: Floats) -> Floats:
        total: Floats = self.contributions(signals)[len(SIGNALS) - len(HISTORY) :].sum(axis=0)
        return total


@cache
def default_model() -> RiskModel:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    weights, centres = (
        np.array([stored[part][name] for name in SIGNALS]) for part in ("weights", "centres")
    )
    return RiskModel(stored["intercept"], weights, centres)


def adapt(model: RiskModel, past: Past, corpus: Corpus, paths: list[str]) -> RiskModel:
    """Refit the weights of shape and history on the repository's own last year.

    Today's lines are taken back a year, with the history that they had then, and labelled by
    the small fixes since. Entropy keeps its weights: the lines have been repaired meanwhile.
    """
    commits = len(past.log.commits)
    then = max(int(np.argmax(past.days_ago < _REHEARSAL_DAYS)), commits // 3)
    if sum(past.is_fix[then:commits]) < FEWEST_FIXES:
        return model
    shipped = sorted((path for path in paths if not is_test(path)), key=token_id)
    fixes = {path: _small_fixes(past, path, then) for path in shipped}
    if len(set().union(*fixes.values())) < FEWEST_FIXES:
        return model

    columns = []
    for was_fixed in (True, False):
        stratum = [path for path in shipped if bool(fixes[path]) == was_fixed]
        streams, _ = corpus.load(stratum[:_SAMPLED_FILES])
        for path, stream in streams.items():
            lines, own = Lines(stream), past.file(path, len(stream.line_start))
            line, commit = own.touches()
            existed = np.isin(lines.numbers - 1, line[commit < then])
            fixed = np.isin(lines.numbers - 1, line[np.isin(commit, list(fixes[path]))])
            signals = np.vstack((shape_signals(lines), history_signals(lines, past, own, then)))
            stands_for = np.full(len(fixed), len(stratum) / len(streams))
            columns.append((signals[:, existed], fixed[existed], stands_for[existed]))
    if not columns:
        return model
    signals, fixed, weight = (
        np.concatenate(column, axis=-1) for column in zip(*columns, strict=True)
    )
    if fixed.sum() < FEWEST_FIXES:
        return model

    signals -= np.average(signals, axis=1, weights=weight)[:, None]
    weight *= min(fixed.sum(), _MOST_EVIDENCE) / weight[fixed].sum()
    # Summed entropy grows with the length, and would otherwise be credited to it again.
    offset = model.weights[_OWN] @ signals + model.weights[SIGNALS.index("sum")] * signals[0]
    precision = _PRIOR_STRENGTH * np.maximum(signals.var(axis=1), 0.05)
    features = np.vstack((signals, np.ones(len(fixed))))
    change = fit_logistic(
        features, fixed, weight, offset + model.intercept, np.append(precision, 1e-3)
    )
    weights = model.weights.copy()
    weights[_OWN] += change[:-1]
    return replace(model, weights=weights, adapted=True)


def _small_fixes(past: Past, path: str, since: int) -> set[int]:
    return {
        commit
        for commit in past.commits_of(path)
        if commit >= since
        and past.is_fix[commit]
        and 0 < sum(hunk.removed for hunk in past.hunks(path, commit)) <= SMALL_FIX_LINES
    }
