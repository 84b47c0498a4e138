"""Say why a repair is suggested, in a way that a person can check in five seconds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes
from codenat.counts.stats import RepositoryStats
from codenat.detect.judge import Repair
from codenat.detect.results import Place
from codenat.syntax.corpus import Corpus
from codenat.syntax.stream import Kind, Role, Stream, token_id
from codenat.wording import counted

# Tokens to the left and to the right of the edit, the most telling context first.
_WINDOWS = (
    (3, 2),
    (2, 2),
    (3, 1),
    (2, 1),
    (1, 2),
    (3, 0),
    (0, 3),
    (2, 0),
    (0, 2),
    (1, 1),
    (1, 0),
    (0, 1),
)
_MOST_CLAUSES = 2
_MOST_SEARCHED = 2000  # Files. An example is not worth holding up a commit for long.


class Clause(NamedTuple):
    text: str
    place: Place | None = None


class Witness:
    """Gives evidence about the repairs of one file."""

    def __init__(self, corpus: Corpus, stats: RepositoryStats, path: str, stream: Stream) -> None:
        self._corpus = corpus
        self._stats = stats
        self._path = path
        self._stream = stream
        self._ids = stream.ids

    def clauses(self, repair: Repair) -> list[Clause]:
        tell = {"swap": self._of_swap, "negation": self._of_negation}.get(
            repair.kind, self._of_replacement
        )
        return [clause for clause, _ in zip(tell(repair), range(_MOST_CLAUSES), strict=False)]

    def _of_replacement(self, repair: Repair) -> Iterator[Clause]:
        stream, token, clues = self._stream, repair.token, repair.clues
        found, meant = f"`{stream.spelling(token)}`", f"`{repair.word}`"
        word = np.array([token_id(repair.word)], np.uint64)
        if repair.kind == "copy" and repair.clone is not None and repair.renamed is not None:
            old, new = (
                stream.spelling(n) for n in (repair.renamed + repair.clone - token, repair.renamed)
            )
            clone = self._here(repair.clone)
            yield Clause(
                f"this looks like a copy of line {clone.line} in which `{old}` became `{new}`",
                clone,
            )
            yield Clause(f"{'this ' * (old == stream.spelling(token))}{found} stayed as it was")
            return
        if strange := self._strangeness(repair):
            yield self._usage(word, meant, token)
            yield Clause(f"{found} {strange}")
            return

        told = False
        if repair.definition is not None and "meant_unread" in clues:
            place = self._here(repair.definition)
            yield Clause(f"{meant} is defined on line {place.line} and never used", place)
            told = True
        if "meant_as_declared" in clues and "found_as_declared" not in clues:
            yield Clause(f"the function that is called names this parameter {meant}")
            told = True
        if "meant_echo_function_name" in clues and "found_echo_function_name" not in clues:
            yield Clause(f"the enclosing function's name goes with {meant}")
            told = True
        if (
            clues & {"meant_echo_on_line", "meant_echo_string"}
            and "found_echo_on_line" not in clues
        ):
            yield Clause(f"the rest of the line goes with {meant}")
            told = True
        if any(
            {f"found_on_line_{side}", f"found_same_thing_{side}"} <= clues
            for side in ("before", "after")
        ):
            yield Clause(f"{found} stands twice on this line")
        if context := self._in_context(token, token + 1, word, repair.word, found):
            yield context
        elif repair.clone is not None:
            clone = self._here(repair.clone)
            yield Clause(f"line {clone.line} has the same shape, with {meant}", clone)
        elif not told:
            yield self._usage(word, meant, token)

    def _strangeness(self, repair: Repair) -> str | None:
        role, clues = self._stream.role[repair.token], repair.clues
        is_alone = not clues & {"found_rest_0_0", "found_file_0_0"}
        if role in (Role.USE, Role.TYPE, Role.ASSIGNED) and not clues & {
            "found_bound",
            "found_free_prior",
        }:
            if "found_defined_count" not in clues:
                return "is defined nowhere" if is_alone else "is not defined here"
            if not clues & {"compiled", "implicit_receiver", "wildcard"}:
                return "is not defined here"
        if (
            role == Role.MEMBER
            and "meant_defined_count" in clues
            and not clues & {"found_defined_count", "found_key_count", "found_member_prior"}
        ):
            return "is defined nowhere"
        return "appears nowhere else" if is_alone else None

    def _of_swap(self, repair: Repair) -> Iterator[Clause]:
        stream, clues = self._stream, repair.clues
        callee = stream.spelling(repair.token)
        one, other = (f"`{stream.spelling(head)}`" for head in repair.heads)
        if clues & {"one_there_like_declared", "other_there_like_declared"}:
            callee_id = self._ids[repair.token]
            place, found, token = self._search(
                lambda s: (s.ids == callee_id) & (s.role >= Role.FUNCTION) & (s.role <= Role.CLASS)
            )
            if place:
                names = [found.spelling(n) for n in _parameters(found, token)]
                declared = f"({', '.join(names)})" if names else "them the other way round"
                yield Clause(f"`{callee}` declares {declared} at {place.path}:{place.line}", place)
            else:
                yield Clause(f"`{callee}` declares them the other way round")
            return
        name, index = (
            (one, repair.index[1])
            if clues & {"one_there_passed", "one_there_passed_prior"}
            else (other, repair.index[0])
        )
        whose = (
            "other calls"
            if clues & {"one_there_passed", "other_there_passed"}
            else "other projects' calls"
        )
        yield Clause(f"{whose} of `{callee}` pass {name} as argument {index + 1}")

    def _of_negation(self, repair: Repair) -> Iterator[Clause]:
        word = np.array([token_id(repair.word)] if repair.word else [], np.uint64)
        stop = repair.token + (not repair.word)
        yield self._in_context(repair.token, stop, word, repair.word, "") or Clause(
            "conditions like this one usually go the other way"
        )

    def _in_context(
        self, first: int, stop: int, word: Hashes, spelling: str, found: str
    ) -> Clause | None:
        """Find tokens around the edit that stand elsewhere with the word, and seldom without."""
        stream, ids, best = self._stream, self._ids, None
        for left, right in _WINDOWS if found else ((1, 4), (1, 3), (1, 2), (1, 1)):
            if left <= first and stop + right <= len(ids):
                edited = np.concatenate((ids[first - left : first], word, ids[stop : stop + right]))
                ours, theirs = (
                    self._count(ids[first - left : stop + right]) - 1,
                    self._count(edited),
                )
                if theirs > 2 * ours and (best is None or (best[0] < 3 and theirs > best[0])):
                    best = (
                        theirs,
                        ours,
                        edited,
                        range(first - left, first),
                        range(stop, stop + right),
                    )
        if not best:
            return None
        _, ours, edited, before, after = best
        shown = _joined(
            [*(_shown(stream, n) for n in before), spelling, *(_shown(stream, n) for n in after)]
        )
        usage = self._usage(edited, f"`{shown}`", first)
        rival = f"with {found}" if found else "as it is here"
        return usage._replace(
            text=f"{usage.text}, and {counted(ours, 'other time') if ours else 'never'} {rival}"
        )

    def _count(self, gram: Hashes) -> int:
        return int(self._stats.counts.of(gram[:6, None])[-1, 0])

    def _usage(self, gram: Hashes, shown: str, near: int) -> Clause:
        def starts(stream: Stream) -> Bools:
            ids = stream.ids
            marks: Bools = np.all([np.roll(ids, -n) == each for n, each in enumerate(gram)], axis=0)
            return marks

        place, _, _ = self._search(starts, near)
        example = f", e.g. {place.path}:{place.line}" if place else ""
        return Clause(f"{shown} appears {counted(self._count(gram), 'time')}{example}", place)

    def _search(
        self, marks: Callable[[Stream], Bools], near: int = 0
    ) -> tuple[Place | None, Stream, int]:
        """Look in this file, the closer the better, and then in the files closest by path."""
        if len(tokens := np.flatnonzero(marks(self._stream))):
            elsewhere = self._stream.line[tokens] != self._stream.line[near]
            token = int(tokens[np.lexsort((np.abs(tokens - near), ~elsewhere))[0]])
            return self._here(token), self._stream, token
        folders = self._path.split("/")

        def distance(path: str) -> list[bool]:
            return [one != other for one, other in zip_longest(path.split("/"), folders)]

        for path in sorted(self._stats.lengths, key=distance)[:_MOST_SEARCHED]:
            for stream in self._corpus.load([path])[0].values():
                if len(tokens := np.flatnonzero(marks(stream))):
                    return Place(path, int(stream.line[tokens[0]])), stream, int(tokens[0])
        return None, self._stream, 0

    def _here(self, token: int) -> Place:
        return Place(self._path, int(self._stream.line[token]))


def _parameters(stream: Stream, name: int) -> list[int]:
    if stream.role[name] == Role.CLASS:
        return []
    own = (stream.role == Role.PARAMETER) & (stream.scope == stream.scope[name])
    return [token for token in np.flatnonzero(own).tolist() if token > name]


def _shown(stream: Stream, token: int) -> str:
    return "" if stream.kind[token] == Kind.LAYOUT else stream.spelling(token)


def _joined(spellings: Sequence[str]) -> str:
    """Space tokens roughly as code does."""
    text = ""
    for spelling in filter(None, spellings):
        calls = spelling in ("(", "[") and (text[-1:].isalnum() or text[-1:] in "_)]")
        tight = (
            calls
            or spelling in (".", ",", ")", "]", ";", ":", "->", "::")
            or text.endswith((".", "(", "[", "!", "->", "::"))
        )
        text += spelling if tight or not text else f" {spelling}"
    return text
