"""Let a bimodal model reorder the best candidates."""

from collections.abc import Sequence

import numpy as np

from codenat.arrays import Floats
from codenat.lm.models.bimodal import Bimodal
from codenat.search.files import read_snippets
from codenat.search.indexed_project import IndexedProject
from codenat.search.pairs import query_ids
from codenat.search.productions import derive
from codenat.search.ranking import Fit, in_order
from codenat.search.snippets import Snippet

RERANKED = 25


def _reordered(fits: Sequence[Fit], points: Floats) -> list[Fit]:
    """No score falls, so the candidates further down stay behind."""
    raised = map(Fit.plus, fits, (points - points.min()).tolist())
    return in_order([*raised, *fits[len(points) :]])


def rerank_code(
    model: Bimodal, indexed: IndexedProject, query: str, fits: Sequence[Fit]
) -> list[Fit]:
    """Code in a language that the model has not seen gains nothing, and loses nothing."""
    vector, entries = model.queries([query_ids(query)]), [each.entry for each in fits[:RERANKED]]
    spoken = indexed.snapshot.languages
    paths = {each.path for each in entries if spoken[each.path].family in model.families}
    snippets = {
        (file.path, each.line, each.name): each
        for file in read_snippets(indexed.snapshot, paths)
        for each in file.snippets
    }
    found = [snippets.get((each.path, each.line, each.name)) for each in entries]
    gains = np.array([model.gains(derive(each), vector)[0] if each else np.nan for each in found])
    if np.isnan(gains).all():
        return list(fits)
    return _reordered(fits, model.for_search * np.nan_to_num(gains, nan=np.nanmean(gains)))


def rerank_descriptions(model: Bimodal, code: Snippet, fits: Sequence[Fit]) -> list[Fit]:
    vectors = model.queries([query_ids(each.entry.summary) for each in fits[:RERANKED]])
    return _reordered(fits, model.for_describe * model.gains(derive(code), vectors))
