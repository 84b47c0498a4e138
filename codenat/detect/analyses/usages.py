"""Find where a run of tokens stands in a repository."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from codenat.arrays import Ints
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.table import ORDER
from codenat.semantics.files import Files
from codenat.semantics.modules import Module
from codenat.semantics.name_index import IndexKey
from codenat.sources.places import Place
from codenat.syntax.stream import Stream, token_id

_MOST_SEARCHED = 2000  # Files. An example is not worth holding up a commit for long.


def starts_of(stream: Stream, spellings: Sequence[str]) -> Ints:
    """Return the tokens at which a run of spellings begins."""
    ids, gram = stream.ids, np.array(list(map(token_id, spellings)), np.uint64)
    starts = np.flatnonzero(ids[: max(len(ids) - len(gram) + 1, 0)] == gram[0])
    for offset in range(1, len(gram)):
        starts = starts[ids[starts + offset] == gram[offset]]
    return starts


class Usages:
    """Counts and finds runs of tokens in the repository, as seen from one file."""

    def __init__(self, files: Files, stats: RepositoryStats, path: str, stream: Stream) -> None:
        self._files, self._stats, self.path, self.stream = files, stats, path, stream

    @property
    def module(self) -> Module:
        """The file, as `semantics` sees it."""
        module = self._files.module(self.path)
        assert module
        return module

    def count(self, spellings: Sequence[str]) -> int:
        """Return how often a run of tokens stands in the repository."""
        gram = np.array(list(map(token_id, spellings[:ORDER])), np.uint64)
        return int(self._stats.counts.of(gram[:, None])[-1, 0])

    def place(self, spellings: Sequence[str], near: int) -> Place | None:
        """Return the nearest place of a run, other than the one that starts at the token `near`.

        This file is searched first, and then the others, the closest by path first.
        """
        stream, last = self.stream, len(spellings) - 1
        tokens = starts_of(stream, spellings)
        if len(tokens := tokens[tokens != near]):
            is_same_line = stream.line[tokens] == stream.line[near]
            token = tokens[np.lexsort((np.abs(tokens - near), is_same_line))[0]]
            return Place(self.path, int(stream.line[token + last]))
        # Only names and literals are indexed.
        indexed = filter(
            None, (self._files.paths(IndexKey.USES, spelling) for spelling in spellings)
        )
        paths = set(self._stats.lengths).intersection(*indexed) - {self.path}
        folders = self.path.split("/")

        def distance(path: str) -> tuple[list[bool], str]:
            return [one != other for one, other in zip_longest(path.split("/"), folders)], path

        for module in self._files.modules(sorted(paths, key=distance)[:_MOST_SEARCHED]):
            if len(tokens := starts_of(module.stream, spellings)):
                return Place(module.path, int(module.stream.line[tokens[0] + last]))
        return None
