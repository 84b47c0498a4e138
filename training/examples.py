"""Examples for the repair classifiers: the false alarms of clean code, and injected slips."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from packages import Package, packages
from projects import load, stretch
from safetensors.numpy import load_file
from slips import SHARES, Injector, Slip, apply

from codenat.counts.batch import Batch, batches
from codenat.counts.prior import Prior
from codenat.counts.stats import RepositoryStats
from codenat.detect.context import DetectorContext, stacked
from codenat.detect.detectors.negation import Negations
from codenat.detect.detectors.swap import Swaps
from codenat.detect.judge import screened
from codenat.detect.replacements.pairs import Replacements
from codenat.languages import Language
from codenat.models.cache_model import surprisal
from codenat.sources.exclusions import is_test
from codenat.sources.snapshot import texts
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Stream
from codenat.syntax.structure import Structure

INJECTED_RATE = 1 / 8  # Slips a line.
FAMILY_TOKENS = {
    "python": 4_000_000,
    "javascript": 2_800_000,
    "java": 2_000_000,
    "c": 2_600_000,
    "go": 1_000_000,
}
OTHER_TOKENS = 600_000
# Project sizes in tokens, each with its share of the tokens that are read.
SIZES = {1_500: 0.02, 8_000: 0.06, 40_000: 0.22, 600_000: 0.7}
CLEAN = -1


class Examples(NamedTuple):
    features: np.ndarray  # (examples, features)
    symbols: np.ndarray
    kind: np.ndarray  # The index in SHARES of the slip that it repairs, or CLEAN.
    line: np.ndarray  # Tells lines apart. Negative in the spoiled copy.


class PackageExamples(NamedTuple):
    examples: dict[str, Examples]  # By classifier.
    lines: int
    slips: np.ndarray  # How many of each kind were injected.


@dataclass(frozen=True, eq=False)
class Spoiled(DetectorContext):
    """In life a slip comes alone. So the many injected ones must not count as a file's strays,
    or the classifier would learn to find slips only where there are others."""

    clean_strays: np.ndarray  # (documents, kinds)

    @classmethod
    def of(
        cls, context: DetectorContext, wanted: np.ndarray, clean_strays: list[np.ndarray]
    ) -> "Spoiled":
        given = {each.name: getattr(context, each.name) for each in fields(context)}
        return cls(**given | {"wanted": wanted}, clean_strays=np.array(clean_strays))

    def other_strays(self, name: str, at: np.ndarray) -> np.ndarray:
        return self.clean_strays[self.code.document[at], list(self.strays).index(name)]


def joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def contexts(
    streams: dict[str, Stream], paths: list[str], languages: dict[str, Language], prior: Prior
) -> Iterator[tuple[list[str], DetectorContext]]:
    stats = RepositoryStats(languages[paths[0]].semantics).changed(list(streams.values()))
    for part in batches([len(streams[path]) for path in paths]):
        chosen = [streams[path] for path in paths[part]]
        batch = Batch(stats.counts, [each.ids for each in chosen])
        code = Structure(chosen, stats.semantics)
        compiled = np.array([languages[path].compiled for path in paths[part]])
        yield (
            paths[part],
            DetectorContext(
                batch,
                code,
                surprisal(batch),
                compiled,
                np.ones(code.size, bool),
                stats,
                prior,
            ),
        )


def proposals(context: DetectorContext, screening: bool):
    """Yield each classifier's name, features, symbols, positions and answers."""
    replacements = Replacements(context)
    rows, features = (slice(None), replacements.quick()) if screening else screened(replacements)
    pairs = replacements.pairs.where(rows)
    answers = np.array(pairs.words.spellings, object)[pairs.word]
    yield (
        "screen" if screening else "replacement",
        features,
        replacements.symbols[rows],
        pairs.position,
        answers,
    )
    if not screening:
        swaps, negations = Swaps(context), Negations(context)
        yield (
            "swap",
            swaps.features(),
            swaps.symbols,
            context.code.calls.first[swaps.one],
            (swaps.other - swaps.one).astype(str),
        )
        yield (
            "negation",
            negations.features(),
            negations.symbols,
            negations.position,
            np.full(len(negations.position), ""),
        )


def harvest(folder: Path, package: Package, share: float, screening: bool) -> PackageExamples:
    """Read a share of the package's due."""
    rng = random.Random(package.name)
    _, corpus, everything = load(folder, package)
    languages, prior = (
        corpus.snapshot.languages,
        Prior(**load_file(folder / f"{package.name}.prior")),
    )
    members = sum(each.family == package.family for each in packages())
    due = share * FAMILY_TOKENS.get(package.family, OTHER_TOKENS) / members
    found: dict[str, list[Examples]] = defaultdict(list)
    lines, injected = 0, np.zeros(len(SHARES), int)

    def collect(context: DetectorContext, slips: dict[int, Slip] | None) -> None:
        for name, features, symbols, positions, answers in proposals(context, screening):
            kind = np.full(len(positions), CLEAN, np.int8)
            keep = np.full(len(positions), slips is None)
            for row in np.flatnonzero(np.isin(positions, list(slips or ()))):
                slip = slips[positions[row]]
                own = name == slip.kind or not {name, slip.kind} & {"swap", "negation"}
                keep[row] = own
                if own and answers[row] == slip.answer:
                    kind[row] = list(SHARES).index(slip.kind)
            line = (rng.getrandbits(30) << 24) + context.code.line[positions[keep]]
            table = stacked(features)[:, keep].T.astype(np.float16, order="C")
            found[name].append(
                Examples(table, symbols[keep], kind[keep], line if slips is None else -line)
            )

    for size, part in SIZES.items():
        for _ in range(max(round(due * part / size), 1)):
            streams = stretch(everything, min(size, 100_000) if screening else size, rng)
            # Tests are half of many packages, and a small part of what users care about.
            paths = sorted(streams, key=lambda path: rng.random() + 0.6 * is_test(path))
            paths = paths[
                : 1 + np.searchsorted(np.cumsum([len(streams[p]) for p in paths]), due * part)
            ]
            if not (paths := [path for path in paths if 0 < len(streams[path]) < 60_000]):
                continue
            spoiled, placed, strays = dict(streams), {}, {}
            for names, context in contexts(streams, paths, languages, prior):
                collect(context, None)
                strays |= dict(
                    zip(names, np.transpose(list(context.strays_in_file.values())), strict=True)
                )
                lines += len(np.unique(context.code.line))
                sources = list(map(texts(corpus.snapshot.tree, names).get, names))
                wanted = (
                    np.random.default_rng(rng.getrandbits(32)).random(context.code.line[-1] + 1)
                    < 0.6
                )
                sample = replace(
                    context, wanted=wanted[context.code.line], bits=np.full_like(context.bits, 20)
                )
                slips = list(Injector(sample, sources, rng).slips(INJECTED_RATE))
                for name, (text, own) in zip(names, apply(context, sources, slips), strict=True):
                    spoiled[name], placed[name] = lex(text, languages[name]), own
                    for slip in own.values():
                        injected[list(SHARES).index(slip.kind)] += 1
            for names, context in contexts(spoiled, paths, languages, prior):
                slips = {
                    int(start + spoiled[name].start.searchsorted(offset, "right")): slip
                    for name, start in zip(names, context.code.starts, strict=False)
                    for offset, slip in placed[name].items()
                }
                wanted = np.isin(context.code.line, context.code.line[list(slips)])
                collect(Spoiled.of(context, wanted, [strays[name] for name in names]), slips)
    return PackageExamples({name: joined(parts) for name, parts in found.items()}, lines, injected)
