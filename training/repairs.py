"""Rebuild the networks that score the detectors' proposals. Run priors.py and fixes.py first.

They learn from clean code, injected slips and undone fixes. Their output is then shifted to the
log-odds in code with `ASSUMED_RATE` slips a line. Every seventh package is held out, to report on.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from packages import Package, packages
from sampling import injected, real
from slips import KINDS

from codenat.arrays import sigmoid
from codenat.detect.networks import weights_file
from codenat.detect.replacements.pairs import symbol_count
from codenat.detect.replacements.screened import SCREEN
from codenat.executors.cores import cores
from codenat.ngram.network import Network
from examples import CLEAN, Examples, PackageExamples, joined

ASSUMED_RATE = 1 / 1000
SCREEN_SHARE = 0.08
# Hidden units, and steps.
SHAPES = {
    "screen": ((32,), 12_000),
    "replacement": ((128, 48), 24_000),
    "swap": ((48, 16), 4_000),
    "negation": ((48, 16), 4_000),
}
RULE_SHAPE, MOST_RULES = ((12,), 1_500), 16
CAUTION = 4
"""Slips are far rarer in life than here, so it is the clean examples that must be got right."""
UNSEEN_ALARMS = 3
"""Each rule is taken to raise this many more false alarms, which look just like its slips."""


def outputs(network: Network, examples: Examples) -> np.ndarray:
    parts = (slice(first, first + 20_000) for first in range(0, len(examples.kind), 20_000))
    return np.concatenate(
        [network(examples.features[p].T.astype(np.float32), examples.symbols[p])[0] for p in parts]
    )


def examples_of(name: str, collected: list[PackageExamples]) -> Examples:
    return joined([each.examples[name] for each in collected if name in each.examples])


def fit(name: str, collected: list[PackageExamples]) -> Network:
    rng, examples = np.random.default_rng(0), examples_of(name, collected)
    positive = examples.kind != CLEAN
    hidden, steps = SHAPES.get(name, RULE_SHAPE)
    symbols = symbol_count() if name in ("screen", "replacement") else MOST_RULES
    network = Network.random((len(examples.names), *hidden, 1), symbols, rng, examples.names)
    network.weights[f"bias{len(hidden)}"] += np.log(positive.mean())
    caution = 1 if name == "screen" else CAUTION
    for_slip = positive * 1.0
    against = caution * ~positive * 1.0
    if name not in SHAPES:
        found = np.bincount(examples.symbols, positive)[examples.symbols]
        against += positive * caution * UNSEEN_ALARMS / np.maximum(found, 1)

    def gradient(logit: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return sigmoid(logit) * (for_slip[rows] + against[rows]) - for_slip[rows]

    draws = rng.integers(len(positive), size=(steps, 512))
    rate = 0.003 if name in SHAPES else 0.01
    network.fit(examples.features, examples.symbols, gradient, draws, rate=rate, decay=0.4)
    density = sum(each.slips.sum() for each in collected) / sum(each.lines for each in collected)
    network.weights[f"bias{len(hidden)}"] += np.log(caution * ASSUMED_RATE / density)
    return network


def report(networks: dict[str, Network], collected: list[PackageExamples]) -> None:
    """Print the share of held-out slips that are found, by rate of false alarms."""
    known = [name for name in networks if any(name in each.examples for each in collected)]
    parts = {name: examples_of(name, collected) for name in known}
    odds = np.concatenate([outputs(networks[name], parts[name]) for name in parts])
    kind = np.concatenate([each.kind for each in parts.values()])
    line = np.concatenate([each.line for each in parts.values()])
    lines, slips = sum(each.lines for each in collected), sum(each.slips for each in collected)
    order = np.argsort(-odds)
    best = order[np.sort(np.unique(line[order], return_index=True)[1])]
    clean = odds[best[line[best] > 0]]
    print(" " * 32, *(f"{name[:6]:>6}" for name in KINDS))
    if "screen" in networks:
        passed = f"screen passes {np.mean(odds[line > 0] >= SCREEN):.1%}"
        rows, best = {passed: SCREEN, "proposed": -np.inf}, order
    else:
        rows = {f"{n} alarms in 1000 lines": clean[int(lines * n / 1000)] for n in (0.1, 1, 10)}
    for title, threshold in rows.items():
        found = best[(kind[best] != CLEAN) & (odds[best] >= threshold)]
        shares = np.bincount(kind[found], minlength=len(slips)) / np.maximum(slips, 1)
        print(f"{title:26}{threshold:6.1f}", *(f"{each:6.2f}" for each in shares), flush=True)


def collect(folder: Path, stage: str, share: float, package: Package) -> list[Path]:
    """Store a package's examples, unless they are stored, and return their files."""
    path, fixes = (folder / f"{package.name}.{each}" for each in (stage, "fixes"))
    if not path.exists():
        injected(folder, package, share, stage == "screen").save(path)
    if stage == "screen" or not fixes.exists():
        return [path]
    if not (undone := folder / f"{package.name}.real").exists():
        real(folder, package, list(json.loads(fixes.read_text()))).save(undone)
    return [path, undone]


def train(folder: Path, stage: str, share: float) -> None:
    with ProcessPoolExecutor(cores()) as pool:
        files = list(pool.map(partial(collect, folder, stage, share), packages(for_detectors=True)))
    seen, held_out = [], []
    for number, own in enumerate(files):
        (held_out if number % 7 == 3 else seen).extend(map(PackageExamples.load, own))
    names = sorted({name for each in seen for name in each.examples})
    networks = {name: fit(name, seen) for name in names}
    report(networks, held_out)
    for name, network in networks.items():
        network.save(weights_file(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    parser.add_argument("--share", type=float, default=1, help="read less code, for a trial")
    parser.add_argument("--keep-screen", action="store_true", help="leave its weights as they are")
    args = parser.parse_args()
    if not args.keep_screen:
        train(args.folder, "screen", SCREEN_SHARE)
    train(args.folder, "examples", args.share)


if __name__ == "__main__":
    main()
