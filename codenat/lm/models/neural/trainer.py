"""The training loop."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from codenat.arrays import Array
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.lm.models.neural.checkpoints import Checkpoint, TrainingState
from codenat.lm.models.neural.feed import Feed, TrainingStep
from codenat.lm.models.neural.hardware import Hardware
from codenat.lm.models.neural.lexicon import Lexicon
from codenat.lm.models.neural.model import Neural
from codenat.lm.models.neural.net import Net, Shape, shrink
from codenat.lm.models.protocol import SpelledText, probabilities

_BLOCK_STEPS = 100
"""After this many steps every state starts afresh, so that a checkpoint need hold none."""
_CHECKPOINT_SECONDS = 30
_WARM_UP_SHARE = 0.02
_DECAY_SHARE = 0.6
_WEIGHT_DECAY = 0.1


@dataclass(frozen=True)
class Schedule:
    """How long and how fast a network is trained."""

    epochs: int
    patience: int
    learning_rate: float
    auto_size: float
    seed: int


class Trainer:
    """Trains by AdamW. The rate warms up, stays level, and falls to zero over the last epochs."""

    def __init__(
        self, shape: Shape, lexicon: Lexicon, feed: Feed, schedule: Schedule, hardware: Hardware
    ) -> None:
        self._feed, self._schedule, self._hardware = feed, schedule, hardware
        torch.manual_seed(schedule.seed)
        self._net = net = Net(shape, lexicon).to(hardware.device)
        matrices, biases = ([p for p in net.parameters() if p.dim() == n] for n in (2, 1))
        groups: list[dict[str, Any]] = [{"params": matrices}, {"params": biases, "weight_decay": 0}]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)
        self._scaler = torch.GradScaler(
            hardware.device.type, enabled=hardware.half == torch.float16
        )
        self.training_state, self._best = TrainingState(), dict[str, Array]()

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go on from the checkpoint, if its file exists."""
        self.training_state, self._best = checkpoint.restore(self._net, self._optimiser)

    def run(
        self,
        dev: Sequence[SpelledText],
        shares: int,
        checkpoint: Checkpoint | None,
        progress: Progress,
    ) -> Net:
        """Train until done, and return the network of the epoch that did best on `dev`."""
        training_state, feed, epochs = self.training_state, self._feed, self._schedule.epochs
        saved_at = time.monotonic()
        while not self._is_done():
            epoch, done = divmod(training_state.step, feed.steps)
            stage = f"Epoch {epoch + 1} of {epochs}"
            if training_state.dev:
                stage += f", dev perplexity {math.exp(training_state.dev[-1]):,.1f}"
            steps = islice(
                feed.epoch(np.random.default_rng([self._schedule.seed, epoch])), done, None
            )
            while block := list(islice(steps, _BLOCK_STEPS)):
                state, losses = self._start_block(), []
                for step in block:
                    progress(stage, training_state.step % feed.steps, feed.steps)
                    loss, state = self._learn(step, state)
                    losses.append(loss)
                self._check_losses(torch.stack(losses))
                if ends_epoch := training_state.step % feed.steps == 0:
                    self._evaluate(dev, shares)
                is_due = ends_epoch or time.monotonic() > saved_at + _CHECKPOINT_SECONDS
                if checkpoint and is_due and not self._hardware.rank:
                    checkpoint.save(training_state, self._net, self._optimiser, self._best)
                    saved_at = time.monotonic()
        return Net.of(self._net.shape, self._net.lexicon, self._best)

    def _is_done(self) -> bool:
        dev, schedule = self.training_state.dev, self._schedule
        return bool(dev) and (
            len(dev) == schedule.epochs or len(dev) - 1 - int(np.argmin(dev)) >= schedule.patience
        )

    def _start_block(self) -> Tensor:
        """Seed the random numbers by the step, and return a fresh state for this process's rows."""
        hardware = self._hardware
        seeds = np.random.SeedSequence(
            [self._schedule.seed, self.training_state.step, hardware.rank]
        )
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        rows = range(hardware.rank, self._feed.batch, hardware.processes)
        return self._net.body.start(len(rows)).to(hardware.device)

    def _learn(self, step: TrainingStep, state: Tensor) -> tuple[Tensor, Tensor]:
        """Take one step, and return its loss and the next state.

        Each process takes some of the batch's documents, and the gradients are summed.
        """
        net, hardware, schedule = self._net, self._hardware, self._schedule
        columns = slice(hardware.rank, None, hardware.processes)
        targets = step.targets[:, columns].ravel()
        real = np.flatnonzero(targets >= 0)
        rows, tokens, at, goes_on = (
            torch.tensor(array, device=hardware.device)
            for array in (step.rows[:, columns], targets[real], real, step.goes_on[columns, None])
        )
        self._optimiser.zero_grad(set_to_none=not hardware.processes > 1)
        loss = torch.zeros((), device=hardware.device)
        if len(real):
            with torch.autocast(hardware.device.type, hardware.half, hardware.half is not None):
                state = state * goes_on
                if net.encoder:
                    state = state + net.encoder(step.sources[columns]) * ~goes_on
                context, state = net(rows, state)
                loss = net.output.loss(net.embedding, context.flatten(0, 1)[at], tokens)
            loss = loss / int(np.count_nonzero(step.targets >= 0))
            self._scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
        else:
            self._scaler.scale(loss)  # A scaler cannot unscale before it has scaled once.
        if hardware.processes > 1:
            for weight in net.parameters():
                gradient = torch.zeros_like(weight) if weight.grad is None else weight.grad
                weight.grad = hardware.total(gradient)

        self.training_state.step += 1
        share = self.training_state.step / (self._feed.steps * schedule.epochs + 1)
        rate = schedule.learning_rate * min(share / _WARM_UP_SHARE, 1, (1 - share) / _DECAY_SHARE)
        for group in self._optimiser.param_groups:
            group["lr"] = rate
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        if schedule.auto_size:
            shrink(net, rate * schedule.auto_size)
        return loss.detach(), state.detach()

    def _check_losses(self, losses: Tensor) -> None:
        """Raise if the run has diverged: it does far worse than before it had learned."""
        losses = self._hardware.total(losses)
        if math.isinf(self.training_state.first_loss):
            self.training_state.first_loss = float(losses[0])
        if not losses.mean() < 3 * self.training_state.first_loss + 10:
            raise self._diverged()

    def _diverged(self) -> Error:
        rate = self._schedule.learning_rate
        return Error(
            f"training diverged in epoch {len(self.training_state.dev) + 1}: "
            f"give a --learning-rate below {rate:g}"
        )

    def _evaluate(self, dev: Sequence[SpelledText], shares: int) -> None:
        """Record the epoch's loss on the dev data, and keep its weights if they are the best."""
        hardware, arrays = self._hardware, self._net.arrays()
        model = Neural(Net.of(self._net.shape, self._net.lexicon, arrays), shares)
        texts = dev[hardware.rank :: hardware.processes]
        nats = -sum(
            np.log(probabilities(model, text)[text.predicted].clip(1e-38)).sum() for text in texts
        )
        total = hardware.total(torch.tensor(float(nats), device=hardware.device))
        if not total.isfinite():
            raise self._diverged()
        self.training_state.dev.append(float(total) / sum(len(text.predicted) for text in dev))
        if self.training_state.dev[-1] == min(self.training_state.dev):
            self._best = arrays
