"""Rebuild the mixer's weights, for both reading directions.

Each package is cut down to projects of several sizes, so that one mixer serves three files as
well as three thousand. Every language family has the same share of the examples.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
from packages import packages
from projects import samples, stretch

from codenat.lm.models.fitting import fit_mixer
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import DIRECTIONS
from codenat.ngram.experts import ExpertCounts, count_for_experts
from codenat.ngram.mixer import mix, weights_file
from codenat.ngram.table import Counts

EXAMPLES_A_FAMILY = 300_000
SIZES = {500: 0.02, 4_000: 0.08, 40_000: 0.25, 1_500_000: 0.65}  # Tokens: share of the examples.
SCORED_TOKENS = 120_000
STEPS = 30_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    rng, picker = random.Random(0), np.random.default_rng(0)
    members = Counter(package.family for package in packages())
    found: dict[bool, list[ExpertCounts]] = {backward: [] for backward in DIRECTIONS}
    for package, _, streams in samples(parser.parse_args().folder):
        for tokens, share in SIZES.items():
            documents = [stream.ids for stream in stretch(streams, tokens, rng).values()]
            counts = Counts().changed(documents)
            rng.shuffle(documents)
            enough = np.searchsorted(np.cumsum([len(each) for each in documents]), SCORED_TOKENS)
            batch = Batch(counts, documents[: enough + 1])
            wanted = int(EXAMPLES_A_FAMILY * share / members[package.family])
            for backward in DIRECTIONS:
                starts = batch.text.starts
                unread = starts[1:] - 1 if backward else starts[:-1]
                positions = picker.permutation(np.delete(np.arange(starts[-1]), unread))
                found[backward].append(count_for_experts(batch, backward).at(positions[:wanted]))
    for backward in DIRECTIONS:
        columns = zip(*found.pop(backward), strict=True)
        expert_counts = ExpertCounts(*(np.concatenate(column, axis=-1) for column in columns))
        mixer = fit_mixer(expert_counts, STEPS)
        mixer.save(weights_file(backward))
        print(weights_file(backward).name, f"{-np.log2(mix(mixer, expert_counts)).mean():.3f} bits")


if __name__ == "__main__":
    main()
