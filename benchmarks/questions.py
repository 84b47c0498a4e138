"""How often `search` has the answer to a plain question in its top five.

The questions of questions.tsv are model-written paraphrases, each with the names that answer it.
Tune on dev. Test, whose repositories are others, is for reporting.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from harness import finish

from codenat.executors.progress import silent
from codenat.search.finder import Finder
from codenat.sources.location import Location

QUESTIONS, TOP = Path(__file__).with_suffix(".tsv"), 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="folder of OWNER+NAME clones")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--only", help="one repository, as OWNER/NAME")
    parser.add_argument("--describe", action="store_true", help="print descriptions to be labelled")
    args, finders, ranks = parser.parse_args(), {}, defaultdict(list)
    with QUESTIONS.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        if args.only not in (None, name := row["repository"]) or row["split"] != args.split:
            continue
        if name not in finders:
            clone = args.repos / name.replace("/", "+")
            clone = clone / "repo" if (clone / "repo").is_dir() else clone
            finders[name] = Finder(Location.of([clone]), None, silent)
        finder, answers = finders[name], row["answers"].split()
        names = [hit.name for hit in finder.search(row["question"], TOP, None, [""], None).hits]
        ranks[name].append(next((n for n, one in enumerate(names, 1) if one in answers), 0))
        print(ranks[name][-1] or "-", row["question"], "->", *names)
        index = finder.indexed.index
        right = index.entries(index.named(answers[0]) & index.numbers(tests=False)).values()
        for entry in sorted(right) if args.describe else ():
            for one in finder.describe((entry.path, entry.line), 1).descriptions:
                print(f"    {entry.owner}.{entry.name}: {one.text} ({one.owner}, {one.relation})")
    every = [rank for of_one in ranks.values() for rank in of_one]
    finish(
        {f"top_5_{name}": fmean(map(bool, of_one)) for name, of_one in ranks.items()}
        | {"top_5": fmean(map(bool, every)), "mrr": fmean(rank and 1 / rank for rank in every)}
    )


if __name__ == "__main__":
    main()
