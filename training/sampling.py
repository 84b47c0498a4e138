"""Collect the detectors' proposals in a package: in its clean code, and in copies with slips."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from fixes import reverted
from packages import Package, packages
from projects import load, stretch
from rule_slips import RuleInjector
from safetensors.numpy import load_file
from slips import KINDS, Slip, apply, draw
from token_slips import TokenInjector

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.protocol import Proposals
from codenat.detect.registry import DETECTORS
from codenat.detect.replacements.pairs import Replacements
from codenat.detect.suspects import unguarded
from codenat.ngram.batch import Batch, batches
from codenat.ngram.cache_model import surprisal
from codenat.ngram.facts import Prior
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.exclusions import is_test
from codenat.sources.languages import languages
from codenat.sources.snapshot import read_texts
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Stream
from codenat.syntax.structure import AnalysedBatch
from examples import CLEAN, Examples, PackageExamples, joined

INJECTED_RATE = 1 / 6  # Slips a line.
FAMILY_TOKENS = {
    "python": 4_600_000,
    "javascript": 3_000_000,
    "java": 2_000_000,
    "c": 2_600_000,
    "go": 1_000_000,
}
OTHER_TOKENS = 700_000
# Project sizes in tokens, each with its share of the tokens that are read.
SIZES = {1_500: 0.02, 8_000: 0.06, 40_000: 0.22, 600_000: 0.7}
LONGEST_FILE = 60_000
MISNAMED = ("typo", "stale", "import", "real")


@dataclass(frozen=True, eq=False)
class WithSlips(DetectorContext):
    """In life a slip comes alone. So the many injected ones must not count as their file's other
    unresolved names, or a network would learn to find slips only where there are others."""

    clean: Mapping[str, Mapping[str, int]] | None = None  # By path, and then by kind of name.

    def other_unresolved(self, name: str, at: np.ndarray) -> np.ndarray:
        counts = np.array([self.clean[each.path][name] for each in self.modules])
        return counts[self.code.document[at]]


def _for_screen(context: DetectorContext) -> Proposals:
    found = Replacements(context)
    answers = np.array(found.pairs.words.spellings, object)[found.pairs.word]
    return Proposals(
        found.pairs.position, found.quick(), found.symbols, None, answers=lambda: answers
    )


class Collector:
    def __init__(self, folder: Path, package: Package, screening: bool) -> None:
        self.rng, self.package, self.screening = random.Random(package.name), package, screening
        _, self.corpus, self.streams = load(folder, package)
        self.prior = Prior(**load_file(folder / f"{package.name}.prior"))
        self.files = Files(self.corpus, package.family, self.streams, package.name)
        self.model = SemanticModel(self.files)
        self.found: dict[str, list[Examples]] = defaultdict(list)
        self.lines, self.slips = 0, np.zeros(len(KINDS), int)

    def result(self) -> PackageExamples:
        examples = {name: joined(parts) for name, parts in self.found.items()}
        return PackageExamples(examples, self.lines, self.slips)

    def _contexts(
        self, stats: RepositoryStats, model: SemanticModel, paths: list[str]
    ) -> Iterator[DetectorContext]:
        modules = list(model.files.modules(paths))
        for part in batches([len(each.stream) for each in modules]):
            streams = [each.stream for each in modules[part]]
            batch = Batch(stats.counts, [each.ids for each in streams])
            code = AnalysedBatch(streams, stats.language)
            everywhere = np.ones(code.size, bool)
            yield DetectorContext(
                batch, code, modules[part], surprisal(batch), everywhere, stats, self.prior, model
            )

    def _proposals(self, context: DetectorContext) -> Iterator[tuple[str, Proposals]]:
        if self.screening:
            yield "screen", _for_screen(context)
        else:
            yield from ((n.NETWORK, n.propose(context)) for n in DETECTORS if n.NETWORK)
        context.release()

    def _collect(self, context: DetectorContext, slips: dict[int, Slip] | None) -> None:
        """An edit finds a slip if it undoes it, and a rule if it points at its line."""
        line, tag = context.code.line, self.rng.getrandbits(30) << 24
        by_line = {line[position]: slip for position, slip in (slips or {}).items()}
        for name, proposals in self._proposals(context):
            at, is_kept = proposals.position, unguarded(proposals)
            kind = np.full(len(at), CLEAN, np.int8)
            if slips is not None:
                is_kept &= np.isin(at, list(slips)) | (proposals.answers is None)
                answers = proposals.answers() if proposals.answers else None
                for row in np.flatnonzero(is_kept).tolist():
                    slip = by_line[line[at[row]]] if answers is None else slips[at[row]]
                    is_own = name == slip.kind or not {name, slip.kind} & {"swap", "negation"}
                    is_kept[row] = is_own or answers is None
                    if answers is None or answers[row] == slip.answer:
                        kind[row] = KINDS.index(slip.kind)
            if is_kept.any():
                names = tuple(proposals.features)
                table = np.array([proposals.features[n][is_kept] for n in names], np.float16)
                number = tag + line[at[is_kept]]
                columns = proposals.symbols[is_kept].astype(np.int16), kind[is_kept]
                signed = number if slips is None else -number
                self.found[name].append(Examples(names, table.T.copy(), *columns, signed))

    def _injected(self, context: DetectorContext, sources: list[str]) -> list[Slip]:
        picker = np.random.default_rng(self.rng.getrandbits(32))
        wanted = (picker.random(context.code.line[-1] + 1) < 0.6)[context.code.line]
        sample = replace(context, wanted=wanted, bits=np.full_like(context.bits, 20))
        vars(sample)["names"] = context.names
        options = [
            *TokenInjector(sample, sources, self.rng).options(),
            *RuleInjector(context, sources, self.rng).options(),
        ]
        return list(draw(context, options, INJECTED_RATE, self.rng))

    def read(self, streams: dict[str, Stream], paths: list[str], fixes: Path | None = None) -> None:
        """`streams` make the project. With `fixes`, those are undone, and no slip is made up."""
        empty = RepositoryStats(languages()[self.package.family])
        stats = empty.changed(list(streams.values()))
        edits, placed, clean = {}, {}, {}
        for context in self._contexts(stats, self.model, paths):
            own = [each.path for each in context.modules]
            sources = list(map(read_texts(self.corpus.snapshot.tree, own).get, own))
            for document, path in enumerate(own):
                clean[path] = {n: each[document] for n, each in context.unresolved_in_file.items()}
            if fixes:
                slips = list(reverted(context, sources, fixes))
            else:
                self._collect(context, None)
                self.lines += len(np.unique(context.code.line))
                slips = self._injected(context, sources)
            for module, (text, inside) in zip(
                context.modules, apply(context, sources, slips), strict=True
            ):
                edits[module.path] = Module(
                    module.path, lex(text, module.language), module.language
                )
                placed[module.path] = inside
        stats = empty.changed([edits[n].stream if n in edits else streams[n] for n in streams])
        for context in self._contexts(stats, SemanticModel(self.files.edited(edits)), paths):
            self._read_slips(context, placed, clean)

    def _read_slips(self, context: DetectorContext, placed: dict, clean: dict) -> None:
        code = context.code
        given = {each.name: getattr(context, each.name) for each in fields(context) if each.init}
        context = WithSlips(**given | {"wanted": np.zeros(code.size, bool)}, clean=clean)
        slips = {
            int(start + module.stream.start.searchsorted(offset, "right")): slip
            for module, start in zip(context.modules, code.starts, strict=False)
            for offset, slip in placed[module.path].items()
        }
        # A slip that a compiler would refuse is not committed.
        is_refused = context.compiled[code.document] & (context.names.status == Status.ABSENT)
        slips = {n: slip for n, slip in slips.items() if slip.kind in MISNAMED or not is_refused[n]}
        np.add.at(self.slips, [KINDS.index(each.kind) for each in slips.values()], 1)
        context.wanted[:] = np.isin(code.line, code.line[list(slips)])
        self._collect(context, slips)


def injected(folder: Path, package: Package, share: float, screening: bool) -> PackageExamples:
    """Read a share of the tokens that are due from the package."""
    collector = Collector(folder, package, screening)
    members = sum(each.family == package.family for each in packages(for_detectors=True))
    due, rng = share * FAMILY_TOKENS.get(package.family, OTHER_TOKENS) / members, collector.rng
    for size, part in SIZES.items():
        for _ in range(max(round(due * part / size), 1)):
            streams = stretch(collector.streams, min(size, 100_000) if screening else size, rng)
            # Tests are half of many packages, and a small part of what users care about.
            paths = sorted(streams, key=lambda path: rng.random() + 0.6 * is_test(path))
            total = np.cumsum([len(streams[path]) for path in paths])
            paths = paths[: 1 + np.searchsorted(total, due * part)]
            if paths := [path for path in paths if 0 < len(streams[path]) < LONGEST_FILE]:
                collector.read(streams, paths)
    return collector.result()


def real(folder: Path, package: Package, paths: list[str]) -> PackageExamples:
    """Undo the fixes that fixes.py found in some files."""
    collector = Collector(folder, package, screening=False)
    if paths := [n for n in paths if 0 < len(collector.streams.get(n, ())) < LONGEST_FILE]:
        collector.read(collector.streams, paths, folder / f"{package.name}.fixes")
    return collector.result()
