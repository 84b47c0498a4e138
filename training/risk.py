"""Refit the weights of `risk` in a scan, and report them leave-one-repository-out.

The labels are JSON lines with `repo`, `commit`, `files` and `buggy` (line numbers by path):
the lines of a snapshot that small fixes changed within the next year.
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
from codenat.arrays import Bools, Ints
from codenat.risk.ranking import OF_SNAPSHOT, RiskModel
from codenat.risk.signals import ENTROPY, HISTORY, REPAIR, Signals

SIGNALS = (
    "mean", "sum", "suspicion", "tokens", "calls", "members", "operators", "declares",
    "clone_length", "data_in_file", *HISTORY,
)  # fmt: skip
PRIOR_STRENGTH = 100
CLEAN_LINES = 6000  # Sampled from each snapshot.
MOST_EVIDENCE = 150  # Fixed lines come in clusters, so more of them in a snapshot prove little.


class Labelled(NamedTuple):
    repo: str
    signals: Signals
    tokens: Ints
    buggy: Bools
    bugs: int


def label(row: dict, repos: Path) -> Labelled:
    project = codenat.Project(clone_of(row, repos), judge="off")
    ranked = project.scan(row["files"], rev=row["commit"], top=0)._analysis.ranking.files.values()
    return Labelled(
        row["repo"],
        {name: np.hstack([file.signals[name] for file in ranked]) for name in SIGNALS},
        np.hstack([file.scored.tokens for file in ranked]),
        np.hstack([np.isin(n.scored.numbers, row["buggy"].get(n.path, [])) for n in ranked]),
        sum(map(len, row["buggy"].values())),
    )


def sampled(snapshot: Labelled) -> Group:
    share = min(1, CLEAN_LINES / len(snapshot.buggy))
    kept = snapshot.buggy | (np.random.default_rng(0).random(len(snapshot.buggy)) < share)
    signals, buggy = {n: snapshot.signals[n][kept] for n in SIGNALS}, snapshot.buggy[kept]
    return Group(signals, -np.log(share) * ~buggy, buggy * min(1, MOST_EVIDENCE / buggy.sum()))


def fit(snapshots: list[Labelled], names: tuple[str, ...] = SIGNALS) -> RiskModel:
    """The intercept is that of the median snapshot."""
    weights = fit_weights(list(map(sampled, snapshots)), names, PRIOR_STRENGTH)
    model = RiskModel(0, weights, centres_of([each.signals for each in snapshots], names))
    ratios = [each.buggy.sum() / np.exp(model.terms(each.signals)).sum() for each in snapshots]
    return replace(model, intercept=round(float(np.log(np.median(ratios))), 3))


def measure(model: RiskModel, snapshot: Labelled) -> tuple[float, float]:
    """Return the lift in the first 5% of lines, and the recall at 5% of tokens."""
    shuffled = np.random.default_rng(0).permutation(len(snapshot.buggy))
    order = shuffled[np.argsort(-model.terms(snapshot.signals)[shuffled], kind="stable")]
    found = np.cumsum(snapshot.buggy[order]) / snapshot.bugs
    spent = np.cumsum(snapshot.tokens[order])
    return found[: len(order) // 20].mean() / 0.025, found[(spent <= spent[-1] / 20).sum() - 1]


def report(sets: dict[str, list[Labelled]]) -> None:
    snapshots = [each for own in sets.values() for each in own]
    variants = {
        "all signals": SIGNALS,
        "without entropy": tuple(name for name in SIGNALS if name not in ENTROPY + REPAIR),
        "without history": tuple(name for name in SIGNALS if name not in HISTORY),
        "line length": ("tokens",),
    }
    for title, names in variants.items():
        repos = {each.repo for each in snapshots}
        models = {repo: fit([n for n in snapshots if n.repo != repo], names) for repo in repos}
        for name, own in sets.items():
            lift, recall = np.mean([measure(models[each.repo], each) for each in own], axis=0)
            print(f"{title:16} lift {lift:.2f}  recall at 5% of tokens {recall:.3f}  {name}")
    OF_SNAPSHOT.write_text(json.dumps(asdict(fit(snapshots)), indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="clones, named OWNER+NAME")
    parser.add_argument("--labels", type=Path, nargs="+", required=True, help="folders of *.jsonl")
    args, sets = parser.parse_args(), {}
    for folder in args.labels:
        rows = rows_in(sorted(folder.glob("*.jsonl")))
        sets[str(folder)] = [label(row, args.repos) for row in rows]
    report(sets)


if __name__ == "__main__":
    main()
