"""Choose which candidates become findings: at most one on a line."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from math import inf

from codenat.detect.candidates import Candidate
from codenat.detect.detectors import stale, undefined
from codenat.detect.policy import Policy
from codenat.detect.registry import EDIT_KINDS
from codenat.detect.thresholds import (
    WEAK_GUESSES,
    WORTH_BORROWING,
    is_guess,
    threshold_of,
)

_MOST_ALIKE = 2  # Lines of one file, or files of one run.


def _without_habits(chosen: list[Candidate]) -> list[Candidate]:
    """An oddity that recurs in a file is its way of doing things. Numbered names count as one."""
    keys = [re.sub(r"\d", "", str(n.edit)) if is_guess(n) else None for n in chosen]
    counts = Counter(keys)
    return [n for n, key in zip(chosen, keys, strict=True) if not key or counts[key] <= _MOST_ALIKE]


def widespread_patterns(files: Iterable[Mapping[int, list[Candidate]]]) -> set[str]:
    """Return the patterns of the guesses that many files have, given each file's candidates."""
    counts = Counter[str]()
    for candidates in files:
        guesses = (guess for line in candidates.values() for guess in line if guess.pattern)
        counts.update({guess.pattern for guess in guesses if guess.suspicion >= WEAK_GUESSES})
    return {pattern for pattern, count in counts.items() if count > _MOST_ALIKE}


def margin(policy: Policy, candidate: Candidate, is_new: bool) -> float:
    """Return how far a candidate is above its threshold."""
    if candidate.kind not in policy.kinds:
        return -inf
    return candidate.suspicion - threshold_of(candidate, is_new, policy.shift)


def _diagnosed(candidates: list[Candidate]) -> Candidate | None:
    """Return the candidate that knows why a name is undefined. What a change did counts most."""
    left_behind = [n for n in candidates if n.kind == stale.KIND]
    return next((n for n in left_behind or candidates if n.diagnosis), None)


def _of_line(passing: list[Candidate], every: list[Candidate]) -> Candidate:
    """A rule that knows no repair borrows the best edit inside its span.

    If that edit is a finding by itself, its kind stays, so that stored settings keep their meaning.
    """
    best = passing[0]
    same_token = [n for n in passing if n.token == best.token]
    certain = [n for n in same_token if n.is_certain]
    if diagnosed := _diagnosed(same_token):
        if diagnosed.kind != best.kind or not diagnosed.edit or diagnosed.edit != best.edit:
            return replace(diagnosed, suspicion=best.suspicion)
        return replace(best, is_certain=bool(certain), diagnosis=diagnosed.diagnosis)
    if best.kind in EDIT_KINDS:
        return replace(best, is_certain=bool(certain), diagnosis=None)
    inside = (n for n in every if n.kind in EDIT_KINDS and n.span[0] in best.span)
    edit = next(inside, None)
    is_own_finding = edit in passing and best.kind != stale.KIND  # Whose line is not new.
    # The resolver has weighed the names that exist there, so a weak guess adds only nonsense.
    is_settled = best.edit or best.kind in (stale.KIND, undefined.KIND)
    if not edit or (not is_own_finding and (is_settled or edit.suspicion < WORTH_BORROWING)):
        return best
    return replace(
        edit,
        kind=edit.kind if is_own_finding else best.kind,
        edit=best.edit if best.edit and best.span == edit.span else edit.edit,
        evidence=best.evidence + edit.evidence,
        is_certain=best.is_certain,
        diagnosis=None,
        suspicion=best.suspicion,
    )


def best_of_lines(
    candidates: Mapping[int, list[Candidate]], policy: Policy, new: Collection[int] | None
) -> Iterator[Candidate]:
    """Yield the best of each line of one file. `new` holds its new lines: all, if it is None."""
    for line, every in candidates.items():
        is_new = new is None or line in new
        if passing := [n for n in every if margin(policy, n, is_new) >= 0]:
            yield _of_line(passing, every)


def selected(
    candidates: Mapping[int, list[Candidate]], policy: Policy, new: Collection[int] | None
) -> Iterable[Candidate]:
    """Return the findings of one file."""
    chosen = list(best_of_lines(candidates, policy, new))
    best: dict[object, Candidate] = {}
    for each in sorted(_without_habits(chosen), key=lambda each: -each.suspicion):
        best.setdefault(id(each) if each.unused_variable is None else each.unused_variable, each)
    return best.values()
