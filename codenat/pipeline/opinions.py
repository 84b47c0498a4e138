"""Ask a judge about the best repairs, and let its answers move their suspicions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from codenat.detect.candidates import Candidate
from codenat.detect.selection import margin
from codenat.detect.thresholds import is_guess
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.judge.asking import QuestionWriter, repairs_of
from codenat.judge.choice import Terms
from codenat.judge.combination import MOST_GAIN, gain
from codenat.judge.questions import Answer, Question
from codenat.pipeline.reading import Focus
from codenat.pipeline.scores import Opinions, ProjectScores
from codenat.wording import counted


class _AskedLine(NamedTuple):
    path: str
    number: int
    candidates: list[Candidate]
    repairs: list[Candidate]  # Those of the candidates that the question is about.
    question: Question


def ask_judge(scores: ProjectScores, terms: Terms, also: Focus) -> ProjectScores:
    """Return the scores with a judge's opinions.

    It reads the lines that might become findings, and those in `also` that have a candidate.
    """
    # If the time runs out, the likeliest findings have been judged.
    lines = sorted(_lines_to_ask(scores, also), key=lambda line: -line.repairs[0].suspicion)
    questions = [line.question for line in lines]
    answers, warnings = _answers(terms, questions, scores.streams.progress)
    revised: dict[str, dict[int, list[Candidate]]] = {}
    unanswered = []
    for line, answer in zip(lines, answers, strict=True):
        if answer is None:
            unanswered.append(line.question)
        else:
            revised.setdefault(line.path, {})[line.number] = _rescored(line, answer)
    return replace(scores, opinions=Opinions(revised, unanswered, warnings))


def _has_line(focus: Focus, path: str, number: int) -> bool:
    lines = focus.get(path, ())
    return lines is None or number in lines


def _lines_to_ask(scores: ProjectScores, also: Focus) -> Iterator[_AskedLine]:
    for of_family in scores.families.values():
        writer = QuestionWriter(of_family.family.model, of_family.family.stats)
        for path in of_family.totals:
            policy = scores.policies.of(path)
            for number, candidates in of_family.suspects(path).candidates.items():
                repairs, is_new = repairs_of(candidates), _has_line(scores.new, path, number)
                may_pass = any(
                    margin(policy, repair, is_new) + MOST_GAIN >= 0 for repair in repairs
                )
                is_wanted = repairs and (may_pass or _has_line(also, path, number))
                if is_wanted and (question := writer.about(path, repairs)):
                    yield _AskedLine(path, number, candidates, repairs, question)


def _answers(
    terms: Terms, questions: list[Question], progress: Progress
) -> tuple[list[Answer | None], list[str]]:
    """Return the answers, with None for each that is missing, and warnings that say why."""
    try:
        if terms.seconds == 0:
            return terms.judge.known(questions), []
        answers = terms.judge.answers(questions, terms.seconds, progress)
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


def _rescored(line: _AskedLine, answer: Answer) -> list[Candidate]:
    """Return a line's candidates with the suspicions that an answer gives them, the best first.

    A guess that was too weak to be asked about stays behind those that were.
    """
    asked = [
        replace(
            repair,
            suspicion=repair.suspicion + gain(ratio, answer.bits),
            opinions=(repair.suspicion, ratio),
        )
        for repair, ratio in zip(line.repairs, answer.ratios, strict=True)
    ]
    ceiling = min(repair.suspicion for repair in asked)
    others = [
        replace(other, suspicion=min(other.suspicion, ceiling)) if is_guess(other) else other
        for other in line.candidates
        if other not in line.repairs
    ]
    return sorted(asked + others, key=lambda candidate: -candidate.suspicion)
