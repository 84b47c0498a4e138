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
    found = np.flatnonzero(ids[: max(len(ids) - len(gram) + 1, 0)] == gram[0])
    for offset in range(1, len(gram)):
        found = found[ids[found + offset] == gram[offset]]
    return found


class Usages:
    """As seen from one file."""

    def __init__(self, files: Files, stats: RepositoryStats, path: str, stream: Stream) -> None:
        self._files, self._stats, self.path, self.stream = files, stats, path, stream

    @property
    def module(self) -> Module:
        """The file, as `semantics` sees it."""
        module = self._files.module(self.path)
        assert module
        return module

    def count(self, spellings: Sequence[str]) -> int:
        gram = np.array(list(map(token_id, spellings[:ORDER])), np.uint64)
        return int(self._stats.counts.of(gram[:, None])[-1, 0])

    def place(self, spellings: Sequence[str], near: int) -> Place | None:
        """Look in this file, the closer the better, and then in the files closest by path.

        The run that starts at the token `near` does not count.
        """
        own, last = self.stream, len(spellings) - 1
        tokens = starts_of(own, spellings)
        if len(tokens := tokens[tokens != near]):
            is_same_line = own.line[tokens] == own.line[near]
            token = tokens[np.lexsort((np.abs(tokens - near), is_same_line))[0]]
            return Place(self.path, int(own.line[token + last]))
        # Only names and literals are indexed.
        indexed = filter(None, (self._files.paths(IndexKey.USES, each) for each in spellings))
        paths = set(self._stats.lengths).intersection(*indexed) - {self.path}
        folders = self.path.split("/")

        def distance(path: str) -> tuple[list[bool], str]:
            return [one != other for one, other in zip_longest(path.split("/"), folders)], path

        for module in self._files.modules(sorted(paths, key=distance)[:_MOST_SEARCHED]):
            if len(tokens := starts_of(module.stream, spellings)):
                return Place(module.path, int(module.stream.line[tokens[0] + last]))
        return None
