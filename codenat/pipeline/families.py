"""The count and resolve stages, which learn what is known of one family of languages."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codenat.arrays import Floats
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import surprisal
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.stored_counts import load_stats, sample_of
from codenat.pipeline.parsing import Parsed, ScoringOptions
from codenat.pipeline.reading import Focus
from codenat.semantics.dependencies import Dependencies
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.lm.models.interpolation import Interpolation
    from codenat.semantics.changes.stale_uses import StaleUse

SMALL_FAMILY = 40_000
"""Up to so many tokens, scoring every file takes no longer than working out which need it."""


def count(parsed: Parsed, family: str) -> RepositoryStats:
    """Count the n-grams and facts of all of a family's files, or correct the stored counts."""
    return load_stats(parsed.streams, family, parsed.options.series)


class Names(NamedTuple):
    """Where a family's names are looked up, and which of their uses a change has broken."""

    files: Files
    stale: Sequence["StaleUse"]
    focus: Focus  # The family's lines to judge, with those of the stale uses.


def resolve(parsed: Parsed, family: str, stats: RepositoryStats) -> Names:
    """Open a family's files for looking up names, and find the uses that a change leaves behind.

    Any other name is resolved only when a detector asks about it.
    """
    languages = parsed.streams.snapshot.languages
    files = _open_files(parsed.streams, family, parsed.options, stats)
    focus = {
        path: lines for path, lines in parsed.focus.items() if languages[path].family == family
    }
    if family not in parsed.earlier:
        return Names(files, (), focus)
    from codenat.semantics.changes.moved_lines import MovingChange

    stale = MovingChange(SemanticModel(files), parsed.earlier[family]).stale_uses()
    for use in stale:
        lines = focus.get(use.path, ())
        if lines is not None and (module := files.module(use.path)):
            focus[use.path] = {*lines, int(module.stream.line[use.token])}
    return Names(files, stale, focus)


def _open_files(
    streams: Streams, family: str, options: ScoringOptions, stats: RepositoryStats
) -> Files:
    checkout = options.checkout
    dependencies = Dependencies(checkout, family, streams.cache) if checkout else None
    return Files(streams, family, stats.lengths, options.series, dependencies)


class Family:
    """The counts and the names of one family of languages, as the two stages gave them.

    A worker's copy comes without either, and so does the family of a stored scan. Those read them
    from the cache when they are first used.
    """

    def __init__(
        self,
        streams: Streams,
        name: str,
        options: ScoringOptions,
        learned: tuple[RepositoryStats, Files] | None = None,
    ) -> None:
        self.streams, self.name, self.options = streams, name, options
        if learned:
            self.stats, self.files = learned

    def __reduce__(self) -> tuple[object, ...]:
        return Family, (self.streams, self.name, self.options)

    @cached_property
    def stats(self) -> RepositoryStats:
        """The counts of all the family's files."""
        return load_stats(self.streams, self.name, self.options.series)

    @property
    def may_lag(self) -> bool:
        """Whether figures from before an edit may be used."""
        return self.options.may_lag and sum(self.stats.lengths.values()) > SMALL_FAMILY

    @cached_property
    def files(self) -> Files:
        """The files in which names are looked up, those of dependencies included."""
        return _open_files(self.streams, self.name, self.options, self.stats)

    @cached_property
    def model(self) -> SemanticModel:
        """A resolver for the questions that come after scoring, such as those of a repair."""
        return SemanticModel(self.files)

    @cached_property
    def interpolation(self) -> "Interpolation | None":
        """The saved model, with its weight beside the repository's own, if it is mixed in."""
        if not (self.options.saved and self.options.mixes_saved_model(self.name)):
            return None
        from codenat.lm.models.interpolation import Interpolation

        sample, _ = self.streams.load(sample_of(self.stats.lengths))
        return Interpolation(self.options.saved, self.stats.counts, list(sample.values()))

    def bits(self, batch: Batch, streams: Sequence[Stream]) -> Floats:
        """Return the surprisal of a batch of some streams, with any saved model mixed in."""
        mixed = self.interpolation.probabilities(batch, streams) if self.interpolation else None
        return surprisal(batch, mixed)
