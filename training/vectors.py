"""Rebuild the vectors of search, from the documented definitions of the packages.

A text's vector is the sum of its terms'. One part of a definition, such as its summary, must pick
the other parts out from those of a thousand other definitions (InfoNCE).
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from packages import Package, pinned
from projects import snapshot_of
from safetensors.numpy import save_file
from torch.nn import functional

from codenat.executors.cores import cores
from codenat.search.files import read_snippets
from codenat.search.index import IndexedSnippet
from codenat.search.terms import content_terms
from codenat.search.vectors import BUCKETS, WEIGHTS_FILE, pieces_of

TERMS, DIMENSIONS, FEWEST_PACKAGES = 10_000, 128, 2
MOST_PAIRS, MOST_TERMS = 12_000, 60  # Of a package, and of a part.
EPOCHS, BATCH, RATE, TEMPERATURE = 8, 1024, 0.02, 0.07
DROPOUT, SPELLED = 0.15, 0.05  # The shares of terms that are left out, and read by their pieces.


class Documented(NamedTuple):
    summary: list[str]
    name: list[str]
    details: list[str]  # The rest of the documentation.
    body: list[str]


def documented_in(folder: Path, package: Package) -> list[Documented]:
    snapshot, found = snapshot_of(folder, package), {}
    for path, snippets, _ in read_snippets(snapshot, snapshot.languages):
        for entry in (IndexedSnippet.of(path, each) for each in snippets if each.doc):
            summary, name = (
                content_terms(entry.summary),
                entry.name_terms.split(),
            )
            details = [each for each in entry.doc_terms.split() if each not in summary]
            body = [each for each in entry.body_terms.split() if each not in name]
            parts = (list(dict.fromkeys(n))[:MOST_TERMS] for n in (summary, name, details, body))
            if len(summary) >= 2:
                found[entry.summary] = Documented(*parts)
    every = [found[key] for key in sorted(found)]
    return random.Random(0).sample(every, min(len(every), MOST_PAIRS))


def vocabulary(packages: list[list[Documented]]) -> list[str]:
    """A term of one package alone is a name of that package's, and no word."""
    counts = [Counter(chain(*chain(*own))) for own in packages]
    spread = Counter(chain(*counts))
    weight = Counter[str]()
    for own in counts:
        weight.update({term: count**0.5 for term, count in own.items()})
    known = (term for term in sorted(weight) if spread[term] >= FEWEST_PACKAGES)
    return sorted(known, key=lambda term: -weight[term])[:TERMS]


def batches(packages: list[list[Documented]], rng: random.Random) -> Iterator[list[Documented]]:
    """Runs from one package make rivals that are hard to tell apart."""
    for _ in range(EPOCHS):
        shuffled = (rng.sample(own, len(own)) for own in packages)
        runs = [own[n : n + 64] for own in shuffled for n in range(0, len(own), 64)]
        every = list(chain(*rng.sample(runs, len(runs))))
        yield from (every[n : n + BATCH] for n in range(0, len(every) - BATCH + 1, BATCH))


def sides(each: Documented, rng: random.Random) -> list[list[str]]:
    """Return a query, and the three parts of its answer."""
    parts = [each.summary, each.name, each.details * (rng.random() < 0.5), each.body]
    if rng.random() < 0.25:
        parts[:3] = each.name, [], each.summary
    kept = ([term for term in part if rng.random() > DROPOUT] for part in parts)
    return [fewer or part for fewer, part in zip(kept, parts, strict=True)]


def bags(table: torch.Tensor, rows: list[list[int]], mode: str) -> torch.Tensor:
    offsets = torch.tensor([0, *accumulate(map(len, rows[:-1]))])
    return functional.embedding_bag(torch.tensor(list(chain(*rows))), table, offsets, mode=mode)


def fit(packages: list[list[Documented]], terms: list[str]) -> np.ndarray:
    torch.manual_seed(0)
    rng, numbers = random.Random(0), {term: n for n, term in enumerate(terms)}
    own = torch.zeros(len(terms) + 1, DIMENSIONS).normal_(0, 0.3).requires_grad_()
    buckets = torch.zeros(BUCKETS, DIMENSIONS).normal_(0, 1).requires_grad_()
    loudness = torch.zeros(len(terms) + 1, 1, requires_grad=True)
    steps = EPOCHS * (sum(map(len, packages)) // BATCH)
    optimiser = torch.optim.AdamW([own, buckets, loudness], RATE, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    pieces: dict[str, list[int]] = {}

    def vectors(words: list[str], spelled: float) -> torch.Tensor:
        pieces.update((each, pieces_of(each)) for each in words if each not in pieces)
        at = torch.tensor([numbers.get(each, -1) for each in words])
        at[torch.rand(len(at)) < spelled] = -1
        mean = bags(buckets, [pieces[each] for each in words], "mean")
        return (mean + own[at] * (at >= 0)[:, None]) * loudness[at].exp()

    for step, batch in enumerate(batches(packages, rng)):
        parts = list(chain(*(sides(each, rng) for each in batch)))
        words = {word: n for n, word in enumerate(dict.fromkeys(chain(*parts)))}
        rows = [[words[word] for word in part] for part in parts]
        texts = functional.normalize(bags(vectors(list(words), SPELLED), rows, "sum"))
        texts = texts.view(BATCH, 4, DIMENSIONS)
        logits = texts[:, 0] @ functional.normalize(texts[:, 1:].sum(1)).T / TEMPERATURE
        loss = sum(functional.cross_entropy(n, torch.arange(BATCH)) for n in (logits, logits.T))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step} of {steps}: {loss.item() / 2:.3f} nats", flush=True)
    with torch.no_grad():
        return torch.cat([vectors(terms, 0), buckets * loudness[-1].exp()]).numpy()


def save(terms: list[str], table: np.ndarray, file: Path) -> None:
    scales = np.abs(table).max(axis=1) / 127
    arrays = {"rows": np.rint(table / scales[:, None]).astype(np.int8), "scales": scales}
    save_file(arrays, file, {"terms": json.dumps(terms, separators=(",", ":"))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    with ProcessPoolExecutor(cores()) as pool:
        packages = list(pool.map(partial(documented_in, parser.parse_args().folder), pinned()))
    print(f"{sum(map(len, packages)):,} documented definitions", flush=True)
    terms = vocabulary(packages)
    save(terms, fit(packages, terms), WEIGHTS_FILE)


if __name__ == "__main__":
    main()
