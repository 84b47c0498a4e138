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
from pathlib import Path
from typing import NamedTuple

import numpy as np
from packages import Package, packages
from projects import load, stretch
from safetensors.numpy import load_file

from codenat.arrays import Array, Floats, Ints, find, run_starts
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

EXAMPLES_A_FAMILY = 18_000
EXAMPLES_A_PACKAGE = 1_900  # At least. So the families with many packages count for more.
SIZES = {1_000: 0.03, 10_000: 0.07, 80_000: 0.2, 700_000: 0.7}  # Tokens: share of the examples.
OTHERS_KEPT = 0.4  # Of the tokens that are no words. They are easier, and count for more instead.
MOST_FILES = 120
LONGEST_FILE = 20_000
HIDDEN = (128, 48)
EPOCHS, BATCH, RATE = 3, 64, 0.004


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
    members, family = Counter(each.family for each in packages()), languages()[package.family]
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


def drain(examples: list[Example], starts: Ints) -> list[Array]:
    """Move the examples' arrays into one of each, since they are too large to hold twice."""
    joined = [np.empty((starts[-1], *each.shape[1:]), each.dtype) for each in examples[0][:3]]
    while examples:
        for whole, part in zip(joined, examples.pop()[:3], strict=True):
            whole[starts[len(examples)] : starts[len(examples) + 1]] = part
    return joined


def fit(examples: list[Example]) -> Network:
    """Maximise the likelihood of the answers, each among its own candidates. Empty the list."""
    rng, names, count = np.random.default_rng(0), examples[0].names, len(examples)
    network = Network.random((len(names), *HIDDEN, 1), SYMBOLS, rng, names)
    network.weights[f"matrix{len(HIDDEN)}"] *= 0  # It starts as the cache model.
    starts = np.cumsum([0, *(len(each.log_probability) for each in examples)])
    example = np.repeat(np.arange(count, dtype=np.int32), np.diff(starts))
    is_answer = np.zeros(starts[-1], bool)
    is_answer[starts[:-1] + [each.answer for each in examples]] = True
    weight = np.array([each.weight for each in examples])
    weight /= weight.mean()
    log_probability, features, symbols = drain(examples, starts)
    steps, bits = count // BATCH, list[float]()

    def gradient(outputs: Floats, rows: Ints) -> Floats:
        logits, is_first = outputs[0] + log_probability[rows], run_starts(example[rows])
        first, group = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        logits -= np.maximum.reduceat(logits, first)[group]
        logits -= np.log(np.add.reduceat(np.exp(logits), first))[group]
        bits.append(-logits[is_answer[rows]].mean() / np.log(2))
        if len(bits) % steps == 0:
            print(f"epoch {len(bits) // steps}: {np.mean(bits[-steps:]):.3f} bits", flush=True)
        # The floor keeps denormals away.
        return (np.exp(np.maximum(logits, -30)) - is_answer[rows])[None] * weight[example[rows]]

    draws = np.array([rng.permutation(count)[: steps * BATCH] for _ in range(EPOCHS)])
    network.fit(
        features,
        symbols,
        gradient,
        draws.reshape(-1, BATCH),
        rate=RATE,
        decay=0.02,
        embedding_decay=0.3,
        groups=starts,
    )
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    with ProcessPoolExecutor(cores()) as pool:
        parts = pool.map(partial(examples_of, parser.parse_args().folder), packages())
        examples = [each for part in parts for each in part]
    bits = -np.mean([each.log_probability[each.answer] for each in examples]) / np.log(2)
    print(f"{len(examples)} examples: {bits:.3f} bits by the cache model", flush=True)
    fit(examples).save(WEIGHTS_FILE)


if __name__ == "__main__":
    main()
