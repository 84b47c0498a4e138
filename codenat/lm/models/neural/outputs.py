"""Output layers: from (n, width) contexts to the predicted tokens.

Each is built from the tokens' counts. A score is a log probability, but for the normaliser.
"""

import heapq
import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from codenat.arrays import Floats
from codenat.lm.models.neural.embedding import Embedding

_NOISE_POWER = 0.75  # Below 1, so that rare tokens are pushed down often enough.


class Output(nn.Module):
    """An output layer. Unless it `is_normalised`, its scores still need a softmax."""

    is_normalised = True

    def score(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        """Return the score of one token for each context."""
        raise NotImplementedError

    def scores(self, embedding: Embedding, context: Tensor) -> Tensor:
        """Return the (n, predicted tokens) scores of all tokens."""
        raise NotImplementedError

    def loss(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        """Return what training minimises, summed over the contexts."""
        return self.exact_loss(embedding, context, tokens)

    def exact_loss(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        """Return the negative log-likelihood of the tokens."""
        if self.is_normalised:
            return -self.score(embedding, context, tokens).sum()
        return functional.cross_entropy(self.scores(embedding, context), tokens, reduction="sum")


def _log_shares(counts: Floats) -> Tensor:
    """Return the logarithms of the relative frequencies.

    Biases start here, so that an untrained network is a normalised unigram model.
    """
    return torch.tensor(np.log(counts / counts.sum()), dtype=torch.float32)


class Softmax(Output):
    """A full softmax, whose output vectors are those of the input (Press and Wolf, 2017)."""

    is_normalised = False

    def __init__(self, counts: Floats, width: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(_log_shares(counts))

    def score(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        return (context * embedding.of(tokens)).sum(1) + self.bias.index_select(0, tokens)

    def scores(self, embedding: Embedding, context: Tensor) -> Tensor:
        return functional.linear(context, embedding.of_all(), self.bias)


class NoiseContrastive(Softmax):
    """A softmax that is trained to tell the true token from `samples` noise tokens.

    The whole batch shares the noise. With p = exp(score), and so a normaliser of 1, a token is true
    with posterior p / (p + k q).
    """

    noise: Tensor

    def __init__(self, counts: Floats, width: int, samples: int) -> None:
        super().__init__(counts, width)
        self._samples = samples
        self.register_buffer("noise", _log_shares(counts**_NOISE_POWER), persistent=False)

    def loss(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        log_kq = self.noise + math.log(self._samples)
        noise = torch.multinomial(self.noise.exp(), self._samples, replacement=True)
        drawn, times = torch.unique(noise, return_counts=True)
        true = self.score(embedding, context, tokens) - log_kq[tokens]
        offset = self.bias.index_select(0, drawn) - log_kq[drawn]
        false = functional.linear(context, embedding.of(drawn), offset).float()
        return functional.softplus(-true).sum() + functional.softplus(false).sum(0).mul(times).sum()


class Classes(Output):
    """A softmax in two steps: P(class) P(token | class).

    Tokens are binned by the square root of their frequency, so the commonest have small classes
    (Mikolov et al., 2011).
    """

    order: Tensor  # The tokens, class by class.
    class_of: Tensor
    place: Tensor  # Of each token in its class.

    def __init__(self, counts: Floats, width: int) -> None:
        super().__init__()
        order = np.argsort(-counts, kind="stable")
        mass = np.cumsum(np.sqrt(counts[order]))
        bins = (np.append(0, mass[:-1]) / mass[-1] * math.isqrt(len(counts) // 4 + 4)).astype(int)
        _, first, number, sizes = np.unique(bins, True, True, True)
        rank, totals = np.argsort(order), np.bincount(number, counts[order])
        self._sizes: list[int] = sizes.tolist()
        buffers = {"order": order, "class_of": number[rank], "place": rank - first[number[rank]]}
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values), persistent=False)
        self.bias = nn.Parameter(_log_shares(counts[order]))
        self.class_weight = nn.Parameter(torch.zeros(len(sizes), width))
        self.class_bias = nn.Parameter(_log_shares(totals.astype(float)))

    def _of_classes(self, context: Tensor) -> Tensor:
        return functional.linear(context, self.class_weight, self.class_bias).float().log_softmax(1)

    def score(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        classes = self.class_of[tokens]
        rows, sizes = (
            classes.argsort(stable=True),
            classes.bincount(minlength=len(self._sizes)).tolist(),
        )
        groups = zip(
            context.index_select(0, rows).split_with_sizes(sizes),
            self.place[tokens[rows]].split_with_sizes(sizes),
            embedding.of(self.order).split_with_sizes(self._sizes),
            self.bias.split_with_sizes(self._sizes),
            strict=True,
        )
        within = [
            functional.cross_entropy(functional.linear(part, *layer), place, reduction="none")
            for part, place, *layer in groups
            if len(part)
        ]
        between = self._of_classes(context).gather(1, classes[:, None])[:, 0]
        return between - torch.cat(within).index_select(0, rows.argsort())

    def scores(self, embedding: Embedding, context: Tensor) -> Tensor:
        logits = functional.linear(context, embedding.of_all(), self.bias[self.order.argsort()])
        classes = self.class_of.expand_as(logits)
        blank = logits.new_zeros(len(logits), len(self._sizes))
        logits -= blank.scatter_reduce(1, classes, logits, "amax", include_self=False).gather(
            1, classes
        )
        totals = blank.scatter_add(1, classes, logits.exp())
        return logits + (self._of_classes(context) - totals.log()).gather(1, classes)


class HierarchicalSoftmax(Output):
    """A binary decision at each node of a Huffman tree (Morin and Bengio, 2005).

    Branch 2n leaves node n to the left, and 2n + 1 to the right.
    """

    paths: Tensor  # (tokens, depth) branches, padded with one past the last.

    def __init__(self, counts: Floats, width: int) -> None:
        super().__init__()
        nodes = len(counts) - 1
        heap = sorted(zip(counts.tolist(), range(len(counts)), strict=True))
        # By token, then by node: the branch that leads to it.
        into = np.full(2 * nodes + 2, 2 * nodes)
        odds = []
        for node in range(nodes):
            (left, one), (right, other) = heapq.heappop(heap), heapq.heappop(heap)
            into[[one, other]] = 2 * node, 2 * node + 1
            odds.append(math.log(left / right))
            heapq.heappush(heap, (left + right, len(counts) + node))
        steps = [into[: len(counts)]]
        while (above := into[len(counts) + steps[-1] // 2]).min() < 2 * nodes:
            steps.append(above)
        self.register_buffer("paths", torch.tensor(np.column_stack(steps)), persistent=False)
        self.weight = nn.Parameter(torch.zeros(nodes, width))
        self.bias = nn.Parameter(torch.tensor(odds))

    def score(self, embedding: Embedding, context: Tensor, tokens: Tensor) -> Tensor:
        paths = self.paths[tokens]
        row, depth = torch.nonzero(paths < 2 * len(self.bias), as_tuple=True)
        node, sign = paths[row, depth] // 2, 1 - 2 * (paths[row, depth] % 2)
        logit = (context.index_select(0, row) * self.weight.index_select(0, node)).sum(1)
        steps = functional.logsigmoid(sign * (logit + self.bias.index_select(0, node)))
        return steps.new_zeros(len(tokens)).index_add(0, row, steps)

    def scores(self, embedding: Embedding, context: Tensor) -> Tensor:
        logit = torch.addmm(self.bias[:, None], self.weight, context.T)
        left = functional.logsigmoid(logit)
        branches = functional.pad(torch.stack((left, left - logit), 1).flatten(0, 1), (0, 0, 0, 1))
        return functional.embedding_bag(self.paths, branches, mode="sum").T
