"""The pipeline. Every command that scores code goes through `run`."""

from collections.abc import Callable
from typing import NamedTuple

from codenat.pipeline.analysis import Analysis
from codenat.pipeline.detection import detect, stored_scores
from codenat.pipeline.environment import Environment
from codenat.pipeline.families import count, resolve
from codenat.pipeline.notices import notices_of
from codenat.pipeline.parsing import parse
from codenat.pipeline.ranking import rank
from codenat.pipeline.reading import Focus, Target
from codenat.pipeline.references import check_references
from codenat.pipeline.scores import ProjectScores
from codenat.pipeline.selection import select
from codenat.pipeline.store import store_for


class RunPlan(NamedTuple):
    """What a command wants of the last stages."""

    ranks: bool = False  # Rank every line now. Otherwise a file is ranked if it is asked for.
    checks_references: bool = True
    selects: bool = True  # Choose the findings. Otherwise they are those of the references alone.
    max_z: float | None = None  # Report each line whose z is higher, too.
    also_judged: Callable[[ProjectScores], Focus] | None = None
    """Gives the lines that a judge is to read, besides those that might become findings."""


def run(target: Target, environment: Environment, plan: RunPlan) -> Analysis:
    """Take some files, a change or an editor's buffer through the stages."""
    with environment.working():
        sources = target.read(environment)
        parsed = parse(sources, environment)

        families = []
        for name in parsed.families:  # Each family of languages has a model of its own.
            store = store_for(parsed, sources.parts, name)
            if not (family := stored_scores(parsed, name, store)):
                stats = count(parsed, name)
                names = resolve(parsed, name, stats)
                family = detect(parsed, stats, names, store)
            families.append(family)
        scores = ProjectScores.of(parsed, families)

        if terms := environment.judge_terms(sources.snapshot, sources.judge_seconds):
            from codenat.pipeline.opinions import ask_judge

            scores = ask_judge(scores, terms, plan.also_judged(scores) if plan.also_judged else {})
        ranking = rank(scores, sources, plan.ranks)
        references = check_references(sources, parsed, scores) if plan.checks_references else []
        findings = select(scores, ranking, references, plan.max_z) if plan.selects else references
        return Analysis(sources, scores, ranking, findings, notices_of(sources, parsed, scores))
