"""What search and describe return. The public fields are those of the JSON."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Hit:
    """A function, method or class that a search has found. Scores compare within one answer."""

    path: str
    line: int
    end_line: int
    name: str
    owner: str | None
    kind: str
    language: str
    summary: str | None
    score: float
    cell: int | None = None
    cell_line: int | None = None
    _lines: range = field(default=range(0), repr=False, compare=False)  # In `IndexedProject.text`.


@dataclass(frozen=True)
class Hits:
    """The answer to a search, the best hit first."""

    hits: list[Hit]
    warnings: list[str]
    _terms: set[str] = field(default_factory=set)  # To highlight.


@dataclass(frozen=True, slots=True)
class Description:
    """Another definition's summary, with that definition's place and the reason why it fits."""

    text: str
    path: str
    line: int
    name: str
    score: float
    cell: int | None = None
    cell_line: int | None = None
    owner: str | None = None
    relation: str = "alike"


@dataclass(frozen=True)
class Descriptions:
    """The descriptions that fit some code, the best first, and the words that set it apart."""

    descriptions: list[Description]
    warnings: list[str]
    words: list[str] = field(default_factory=list)
