"""Refit the default weights of `risk`, and report them leave-one-repository-out.

The labels are JSON lines with `repo`, `commit`, `files` and `buggy` (line numbers by path):
the lines of a snapshot that small fixes changed within the next year.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from codenat.arrays import Bools, Floats, Ints
from codenat.cache import Cache
from codenat.detect.scoring import Options, score_families
from codenat.history.past import Past
from codenat.history.reading import read_past
from codenat.progress import silent
from codenat.risk.logistic import fit_logistic
from codenat.risk.model import WEIGHTS_FILE, RiskModel, adapt
from codenat.risk.ranking import rank_family
from codenat.risk.signals import ENTROPY, HISTORY, REPAIR, SIGNALS
from codenat.sources.location import Location
from codenat.syntax.corpus import Corpus

PRIOR_STRENGTH = 150
LOWERS_RISK = ("declares", "data", "import")
"""Every other signal may only raise it, so that each reason in a report makes sense."""
CLEAN_LINES = 6000  # Sampled from each snapshot.


@dataclass
class Labelled:
    repo: str
    corpus: Corpus
    past: Past
    paths: list[str]
    signals: Floats
    tokens: Ints
    buggy: Bools
    bugs: int


def label(row: dict, repos: Path) -> Labelled:
    folder = repos / row["repo"].replace("/", "+")
    location = Location.of([folder / "repo" if (folder / "repo").is_dir() else folder])
    snapshot, commit = location.snapshot([""], row["commit"])
    corpus = Corpus(snapshot, Cache())
    past = read_past(location.git("training"), snapshot, commit, corpus.cache, silent)
    assert past
    paths = [path for path in row["files"] if path in snapshot.languages]
    [family] = score_families(corpus, dict.fromkeys(paths), Options(location.series(True)), {})
    blank = RiskModel(0, np.zeros(len(SIGNALS)), np.zeros(len(SIGNALS)))
    files = list(rank_family(family, corpus, past, blank))
    return Labelled(
        row["repo"],
        corpus,
        past,
        list(family.stats.lengths),
        np.hstack([file.signals for file in files]).astype(float),
        np.hstack([file.scored.tokens for file in files]),
        np.hstack([np.isin(f.scored.numbers, row["buggy"].get(f.path, [])) for f in files]),
        sum(map(len, row["buggy"].values())),
    )


def fit(snapshots: list[Labelled], names: tuple[str, ...] = SIGNALS) -> RiskModel:
    """Each snapshot has an intercept of its own, so that weights only compare its lines."""
    rng = np.random.default_rng(0)
    centres = np.mean([each.signals.mean(axis=1) for each in snapshots], axis=0)
    columns = []
    for number, each in enumerate(snapshots):
        share = min(1, CLEAN_LINES / len(each.buggy))
        kept = each.buggy | (rng.random(len(each.buggy)) < share)
        own = np.eye(len(snapshots))[:, [number] * kept.sum()]
        features = np.vstack((each.signals[:, kept] - centres[:, None], own))
        columns.append((features, each.buggy[kept], np.where(each.buggy[kept], 1, 1 / share)))
    features, buggy, weight = (np.concatenate(each, axis=-1) for each in zip(*columns, strict=True))
    precision = PRIOR_STRENGTH * features[: len(SIGNALS)].var(axis=1) + 1e-6  # If one never varies.
    sign = np.where(np.isin(SIGNALS, LOWERS_RISK), -1, 1)
    barred = ~np.isin(SIGNALS, names)
    while True:
        priors = np.append(np.where(barred, 1e12, precision), [1e-6] * len(snapshots))
        fitted = fit_logistic(features, buggy, weight, np.full(len(buggy), -6.0), priors)
        weights = fitted[: len(SIGNALS)]
        if not (wrong := weights * sign < -1e-6).any():
            intercept = float(np.median(fitted[len(SIGNALS) :])) - 6
            return RiskModel(round(intercept, 3), weights.round(3) + 0.0, centres.round(3) + 0.0)
        barred |= wrong


def measure(model: RiskModel, snapshot: Labelled) -> tuple[float, float]:
    """Return the lift in the first 5% of lines, and the recall at 5% of tokens."""
    shuffled = np.random.default_rng(0).permutation(len(snapshot.buggy))
    order = shuffled[np.argsort(-model.log_odds("", snapshot.signals)[shuffled], kind="stable")]
    found = np.cumsum(snapshot.buggy[order]) / snapshot.bugs
    spent = np.cumsum(snapshot.tokens[order])
    return found[: len(order) // 20].mean() / 0.025, found[(spent <= spent[-1] / 20).sum() - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="clones, named OWNER+NAME")
    parser.add_argument("--labels", type=Path, required=True, help="folder of *.jsonl")
    args = parser.parse_args()
    rows = [
        line
        for file in sorted(args.labels.glob("*.jsonl"))
        for line in file.read_text().splitlines()
    ]
    snapshots = [label(json.loads(row), args.repos) for row in rows]

    variants = {
        "adapted": SIGNALS,
        "default weights": SIGNALS,
        "without entropy": tuple(name for name in SIGNALS if name not in ENTROPY + REPAIR),
        "without history": tuple(name for name in SIGNALS if name not in HISTORY),
    }
    for title, names in variants.items():
        figures = []
        for each in snapshots:
            model = fit([other for other in snapshots if other.repo != each.repo], names)
            if title == "adapted":
                model = adapt(model, each.past, each.corpus, each.paths)
            figures.append(measure(model, each))
        lift, recall = np.mean(figures, axis=0)
        print(f"{title:16} lift {lift:.2f}  recall at 5% of tokens {recall:.3f}")

    model = fit(snapshots)
    stored = {
        "intercept": model.intercept,
        "weights": dict(zip(SIGNALS, model.weights.tolist(), strict=True)),
        "centres": dict(zip(SIGNALS, model.centres.tolist(), strict=True)),
    }
    WEIGHTS_FILE.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
