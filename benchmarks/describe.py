"""Describe a sample of each repository's undocumented functions, and print them to be labelled."""

import argparse
import random
from pathlib import Path

from harness import finish

from codenat.executors.progress import silent
from codenat.search.finder import Finder
from codenat.search.subjects import subject_at
from codenat.sources.location import Location

FEWEST_LINES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, default=5, help="from each")
    args, offered = parser.parse_args(), []
    for repository in args.repositories:
        finder = Finder(Location.of([repository]), None, silent)
        finder.indexed.refresh()
        index = finder.indexed.index
        entries = sorted(index.entries(index.numbers(tests=False)).values())
        bare = [n for n in entries if n.kind != "class" and not n.doc_terms]
        bare = [n for n in bare if n.last_line - n.line + 1 >= FEWEST_LINES]
        for entry in random.Random(2).sample(bare, args.sample):
            found = finder.describe((entry.path, entry.line), 1)
            offered.append(bool(found.descriptions))
            print(f"{entry.path}:{entry.line} {entry.owner}.{entry.name}: {' '.join(found.words)}")
            for each in found.descriptions:
                print(
                    "   ",
                    " ".join(subject_at(finder.indexed, entry.path, entry.line).text.split())[:300],
                )
                print(f"    -> {each.text} ({each.owner}.{each.name}, {each.relation})")
    finish({"functions": len(offered), "offered": sum(offered)})


if __name__ == "__main__":
    main()
