"""Where a reviewer should look first: the rank of the line that was later fixed, within its commit.

Uses one-line fixes of every kind whose line came in a commit of 30 to 400 added lines. For lines,
the figure is the share of them in the first tenth of the commit's lines, with ties broken by
chance. For hunks it is the share of the commit's lines that a reader passes before the fixed one.
"""

import random
from statistics import fmean

from harness import Json, arguments, clone, codenat, finish, load_labels

SCORES = ("tokens", "entropy", "suspicion", "risk")


def in_first_tenth(buggy: Json | None, lines: list[Json], score: str) -> float:
    if buggy is None:
        return 0
    above = sum(line[score] > buggy[score] for line in lines)
    tied = sum(line[score] == buggy[score] for line in lines)
    return min(max((len(lines) / 10 - above) / tied, 0), 1)


def of_hunks(buggy: Json, hunks: list[Json]) -> Json:
    """The fixed line is taken to stand in the middle of its hunk."""
    own = next(
        each
        for each in hunks
        if each["path"] == buggy["path"] and each["line"] <= buggy["line"] <= each["end_line"]
    )
    figures = {"pointed_at": buggy["line"] in [each["line"] for each in own["read_first"]]}
    in_diff = sorted(hunks, key=lambda each: (each["path"], each["line"]))
    for name, order in {"review": hunks, "diff": in_diff}.items():
        passed = sum(each["lines"] for each in order[: order.index(own)]) + own["lines"] / 2
        figures[f"{name}_first_hunk"] = order[0] is own
        figures[f"{name}_read"] = passed / sum(each["lines"] for each in hunks)
    return figures


def main() -> None:
    parser = arguments(__doc__, "bugs")
    parser.add_argument("--sample", type=int, help="use this many bugs, always the same ones")
    args = parser.parse_args()
    labels = load_labels(args.labels, args.only)
    bugs = [bug for bug in labels if bug["intro"] and 30 <= bug["intro_added"] <= 400]
    if args.sample:
        bugs = random.Random(0).sample(bugs, min(args.sample, len(bugs)))

    cases, ordered = [], []
    for bug in sorted(bugs, key=lambda bug: (bug["repo"], bug["date"])):
        review = codenat(clone(args.repos, bug["repo"]), "review", "--commit", bug["intro"])
        places = {(line["path"], line["line"]): line for line in review["lines"]}
        cases.append((buggy := places.get((bug["intro_path"], bug["intro_line"])), review["lines"]))
        ordered += [of_hunks(buggy, review["hunks"])] if buggy else []
    figures = {score: fmean(in_first_tenth(*case, score) for case in cases) for score in SCORES}
    figures |= {name: fmean(each[name] for each in ordered) for name in ordered[0]}
    finish({"bugs": len(cases), "in_hunks": len(ordered)} | figures)


if __name__ == "__main__":
    main()
