"""Refit the weights of the risk of a change, and report them leave-one-repository-out.

The labels are those of benchmarks/review.py. Each fixed line competes with the other lines of the
commit that wrote it (a conditional logit).
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from conditional_logit import Group, centres_of, fit_weights
from labels import clone_of, rows_in

import codenat
from codenat.arrays import Floats
from codenat.risk.ranking import OF_CHANGE, OF_SNAPSHOT, RiskModel, shipped_model
from codenat.risk.signals import CHANGE, Signals

SIGNALS = (
    "sum", "use_bits", "definition_bits", "suspicion", "all_edits", "guarded_edit", "copy",
    "arithmetic", "returns", "types", "string_length", "wordless", *CHANGE,
)  # fmt: skip
PRIOR_STRENGTH = 8
FEWEST_LINES, MOST_LINES = 30, 400


class Labelled(NamedTuple):
    repo: str
    signals: Signals
    offset: Floats  # What being a test adds.
    row: int | None  # None if the fixed line is no new code, but only moved.


def label(bug: dict, repos: Path) -> Labelled:
    project = codenat.Project(clone_of(bug, repos), judge="off")
    analysis = project.review(commit=bug["intro"], top=0)._analysis
    blank, places, columns = RiskModel(0, {}, {}), [], []
    for path, file in analysis.ranking.files.items():
        rows = analysis.scores.in_focus(path, file.scored)
        places += [(path, line) for line in file.scored.numbers[rows].tolist()]
        own = file.signals | {"": blank.log_odds(path, file.signals)}
        columns.append({name: each[rows] for name, each in own.items()})
    place = bug["intro_path"], bug["intro_line"]
    if place not in places:
        return Labelled(bug["repo"], {}, np.zeros(0), None)
    signals = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
    return Labelled(bug["repo"], signals, signals.pop(""), places.index(place))


def fit(commits: list[Labelled], names: tuple[str, ...] = SIGNALS) -> RiskModel:
    """The labels do not say how many new lines get fixed, so that is as `scan` would have it."""
    commits = [each for each in commits if each.row is not None]
    groups = [Group(n.signals, n.offset, np.arange(len(n.offset)) == n.row) for n in commits]
    centres = centres_of([each.signals for each in commits], names)
    model = RiskModel(0, fit_weights(groups, names, PRIOR_STRENGTH), centres)
    usual, own = (
        sum(np.exp(each.log_odds("", n.signals) + n.offset).sum() for n in commits)
        for each in (shipped_model(OF_SNAPSHOT), model)
    )
    return replace(model, intercept=round(float(np.log(usual / own)), 3))


def in_first_tenth(model: RiskModel, commit: Labelled) -> float:
    if commit.row is None:
        return 0
    score = model.terms(commit.signals) + commit.offset
    above, tied = (score > score[commit.row]).sum(), (score == score[commit.row]).sum()
    return float(np.clip((len(score) / 10 - above) / tied, 0, 1))


def report(commits: list[Labelled]) -> None:
    variants = {
        "all signals": SIGNALS,
        "without those of the change": tuple(name for name in SIGNALS if name not in CHANGE),
        "entropy and suspicion alone": ("sum", "suspicion"),
    }
    new = sum(each.row is not None for each in commits)
    print(f"{len(commits)} fixed lines, of which {new} were new code in their commit")
    for title, names in variants.items():
        found = 0.0
        for repo in {each.repo for each in commits}:
            model = fit([each for each in commits if each.repo != repo], names)
            found += sum(in_first_tenth(model, each) for each in commits if each.repo == repo)
        print(f"{title:28} {found / len(commits):.3f} of all, {found / new:.3f} of the new")
    OF_CHANGE.write_text(json.dumps(asdict(fit(commits)), indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="clones, named OWNER+NAME")
    parser.add_argument("labels", type=Path, nargs="+", help="*.jsonl")
    args = parser.parse_args()
    bugs = rows_in(args.labels)
    bugs = [n for n in bugs if n["intro"] and FEWEST_LINES <= n["intro_added"] <= MOST_LINES]
    report([label(each, args.repos) for each in sorted(bugs, key=lambda n: (n["repo"], n["date"]))])


if __name__ == "__main__":
    main()
