"""Train the bimodal model by noise-contrastive estimation, with a smoothed PCFG as the noise."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from codenat.arrays import Floats, Hashes, Ints
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.lm.models.bimodal import ANCESTORS, TOKENS, Derivation, TermTable, joined
from codenat.lm.models.neural.hardware import hardware

_BATCH, _FEWEST_STEPS = 1024, 40  # Productions; and steps in an epoch, for a small corpus.
_MOST_WORDS = 20
_PSEUDOCOUNT = 1.0
_NO_WORDS = 0.1  # The share of productions that are predicted without their text.
_DECAY = 0.1


class Plan(NamedTuple):
    """The options of a bimodal model's training."""

    is_additive: bool
    width: int
    noise: int
    dropout: float
    epochs: int
    rate: float
    seed: int


class ProductionTable:
    """The probability of each production given its parent alone."""

    def __init__(self, parents: Hashes, rows: Ints) -> None:
        self._group = np.unique(parents, return_inverse=True)[1]
        counts = np.bincount(rows, minlength=len(parents)) + _PSEUDOCOUNT
        self.probability = counts / np.bincount(self._group, counts)[self._group]
        self._below = np.cumsum(self.probability)  # Parent n has the span from n to n + 1.

    def sample(self, rows: Ints, count: int, rng: np.random.Generator) -> Ints:
        """Draw, for each row, `count` productions that have the same parent."""
        points = self._group[rows, None] + rng.uniform(1e-9, 1 - 1e-9, (len(rows), count))
        return self._below.searchsorted(points)


def _initial(lexicon: TermTable, grammar: ProductionTable, plan: Plan) -> dict[str, Tensor]:
    """Return untrained weights, whose biases are those of the grammar alone."""
    weights = {
        "outputs": torch.randn(len(lexicon.parents), plan.width) * 0.1,
        "bias": torch.tensor(np.log(grammar.probability), dtype=torch.float32),
        "features": torch.randn(len(lexicon.features) + 1, plan.width) * 0.1
        + (0 if plan.is_additive else 0.1),
        "places": torch.full((TOKENS + ANCESTORS, plan.width), 0.3),
        "scale": torch.full((plan.width,), 6.0),
    }
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _scores(
    weights: dict[str, Tensor], features: Ints, texts: Ints, drawn: Ints, plan: Plan
) -> Tensor:
    """Return (productions, drawn) scores. Each array has a row for each production.

    The texts are padded with -1.
    """
    context, words, rows = map(torch.from_numpy, (features, texts, drawn))
    is_read = (words >= 0) & (torch.rand(len(words), 1) > _NO_WORDS)
    share = is_read / is_read.sum(1, keepdim=True).clamp(min=1)
    query = functional.embedding_bag(
        words.clamp(min=0), weights["outputs"], mode="sum", per_sample_weights=share
    )
    vector = (functional.embedding(context, weights["features"]) * weights["places"]).sum(1)
    both = joined(vector, query * weights["scale"], plan.is_additive)
    both = functional.dropout(both, plan.dropout)
    outputs = functional.embedding(rows, weights["outputs"])
    return (outputs * both[:, None]).sum(2) + weights["bias"].gather(0, rows.flatten()).view_as(
        rows
    )


def epochs(
    lexicon: TermTable,
    derivations: Sequence[Derivation],
    texts: Sequence[Hashes],
    plan: Plan,
    progress: Progress,
) -> Iterator[dict[str, Floats]]:
    """Train on pairs of derivations and texts, and yield the weights after each epoch."""
    rows = np.concatenate(
        [lexicon.rows(derivation.parent, derivation.children) for derivation in derivations]
    )
    context = np.concatenate(
        [lexicon.feature_rows(derivation.context).astype(np.int32) for derivation in derivations]
    )
    pair = np.repeat(np.arange(len(texts)), [len(derivation.parent) for derivation in derivations])
    words = np.full((len(texts), _MOST_WORDS), -1)
    for padded, text in zip(words, texts, strict=True):
        known = lexicon.word_rows(text)[:_MOST_WORDS]
        padded[: len(known)] = known
    grammar, rng = ProductionTable(lexicon.parents, rows), np.random.default_rng(plan.seed)
    log_noise = torch.tensor(np.log(plan.noise * grammar.probability), dtype=torch.float32)
    sign = torch.tensor([1.0] + [-1.0] * plan.noise)
    steps = min(max(len(rows) // _BATCH, _FEWEST_STEPS), len(rows))
    with hardware("cpu"):
        torch.manual_seed(plan.seed)
        weights = _initial(lexicon, grammar, plan)
        decayed = [weights["outputs"], weights["features"]]
        others = [weights[name] for name in ("bias", "places", "scale")]
        groups: list[dict[str, Any]] = [
            {"params": decayed, "weight_decay": _DECAY},
            {"params": others},
        ]
        optimiser = torch.optim.AdamW(groups, plan.rate, weight_decay=0, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, plan.epochs * steps)
        for epoch in range(plan.epochs):
            for step, batch in enumerate(np.array_split(rng.permutation(len(rows)), steps)):
                drawn = np.column_stack([rows[batch], grammar.sample(rows[batch], plan.noise, rng)])
                odds = _scores(weights, context[batch], words[pair[batch]], drawn, plan)
                odds = odds - log_noise[drawn]
                loss = -functional.logsigmoid(odds * sign).sum(1).mean()
                if not loss.item() < 1e3 * plan.noise:
                    raise Error("training diverged: give a lower --learning-rate")
                optimiser.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                schedule.step()
                progress("Training", epoch * steps + step + 1, plan.epochs * steps)
            yield {name: weight.detach().numpy().copy() for name, weight in weights.items()}
