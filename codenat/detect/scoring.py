"""Score files against the rest of their repository."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from codenat.arrays import Floats
from codenat.cores import in_threads
from codenat.counts.batch import Batch, batches
from codenat.counts.stats import RepositoryStats
from codenat.counts.store import learn, sample_of
from codenat.detect.lines import EntropyNorms, Scored
from codenat.detect.pipeline import Subject, Suspects, suspect
from codenat.errors import isolated
from codenat.models.cache_model import by_document, surprisal
from codenat.sources.trees import Skipped
from codenat.syntax.corpus import Corpus
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.models.files import Saved
    from codenat.models.interpolation import Interpolation

Focus = dict[str, Collection[int] | None]
"""The files to judge, each with the lines that matter. None stands for all of them."""


@dataclass(frozen=True)
class Family:
    """Scored files of one language family."""

    name: str
    stats: RepositoryStats
    files: dict[str, Scored]
    suspects: dict[str, Suspects]
    sample: list[Scored]
    norms: EntropyNorms
    interpolation: "Interpolation | None"
    failed: list[Skipped]  # The files of the focus that could not be scored.


def score_families(
    corpus: Corpus, focus: Focus, series: str, saved: "Saved | None" = None
) -> Iterator[Family]:
    """Score those of the files that have a stream."""
    languages = corpus.snapshot.languages
    for name in sorted({languages[path].family for path in focus}):
        stats = learn(corpus, name, series)
        if wanted := [path for path in stats.lengths if path in focus]:
            sample = sample_of(stats.lengths)
            interpolation = None
            if saved and name in (saved.origin.families or [name]):
                from codenat.models.interpolation import Interpolation

                streams = list(corpus.load(sample)[0].values())
                interpolation = Interpolation(saved, stats.counts, streams)
            groups = [wanted, [path for path in sample if path not in focus]]
            scored, suspects, failed = _score(corpus, stats, interpolation, groups, focus)
            files = {path: scored[path] for path in suspects}
            usual = [scored[path] for path in sample if path in scored] or list(files.values())
            if usual or failed:
                norms = EntropyNorms.of(usual)
                yield Family(name, stats, files, suspects, usual, norms, interpolation, failed)


def score(batch: Batch, streams: Sequence[Stream], interpolation: "Interpolation | None") -> Floats:
    return surprisal(batch, interpolation.probabilities(batch, streams) if interpolation else None)


def _score(
    corpus: Corpus,
    stats: RepositoryStats,
    interpolation: "Interpolation | None",
    groups: list[list[str]],
    focus: Focus,
) -> tuple[dict[str, Scored], dict[str, Suspects], list[Skipped]]:
    """Each group lies wholly inside the focus or outside it. Repairs are sought only inside."""
    streams, _ = corpus.load(path for group in groups for path in group)
    groups = [[path for path in group if path in streams] for group in groups]
    tasks = [
        group[part] for group in groups for part in batches([len(streams[path]) for path in group])
    ]

    scored: dict[str, Scored] = {}
    suspects: dict[str, Suspects] = {}
    failed: list[Skipped] = []

    def together(paths: list[str]) -> None:
        own = [streams[path] for path in paths]
        batch = Batch(stats.counts, [each.ids for each in own])
        bits = score(batch, own, interpolation)
        files = dict(zip(paths, map(Scored, own, by_document(batch, bits)), strict=True))
        if paths[0] in focus:
            subjects = [
                Subject(path, corpus.snapshot.languages[path], file, focus[path])
                for path, file in files.items()
            ]
            suspects.update(zip(paths, suspect(batch, bits, stats, subjects), strict=True))
        scored.update(files)

    def work(paths: list[str]) -> None:
        failures = isolated(together, paths)
        failed.extend(Skipped(path, f"scoring failed on it ({why})") for path, why in failures)

    for _ in in_threads(work, tasks):
        corpus.progress("Scoring", len(scored), len(streams))
    in_order = {path: suspects[path] for path in streams if path in suspects}
    return scored, in_order, [each for each in failed if each.path in focus]
