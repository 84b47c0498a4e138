"""Rebuild the classifiers that judge repairs. Run priors.py first.

They learn from injected slips and clean code only. Their output is then shifted to the log-odds
in code with `ASSUMED_RATE` slips a line. Every seventh package is held out, to report on.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from packages import packages
from slips import SHARES

from codenat.cores import cores
from codenat.detect.judge import SCREEN, weights_file
from codenat.detect.replacements.pairs import SYMBOLS
from codenat.models.network import Network
from codenat.risk.logistic import sigmoid
from examples import CLEAN, Examples, PackageExamples, harvest, joined

ASSUMED_RATE = 1 / 1000
SCREEN_SHARE = 0.12
# Hidden units, and steps.
SHAPES = {
    "screen": ((32,), 12_000),
    "replacement": ((128, 48), 24_000),
    "swap": ((48, 16), 4_000),
    "negation": ((48, 16), 4_000),
}


def outputs(network: Network, examples: Examples) -> np.ndarray:
    parts = (slice(first, first + 20_000) for first in range(0, len(examples.kind), 20_000))
    return np.concatenate(
        [network(examples.features[p].T.astype(np.float32), examples.symbols[p])[0] for p in parts]
    )


def fit(name: str, harvests: list[PackageExamples]) -> Network:
    rng = np.random.default_rng(0)
    examples = joined([each.examples[name] for each in harvests])
    positive = examples.kind != CLEAN
    hidden, steps = SHAPES[name]
    network = Network.random(
        (examples.features.shape[1], *hidden, 1),
        SYMBOLS if name in ("screen", "replacement") else 4,
        rng,
    )
    network.weights[f"bias{len(hidden)}"] += np.log(positive.mean())
    # Slips are far rarer in life than here, so it is the clean examples that must be got right.
    caution = 1 if name == "screen" else 4
    weight = np.where(positive, 1, caution)

    def gradient(logit: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return (sigmoid(logit) - positive[rows]) * weight[rows]

    draws = rng.integers(len(positive), size=(steps, 512))
    network.fit(examples.features, examples.symbols, gradient, draws, rate=0.003, decay=0.4)
    rate = sum(each.slips.sum() for each in harvests) / sum(each.lines for each in harvests)
    network.weights[f"bias{len(hidden)}"] += np.log(caution * ASSUMED_RATE / rate)
    return network


def report(networks: dict[str, Network], harvests: list[PackageExamples]) -> None:
    """Print the share of held-out slips that get the right repair, by rate of false alarms."""
    parts = {name: joined([each.examples[name] for each in harvests]) for name in networks}
    odds = np.concatenate([outputs(networks[name], parts[name]) for name in parts])
    kind, line = (
        np.concatenate([getattr(each, column) for each in parts.values()])
        for column in ("kind", "line")
    )
    lines, slips = sum(each.lines for each in harvests), sum(each.slips for each in harvests)
    order = np.argsort(-odds)
    _, first = np.unique(line[order], return_index=True)
    best = order[np.sort(first)]
    clean = odds[best[line[best] > 0]]
    print(" " * 32, *(f"{name:>8}" for name in SHARES))
    if "screen" in networks:
        rows = [
            (f"screen passes {np.mean(odds[line > 0] >= SCREEN):.1%}", SCREEN),
            ("proposed", -np.inf),
        ]
        best = order
    else:
        rows = [
            (f"{alarms} alarms in 1000 lines", clean[int(lines * alarms / 1000)])
            for alarms in (0.1, 1, 10)
        ]
    for title, threshold in rows:
        caught = np.bincount(
            kind[best[(kind[best] != CLEAN) & (odds[best] >= threshold)]], minlength=len(slips)
        )
        print(
            f"{title:26}{threshold:6.1f}",
            *(f"{share:8.2f}" for share in caught / slips),
            flush=True,
        )


def train(harvests: list[PackageExamples]) -> None:
    held_out = harvests[3::7]
    seen = [each for number, each in enumerate(harvests) if number % 7 != 3]
    networks = {name: fit(name, seen) for name in harvests[0].examples}
    report(networks, held_out)
    for name, network in networks.items():
        network.save(weights_file(name))


def harvest_all(folder: Path, screening: bool) -> list[PackageExamples]:
    with ProcessPoolExecutor(cores()) as pool:
        work = partial(harvest, folder, share=SCREEN_SHARE if screening else 1, screening=screening)
        return list(pool.map(work, packages()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    folder = parser.parse_args().folder
    for screening in (True, False):
        train(harvest_all(folder, screening))


if __name__ == "__main__":
    main()
