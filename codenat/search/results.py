"""What search and describe return. The public fields are those of the JSON."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Hit:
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
    hits: list[Hit]
    warnings: list[str]
    _terms: set[str] = field(default_factory=set)  # To highlight.


@dataclass(frozen=True, slots=True)
class Description:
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
    descriptions: list[Description]
    warnings: list[str]
    words: list[str] = field(default_factory=list)
