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
from codenat.detect.thresholds import WEAK_GUESSES, WORTH_BORROWING, is_guess, threshold_of

_MOST_ALIKE = 2  # Lines of one file, or files of one run, with the same guess. More are a habit.


def choose_in_file(
    candidates: Mapping[int, list[Candidate]], policy: Policy, new: Collection[int] | None
) -> list[Candidate]:
    """Return the candidates of one file that become findings, the best first.

    `new` holds the file's new lines: all, if it is None.
    """
    best = _without_habits(list(best_of_lines(candidates, policy, new)))
    chosen, put_to_use = [], set()
    for candidate in sorted(best, key=lambda candidate: -candidate.suspicion):
        # One edit puts an unused variable to use, so only the best for each variable stands.
        if candidate.unused_variable is None or candidate.unused_variable not in put_to_use:
            chosen.append(candidate)
            put_to_use.add(candidate.unused_variable)
    return chosen


def best_of_lines(
    candidates: Mapping[int, list[Candidate]], policy: Policy, new: Collection[int] | None
) -> Iterator[Candidate]:
    """Yield the best candidate of each line that has one above its threshold.

    Unlike in `choose_in_file`, no line gives way to another.
    """
    for line, on_line in candidates.items():
        is_new = new is None or line in new
        passing = [candidate for candidate in on_line if margin(policy, candidate, is_new) >= 0]
        if passing:
            yield _merged(passing, on_line)


def margin(policy: Policy, candidate: Candidate, is_new: bool) -> float:
    """Return how far a candidate is above its threshold."""
    if not policy.reports(candidate):
        return -inf
    return candidate.suspicion - threshold_of(candidate, is_new, policy.shift)


def widespread_patterns(files: Iterable[Mapping[int, list[Candidate]]]) -> set[str]:
    """Return the patterns of the guesses that many files have, given each file's candidates.

    What is written in many files is the project's way of doing things, and is not to be reported.
    """
    counts = Counter[str]()
    for candidates in files:
        guesses = (guess for line in candidates.values() for guess in line if guess.pattern)
        counts.update({guess.pattern for guess in guesses if guess.suspicion >= WEAK_GUESSES})
    return {pattern for pattern, count in counts.items() if count > _MOST_ALIKE}


def _without_habits(candidates: list[Candidate]) -> list[Candidate]:
    """Drop the guesses whose edit recurs in their file. Numbered names count as one."""

    def edit_of(guess: Candidate) -> str:
        return re.sub(r"\d", "", str(guess.edit))

    counts = Counter(map(edit_of, filter(is_guess, candidates)))
    return [
        candidate
        for candidate in candidates
        if not is_guess(candidate) or counts[edit_of(candidate)] <= _MOST_ALIKE
    ]


def _merged(passing: list[Candidate], on_line: list[Candidate]) -> Candidate:
    """Return a line's best candidate, with what the others know about the same slip."""
    best = passing[0]
    same_token = [candidate for candidate in passing if candidate.token == best.token]
    is_certain = any(candidate.is_certain for candidate in same_token)
    if diagnosed := _diagnosed(same_token):
        if diagnosed.kind != best.kind or not diagnosed.edit or diagnosed.edit != best.edit:
            return replace(diagnosed, suspicion=best.suspicion)
        return replace(best, is_certain=is_certain, diagnosis=diagnosed.diagnosis)
    if best.kind in EDIT_KINDS:
        return replace(best, is_certain=is_certain, diagnosis=None)
    for candidate in on_line:
        if candidate.kind in EDIT_KINDS and candidate.span[0] in best.span:
            return _with_borrowed_edit(best, candidate, is_passing=candidate in passing)
    return best


def _diagnosed(candidates: list[Candidate]) -> Candidate | None:
    """Return the candidate that knows why a name is undefined. What a change did counts most."""
    left_behind = [candidate for candidate in candidates if candidate.kind == stale.KIND]
    return next((candidate for candidate in left_behind or candidates if candidate.diagnosis), None)


def _with_borrowed_edit(rule: Candidate, edit: Candidate, is_passing: bool) -> Candidate:
    """Return a rule's candidate with the best edit inside its span, if that is worth having.

    If the edit is a finding by itself, it keeps its kind. So `x <= x` can be a `name` and not a
    `repeat`, and the comment `codenat: ignore[name]` then silences it.
    """
    is_finding = is_passing and rule.kind != stale.KIND  # The line of a stale use is not new.
    # The resolver has weighed the names that exist there, so a weak guess adds only nonsense.
    is_settled = rule.edit or rule.kind in (stale.KIND, undefined.KIND)
    if not is_finding and (is_settled or edit.suspicion < WORTH_BORROWING):
        return rule
    return replace(
        edit,
        kind=edit.kind if is_finding else rule.kind,
        edit=rule.edit if rule.edit and rule.span == edit.span else edit.edit,
        evidence=rule.evidence + edit.evidence,
        is_certain=rule.is_certain,
        diagnosis=None,
        suspicion=rule.suspicion,
    )
