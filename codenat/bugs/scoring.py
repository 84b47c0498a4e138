"""Score files against the rest of their repository."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codenat.bugs.lines import Scored, Standard
from codenat.cores import in_threads
from codenat.counts.batch import Batch, batches
from codenat.counts.store import Learned, learn
from codenat.lexing.corpus import Corpus
from codenat.lexing.stream import Stream, token_id
from codenat.models.cache_model import by_document, surprisal

SAMPLE_TOKENS = 40_000
_LONGEST_SAMPLED = SAMPLE_TOKENS // 5


@dataclass(frozen=True)
class Family:
    """Scored files of one language family."""

    name: str
    learned: Learned
    files: dict[str, Scored]
    sample: dict[str, Scored]
    standard: Standard


def sample_of(lengths: dict[str, int]) -> list[str]:
    """Choose the files that say what is usual for each type of line: all, in a small project.

    A fixed sample makes a line's z the same whichever paths are scanned, at a bounded cost.
    """
    chosen, tokens = [], 0
    for path in sorted(
        lengths, key=lambda path: (lengths[path] > _LONGEST_SAMPLED, token_id(path))
    ):
        if tokens < SAMPLE_TOKENS:
            chosen.append(path)
            tokens += lengths[path]
    return sorted(chosen)


def score(corpus: Corpus, learned: Learned, streams: dict[str, Stream]) -> dict[str, Scored]:
    ordered = list(streams.values())

    def work(part: slice) -> list[Scored]:
        batch = Batch(learned.counts, [stream.ids for stream in ordered[part]])
        return list(map(Scored, ordered[part], by_document(batch, surprisal(batch))))

    scored: list[Scored] = []
    for part in in_threads(work, list(batches([len(stream) for stream in ordered]))):
        scored += part
        corpus.progress("Scoring", len(scored), len(ordered))
    return dict(zip(streams, scored, strict=True))


def score_families(corpus: Corpus, paths: Sequence[str], shelf: str) -> Iterator[Family]:
    """Score those of the paths that have a stream."""
    languages = corpus.snapshot.languages
    for name in sorted({languages[path].family for path in paths}):
        learned = learn(corpus, name, shelf)
        if wanted := [path for path in paths if path in learned.lengths]:
            sample = sample_of(learned.lengths)
            scored = score(corpus, learned, corpus.load(sorted({*wanted, *sample}))[0])
            files, usual = (
                {p: scored[p] for p in part if p in scored} for part in (wanted, sample)
            )
            yield Family(
                name, learned, files, usual, Standard.of([*usual.values()] or [*files.values()])
            )
