"""Rebuild each family's prior: how common each fact is among the packages."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from packages import add_families_option, pinned
from projects import Sample, load
from safetensors.numpy import save_file

from codenat.arrays import Array, combine, distinct
from codenat.ngram.batch import batches
from codenat.ngram.facts import Fact, Prior, facts_of, prior_file
from codenat.sources.languages import languages
from codenat.syntax.stream import Kind, Role
from codenat.syntax.structure import AnalysedBatch

MOST_FILES = 3
"""A package adds the number of its files that state a fact, up to this."""
NAMES, OTHERS = 40_000, 35_000
"""How many facts are kept: about names alone, and about calls and neighbouring tokens."""
Tallies = list[tuple[Array, Array]]  # For those two groups: keys and counts.


def tally(sample: Sample) -> Tallies:
    streams = list(sample.streams.values())
    found: list[list[Array]] = [[], []]
    for part in batches([len(each) for each in streams]):
        code = AnalysedBatch(streams[part], languages()[sample.package.family])
        names, *others = facts_of(code)
        at = np.flatnonzero((code.kind <= Kind.OPERATOR) & (code.role != Role.IMPORT))
        before2, before1, token, after1, after2 = (
            code.ids[code.around(at, n)] for n in range(-2, 3)
        )
        others.append((at, Fact.AFTER.of(before2, before1, token)))
        others.append((at, Fact.BETWEEN.of(before1, token, after1)))
        others.append((at, Fact.BEFORE.of(token, after1, after2)))
        for group, fact_of in enumerate(([names], others)):
            for tokens, facts in fact_of:
                once_a_file = distinct(code.document[tokens] << 32 | facts.astype(np.uint32))
                found[group].append(once_a_file.astype(np.uint32))
    tallies = (np.unique(np.concatenate(each), return_counts=True) for each in found)
    return [(keys, np.minimum(files, MOST_FILES)) for keys, files in tallies]


def merge(packages: Iterable[Tallies]) -> Prior:
    """Facts that several packages state come first. A name also counts if one uses it widely."""
    kept_keys, kept_counts = [], []
    for group, most in zip(zip(*packages, strict=True), (NAMES, OTHERS), strict=True):
        keys, number = np.unique(np.concatenate([each[0] for each in group]), return_inverse=True)
        counts = np.bincount(number, np.concatenate([each[1] for each in group]))
        spread = np.bincount(number)
        worthy = np.flatnonzero((spread > 1) | ((counts > 1) & (most == NAMES)))
        best = worthy[np.lexsort((combine(keys[worthy]), -counts[worthy], -spread[worthy]))[:most]]
        kept_keys.append(keys[best])
        kept_counts.append(np.minimum(counts[best], 255).astype(np.uint8))
    keys, first = np.unique(np.concatenate(kept_keys), return_index=True)
    return Prior(keys, np.concatenate(kept_counts)[first])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    add_families_option(parser)
    args = parser.parse_args()
    folder, every = args.folder, pinned()
    for family in args.only:
        tallies = {n.name: tally(load(folder, n)) for n in every if n.family == family}
        prior = merge(tallies.values())
        save_file(vars(prior), prior_file(family))
        print(family, len(prior.keys), "facts", flush=True)
        # The classifiers must meet each package as a stranger, as they will meet a user's code.
        for name in tallies:
            without = merge(each for other, each in tallies.items() if other != name)
            save_file(vars(without), folder / f"{name}.prior")


if __name__ == "__main__":
    main()
