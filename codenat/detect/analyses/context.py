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
    operators: list[list[str]]
    literals: list[list[str]]
    opposites: list[list[str]]
    axes: list[list[str]]


@cache
def confusions() -> Confusions:
    return Confusions(**tomllib.loads((FOLDER / "confusions.toml").read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class DetectorContext:
    """`batch`, `code` and `modules` hold the same files, and the first two agree in positions."""

    batch: Batch
    code: AnalysedBatch
    modules: Sequence[Module]
    bits: Floats  # (2, positions): under the repository's own model.
    wanted: Bools  # By position: where slips are looked for.
    stats: RepositoryStats
    prior: Prior
    model: SemanticModel
    stale: Sequence[StaleUse] = ()
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def shared(self, make: Callable[["DetectorContext"], _Shared]) -> _Shared:
        """Work something out once for all the detectors that need it."""
        if make not in self._shared:
            self._shared[make] = make(self)
        found: _Shared = self._shared[make]
        return found

    def release(self) -> None:
        """What is shared refers back here, which would keep the batch's arrays alive."""
        self._shared.clear()

    @cached_property
    def names(self) -> Resolutions:
        return Resolutions(self.code, self.modules, self.model)

    @cached_property
    def compiled(self) -> Bools:
        """By document."""
        return np.array([each.language.compiled for each in self.modules])

    @cached_property
    def in_test(self) -> Bools:
        marks: Bools = np.array([is_test(each.path) for each in self.modules])[self.code.document]
        return marks

    @cached_property
    def replaceable(self) -> Bools:
        """Where a token may be replaced. An import is judged by whether it resolves."""
        imports = np.zeros(self.code.line[-1] + 1, bool)
        imports[self.code.line[self.code.role == Role.IMPORT]] = True
        return self.wanted & ~imports[self.code.line]

    @cached_property
    def may_fail(self) -> Bools:
        """Where a missing name is expected or caught, as inside `assertRaises`."""
        code = self.code
        spans = [s.may_fail + at + 1 for s, at in zip(code.streams, code.starts, strict=False)]
        return code.inside(*np.concatenate(spans).T)

    @cached_property
    def surprisal(self) -> Floats:
        mean: Floats = self.bits.mean(axis=0)
        return mean

    @cached_property
    def string_words(self) -> tuple[Ints, Ints]:
        """The subwords inside long strings: their lines, ascending, and their ids."""
        code = self.code
        tokens = [
            start + 1 + each.string_words[:, 0]
            for start, each in zip(code.starts, code.streams, strict=False)
        ]
        subwords = np.concatenate([each.string_words[:, 1] for each in code.streams])
        return code.line[np.concatenate(tokens)], subwords.astype(np.int64)

    @cached_property
    def unresolved(self) -> dict[str, Bools]:
        """The uses of names that nothing in sight defines, by kind."""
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
        """Distinct words by document, so that one slip made twice is not taken for a habit."""
        code, found = self.code, dict[str, Ints]()
        for name, marks in self.unresolved.items():
            keys = distinct(code.document[marks].astype(np.int64) * code.size + code.word[marks])
            found[name] = np.bincount(keys // code.size, minlength=len(code.streams))
        return found

    def place_of(self, position: int) -> Place:
        """Return the file and the line of a position."""
        document, token = self.code.locate(position)
        return Place(self.modules[document].path, int(self.code.streams[document].line[token]))

    def frequency(self, spelling: str) -> int:
        """Return how often a token stands in the repository."""
        return int(self.stats.frequency(np.array([token_id(spelling)], np.uint64))[0])

    def other_unresolved(self, name: str, at: Ints) -> Ints:
        return self.unresolved_in_file[name][self.code.document[at]] - self.unresolved[name][at]

    def following(self, positions: Ints, offsets: Iterable[int]) -> Ints:
        """Return (offsets, positions) words. No n-gram reaches past a document's boundary."""
        places: Ints = positions + np.array(list(offsets), int)[:, None]
        return self.code.word.take(places, mode="clip")

    @cached_property
    def _places(self) -> Ints:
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
        low, high = self._places.searchsorted(word * self.code.size + np.array([first, stop]))
        count: Ints = high - low
        return count

    @cached_property
    def _rolling(self) -> tuple[Hashes, Hashes]:
        code = self.code
        is_abstract = code.spelled(LONG_STRING, LONG_NUMBER)
        ids = np.where(is_abstract, combine(np.arange(code.size)), code.ids)
        powers, inverses = (
            np.cumprod(np.full(code.size + 1, each, np.uint64), dtype=np.uint64)
            for each in (_BASE, pow(_BASE, -1, 1 << 64))
        )
        return np.append(np.uint64(0), np.cumsum(ids * powers[:-1])), inverses

    def text_hash(self, first: Ints, stop: Ints) -> Hashes:
        """Equal for spans with the same tokens. A long literal is equal to nothing else."""
        sums, inverses = self._rolling
        hashes: Hashes = (sums[stop] - sums[first]) * inverses[first]
        return hashes
