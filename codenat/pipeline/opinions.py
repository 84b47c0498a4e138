"""Put a judge's opinions into an analysis."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codenat.detect.candidates import Candidate
from codenat.detect.selection import margin
from codenat.detect.thresholds import DESCRIBED, FLOOR, is_guess
from codenat.errors import Error
from codenat.judge.asking import QuestionWriter, repairs_of
from codenat.judge.choice import Terms
from codenat.judge.combination import MOST_GAIN, gain
from codenat.judge.questions import Answer, Question
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.scorer import Focus
from codenat.risk.ranking import Ranked
from codenat.storage.recent import OnDemand
from codenat.wording import counted


class _Line(NamedTuple):
    path: str
    number: int
    repairs: list[Candidate]
    question: Question


class Judged(NamedTuple):
    analysis: Analysis
    unanswered: list[Question]


def judged(analysis: Analysis, terms: Terms | None, new: Focus, also: Focus) -> Judged:
    """Judge the lines that might become findings, and those in `also` that have a candidate.

    `new` holds the lines that are new code. `risk` stays as it is.
    """
    if not terms:
        return Judged(analysis, [])
    # If the time runs out, the likeliest findings have been judged.
    lines = sorted(_lines(analysis, new, also), key=lambda each: -each.repairs[0].suspicion)
    answers, warnings = _answers(analysis, terms, [each.question for each in lines])
    by_path: dict[str, dict[int, list[Candidate]]] = {}
    for line, answer in zip(lines, answers, strict=True):
        if answer is not None:
            every = analysis.suspects(line.path).candidates[line.number]
            by_path.setdefault(line.path, {})[line.number] = _rescored(every, line.repairs, answer)
    usual = analysis.files
    files = OnDemand(usual, lambda path: _revised(usual[path], by_path.get(path, {})))
    return Judged(
        replace(analysis.with_files(files), warnings=analysis.warnings + warnings),
        [line.question for line, answer in zip(lines, answers, strict=True) if answer is None],
    )


def _holds(lines: Collection[int] | None, number: int) -> bool:
    return lines is None or number in lines


def _lines(analysis: Analysis, new: Focus, also: Focus) -> Iterator[_Line]:
    for family in analysis.families.values():
        questions = QuestionWriter(family.model, family.stats)
        for path, suspects in family.suspects.items():
            policy = analysis.policies.of(path)
            for number, every in suspects.candidates.items():
                repairs, is_new = repairs_of(every), _holds(new.get(path, ()), number)
                is_near = any(margin(policy, each, is_new) + MOST_GAIN >= 0 for each in repairs)
                is_wanted = repairs and (is_near or _holds(also.get(path, ()), number))
                if is_wanted and (question := questions.about(path, repairs)):
                    yield _Line(path, number, repairs, question)


def _answers(
    analysis: Analysis, terms: Terms, questions: list[Question]
) -> tuple[list[Answer | None], list[str]]:
    """Return the answers, and warnings."""
    try:
        if terms.seconds == 0:
            return terms.judge.known(questions), []
        answers = terms.judge.answers(questions, terms.seconds, analysis.corpus.progress)
    except Error as error:
        if terms.is_required:
            raise
        return [None] * len(questions), [f"going on without the judge, as {error}"]
    if not (left := answers.count(None)):
        return answers, []
    return answers, [
        f"the judge's {terms.seconds} s ran out with {left} of {counted(len(answers), 'line')} "
        "left, which the counts alone decide: raise `judge-seconds` in codenat.toml"
    ]


def _rescored(every: list[Candidate], repairs: list[Candidate], answer: Answer) -> list[Candidate]:
    """A guess that was too weak to be asked about stays behind those that were."""
    asked = [
        replace(
            each,
            suspicion=each.suspicion + gain(ratio, answer.bits),
            opinions=(each.suspicion, ratio),
        )
        for each, ratio in zip(repairs, answer.ratios, strict=True)
    ]
    most = min(each.suspicion for each in asked)
    others = [
        replace(each, suspicion=min(each.suspicion, most)) if is_guess(each) else each
        for each in every
        if each not in repairs
    ]
    return sorted(asked + others, key=lambda each: -each.suspicion)


def _revised(file: Ranked, lines: Mapping[int, list[Candidate]]) -> Ranked:
    """The weak candidates, which were made only for the judge, go if it has not seen them."""
    suspicion = file.suspects.suspicion.copy()
    for number, every in lines.items():
        suspicion[np.searchsorted(file.scored.numbers, number)] = max(every[0].suspicion, FLOOR)
    candidates = {
        number: [each for each in every if each.suspicion >= DESCRIBED or each.opinions]
        for number, every in {**file.suspects.candidates, **lines}.items()
    }
    return replace(
        file, suspects=replace(file.suspects, suspicion=suspicion, candidates=candidates)
    )
