"""The pieces from which detectors say why, in a way that a person can check in five seconds."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from codenat.detect.analyses.usages import Usages
from codenat.semantics.modules import Module
from codenat.sources.places import Place
from codenat.syntax.layout import is_layout
from codenat.syntax.stream import Kind, Stream
from codenat.wording import counted

# Tokens to the left and to the right of an edit, the most telling context first.
_WINDOWS = (
    (3, 2), (2, 2), (3, 1), (2, 1), (1, 2), (3, 0), (0, 3), (2, 0), (0, 2), (1, 1), (1, 0), (0, 1)
)  # fmt: skip
_WINDOWS_OF_INSERTION = ((1, 4), (1, 3), (1, 2), (1, 1))
_MOST_SHOWN = 12  # Tokens.


class Clause(NamedTuple):
    text: str
    place: Place | None = None  # Its line is the stream's. The text names it by that number.

    def moved(self, to: Place) -> "Clause":
        """Name another line in the place's stead."""
        if not self.place or to == self.place:
            return self
        line = str(to).removeprefix(f"{to.path}:")
        named = rf"(?s)(.*(?:{re.escape(to.path)}:|\bline )){self.place.line}\b"
        return Clause(re.sub(named, lambda match: match[1] + line, self.text), to)


def at(text: str, path: str, line: int) -> Clause:
    """End a clause with a place. One in a dependency is named, but is no part of the project."""
    if posixpath.isabs(path):
        return Clause(f"{text} in the installed {'/'.join(path.split('/')[-2:])}:{line}")
    return Clause(f"{text} at {path}:{line}", Place(path, line))


def saying(*clauses: Clause) -> Callable[["Evidence"], Iterable[Clause]]:
    """For evidence that needs no search."""
    return partial(_said, clauses)


def _said(clauses: Sequence[Clause], _: "Evidence") -> Sequence[Clause]:
    return clauses


def shown(stream: Stream, tokens: range) -> str:
    """Quote some tokens, spaced roughly as code is."""
    words = [stream.spelling(n) for n in tokens[:_MOST_SHOWN] if stream.kind[n] != Kind.LAYOUT]
    return f"`{_joined(words)}{' …' * (len(tokens) > _MOST_SHOWN)}`"


class Evidence(Usages):
    @property
    def module(self) -> Module:
        """The file, as `semantics` sees it."""
        module = self._files.module(self.path)
        assert module
        return module

    def here(self, token: int) -> Place:
        return Place(self.path, int(self.stream.line[token]))

    def usage(self, spellings: Sequence[str], near: int) -> Clause:
        place = self.place(spellings, near)
        example = f", e.g. {place.path}:{place.line}" if place else ""
        words = _joined([each for each in spellings if not is_layout(each)])
        return Clause(f"`{words}` appears {counted(self.count(spellings), 'time')}{example}", place)

    def in_context(self, span: range, meant: Sequence[str], is_replaced: bool) -> Clause | None:
        """Find tokens around an edit that stand elsewhere with it, and seldom without."""
        stream, best = self.stream, None
        for left, right in _WINDOWS if is_replaced else _WINDOWS_OF_INSERTION:
            if left <= span.start and span.stop + right <= len(stream):
                words = list(map(stream.spelling, range(span.start - left, span.stop + right)))
                edited = [*words[:left], *meant, *words[left + len(span) :]]
                ours, theirs = self.count(words) - 1, self.count(edited)
                if theirs > 2 * ours and (best is None or (best[0] < 3 and theirs > best[0])):
                    best = theirs, ours, edited
        if not best:
            return None
        _, ours, edited = best
        usage = self.usage(edited, span.start)
        rival = f"with {shown(stream, span)}" if is_replaced else "as it is here"
        times = counted(ours, "other time") if ours else "never"
        return usage._replace(text=f"{usage.text}, and {times} {rival}")


def _joined(spellings: Sequence[str]) -> str:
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
