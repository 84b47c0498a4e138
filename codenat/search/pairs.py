"""Code paired with its summary, to train and to judge a ranking on."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from codenat.arrays import Hashes
from codenat.executors.progress import Progress
from codenat.lm.models.bimodal import Derivation
from codenat.lm.sources import sources_in
from codenat.search import ranking
from codenat.search.bimodal import derive, query_ids
from codenat.search.files import read_snippets
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.search.query import Query
from codenat.search.term_models import BackgroundModel

_FEWEST_WORDS = 3  # Of a summary.


class SummaryPair(NamedTuple):
    """A documented snippet, with its summary and its code as the bimodal model reads them."""

    entry: IndexedSnippet
    words: Hashes
    derivation: Derivation


class PairedFile(NamedTuple):
    """A file of a corpus: all its snippets, and the pairs that some of them make."""

    path: str  # With a number in front, since the corpus may be several projects.
    family: str
    entries: list[IndexedSnippet]
    pairs: list[SummaryPair]
    trouble: tuple[str, str]  # Its path in its project, and what to tell the user about it.


def read_pairs(paths: Sequence[Path], language: str | None, progress: Progress) -> list[PairedFile]:
    """Read the source files under some paths, and pair each documented snippet with its summary.

    A summary that several snippets share makes a pair only with the first.
    """
    files: dict[Path, PairedFile] = {}
    summaries = set[str]()
    for path in paths:
        location, snapshot, names = sources_in(path, language)
        names = [name for name in names if location.root / name not in files]
        for done, name in enumerate(names, 1):
            [(_, snippets, trouble)] = read_snippets(snapshot, [name])
            family = snapshot.languages[name].family
            file = PairedFile(f"{len(files)}/{name}", family, [], [], (name, trouble))
            files[location.root / name] = file
            for snippet in snippets:
                entry = IndexedSnippet.of(file.path, snippet)
                file.entries.append(entry)
                if len(entry.summary.split()) >= _FEWEST_WORDS and entry.summary not in summaries:
                    file.pairs.append(SummaryPair(entry, query_ids(entry.summary), derive(snippet)))
                    summaries.add(entry.summary)
            progress("Reading", done, len(names))
    return list(files.values())


class RankingTrial:
    """The default rankings as a test: can a summary find its code, and code its summary?

    So there is no documentation on the code's side, and no code on the other.
    """

    def __init__(self, files: Sequence[PairedFile]) -> None:
        self.code = SnippetIndex()
        undocumented = (
            IndexedFile(file.path, "", list(map(ranking.without_documentation, file.entries)))
            for file in files
        )
        self.code.update([], undocumented)
        entries = (entry for file in files for entry in file.entries)
        self.number = dict(zip(entries, sorted(self.code.numbers()), strict=True))

    def search(
        self, asked: SummaryPair, among: Collection[SummaryPair]
    ) -> list[ranking.ScoredSnippet]:
        """Score the code of each pair by how well it fits the asked pair's summary."""
        query = Query(asked.entry.summary, self.code)
        numbers = [self.number[pair.entry] for pair in among]
        bm25 = ranking.keyword_scores(self.code, query)
        scored = ranking.rank_code(self.code, query, bm25, numbers)
        return [scored[number] for number in numbers]

    def describe(
        self, asked: SummaryPair, among: Collection[SummaryPair]
    ) -> list[ranking.ScoredSnippet]:
        """Score the summary of each pair by how well it fits the asked pair's code."""
        code = ranking.without_documentation(asked.entry)
        entries = dict(enumerate(ranking.without_code(pair.entry) for pair in among))
        return list(ranking.rank_descriptions(BackgroundModel(self.code), code, entries).values())
