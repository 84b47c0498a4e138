"""Several models on one corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.lm.corpus import Corpus
from codenat.lm.evaluation import Evaluation, Scores
from codenat.lm.language_model import Model
from codenat.wording import counted


class ComparedModel(NamedTuple):
    """One model's results on the corpus of a comparison."""

    file: str
    description: str
    evaluation: Evaluation
    scores: Scores


@dataclass(frozen=True)
class Comparison:
    """The results of several models on one corpus."""

    corpus: Corpus
    entries: list[ComparedModel]
    warnings: list[str]


def compared(
    models: Mapping[str, Model], corpus: Corpus, mrr: bool, any_vocabulary: bool, progress: Progress
) -> Comparison:
    """Evaluate each model, given by its file's name, and warn of what makes that unfair.

    Models with different vocabularies are refused, unless `any_vocabulary` allows them.
    """
    if not models:
        return Comparison(corpus, [], [])
    (first, reference), *others = (
        (name, model._saved.model.vocabulary) for name, model in models.items()
    )
    warnings = []
    if other := next((name for name, vocabulary in others if vocabulary != reference), None):
        differ = (
            f"{first} and {other} have different vocabularies, so their perplexities do not compare"
        )
        if not any_vocabulary:
            raise Error(f"{differ}: train them on the same data, or add --any-vocabulary")
        warnings.append(differ)
    entries = []
    for name, model in models.items():
        evaluation, scores = model._evaluate(corpus, mrr, progress)
        entries.append(ComparedModel(name, model.description, evaluation, scores))
        if seen := evaluation.seen_documents:
            share = f"{seen:,} of the {counted(evaluation.documents, 'document')}"
            warnings.append(f"{name} was trained on {share}, or on near copies, which flatters it")
        if impossible := evaluation.impossible:
            warnings.append(f"{name} gives {counted(impossible, 'token')} probability 0")
    return Comparison(corpus, entries, warnings)
