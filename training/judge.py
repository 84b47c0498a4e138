"""Fit the coefficients in codenat/judge/combination.py, and measure what a judge gains.

With --judge, print a model's answers to the questions that judge_examples.py collected. With
--answers, fit to such answers and print the figures. Recall is as benchmarks/real_bugs.py has it,
but the lines that are not buggy are a weighted sample.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from codenat.detect.registry import DEFAULT_KINDS
from codenat.detect.thresholds import MISSPELLINGS, THRESHOLDS, WEAK_GUESSES, Proof
from codenat.executors.progress import silent
from codenat.judge import combination
from codenat.judge.client import Judge
from codenat.judge.questions import Question
from codenat.storage.cache import digest

BUDGETS = (1, 10)
RECENT = "2025"
KINDS = ("name", "copy", "key", "operator", "literal", "negation", "swap")


class Lines(NamedTuple):
    bug: np.ndarray  # The number of the bug in whose file it stands.
    is_buggy: np.ndarray
    weight: np.ndarray
    counts: np.ndarray  # The suspicion without a judge.
    unjudged: np.ndarray  # That of what the judge is not asked about.


class Repairs(NamedTuple):
    line: np.ndarray
    kind: np.ndarray
    counts: np.ndarray
    is_misspelling: np.ndarray
    ratio: np.ndarray
    is_right: np.ndarray


def key_of(question: list) -> str:
    return digest(json.dumps(question))


def print_answers(bugs: list[dict], model: str, with_related: bool) -> None:
    asked = {key_of(q): q for bug in bugs for n in bug["lines"] if (q := n.get("question"))}
    questions = [Question.from_json([each[0] * with_related, *each[1:]]) for each in asked.values()]
    answers = Judge(model, may_download=True).answers(questions, None, silent)
    ratios = {key: each.ratios for key, each in zip(asked, answers, strict=True)}
    print(json.dumps(ratios | {"bits": answers[0].bits}))


def tables(bugs: list[dict], answers: dict[str, list[float]]) -> tuple[Lines, Repairs]:
    lines, repairs = [], []
    for number, bug in enumerate(bugs):
        for line in bug["lines"]:
            is_buggy, counts = line["line"] == bug["line"], line["suspicion"]
            if question := line.get("question"):
                own = zip(line["repairs"], answers[key_of(question)], question[3], strict=True)
                repairs += [
                    (len(lines), *repair, ratio, is_buggy and edit[2] == bug["right"])
                    for repair, ratio, edit in own
                ]
            lines.append(
                (number, is_buggy, line.get("weight", 1), counts, line.get("rules", counts))
            )
    return Lines(*map(np.array, zip(*lines, strict=True))), Repairs(
        *map(np.array, zip(*repairs, strict=True))
    )


def clipped(repairs: Repairs) -> np.ndarray:
    return repairs.ratio.clip(-combination.MOST_RATIO, combination.MOST_RATIO)


def alarms(lines: Lines, repairs: Repairs, passing: np.ndarray) -> float:
    """Return the weight of the lines that are not buggy, and have a passing repair."""
    rows = np.unique(repairs.line[passing])
    return float(lines.weight[rows] @ ~lines.is_buggy[rows])


def fitted(lines: Lines, repairs: Repairs, used: np.ndarray) -> tuple[float, float]:
    """The weight is that of a logistic regression, relative to that of the counts.

    The neutral ratio is the least at which the hook raises no more alarms than it did.
    """
    rows = used & (repairs.is_right | ~lines.is_buggy[repairs.line])
    x = np.column_stack((np.ones(len(rows)), repairs.counts, clipped(repairs)))[rows]
    weights, beta = lines.weight[repairs.line][rows], np.zeros(3)
    for _ in range(30):  # Newton's method.
        p = 1 / (1 + np.exp(-x @ beta))
        gradient = x.T @ (weights * (repairs.is_right[rows] - p))
        beta += np.linalg.solve((x.T * weights * p * (1 - p)) @ x, gradient)
    weight, used = beta[2] / beta[1], used & np.isin(repairs.kind, list(DEFAULT_KINDS))
    before = alarms(lines, repairs, used & (repairs.counts >= WEAK_GUESSES))
    for neutral in np.arange(-120, 121) / 10:
        together = repairs.counts + weight * (clipped(repairs) - neutral)
        if alarms(lines, repairs, used & (together >= WEAK_GUESSES)) <= before:
            break
    return round(float(weight), 2), float(neutral)


def found(lines: Lines, score: np.ndarray, budget: int) -> np.ndarray:
    """Return the numbers of the bugs that stand out. Ties count against a bug."""
    others = ~lines.is_buggy
    above = (lines.weight[others] @ (score[others] >= each) for each in score[lines.is_buggy])
    return lines.bug[lines.is_buggy][np.array(list(above)) <= others.sum() * budget / 1000]


def print_recall(
    title: str, bugs: list[dict], lines: Lines, repairs: Repairs, gain: np.ndarray
) -> None:
    score = lines.unjudged.copy()
    np.maximum.at(score, repairs.line, repairs.counts + gain)
    is_recent = np.array([bug["date"] >= RECENT for bug in bugs])
    hits = [found(lines, score, budget) for budget in BUDGETS]
    every = (f"{len(each) / len(bugs):.3f} ({len(each)})" for each in hits)
    recent = (f"{is_recent[n].sum() / is_recent.sum():.3f} ({is_recent[n].sum()})" for n in hits)
    print(f"{title:24}", *every, f"  of {is_recent.sum()} recent:", *recent)


def print_kinds(lines: Lines, repairs: Repairs, scores: list[np.ndarray]) -> None:
    """Print pairs, without the judge and with it, of bugs found and other lines flagged."""
    is_default = np.isin(repairs.kind, list(DEFAULT_KINDS))
    old = np.where(
        repairs.is_misspelling & (repairs.kind == "name"),
        MISSPELLINGS,
        THRESHOLDS[Proof.GUESS].old_code,
    )
    groups = {"check": (is_default, WEAK_GUESSES), "scan": (is_default, old)}
    groups |= {f"{n} at {t}": (repairs.kind == n, t) for n in KINDS for t in (WEAK_GUESSES, -4.5)}
    for title, (rows, threshold) in groups.items():
        passing = [rows & (score >= threshold) for score in scores]
        caught = [lines.is_buggy[np.unique(repairs.line[each])].sum() for each in passing]
        pairs = (
            f"{n:3} /{alarms(lines, repairs, p):5.0f}" for n, p in zip(caught, passing, strict=True)
        )
        print(f"{title:24}", *pairs, sep="  ")
    for title, score in zip(("counts", "together"), scores, strict=True):
        order = np.argsort(-score)
        best = order[np.unique(repairs.line[order], return_index=True)[1]]
        print(f"the right repair comes first, by {title}:", repairs.is_right[best].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--judge", metavar="MODEL")
    source.add_argument("--answers", type=Path)
    parser.add_argument("--no-related", action="store_true", help="ask without the related lines")
    args = parser.parse_args()
    bugs = list(map(json.loads, args.examples.read_text().splitlines()))
    if args.judge:
        print_answers(bugs, args.judge, not args.no_related)
        return
    if args.no_related:
        parser.error("--no-related goes with --judge")
    rows = map(json.loads, args.answers.read_text().splitlines())
    answers = {key: each for row in rows for key, each in row.items()}
    lines, repairs = tables(bugs, answers)
    bits = answers.get("bits", combination.FITTED_BITS)  # An LSTM has not read the sample.
    repo = np.array([bug["repo"] for bug in bugs])[lines.bug[repairs.line]]
    print(
        "bits, weight and neutral ratio:", bits, *fitted(lines, repairs, np.ones(len(repo), bool))
    )
    held_out = np.zeros(len(repo))
    for name in set(repo):
        weight, neutral = fitted(lines, repairs, repo != name)
        held_out[repo == name] = weight * (clipped(repairs)[repo == name] - neutral)
    shipped = np.array([combination.gain(each, bits) for each in repairs.ratio])
    for title, gain in {
        "no judge": 0,
        "as shipped": shipped,
        "without the repository": held_out,
    }.items():
        print_recall(title, bugs, lines, repairs, gain)
    print(f"bugs / alarms in {(~lines.is_buggy).sum():,} lines, without the judge and as shipped:")
    print_kinds(lines, repairs, [repairs.counts, repairs.counts + shipped])


if __name__ == "__main__":
    main()
