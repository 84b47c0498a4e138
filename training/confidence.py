"""Fit the thresholds of guesses, and measure how often each confidence is right.

confidence.tsv holds model-labelled findings of `check` in the benchmarks' repositories. Their
commits are judged again with today's code, and then each repository is measured with thresholds
that were fitted on the others. A finding that has no label is printed, to be read and added.

A row's `source` is the benchmark that met it. Those of `hook_replay` help to fit, but are left out
of the shares, since their commits were chosen for having a bug.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from labels import clone_of, rows_in

from codenat import Project
from codenat.detect.candidates import Candidate
from codenat.detect.selection import choose_in_file
from codenat.detect.thresholds import THRESHOLDS, Proof, confidence, proof_of, threshold_of

LABELS = Path(__file__).with_suffix(".tsv")
CAUGHT = 0.07  # The share of the bugs that the hook is to catch.


class Labelled(NamedTuple):
    """A candidate that is reported at a high sensitivity, and what it was found to be."""

    repo: str
    source: str
    label: str  # "true", "false", or "bug" for a line that a later fix changed.
    candidate: Candidate

    @property
    def is_reported(self) -> bool:
        return self.candidate.suspicion >= threshold_of(self.candidate, is_new=True, shift=0.0)


def judged(repos: Path) -> Iterator[Labelled]:
    """Check each labelled change again, and yield its candidates."""
    with LABELS.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for (repo, change), group in groupby(rows, lambda row: (row["repo"], row["change"])):
        by_place = {row["place"]: row for row in group}
        project = Project(clone_of({"repo": repo}, repos))
        report = project.check(commit=change, sensitivity="high", findings_only=True)
        scores = report._analysis.scores
        for path in scores.paths:
            candidates, policy = scores.suspects(path).candidates, scores.policies.of(path)
            for candidate in choose_in_file(candidates, policy, scores.new.get(path, ())):
                place = f"{path}:{scores.stream(path).line[candidate.token]}"
                if row := by_place.get(place):
                    yield Labelled(repo, row["source"], row["label"], candidate)
                elif Labelled(repo, "", "", candidate).is_reported:
                    print("no label:", repo, change, place, candidate.claim)


def fitted(findings: Sequence[Labelled], bugs: int) -> dict:
    """Return the rows of `THRESHOLDS` for guesses.

    A clear-cut guess is `likely` from just above the strongest false one. Any other is reported
    from the highest suspicion at which the hook still catches its share of the bugs.
    """
    guesses = [row for row in findings if proof_of(row.candidate) == Proof.GUESS]
    others = [row for row in findings if proof_of(row.candidate) != Proof.GUESS]
    lacking = ceil(CAUGHT * bugs) - sum(row.label == "bug" and row.is_reported for row in others)
    caught = sorted(
        (row.candidate.suspicion for row in guesses if row.label == "bug"), reverse=True
    )
    false = [
        row.candidate.suspicion
        for row in others
        if row.label == "false" and proof_of(row.candidate) == Proof.CLEAR_CUT
    ]
    return {
        Proof.GUESS: THRESHOLDS[Proof.GUESS]._replace(possible=min(caught[:lacking], default=inf)),
        Proof.CLEAR_CUT: THRESHOLDS[Proof.CLEAR_CUT]._replace(likely=max(false, default=0) + 0.1),
    }


def outcomes(findings: Sequence[Labelled]) -> Counter[str]:
    """Count the reported findings by confidence and label, and the bugs that are caught."""
    return Counter(
        f"{confidence(row.candidate)} {row.label}" if row.label != "bug" else "bugs caught"
        for row in findings
        if row.is_reported and (row.label == "bug" or row.source != "hook_replay")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("bugs", type=Path, nargs="+", help="the labels of hook_replay.py")
    args = parser.parse_args()
    bugs = Counter(
        bug["repo"]
        for bug in rows_in(args.bugs)
        if bug["kind"] != "other" and bug["intro"] and bug["intro_added"] <= 200
    )
    findings, held_out = list(judged(args.repos)), Counter[str]()
    for repo in {row.repo for row in findings}:
        others = [row for row in findings if row.repo != repo]
        with patch.dict(THRESHOLDS, fitted(others, bugs.total() - bugs[repo])):
            held_out += outcomes([row for row in findings if row.repo == repo])
    print("fitted on all:", fitted(findings, bugs.total()))
    print("as shipped:", sorted(outcomes(findings).items()))
    print("leave one repository out:", sorted(held_out.items()))


if __name__ == "__main__":
    main()
