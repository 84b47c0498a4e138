"""Teach a small encoder-decoder LSTM to count, and plot the cell that does it.

It reads n letters and writes some number of a's. Nothing tells it to count, but one cell comes to
step away from zero with each letter read, and back with each one written.

Needs torch and matplotlib.
"""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from torch import Tensor, nn

A, B, END = range(3)
UNITS = 4


class Task(NamedTuple):
    title: str
    letters: int  # How many kinds the input has.
    answer: Callable[[int], int]


TASKS = [
    Task("as many a's out as in", 1, lambda n: n),
    Task("as many out as a's or b's in", 2, lambda n: n),
    Task("5 log n out for n in", 1, lambda n: round(5 * math.log(n))),
]


class Counter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = nn.LSTM(3, UNITS), nn.LSTM(3, UNITS)
        self.stop = nn.Linear(UNITS, 1)
        for lstm in (self.encoder, self.decoder):
            lstm.bias_hh_l0.data[UNITS : 2 * UNITS] = 4  # Start with the forget gates open.

    def forward(self, letters: Tensor, lengths: Tensor, steps: int) -> Tensor:
        """Return (steps, inputs) log-odds of stopping after 0, 1, 2... a's."""
        packed = nn.utils.rnn.pack_padded_sequence(one_hot(letters), lengths, enforce_sorted=False)
        written = one_hot(decoder_input(steps))[:, None].expand(-1, len(lengths), -1)
        return self.stop(self.decoder(written, self.encoder(packed)[1])[0])[..., 0]

    def cells(self, letters: Tensor, written: int) -> Tensor:
        """Return (letters read and written, units)."""
        state, found = None, []
        for lstm, symbols in ((self.encoder, letters), (self.decoder, decoder_input(written + 1))):
            for symbol in one_hot(symbols):
                _, state = lstm(symbol[None], state)
                found.append(state[1][0])
        return torch.stack(found)


def one_hot(symbols: Tensor) -> Tensor:
    return torch.eye(3)[symbols]


def decoder_input(steps: int) -> Tensor:
    return torch.tensor([END] + [A] * (steps - 1))


def train(task: Task, longest: int, steps: int) -> tuple[Counter, float]:
    """Return the network, and the share of fresh inputs for which it stops at the right time."""
    net, lengths = Counter(), torch.arange(1, longest + 1)
    answers = torch.tensor([task.answer(n) for n in range(1, longest + 1)])
    written = torch.arange(int(answers.max()) + 1)[:, None]
    optimiser = torch.optim.Adam(net.parameters(), betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.08, steps)

    def odds() -> Tensor:
        return net(torch.randint(task.letters, (longest, longest)), lengths, len(written))

    for _ in range(steps):
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(
            odds(), (written == answers).float(), (written <= answers).float()
        ).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 0.1)
        optimiser.step()
        schedule.step()
    right = ((odds() > 0) == (written == answers)) | (written > answers)
    return net, float(right.all(0).float().mean())


@torch.no_grad()
def plot(axes: Axes, net: Counter, task: Task, longest: int) -> tuple[int, float]:
    """Return the cell that best follows the number of a's still owed, and its correlation."""
    sizes = [longest // 4, longest // 2, longest]
    runs = [net.cells(torch.randint(task.letters, (n,)), task.answer(n)) for n in sizes]
    owed = [
        count
        for n in sizes
        for count in (*map(task.answer, range(1, n + 1)), *range(task.answer(n), -1, -1))
    ]
    fits = torch.corrcoef(torch.vstack((torch.tensor(owed), torch.cat(runs).T)))[0, 1:].abs()
    unit = int(fits.argmax())
    for n, cells in zip(sizes, runs, strict=True):
        label = f"{n} in, {task.answer(n)} out"
        [curve] = axes.plot(range(1, len(cells) + 1), cells[:, unit], ".-", label=label)
        axes.plot(n, cells[n - 1, unit], "o", color=curve.get_color())
    axes.set(title=task.title, xlabel="step (the dot ends the input)", ylabel=f"cell {unit}")
    axes.legend()
    return unit, float(fits[unit])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longest", type=int, default=20, choices=range(4, 101), metavar="N")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--plot", type=Path, default=Path("counting.svg"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    figure = Figure((13, 4), layout="constrained")
    for axes, task in zip(figure.subplots(1, len(TASKS)), TASKS, strict=True):
        torch.manual_seed(0)
        net, right = train(task, args.longest, args.steps)
        unit, fit = plot(axes, net, task, args.longest)
        print(f"{task.title}: {right:.0%} right, cell {unit} follows the count at r = {fit:.2f}")
    figure.savefig(args.plot)


if __name__ == "__main__":
    main()
