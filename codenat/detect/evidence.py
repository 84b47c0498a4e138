"""The evidence for a candidate, as plain data. `messages.py` puts it into words.

A piece of evidence is one of three records. A `Clause` is complete. The other two ask for a search
of the repository, which is slow, and so is done only for the candidates that become findings.
Evidence should be something that a person can check in five seconds.
"""

import posixpath
from dataclasses import dataclass, field, replace
from typing import Any

from codenat.detect.results import place_from_json, place_to_json
from codenat.sources.places import Place


@dataclass(frozen=True)
class Clause:
    """A part of a message: a template, its values, and the place that it points to.

    Each `{}` in the template takes a value. `{place}` becomes "shop.py:12", and `{line}` becomes
    "line 12". Code always goes among the values, since it may hold braces of its own.
    """

    template: str
    values: list[str] = field(default_factory=list)
    place: Place | None = None  # Its line is the stream's, which in a notebook is not the file's.

    def at(self, path: str, line: int) -> "Clause":
        """Return this clause, ending in a place.

        One in a dependency is named, but not pointed to, as it is no part of the project.
        """
        if posixpath.isabs(path):
            values = [*self.values, "/".join(path.split("/")[-2:]), str(line)]
            return Clause(self.template + " in the installed {}:{}", values)
        return replace(self, template=self.template + " at {place}", place=Place(path, line))

    def text(self) -> str:
        """Return the template, filled in."""
        if not self.place:
            return self.template.format(*self.values)
        line = str(self.place).removeprefix(f"{self.place.path}:")
        return self.template.format(*self.values, place=self.place, line=f"line {line}")


@dataclass(frozen=True)
class WordUsage:
    """A request to say how common a word is: "`total` appears 4 times, e.g. shop.py:12"."""

    word: str
    token: int  # The example is the nearest to this token of the file, and not the token itself.


@dataclass(frozen=True)
class EditUsage:
    """A request to say that the tokens around an edit usually stand with it, and not without.

    It becomes "`i < count` appears 9 times, e.g. shop.py:12, and never with `<=`".
    """

    span: range  # The tokens that the edit takes out,
    meant: list[str]  # and those that it puts in.
    is_replacement: bool  # If not, it only inserts or deletes.
    otherwise: Clause | WordUsage | None = None  # What is said if the repository has no such run.


Evidence = Clause | WordUsage | EditUsage


def verbatim(text: str) -> Clause:
    """Return a clause that says a finished text, such as a candidate's claim."""
    return Clause("{}", [text])


def evidence_to_json(evidence: Evidence) -> list[Any]:
    """Return a piece of evidence as a list, whose first item says which of the three it is."""
    match evidence:
        case Clause(template, values, place):
            return ["clause", template, values, place and place_to_json(place)]
        case WordUsage(word, token):
            return ["word", word, int(token)]
        case EditUsage(span, meant, is_replacement, otherwise):
            fallback = otherwise and evidence_to_json(otherwise)
            return ["edit", span.start, span.stop, meant, is_replacement, fallback]


def evidence_from_json(stored: list[Any]) -> Evidence:
    """Undo `evidence_to_json`."""
    match stored:
        case ["clause", template, values, place]:
            return Clause(template, values, place and place_from_json(place))
        case ["word", word, token]:
            return WordUsage(word, token)
        case ["edit", start, stop, meant, is_replacement, fallback]:
            otherwise = evidence_from_json(fallback) if fallback else None
            assert not isinstance(otherwise, EditUsage)
            return EditUsage(range(start, stop), meant, is_replacement, otherwise)
    raise ValueError(f"not a piece of evidence: {stored!r}")
