"""Train a bimodal model on a project's own pairs, and fit its weight in the rankings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.lm.models.bimodal import Bimodal, TermTable
from codenat.lm.models.neural.bimodal import Plan, epochs
from codenat.lm.recipe import Recipe
from codenat.search.bimodal import RERANKED
from codenat.search.pairs import PairedFile, RankingTrial, SummaryPair
from codenat.wording import counted

_FEWEST_PAIRS, _HELD_SHARE, _MOST_HELD = 20, 0.15, 200
_WEIGHTS = np.array([0, *np.geomspace(0.25, 32, 8)])


def hold_out(
    files: Sequence[PairedFile], wanted: float, seed: int
) -> tuple[list[PairedFile], list[PairedFile]]:
    """Hold out whole files with about so many pairs. Return the other files, and those."""
    kept, held, count = [], [], 0
    for number in np.random.default_rng(seed).permutation(len(files)):
        size = len(files[number].pairs)
        if count < wanted and 0 < size <= 2 * wanted:
            held.append(files[number])
            count += size
        else:
            kept.append(files[number])
    return kept, held


def pairs_of(files: Sequence[PairedFile]) -> list[SummaryPair]:
    return [pair for file in files for pair in file.pairs]


def mean_reciprocal_rank(scores: Floats, answers: Ints) -> float:
    """A row a question. An answer that ties takes the middle place, and one of -1 none."""
    own = scores[np.arange(len(scores)), answers, None]
    rank = (scores > own).sum(1) + ((scores == own).sum(1) + 1) / 2
    return float(np.mean((answers >= 0) / rank))


def _weight(
    model: Bimodal, held: Sequence[PairedFile], is_search: bool, progress: Progress
) -> Floats:
    """Return the held-out MRR for each of `_WEIGHTS`. The default ranking picks the candidates."""
    trial, pairs = RankingTrial(held), pairs_of(held)[:_MOST_HELD]
    rank, queries = (
        trial.search if is_search else trial.describe,
        model.queries([p.words for p in pairs]),
    )
    every = np.array([[fit.score for fit in rank(each, pairs)] for each in pairs])
    chosen = np.argsort(-every, 1, kind="stable")[:, :RERANKED]
    asked = np.broadcast_to(np.arange(len(pairs))[:, None], chosen.shape)
    code, text, gains = *((chosen, asked) if is_search else (asked, chosen)), np.zeros(chosen.shape)
    for done, number in enumerate(np.unique(code), 1):
        gains[code == number] = model.gains(pairs[number].derivation, queries[text[code == number]])
        progress("Fitting its weight", done, len(pairs))
    answers = np.where((chosen == asked).any(1), (chosen == asked).argmax(1), -1)
    scores = np.take_along_axis(every, chosen, 1)
    return np.array([mean_reciprocal_rank(scores + each * gains, answers) for each in _WEIGHTS])


def train_bimodal(
    files: Sequence[PairedFile], recipe: Recipe, progress: Progress
) -> tuple[Bimodal, list[str]]:
    """Return the model, and what there is to say of it."""
    total = len(pairs_of(files))
    kept, held = hold_out(files, min(total * _HELD_SHARE, _MOST_HELD), recipe.seed)
    if total < _FEWEST_PAIRS or not held or not pairs_of(kept):
        raise Error(
            f"the corpus has {counted(total, 'documented snippet')}: a bimodal model needs "
            f"{_FEWEST_PAIRS} or more, spread over several files"
        )
    pairs, dev = pairs_of(kept), pairs_of(held)[:_MOST_HELD]
    derivations, texts = [each.derivation for each in pairs], [each.words for each in pairs]
    lexicon = TermTable.of(derivations, texts, recipe.vocabulary or 0)
    plan = Plan(
        recipe.additive, recipe.embedding, recipe.noise, recipe.dropout, recipe.epochs,
        recipe.learning_rate, recipe.seed,
    )  # fmt: skip
    families, bits = sorted({each.family for each in files if each.pairs}), list[float]()
    for weights in epochs(lexicon, derivations, texts, plan, progress):
        draft = Bimodal(lexicon, weights, recipe.additive, families)
        bits.append(
            float(np.mean([draft.bits(p.derivation, draft.queries([p.words])) for p in dev]))
        )
        if bits[-1] == min(bits):
            model = draft
    notes = [
        f"trained on {counted(len(pairs), 'pair')}; kept epoch {np.argmin(bits) + 1} of "
        f"{len(bits)}, with {min(bits):.2f} bits a production on {len(dev)} held-out pairs"
    ]
    fitted = []
    for task in ("search", "describe"):
        mrr = _weight(model, held, task == "search", progress)
        best = _WEIGHTS[mrr == mrr.max()]
        fitted.append(float(best[0] and best[len(best) // 2]))
        notes.append(
            f"{task}: held-out MRR is {mrr[0]:.3f} without it, and {mrr.max():.3f} with it"
            + ("" if fitted[-1] else ", so it will change nothing")
        )
    return replace(model, for_search=fitted[0], for_describe=fitted[1]), notes
