"""Search a whole repository for undocumented code, by the summary that it once had.

A sample of the definitions lose their documentation. The figure is the MRR of each among all.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

from corpus import reference_corpus
from harness import finish

from codenat.executors.progress import silent
from codenat.search import finder, ranking
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.search.pairs import read_pairs
from codenat.search.query import Query

QUERIES = 300


def hidden(source: Path) -> tuple[SnippetIndex, dict[int, IndexedSnippet]]:
    files = read_pairs([source], None, silent)
    pairs = [pair.entry for file in files for pair in file.pairs]
    chosen, index = set(random.Random(0).sample(pairs, min(QUERIES, len(pairs)))), SnippetIndex()

    def shown(entry: IndexedSnippet) -> IndexedSnippet:
        return ranking.without_documentation(entry) if entry in chosen else entry

    index.update([], (IndexedFile(each.path, "", [*map(shown, each.entries)]) for each in files))
    entries = zip(sorted(index.numbers()), (n for file in files for n in file.entries), strict=True)
    return index, {number: entry for number, entry in entries if entry in chosen}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, help="a repository (default: Django)")
    index, asked = hidden(parser.parse_args().source or reference_corpus() / "repo")
    ranks = []
    for number, entry in asked.items():
        fits = finder.score_candidates(index, Query(entry.summary, index), index.numbers(), 100)
        score = fits[number].score if number in fits else None
        ranks.append(0 if score is None else 1 / sum(n.score >= score for n in fits.values()))
    finish({"queries": len(ranks), "mrr": fmean(ranks)})


if __name__ == "__main__":
    main()
