"""A `Mention` is a word in a string or a resource, with what is known of the text around it."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

from codenat.detect.evidence import Clause
from codenat.detect.thresholds import Proof
from codenat.references import regions
from codenat.references.changes.versions import Versions
from codenat.references.results import BrokenReference
from codenat.semantics.changes.stale_uses import RemovedDefinition, is_guarded
from codenat.semantics.modules import Module
from codenat.sources.code import Span
from codenat.sources.resources import Purpose
from codenat.syntax.stream import Kind, Role

Words = dict[str, Collection[str]]
"""The texts to search for. Each may come with others, one of which a file must have as well."""

LIKELY, POSSIBLE = 1.5, 0.0
"""The suspicion of a mention that surely means what was removed, and of one that may."""
_NEAR = 200  # Characters on either side of a word, in which its name or its paragraph is sought.
_MOST_IN_FILE = 200  # Places where one word is looked at.
_LETTER = re.compile(r"\w")
_OF_THE_PAST = re.compile(
    r"(?i)deprecat|formerly|previously|no longer|renamed|removed|replaced|used to|legacy|obsolete"
    r"|versionchanged|prior to"
)
_PROSE = re.compile(r"(?:[A-Za-z][a-z]*,? ){3}[a-z]+")


class Setting(Enum):
    """The kind of text that a word stands in."""

    STRING = auto()  # Of code.
    CODE = auto()  # It is a token of its own there, which the resolver looks after.
    CONFIGURATION = auto()  # Data or a script.
    TEMPLATE = auto()
    DOCS = auto()  # A code span or a block of code.
    LINK = auto()  # In docs.
    TEXT = auto()  # The prose of docs, or the markup of a template.
    COMMENT = auto()


class Certainty(IntEnum):
    """How sure it is that a mention means what was removed."""

    POSSIBLE = 0
    LIKELY = 1
    SURE = 2  # It can mean nothing else, so it may be repaired unasked.


class _Spans:
    """Some spans of a text, which may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts, self._ends = list[int](), list[int]()
        for start, end in sorted(spans):
            self._starts.append(start)
            self._ends.append(max([end, *self._ends[-1:]]))

    def __contains__(self, offset: int) -> bool:
        before = bisect_right(self._starts, offset)
        return before > 0 and offset < self._ends[before - 1]


class SearchedFile:
    """A file in which some of the removed words stand."""

    def __init__(self, versions: Versions, path: str, text: str) -> None:
        self.versions, self.path, self.text = versions, path, text
        self.resource = versions.files.snapshot.resources.get(path)

    @cached_property
    def module(self) -> Module | None:
        """The file's code, if it has any."""
        return self.versions.files.module(self.path)

    @cached_property
    def _uncommented(self) -> str:
        return regions.without_comments(self.text, self.resource) if self.resource else self.text

    @cached_property
    def _code(self) -> _Spans:
        is_docs = self.resource and self.resource.purpose is Purpose.DOCS
        return _Spans((regions.code_in_docs if is_docs else regions.template_tags)(self.text))

    @cached_property
    def _links(self) -> _Spans:
        return _Spans(regions.links_in_docs(self.text))

    def token_at(self, offset: int) -> int | None:
        """Return the token of code that covers an offset."""
        if not self.module:
            return None
        token = int(self.module.stream.end.searchsorted(offset, "right"))
        is_inside = token < len(self.module.stream) and self.module.stream.start[token] <= offset
        return token if is_inside else None

    def setting_at(self, offset: int) -> Setting:
        """Return the kind of text at an offset."""
        is_markup = self.resource and self.resource.name == "Blade"
        if self.module and (token := self.token_at(offset)) is not None and not is_markup:
            stream = self.module.stream
            is_string = stream.kind[token] == Kind.STRING and stream.role[token] != Role.IMPORT
            return Setting.STRING if is_string else Setting.CODE
        if not self.resource or self._uncommented[offset] != self.text[offset]:
            return Setting.COMMENT
        match self.resource.purpose:
            case Purpose.TEMPLATE:
                is_read = offset in self._code or offset in self._links
                return Setting.TEMPLATE if is_read else Setting.TEXT
            case Purpose.DOCS if offset in self._links:
                return Setting.LINK
            case Purpose.DOCS:
                return Setting.DOCS if offset in self._code else Setting.TEXT
        return Setting.CONFIGURATION

    def mentions(self, word: str) -> Iterator["Mention"]:
        """Yield the first places where a word stands whole, outside comments."""
        text, start = self.text, -1
        for _ in range(_MOST_IN_FILE):
            if (start := text.find(word, start + 1)) < 0:
                return
            end = start + len(word)
            is_whole = not _LETTER.search(text[start - 1 : start] + text[end : end + 1])
            if is_whole and (setting := self.setting_at(start)) is not Setting.COMMENT:
                yield Mention(self, start, end, setting)

    def has_gained(self, name: str) -> bool:
        """Whether the change writes a name into this file more often than it stood there."""
        is_touched = self.path in self.versions.touched
        return is_touched and self.text.count(name) > self.versions.old_text(self.path).count(name)


class Mention(NamedTuple):
    """A span of a file that may mean something which was removed."""

    file: SearchedFile
    start: int
    end: int
    setting: Setting

    @property
    def text(self) -> str:
        """What stands there."""
        return self.file.text[self.start : self.end]

    @property
    def before(self) -> str:
        """Some of the text before it."""
        return self.file.text[max(self.start - _NEAR, 0) : self.start]

    @property
    def line_before(self) -> str:
        """The part of `before` that is on its line."""
        return self.before.rpartition("\n")[2]

    @property
    def line(self) -> str:
        """The line that it stands on or, of a long one, the part near it."""
        first, last = regions.line_around(self.file.text, self.start)
        return self.file.text[max(first, self.start - _NEAR) : min(last, self.end + _NEAR)]

    @property
    def is_in_docs(self) -> bool:
        """Whether it stands in a page of docs."""
        return bool(self.file.resource and self.file.resource.purpose is Purpose.DOCS)

    @property
    def is_in_prose(self) -> bool:
        """Whether it stands in a sentence, such as a message or a description."""
        return bool(_PROSE.search(self.line))

    def widened(self, characters: str) -> "Mention":
        """Return it with all that adjoins it of some characters, given as in a regex's class."""
        run = re.compile(f"[{characters}]*")
        left = run.match(self.before[::-1])
        right = run.match(self.file.text, self.end, self.end + _NEAR)
        assert left and right
        return self._replace(start=self.start - left.end(), end=right.end())

    def is_meant(self) -> bool:
        """Whether the author knows that the name is gone, or speaks of the past."""
        if (file := self.file).has_gained(self.text):
            return True
        if file.module and (token := file.token_at(self.start)) is not None:
            return is_guarded(file.module, token)
        if not self.is_in_docs or self.setting is Setting.LINK:
            return False
        before = self.before.rpartition("\n\n")[2]
        after = file.text[self.end : self.end + _NEAR].partition("\n\n")[0]
        return regions.is_dated(self.line) or bool(_OF_THE_PAST.search(f"{before} {after}"))

    def stale(self, loss: "Loss", certainty: Certainty) -> BrokenReference:
        """Report it, given how sure it is that it means what was removed."""
        doubt = "" if certainty is Certainty.SURE else "it may mean something else of that name"
        is_likely = certainty >= Certainty.LIKELY and not self.is_in_docs
        return BrokenReference(
            self.file.path,
            self.start,
            self.end,
            "stale",
            loss.name,
            f"`{loss.name}` no longer exists",
            [loss.cause],
            Proof.RULE if is_likely else Proof.MENTION,
            LIKELY if is_likely else POSSIBLE,
            loss.successor,
            loss.doubt or doubt,
        )


class Loss(NamedTuple):
    """What a change did to the thing that a mention means."""

    name: str
    cause: Clause
    successor: str | None = None  # What the mention should say now.
    doubt: str = ""  # Why that may not be so.


def loss_of(removed: RemovedDefinition) -> Loss:
    """Say what became of a definition."""
    old, _, successor, is_renamed = removed
    name = old.name.lstrip("$")
    if not successor or (successor.role == Role.IMPORT and not is_renamed):
        return Loss(name, Clause("the change removes it from {}", [old.module.path]))
    cause = Clause("the change renames `{}`", [name]).at(successor.module.path, successor.line)
    meant, is_sure = successor.name.lstrip("$"), is_renamed and successor.role != Role.IMPORT
    doubt = "" if is_sure else f"`{meant}` may be a replacement, and not only a new name"
    return Loss(name, cause, meant, doubt)


class Removals(Protocol):
    """The things of one sort that a change takes away."""

    @property
    def words(self) -> Words:
        """What to search the project for."""

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterable[BrokenReference]:
        """Yield those of all the mentions of one word that are stale."""
