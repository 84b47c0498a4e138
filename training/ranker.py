"""Rebuild the ranker of completions.

Each package is cut down to projects of several sizes. Cursors are put at random tokens, with some
of the token typed and some of the text after it still missing, as in an editor.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from packages import Package, packages
from projects import load, stretch
from safetensors.numpy import load_file

from codenat.arrays import Array, find
from codenat.completion.candidates import candidates
from codenat.completion.context import CompletionContext
from codenat.completion.features import SYMBOLS, features_of
from codenat.completion.index import CompletionIndex, LearnedFile
from codenat.completion.lexical import Category, LexicalCode, depths
from codenat.completion.next_token import match_tiers
from codenat.completion.ranking import WEIGHTS_FILE
from codenat.completion.skeleton import SkeletonSource
from codenat.executors.cores import cores
from codenat.ngram.facts import Prior
from codenat.ngram.network import Network
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.files import Files
from codenat.sources.languages import languages
from codenat.syntax.stream import Kind, Stream

PACKAGES = packages(for_detectors=True)
EXAMPLES_A_FAMILY = 18_000
EXAMPLES_A_PACKAGE = 3_000  # At least. So the families with many packages count for more.
SIZES = {1_000: 0.03, 10_000: 0.07, 80_000: 0.2, 700_000: 0.7}  # Tokens: share of the examples.
OTHERS_KEPT = 0.3  # Of the tokens that are no words. They are easier, and count for more instead.
MOST_FILES = 300
LONGEST_FILE = 20_000
HIDDEN = (192, 96, 32)
EPOCHS, BATCH, RATE, WARM_UP = 5, 128, 0.004, 100
DECAY, EMBEDDING_DECAY = 0.03, 0.4


class Example(NamedTuple):
    log_probability: Array
    features: Array  # A row a candidate.
    symbols: Array
    answer: int
    weight: float
    names: tuple[str, ...]  # Of the features.


def text_after(code: LexicalCode, token: int, rng: random.Random) -> LexicalCode:
    """Leave out the rest of the file, of the line, or of the bracket; or only the token."""
    mode, later = rng.random(), code.at(slice(token + 1, None))
    line = int(np.append(later.margin >= 0, True).argmax())
    if mode < 0.45:
        return later.at(slice(0))
    if mode < 0.75 or code.category[token] > Category.LAYOUT:
        return later.at(
            slice(line - (line > 0 and later.category[line - 1] == Category.LAYOUT), None)
        )
    if mode < 0.9:
        depth = depths(later.category[:line])
        return later.at(slice(int(np.append(depth < 0, True).argmax()), None))
    return later


def examples_in(
    index: CompletionIndex,
    path: str,
    stream: Stream,
    tokens: list[int],
    context: partial,
    rng: random.Random,
) -> Iterator[Example]:
    text = index.files.text(path) + "\n"
    view, code = index.view(path), LexicalCode.of(stream, context.keywords["language"])
    words = dict(zip(stream.word_ids.tolist(), stream.words, strict=True))
    names: tuple[str, ...] = ()
    for token in tokens:
        before, after = code.at(slice(token)), text_after(code, token, rng)
        starts = stream.start[:token], stream.start[len(stream) - len(after.ids) :]
        source = SkeletonSource(text, starts[0], int(stream.start[token]), starts[1])
        margin = int(code.margin[token])
        here = context(view, words=words, before=before, margin=margin, after=after, source=source)
        typed, allowed = "", None
        if code.category[token] <= Category.STRING and rng.random() < 0.2:
            typed = stream.spelling(token)[: rng.choice([1, 1, 2, 3])]
            allowed = next(match_tiers(here, typed))
        found = candidates(here, allowed)
        [answer] = find(found.ids, code.ids[[token]]) % (len(found.ids) + 1)
        own = features_of(here, found, len(typed))
        names = own.names if own.names != names else names  # One copy serves all the examples.
        yield Example(
            own.log_probability.astype(np.float32),
            own.values.T.astype(np.float16, order="C"),
            own.symbols.T.astype(np.int16, order="C"),
            int(answer),
            1 if code.category[token] <= Category.KEYWORD else 1 / OTHERS_KEPT,
            names,
        )


def examples_of(folder: Path, package: Package) -> list[Example]:
    rng, (_, corpus, every) = random.Random(package.name), load(folder, package)
    members, family = Counter(each.family for each in PACKAGES), languages()[package.family]
    wanted = max(EXAMPLES_A_FAMILY / members[package.family], EXAMPLES_A_PACKAGE)
    found: list[Example] = []
    for size, share in SIZES.items():
        streams, spoken = stretch(every, size, rng), corpus.snapshot.languages
        entries = {path: LearnedFile.of(path, each, spoken[path]) for path, each in streams.items()}
        stats = RepositoryStats(family).changed(list(streams.values()))
        files = Files(corpus, package.family, streams, f"{package.name} {size}")
        files.prepare()
        index = CompletionIndex(family, stats, entries, None, files)
        index.prior = Prior(**load_file(folder / f"{package.name}.prior"))
        paths = [path for path, each in streams.items() if 0 < len(each) <= LONGEST_FILE]
        if paths := rng.sample(paths, min(len(paths), MOST_FILES)):
            lengths = [len(streams[path]) ** 0.8 for path in paths]
            for path, count in Counter(rng.choices(paths, lengths, k=int(wanted * share))).items():
                odds = np.where(streams[path].kind <= Kind.KEYWORD, 1, OTHERS_KEPT).tolist()
                tokens = rng.choices(range(len(odds)), odds, k=count)
                context = partial(CompletionContext, language=spoken[path])
                found += examples_in(index, path, streams[path], tokens, context, rng)
    return found


class Ranker(torch.nn.Module):
    """The `Network` that is shipped, in a form that torch can train."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.embedding = torch.nn.EmbeddingBag(SYMBOLS, HIDDEN[0], mode="sum")
        sizes = pairwise((features, *HIDDEN, 1))
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*pair) for pair in sizes)
        torch.nn.init.zeros_(self.embedding.weight)
        torch.nn.init.zeros_(self.layers[-1].weight)  # It starts as the cache model.

    def forward(self, batch: list[Example]) -> torch.Tensor:
        """Return (examples, candidates) logits. Those that pad a row are minus infinity."""
        log_probability, features, symbols = (
            torch.from_numpy(np.concatenate([each[field] for each in batch])) for field in range(3)
        )
        units = self.layers[0](features.float()) + self.embedding(symbols.long())
        for layer in self.layers[1:]:
            units = layer(units.relu())
        sizes = torch.tensor([len(each.log_probability) for each in batch])
        is_candidate = torch.arange(sizes.max()) < sizes[:, None]
        padding = torch.full(is_candidate.shape, -torch.inf)
        return padding.masked_scatter(is_candidate, units[:, 0] + log_probability)

    def network(self, names: tuple[str, ...]) -> Network:
        weights = {"embedding": self.embedding.weight.T}
        for number, layer in enumerate(self.layers):
            weights |= {f"matrix{number}": layer.weight, f"bias{number}": layer.bias[:, None]}
        return Network({name: each.detach().numpy() for name, each in weights.items()}, names)


def fit(examples: list[Example]) -> Ranker:
    """Maximise the likelihood of the answers, each among its own candidates."""
    torch.manual_seed(0)
    rng = random.Random(0)
    ranker, steps = Ranker(len(examples[0].names)), len(examples) // BATCH
    groups = [
        {"params": ranker.embedding.parameters(), "weight_decay": EMBEDDING_DECAY},
        {"params": ranker.layers.parameters(), "weight_decay": DECAY},
    ]
    optimiser = torch.optim.AdamW(groups, RATE, eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / (EPOCHS * steps))
    )
    for epoch in range(1, EPOCHS + 1):
        rng.shuffle(examples)
        nats = 0.0
        for step in range(steps):
            batch = examples[step * BATCH : (step + 1) * BATCH]
            answers = torch.tensor([each.answer for each in batch])
            weights = torch.tensor([each.weight for each in batch], dtype=torch.float32)
            losses = torch.nn.functional.cross_entropy(ranker(batch), answers, reduction="none")
            optimiser.zero_grad()
            (losses @ weights / weights.sum()).backward()
            optimiser.step()
            schedule.step()
            nats += losses.mean().item()
        print(f"epoch {epoch}: {nats / steps / np.log(2):.3f} bits", flush=True)
    return ranker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    with ProcessPoolExecutor(cores()) as pool:
        parts = pool.map(partial(examples_of, parser.parse_args().folder), PACKAGES)
        examples = [each for part in parts for each in part]
    bits = -np.mean([each.log_probability[each.answer] for each in examples]) / np.log(2)
    print(f"{len(examples)} examples: {bits:.3f} bits by the cache model", flush=True)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)  # Sums then have one order, however many cores there are.
    fit(examples).network(examples[0].names).save(WEIGHTS_FILE)


if __name__ == "__main__":
    main()
