"""A trained network as a language model."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from codenat.arrays import Floats, Hashes, Ints, under_prefix
from codenat.errors import Error
from codenat.lm.models.neural.lexicon import Lexicon, Subwords
from codenat.lm.models.neural.net import Net, Shape
from codenat.lm.models.protocol import Layout, SpelledText
from codenat.lm.models.vocabulary import Vocabulary

_READ_STEPS = 1024
_CELLS = 2_000_000  # Of one table of contexts by tokens.
DYNAMIC_STEPS = 32
_LEAST_LOG = -80.0  # Keeps a probability from rounding to zero.


@dataclass(frozen=True, eq=False)
class Neural:
    """A network as a `TokenModel`.

    With a `dynamic` rate it goes on learning from each document as it reads, and then forgets it
    (Mikolov et al., 2010). Unless `normalised`, it takes the normaliser for 1.
    """

    net: Net
    shares: int
    dynamic: float = 0.0
    normalised: bool = True

    def __post_init__(self) -> None:
        self.net.embedding.freeze()

    @property
    def vocabulary(self) -> Vocabulary:
        return self.net.lexicon.vocabulary

    def read(self, text: SpelledText) -> "NeuralPredictions":
        return NeuralPredictions(self.net, text, self.dynamic, self.normalised)

    def layout(self) -> Layout:
        lexicon = self.net.lexicon
        arrays = {f"net.{name}": array for name, array in self.net.arrays().items()}
        arrays["counts"] = lexicon.counts
        if lexicon.subwords:
            arrays["subwords"] = lexicon.subwords.stored
        if lexicon.sources is not None:
            arrays["sources"] = lexicon.sources
        facts = {"shape": asdict(self.net.shape), "shares": self.shares, "dynamic": self.dynamic}
        return Layout(facts, arrays)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        facts, arrays, _ = layout
        subwords = Subwords(arrays["subwords"]) if "subwords" in arrays else None
        lexicon = Lexicon(vocabulary, arrays["counts"], subwords, arrays.get("sources"))
        net = Net.of(Shape(**facts["shape"]), lexicon, under_prefix("net.", arrays))
        return cls(net, facts["shares"], facts["dynamic"])


class _Contexts(NamedTuple):
    """The contexts of a span of positions, and the network as it is when it predicts them."""

    at: slice
    context: Tensor
    net: Net

    def score(self, tokens: Ints) -> Tensor:
        return self.net.output.score(
            self.net.embedding, self.context, torch.tensor(tokens[self.at])
        )

    def scores(self, rows: slice | Ints) -> Tensor:
        return self.net.output.scores(self.net.embedding, self.context[rows])

    def normaliser_and_peak(self) -> Tensor:
        """Return (2, positions): the log normaliser, and the highest score."""
        step, parts = _CELLS // len(self.net.lexicon.counts) + 1, []
        for first in range(0, len(self.context), step):
            scores = self.scores(slice(first, first + step))
            peak = scores.amax(1)
            total = scores.sub_(peak[:, None]).clamp_(min=_LEAST_LOG).exp_().sum(1)
            parts.append(torch.stack((total.log() + peak, peak)))
        return torch.cat(parts, 1)


class NeuralPredictions:
    """A network's `Predictions`. A dynamic one learns anew for each question that is asked."""

    def __init__(
        self, net: Net, text: SpelledText, dynamic: float = 0, normalised: bool = True
    ) -> None:
        self._net, self._text, self._dynamic = net, text, dynamic
        self._needs_normaliser = normalised and not net.output.is_normalised
        self._token = net.lexicon.vocabulary.number(text.vocabulary)[text.token]
        self._rows = torch.tensor(net.lexicon.rows(text.vocabulary, text.words)[text.token, None])
        self._fixed = None if dynamic else [self._read()]
        self._cursor: tuple[_Contexts, Iterator[_Contexts]] | None = None
        self.known: Ints = np.full(len(text), net.lexicon.unknown)
        self._actual, self._log_rest, *self._normaliser_and_peak = self._measure(
            [self._token, self.known], self._needs_normaliser
        )

    def _spans(self, steps: int) -> Iterator[list[slice]]:
        """Yield each document's inputs in pieces. They predict the positions one further on."""
        for first, stop in pairwise(self._text.starts.tolist()):
            yield [slice(n, min(n + steps, stop - 1)) for n in range(first, stop - 1, steps)]

    @torch.no_grad()
    def _read(self) -> _Contexts:
        """Work out the context of every position, with the network as it was trained."""
        context = torch.zeros(len(self._text), self._net.shape.width)
        for spans, source in zip(self._spans(_READ_STEPS), self._text.sources, strict=True):
            state = self._net.start(source)
            for span in spans:
                output, state = self._net(self._rows[span], state)
                context[span.start + 1 : span.stop + 1] = output[:, 0]
        return _Contexts(slice(0, len(context)), context, self._net)

    def _learn(self) -> Iterator[_Contexts]:
        """Yield each span's contexts, and then learn from it. Use them before taking the next."""
        trained = self._net.arrays()
        net = Net.of(self._net.shape, self._net.lexicon, trained)
        for spans, source in zip(self._spans(DYNAMIC_STEPS), self._text.sources, strict=True):
            state = net.load(trained).start(source)
            for span in spans:
                with torch.enable_grad():
                    context, state = net(self._rows[span], state.detach())
                    at, context = slice(span.start + 1, span.stop + 1), context[:, 0]
                yield _Contexts(at, context.detach(), net)
                with torch.enable_grad():
                    tokens = torch.tensor(self._token[at])
                    loss = net.output.exact_loss(net.embedding, context, tokens) / DYNAMIC_STEPS
                    weights = list(net.parameters())
                    gradients = torch.autograd.grad(loss, weights, materialize_grads=True)
                if not loss.isfinite():
                    raise Error("dynamic evaluation diverged: give it a lower rate")
                step = self._dynamic / max(float(torch.nn.utils.get_total_norm(gradients)), 1)
                for weight, gradient in zip(weights, gradients, strict=True):
                    weight.data.sub_(gradient, alpha=step)

    def _all_contexts(self) -> Iterator[_Contexts]:
        return iter(self._fixed or self._learn())

    @torch.no_grad()
    def _measure(self, choices: list[Ints], with_normaliser: bool) -> Floats:
        """Return a row of scores for each choice and, if asked, normaliser and peak."""
        scores = torch.zeros(len(choices) + 2 * with_normaliser, len(self._text))
        for contexts in self._all_contexts():
            rows = [contexts.score(tokens) for tokens in choices]
            scores[:, contexts.at] = torch.vstack(
                [*rows, contexts.normaliser_and_peak()] if with_normaliser else rows
            )
        return scores.numpy()

    @property
    def log_normaliser(self) -> Floats | None:
        """What NCE trains towards zero. None for the other output layers."""
        return (
            self._normaliser_and_peak[0]
            if self._normaliser_and_peak and self._net.shape.output == "nce"
            else None
        )

    def _probability(self, score: Floats) -> Floats:
        logarithm = score - self._normaliser_and_peak[0] if self._needs_normaliser else score
        probability: Floats = np.exp(logarithm.clip(_LEAST_LOG, 0))
        return probability

    @cached_property
    def rest(self) -> Floats:
        return self._probability(self._log_rest)

    @cached_property
    def features(self) -> Floats:
        normaliser, peak = self._normaliser_and_peak or self._measure([], with_normaliser=True)
        best = np.exp(peak - normaliser).clip(max=1)
        return np.array([best, np.log(1.001 - best) / 4, np.log(self.rest + 1e-6) / 4], np.float32)

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        lexicon = self._net.lexicon
        token = self._token if tokens is None else lexicon.vocabulary.number(tokens)
        score = self._actual if tokens is None else self._measure([token], with_normaliser=False)[0]
        return np.where(token < lexicon.unknown, self._probability(score), share)

    @torch.no_grad()
    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        lexicon = self._net.lexicon
        table = np.zeros((len(positions), len(lexicon.counts)), np.float32)
        rows = np.argsort(positions, kind="stable")
        while len(rows):
            contexts = self._seek(int(positions[rows[0]]))
            within, rows = np.split(rows, [positions[rows].searchsorted(contexts.at.stop)])
            scores = contexts.scores(positions[within] - contexts.at.start)
            table[within] = scores.log_softmax(1).clamp_(min=_LEAST_LOG).exp_().numpy()
        table[:, lexicon.unknown] = share
        return table.take(lexicon.vocabulary.number(tokens), axis=1)

    def _seek(self, position: int) -> _Contexts:
        """Return the contexts that hold a position.

        Dynamic evaluation runs only forwards, so it is resumed where it was left.
        """
        if not self._cursor or position < self._cursor[0].at.start:
            later = self._all_contexts()
            self._cursor = next(later), later
        while self._cursor[0].at.stop <= position:
            self._cursor = next(self._cursor[1]), self._cursor[1]
        return self._cursor[0]
