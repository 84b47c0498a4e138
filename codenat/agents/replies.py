"""What the tools answer. An agent pays for each word, so the lists are cut short."""

from dataclasses import dataclass

from codenat.detect.results import Edit


@dataclass(frozen=True)
class Slip:
    """A finding. Its message holds the evidence."""

    place: str
    kind: str
    confidence: str
    code: str
    message: str
    repair: list[Edit]


@dataclass(frozen=True)
class CheckReply:
    """The findings, the surest first."""

    summary: str
    findings: list[Slip]
    warnings: list[str]


@dataclass(frozen=True)
class HunkToRead:
    """Some changed lines of one function, and those of them to read first."""

    place: str
    function: str
    share_of_risk: float
    read_first: list[str]


@dataclass(frozen=True)
class ReviewReply(CheckReply):
    """The findings of a change, and its hunks in the order in which to read them."""

    hunks: list[HunkToRead]


@dataclass(frozen=True)
class Match:
    """A function or a class that fits a query."""

    place: str
    name: str
    summary: str


@dataclass(frozen=True)
class SearchReply:
    """The matches, the best first."""

    matches: list[Match]
    warnings: list[str]


@dataclass(frozen=True)
class Listing:
    """The members, parameters or keys of one thing that a name stands for."""

    about: str
    place: str  # Empty for what has no one definition, or none that can be read.
    names: list[str]
    more: int  # The names that are not listed.
    is_complete: bool  # Whether any other name is sure not to exist.


@dataclass(frozen=True)
class MembersReply:
    """A listing for each thing that a name may stand for."""

    listings: list[Listing]
