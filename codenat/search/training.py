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
"""The weights that are tried for the model, beside the default ranking's score."""


def train_bimodal(
    files: Sequence[PairedFile], recipe: Recipe, progress: Progress
) -> tuple[Bimodal, list[str]]:
    """Train a model on most of the files, and fit its weights on the rest.

    Return it, with notes for the user on how well it does.
    """
    total = len(pairs_of(files))
    kept, held = hold_out(files, min(total * _HELD_SHARE, _MOST_HELD), recipe.seed)
    if total < _FEWEST_PAIRS or not held or not pairs_of(kept):
        raise Error(
            f"the corpus has {counted(total, 'documented snippet')}: a bimodal model needs "
            f"{_FEWEST_PAIRS} or more, spread over several files"
        )
    pairs, held_pairs = pairs_of(kept), pairs_of(held)[:_MOST_HELD]
    derivations, texts = [pair.derivation for pair in pairs], [pair.words for pair in pairs]
    lexicon = TermTable.of(derivations, texts, recipe.vocabulary or 0)
    plan = Plan(
        recipe.additive, recipe.embedding, recipe.noise, recipe.dropout, recipe.epochs,
        recipe.learning_rate, recipe.seed,
    )  # fmt: skip
    families, bits = sorted({file.family for file in files if file.pairs}), list[float]()
    for weights in epochs(lexicon, derivations, texts, plan, progress):
        latest = Bimodal(lexicon, weights, recipe.additive, families)
        bits.append(_mean_bits(latest, held_pairs))
        if bits[-1] == min(bits):
            model = latest
    notes = [
        f"trained on {counted(len(pairs), 'pair')}; kept epoch {np.argmin(bits) + 1} of "
        f"{len(bits)}, with {min(bits):.2f} bits a production on {len(held_pairs)} held-out pairs"
    ]
    weight = {}
    for task in ("search", "describe"):
        mrr = _mrr_by_weight(model, held, task == "search", progress)
        best = _WEIGHTS[mrr == mrr.max()]
        weight[task] = 0.0 if best[0] == 0 else float(best[len(best) // 2])
        notes.append(
            f"{task}: held-out MRR is {mrr[0]:.3f} without it, and {mrr.max():.3f} with it"
            + ("" if weight[task] else ", so it will change nothing")
        )
    return replace(model, for_search=weight["search"], for_describe=weight["describe"]), notes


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
    """Return the pairs of all the files, in their order."""
    return [pair for file in files for pair in file.pairs]


def mean_reciprocal_rank(scores: Floats, answers: Ints) -> float:
    """Return the MRR of (questions, candidates) scores, given the column of each right answer.

    An answer that ties takes the middle place, and one of -1 counts as not found.
    """
    right = scores[np.arange(len(scores)), answers, None]
    rank = (scores > right).sum(1) + ((scores == right).sum(1) + 1) / 2
    return float(np.mean((answers >= 0) / rank))


def _mean_bits(model: Bimodal, pairs: Sequence[SummaryPair]) -> float:
    """Return the bits that a production takes, given the code's own summary."""
    bits = [model.bits(pair.derivation, model.queries([pair.words])) for pair in pairs]
    return float(np.mean(bits))


def _mrr_by_weight(
    model: Bimodal, held: Sequence[PairedFile], is_search: bool, progress: Progress
) -> Floats:
    """Return the held-out MRR for each of `_WEIGHTS`. The default ranking picks the candidates."""
    trial, pairs = RankingTrial(held), pairs_of(held)[:_MOST_HELD]
    rank = trial.search if is_search else trial.describe
    queries = model.queries([pair.words for pair in pairs])
    default = np.array([[scored.score for scored in rank(pair, pairs)] for pair in pairs])
    # These are (questions, candidates), and hold the numbers of pairs.
    chosen = np.argsort(-default, 1, kind="stable")[:, :RERANKED]
    asked = np.broadcast_to(np.arange(len(pairs))[:, None], chosen.shape)
    code, text = (chosen, asked) if is_search else (asked, chosen)
    gains = np.zeros(chosen.shape)
    for done, number in enumerate(np.unique(code), 1):
        gains[code == number] = model.gains(pairs[number].derivation, queries[text[code == number]])
        progress("Fitting its weight", done, len(pairs))
    is_right = chosen == asked
    answers = np.where(is_right.any(1), is_right.argmax(1), -1)
    scores = np.take_along_axis(default, chosen, 1)
    return np.array([mean_reciprocal_rank(scores + weight * gains, answers) for weight in _WEIGHTS])
