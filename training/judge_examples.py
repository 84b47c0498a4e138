"""Collect what a judge would be asked in the files of real bugs, as JSON lines.

The labels are those of benchmarks/real_bugs.py, and each file is read as that script reads it.
Every buggy line is kept. Of the others, the weaker ones are sampled, and have a weight to match.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from labels import clone_of, rows_in

from codenat.detect.thresholds import FLOOR, WEAKEST_JUDGED, is_guess
from codenat.judge.asking import QuestionWriter, repairs_of
from codenat.judge.questions import Question
from codenat.pipeline.detection import detect
from codenat.pipeline.environment import Environment
from codenat.pipeline.families import count, resolve
from codenat.pipeline.parsing import parse
from codenat.pipeline.reading import Sources
from codenat.pipeline.store import ResultStore
from codenat.sources.location import Location
from codenat.storage.cache import digest

SHARES = {-3.5: 1, -5: 0.3, -float("inf"): 0.06}  # Of the lines above each suspicion.


def weight_of(question: Question, suspicion: float) -> float:
    share = next(share for lowest, share in SHARES.items() if suspicion > lowest)
    return (int(digest(json.dumps(question))[:6], 16) / 16**6 < share) / share


def lines_of(bug: dict, repos: Path) -> Iterator[dict]:
    location = Location.of([clone_of(bug, repos)])
    snapshot, path = location.snapshot([""], bug["parent"])[0], bug["path"]
    if path not in snapshot.languages:
        return
    environment = Environment(location)
    parsed = parse(Sources(snapshot, [path], is_past=True), environment)
    parsed = replace(parsed, options=parsed.options._replace(lowest=WEAKEST_JUDGED))
    for name in parsed.families:
        stats = count(parsed, name)
        scores = detect(parsed, stats, resolve(parsed, name, stats), ResultStore(environment.cache))
        if path not in scores.totals:
            continue
        suspects, questions = scores.suspects(path), QuestionWriter(scores.family.model, stats)
        numbers = scores.scored(path).numbers.tolist()
        for number, suspicion in zip(numbers, suspects.suspicion.tolist(), strict=True):
            line = {"line": number, "suspicion": round(suspicion, 4)}
            every = suspects.candidates.get(number, [])
            repairs = repairs_of(every)
            if repairs and (question := questions.about(path, repairs)):
                is_buggy = number == bug["line"]
                if not (weight := 1 if is_buggy else weight_of(question, repairs[0].suspicion)):
                    line["weight"] = 0
                else:
                    line |= {
                        "weight": weight,
                        "question": question,
                        "repairs": [(n.kind, n.suspicion, bool(n.is_misspelling)) for n in repairs],
                        "rules": max(
                            (n.suspicion for n in every if not is_guess(n)), default=FLOOR
                        ),
                    }
            yield line
    environment.cache.trim()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="folder of full clones")
    parser.add_argument("labels", type=Path, nargs="+", help="*.jsonl")
    args = parser.parse_args()
    bugs = rows_in(args.labels)
    for bug in sorted(bugs, key=lambda bug: (bug["repo"], bug["date"])):
        if bug["kind"] != "other":
            print(json.dumps(bug | {"lines": list(lines_of(bug, args.repos))}), flush=True)


if __name__ == "__main__":
    main()
