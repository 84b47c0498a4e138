"""Code paired with its summary, to train and to judge a ranking on."""

from collections.abc import Collection, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from codenat.arrays import Hashes
from codenat.executors.progress import Progress
from codenat.lm.models.bimodal import Derivation
from codenat.lm.sources import sources_in
from codenat.search import ranking
from codenat.search.bimodal import derive, query_ids
from codenat.search.cache_model import BackgroundModel
from codenat.search.files import read_snippets
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.search.query import Query

_FEWEST_WORDS = 3


class SummaryPair(NamedTuple):
    entry: IndexedSnippet
    words: Hashes
    derivation: Derivation


class PairedFile(NamedTuple):
    path: str
    family: str
    entries: list[IndexedSnippet]
    pairs: list[SummaryPair]
    trouble: tuple[str, str]  # Its path in its project, and what to tell the user about it.


def read_pairs(paths: Sequence[Path], language: str | None, progress: Progress) -> list[PairedFile]:
    """A summary that several snippets share makes a pair only with the first."""
    files: dict[Path, PairedFile] = {}
    seen = set[str]()
    for path in paths:
        location, snapshot, names = sources_in(path, language)
        names = [name for name in names if location.root / name not in files]
        for done, name in enumerate(names, 1):
            [(_, snippets, trouble)] = read_snippets(snapshot, [name])
            family = snapshot.languages[name].family
            file = PairedFile(f"{len(files)}/{name}", family, [], [], (name, trouble))
            files[location.root / name] = file
            for snippet in snippets:
                file.entries.append(entry := IndexedSnippet.of(file.path, snippet))
                if len(entry.summary.split()) >= _FEWEST_WORDS and entry.summary not in seen:
                    file.pairs.append(SummaryPair(entry, query_ids(entry.summary), derive(snippet)))
                    seen.add(entry.summary)
            progress("Reading", done, len(names))
    return list(files.values())


class RankingTrial:
    """The default rankings, with no documentation on the code's side and no code on the other."""

    def __init__(self, files: Sequence[PairedFile]) -> None:
        self.code = SnippetIndex()
        undocumented = ([*map(ranking.without_documentation, each.entries)] for each in files)
        self.code.update([], map(IndexedFile, (f.path for f in files), repeat(""), undocumented))
        entries = (each for file in files for each in file.entries)
        self.number = dict(zip(entries, sorted(self.code.numbers()), strict=True))

    def search(
        self, asked: SummaryPair, among: Collection[SummaryPair]
    ) -> list[ranking.ScoredSnippet]:
        """Return how well the code of each pair fits the summary of the one."""
        query = Query(asked.entry.summary, self.code)
        numbers = [self.number[each.entry] for each in among]
        fits = ranking.rank_code(
            self.code, query, ranking.keyword_scores(self.code, query), numbers
        )
        return [fits[number] for number in numbers]

    def describe(
        self, asked: SummaryPair, among: Collection[SummaryPair]
    ) -> list[ranking.ScoredSnippet]:
        """Return how well the summary of each pair fits the code of the one."""
        code = ranking.without_documentation(asked.entry)
        entries = dict(enumerate(ranking.without_code(each.entry) for each in among))
        return list(ranking.rank_descriptions(BackgroundModel(self.code), code, entries).values())
