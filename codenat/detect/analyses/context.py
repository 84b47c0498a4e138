"""All that a detector may look at: a batch of files, their counts, and what their names mean."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, combine, distinct
from codenat.detect.analyses.resolutions import Resolutions, Status
from codenat.ngram.batch import Batch
from codenat.ngram.facts import Fact, Prior
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.changes.stale_uses import StaleUse
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.exclusions import is_test
from codenat.sources.languages import FOLDER
from codenat.sources.places import Place
from codenat.syntax.stream import LONG_NUMBER, LONG_STRING, Role, token_id
from codenat.syntax.structure import AnalysedBatch

_Shared = TypeVar("_Shared")
_BASE = 0x9E3779B97F4A7C15  # Odd, so that it has an inverse.


class Confusions(NamedTuple):
    """The words and symbols that are easily mistaken for each other, mostly in pairs."""

    operators: list[list[str]]
    literals: list[list[str]]
    opposites: list[list[str]]
    axes: list[list[str]]


@cache
def confusions() -> Confusions:
    """Return the table of grammars/confusions.toml."""
    return Confusions(**tomllib.loads((FOLDER / "confusions.toml").read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class DetectorContext:
    """A batch of files, with all that is known about them and their repository.

    `batch`, `code` and `modules` hold the same files. A *position* indexes the tokens of the whole
    batch, in `batch` as in `code`, and a *token* those of one file.
    """

    batch: Batch
    code: AnalysedBatch
    modules: Sequence[Module]
    bits: Floats  # (2, positions): forwards and backwards, under the repository's own model.
    wanted: Bools  # By position: where slips are looked for.
    stats: RepositoryStats  # The counts of the whole repository,
    prior: Prior  # and those of other people's code.
    model: SemanticModel
    stale: Sequence[StaleUse] = ()  # What the change that is checked has left behind.
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def shared(self, make: Callable[["DetectorContext"], _Shared]) -> _Shared:
        """Work something out once for all the detectors that need it."""
        if make not in self._shared:
            self._shared[make] = make(self)
        result: _Shared = self._shared[make]
        return result

    def release(self) -> None:
        """Forget what is shared. It refers back here, and so would keep the arrays alive."""
        self._shared.clear()

    @cached_property
    def names(self) -> Resolutions:
        """What each name refers to."""
        return Resolutions(self.code, self.modules, self.model)

    @cached_property
    def compiled(self) -> Bools:
        """By document: whether a compiler checks its language."""
        return np.array([module.language.compiled for module in self.modules])

    @cached_property
    def in_test(self) -> Bools:
        """By position: whether it is in a test file."""
        marks: Bools = np.array([is_test(module.path) for module in self.modules])[
            self.code.document
        ]
        return marks

    @cached_property
    def in_condition(self) -> Bools:
        """By position: whether it is in the condition of an `if` or its kin."""
        return self.code.inside(self.code.conditions.first, self.code.conditions.stop)

    @cached_property
    def replaceable(self) -> Bools:
        """By position: whether it is wanted, and not in an import, which need only resolve."""
        imports = np.zeros(self.code.line[-1] + 1, bool)
        imports[self.code.line[self.code.role == Role.IMPORT]] = True
        return self.wanted & ~imports[self.code.line]

    @cached_property
    def may_fail(self) -> Bools:
        """By position: whether a missing name is expected or caught, as in `assertRaises`."""
        code = self.code
        spans = [
            stream.may_fail + start + 1
            for stream, start in zip(code.streams, code.starts, strict=False)
        ]
        return code.inside(*np.concatenate(spans).T)

    @cached_property
    def surprisal(self) -> Floats:
        """By position: the mean of its bits in both directions."""
        mean: Floats = self.bits.mean(axis=0)
        return mean

    @cached_property
    def string_words(self) -> tuple[Ints, Ints]:
        """The subwords inside long strings: their lines, ascending, and their ids."""
        code = self.code
        tokens = [
            start + 1 + stream.string_words[:, 0]
            for start, stream in zip(code.starts, code.streams, strict=False)
        ]
        subwords = np.concatenate([stream.string_words[:, 1] for stream in code.streams])
        return code.line[np.concatenate(tokens)], subwords.astype(np.int64)

    @cached_property
    def unresolved(self) -> dict[str, Bools]:
        """By position: the uses of names that nothing in sight defines, for four sorts of name."""
        code, bare, status = self.code, self.code.words.bare, self.names.status
        undefined = (self.stats.count(Fact.DEFINED.of(bare)) == 0)[code.word]
        no_builtin, no_member = (
            (self.prior.count(fact.of(bare)) == 0)[code.word] for fact in (Fact.FREE, Fact.MEMBER)
        )
        is_lost = (status == Status.UNKNOWN) | (status == Status.ABSENT)
        member = code.has_role(Role.MEMBER) & undefined & is_lost
        return {
            "unbound": code.has_role(Role.USE) & is_lost & no_builtin,
            "inherited": member & np.roll(code.spelled(*code.semantics.receivers), 2),
            "foreign": member & no_member & (self.stats.frequency(code.words.ids) <= 1)[code.word],
            "absent": (status == Status.ABSENT) & ~self.may_fail,
        }

    @cached_property
    def unresolved_in_file(self) -> dict[str, Ints]:
        """By document: how many words are `unresolved`, for each sort.

        Distinct words are counted, so that one slip made twice is not taken for a habit.
        """
        code, counts = self.code, dict[str, Ints]()
        for name, marks in self.unresolved.items():
            keys = distinct(code.document[marks].astype(np.int64) * code.size + code.word[marks])
            counts[name] = np.bincount(keys // code.size, minlength=len(code.streams))
        return counts

    def other_unresolved(self, name: str, at: Ints) -> Ints:
        """Count the other `unresolved` words of one sort, in the file of each position."""
        return self.unresolved_in_file[name][self.code.document[at]] - self.unresolved[name][at]

    def locate(self, position: int) -> tuple[Module, int]:
        """Return the file of a position, and its token there."""
        document, token = self.code.locate(position)
        return self.modules[document], token

    def place_of(self, position: int) -> Place:
        """Return the path and the line of a position."""
        module, token = self.locate(position)
        return Place(module.path, int(module.stream.line[token]))

    def source_of(self, span: range) -> slice:
        """Return the part of their file's text that some positions cover."""
        module, first = self.locate(span.start)
        return slice(int(module.stream.start[first]), int(module.stream.end[first + len(span) - 1]))

    def line_around(self, position: int) -> slice:
        """Return the positions on the line of one."""
        line = self.code.line
        return slice(*line.searchsorted([line[position], line[position] + 1]).tolist())

    def function_at(self, positions: Ints | int) -> Ints:
        """Return the scope of the function around each position."""
        functions: Ints = self.code.function[self.code.scope[positions]]
        return functions

    def frequency(self, spelling: str) -> int:
        """Return how often a token stands in the repository."""
        return int(self.stats.frequency(np.array([token_id(spelling)], np.uint64))[0])

    def following(self, positions: Ints, offsets: Iterable[int]) -> Ints:
        """Return the words at some offsets from each position, shaped (offsets, positions).

        They may lie past a document's boundary, which no n-gram spans.
        """
        places: Ints = positions + np.array(list(offsets), int)[:, None]
        return self.code.word.take(places, mode="clip")

    @cached_property
    def _places(self) -> Ints:
        """Ascending: word * size + position, for each position."""
        size = self.code.size
        return np.sort(self.code.word * size + np.arange(size))

    def neighbours(self, positions: Ints, word: Ints) -> tuple[Ints, Ints]:
        """Return the nearest other token with each word before and after each position, or -1."""
        code, base = self.code, word * self.code.size
        at = self._places.searchsorted(base + positions)
        before = self._places[at - 1] - base
        after = self._places.take(at + (code.word[positions] == word), mode="clip") - base
        document = code.document[positions]
        return (
            np.where((before >= code.starts[document]) & (before < positions), before, -1),
            np.where((after < code.starts[document + 1]) & (after > positions), after, -1),
        )

    def count_within(self, word: Ints, first: Ints, stop: Ints) -> Ints:
        """Count the tokens with each word in each span of positions."""
        low, high = self._places.searchsorted(word * self.code.size + np.array([first, stop]))
        count: Ints = high - low
        return count

    @cached_property
    def _rolling(self) -> tuple[Hashes, Hashes]:
        """The running sums of a polynomial hash of the tokens, and the inverses of its powers."""
        code = self.code
        is_abstract = code.spelled(LONG_STRING, LONG_NUMBER)
        ids = np.where(is_abstract, combine(np.arange(code.size)), code.ids)
        powers, inverses = (
            np.cumprod(np.full(code.size + 1, factor, np.uint64), dtype=np.uint64)
            for factor in (_BASE, pow(_BASE, -1, 1 << 64))
        )
        return np.append(np.uint64(0), np.cumsum(ids * powers[:-1])), inverses

    def text_hash(self, first: Ints, stop: Ints) -> Hashes:
        """Return a hash of each span's tokens. A long literal is equal to nothing else."""
        sums, inverses = self._rolling
        hashes: Hashes = (sums[stop] - sums[first]) * inverses[first]
        return hashes

    def is_same_text(self, one: range, other: range) -> bool:
        """Whether two spans have the same `text_hash`."""
        hashes = self.text_hash(
            np.array([one.start, other.start]), np.array([one.stop, other.stop])
        )
        return bool(hashes[0] == hashes[1])
