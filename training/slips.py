"""The slips that people make, how often each is made, and how they are put into clean text."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from codenat.detect.analyses.context import DetectorContext

# Each kind's share of all slips: where nothing checks names, and where a compiler does.
SHARES = {
    "typo": (0.12, 0.015),
    "stale": (0.09, 0.005),
    "key": (0.02, 0.015),
    "variable": (0.14, 0.19),
    "sibling": (0.13, 0.2),
    "copy": (0.11, 0.15),
    "operator": (0.07, 0.09),
    "literal": (0.025, 0.025),
    "negation": (0.02, 0.02),
    "swap": (0.04, 0.04),
    "unrelated": (0.1, 0.11),
    "import": (0.01, 0.004),
    "override": (0.01, 0.002),
    "repeat": (0.04, 0.05),
    "unused": (0.04, 0.05),
    "logic": (0.01, 0.014),
    "omission": (0.025, 0.02),
}
KINDS = [*SHARES, "real"]
REPEATED = 0.15
"""How often a misremembered name is misremembered again close by."""


class Slip(NamedTuple):
    kind: str
    position: int
    stop: int  # The tokens from `position` up to here are replaced
    text: str  # by this.
    answer: str  # The spelling that repairs it, or for a swap how far apart the arguments are.


Option = tuple[str, np.ndarray, np.ndarray, Callable[[int], tuple[int, int, str, str]]]
"""A kind, its possible positions, their weights, and what makes the slip at one of them."""


class Injector:
    def __init__(self, context: DetectorContext, texts: list[str], rng: random.Random) -> None:
        self.context, self.code, self.texts, self.rng = context, context.code, texts, rng
        self.spelling = context.code.spelling
        self.picker = np.random.default_rng(rng.getrandbits(32))

    def source(self, first: int, stop: int) -> str:
        start, end = span(self.context, first, stop)
        return self.texts[self.code.document[first]][start:end]

    def copied(self, kind: str, at: np.ndarray, other: np.ndarray, weight=1.0) -> Option:
        """One token takes the spelling of another."""

        def make(row: int) -> tuple[int, int, str, str]:
            return (
                at[row],
                at[row] + 1,
                self.source(other[row], other[row] + 1),
                self.spelling(at[row]),
            )

        return kind, at, weight * (self.code.word[at] != self.code.word[other]), make


def draw(
    context: DetectorContext, options: Iterable[Option], rate: float, rng: random.Random
) -> Iterator[Slip]:
    """`rate` is in slips a line. The options of one kind share its part equally."""
    code, options = context.code, list(options)
    picker, kinds = np.random.default_rng(rng.getrandbits(32)), [each[0] for each in options]
    _, first = np.unique(code.line, return_index=True)
    lines = np.bincount(context.compiled[code.document[first]], minlength=2)
    for kind, positions, weight, make in options:
        for compiled in (0, 1):
            share = weight * 1.0 * (context.compiled[code.document[positions]] == compiled)
            due = SHARES[kind][compiled] * lines[compiled] * rate / kinds.count(kind)
            if count := min(picker.poisson(due), np.count_nonzero(share)):
                for row in picker.choice(len(share), count, False, share / share.sum()):
                    yield (slip := Slip(kind, *make(row)))
                    if kind in ("typo", "stale") and rng.random() < REPEATED:
                        yield from _repeats(context, slip)


def _repeats(context: DetectorContext, slip: Slip) -> Iterator[Slip]:
    code, at = context.code, slip.position
    later = np.arange(at + 1, code.around(np.array([at]), 150)[0])
    is_same = (code.word[later] == code.word[at]) & (code.role[later] == code.role[at])
    for again in later[is_same][:2]:
        yield slip._replace(position=again, stop=again + 1)


def span(context: DetectorContext, first: int, stop: int) -> tuple[int, int]:
    """Return the offsets in their file of some tokens of the batch."""
    document = context.code.document[first]
    stream, offset = context.code.streams[document], context.code.starts[document] + 1
    return int(stream.start[first - offset]), int(stream.end[stop - 1 - offset])


def apply(
    context: DetectorContext, texts: list[str], slips: list[Slip]
) -> list[tuple[str, dict[int, Slip]]]:
    """Return each file's new text, and its slips by their new offset. Slips keep a line apart."""
    pieces: list[list[str]] = [[] for _ in texts]
    placed: list[dict[int, Slip]] = [{} for _ in texts]
    done, growth, last_line = [0] * len(texts), [0] * len(texts), -2
    for slip in sorted(slips, key=lambda slip: slip.position):
        document = context.code.document[slip.position]
        start, end = span(context, slip.position, slip.stop)
        if context.code.line[slip.position] > last_line + 1 and slip.text not in (
            "",
            texts[document][start:end],
        ):
            pieces[document] += (texts[document][done[document] : start], slip.text)
            placed[document][start + growth[document]] = slip
            done[document], last_line = end, context.code.line[slip.stop - 1]
            growth[document] += len(slip.text) - (end - start)
    return [("".join([*pieces[n], text[done[n] :]]), placed[n]) for n, text in enumerate(texts)]
