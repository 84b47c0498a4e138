"""Try repairs on a copy of a file, which is lexed and resolved again.

A repair passes if its new tokens mean what was intended, and every other token what it did before.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Ints
from codenat.detect.results import Cause
from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, is_found
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.sources.code import Unreadable
from codenat.sources.documents import Document
from codenat.sources.embedded import notebook_code
from codenat.sources.places import Place
from codenat.sources.text import TextEdit
from codenat.syntax.jobs import LexingJob, lex_job
from codenat.syntax.stream import REFERRING, Kind, Role, Stream
from codenat.syntax.tables import Flag, ScopeKind


class Attempt(NamedTuple):
    """A repair on trial. Offsets are those of the file's text."""

    offset: int  # Of the undefined name.
    edits: Sequence[TextEdit]
    cause: int
    successor: Place | None  # The definition that a rename is to lead to.


class FileVersion:
    """One text of a file, and what its names mean among the project's other files.

    It raises `Unreadable` for a text that cannot be lexed.
    """

    def __init__(self, files: Files, path: str, document: Document) -> None:
        language = files.streams.snapshot.languages[path]
        record = lex_job(LexingJob("", language, True, document.content))
        if "skipped" in record.facts:
            raise Unreadable(record.facts["skipped"])
        self.document, self.stream = document, Stream.from_record(record)
        self.module = Module(path, self.stream, language)
        self.model = SemanticModel(files.edited({path: self.module}))
        self.tokens: Ints = np.flatnonzero(self.stream.kind != Kind.LAYOUT)
        self.starts: Ints = self.stream.start[self.tokens].astype(np.int64)
        """Where each of `tokens` stands in the file."""
        is_notebook = language.container and language.container.syntax == "notebook"
        if is_notebook and (code := notebook_code(document.text)) and code.cells:
            places = map(code.cells.position, self.starts.tolist())
            self.starts = np.array([document.offset(*place) for place in places], np.int64)

    def token_at(self, offset: int) -> int:
        """Return the first token from an offset on, or else the last of all."""
        return int(self.tokens.take(self.starts.searchsorted(offset), mode="clip"))

    def answer(self, token: int) -> Answer:
        """Return what the name at a token refers to."""
        return self.model.lookup(self.module, token)

    def is_parsed_around(self, token: int) -> bool:
        """Whether all of the function around a token parsed or, outside any, its line."""
        stream, scopes = self.stream, self.stream.scopes
        if function := self.module.function_around(token):
            return not stream.unparsed[scopes.first[function] : scopes.stop[function]].any()
        return not stream.unparsed[stream.on_line(stream.line.item(token))].any()


class _Trial:
    """Some repairs, made together in a copy of the file.

    The fault of a token is laid to each repair of its name.
    """

    def __init__(self, files: Files, before: FileVersion, attempts: Sequence[Attempt]) -> None:
        self._before, self._attempts = before, attempts
        self._edits = sorted({edit for attempt in attempts for edit in attempt.edits})
        document = Document(before.document.edited(self._edits))
        self._after = after = FileVersion(files, before.module.path, document)
        first, stop = np.array([edit[:2] for edit in self._edits]).T
        sizes = np.array([len(edit.text) for edit in self._edits])
        shifts = np.append(0, np.cumsum(sizes - (stop - first)))
        self._written = {
            edit: after.tokens[slice(*after.starts.searchsorted([at, at + len(edit.text)]))]
            for edit, at in zip(self._edits, first + shifts[:-1], strict=True)
        }
        """The tokens that each edit has put into the new text."""
        passed = stop.searchsorted(before.starts, "right")  # The edits before each old token.
        is_kept = np.append(first, len(before.document.text))[passed] > before.starts
        self._kept = before.tokens[is_kept]
        """The old tokens that no edit touches. `_rest` holds the same tokens of the new text."""
        self._rest = np.setdiff1d(after.tokens, np.concatenate(list(self._written.values())))
        self._moved: Ints = np.full(len(before.stream) + 1, -1)
        """Each token of the old text, as one of the new. The last element stands for none."""
        if len(self._kept) == len(self._rest):
            self._moved[self._kept] = self._rest
        for edit, written in self._written.items():
            if edit.end > edit.start and len(written):
                self._moved[before.token_at(edit.start)] = self._new_name(edit)

    def _new_name(self, edit: TextEdit) -> int:
        """Return the new name among an edit's tokens, where the others spell out a key."""
        old = self._before.module.spelling(self._before.token_at(edit.start))
        stream, written = self._after.stream, self._written[edit].tolist()
        names = (
            token
            for token in written
            if stream.kind[token] == Kind.NAME and stream.spelling(token) != old
        )
        return int(next(names, written[0]))

    @property
    def is_read_alike(self) -> bool:
        """Whether the tokens that were not edited are lexed and parsed as they were."""
        old, new, kept, rest = self._before.stream, self._after.stream, self._kept, self._rest
        if len(kept) != len(rest) or new.unparsed.sum() > old.unparsed.sum():
            return False
        return bool(
            (old.ids[kept] == new.ids[rest]).all() & (old.role[kept] == new.role[rest]).all()
        )

    def _meaning(self, version: FileVersion, answer: Answer) -> object:
        """Return something that is equal for the same answer of either version."""
        if isinstance(answer, Definition):
            tokens = [row.token for row in answer.split_rows()]
            is_moved = answer.module is self._before.module and version is self._before
            return answer.module.path, self._moved[tokens].tolist() if is_moved else tokens
        if isinstance(answer, Namespace):
            return answer.title, answer.place and answer.place[0]
        return UNKNOWN if isinstance(answer, Absent) else answer

    def _disturbed(self, names: set[str]) -> Iterator[int]:
        """Yield the old tokens that have changed their meaning, of those with some names."""
        before, after, stream = self._before, self._after, self._before.stream
        for token in self._kept[stream.among(list(names))[self._kept]].tolist():
            if stream.role.item(token) == Role.MEMBER:
                continue
            was, now = before.answer(token), after.answer(self._moved.item(token))
            is_same = self._meaning(before, was) == self._meaning(after, now)
            if not is_same and not isinstance(was, Absent):
                yield token

    def faults(self) -> Iterator[tuple[int, str]]:
        """Yield the number of each repair that fails, with the reason."""
        before, by_name = self._before, defaultdict[str, list[int]](list)
        for number, attempt in enumerate(self._attempts):
            old = before.token_at(attempt.offset)
            new = self._moved.item(old)
            for name in {before.module.spelling(old), self._after.module.spelling(new)}:
                by_name[name].append(number)
            if fault := self._fault(attempt, new):
                yield number, fault
        for token in self._disturbed(set(by_name)):
            name, line = before.module.spelling(token), before.stream.line.item(token)
            for number in by_name[name]:
                yield number, f"`{name}` on line {line} would mean something else"

    def _fault(self, attempt: Attempt, token: int) -> str:
        """Say why the new name of one repair, at a token of the copy, is wrong, or return ""."""
        after, module = self._after, self._after.module
        name = module.spelling(token)
        is_keyword = after.stream.role[token] == Role.KEY
        answer = self._parameter_for(token) if is_keyword else after.answer(token)
        if not is_found(answer):
            return f"`{name}` would not be known there either"
        if attempt.successor and not self._is_at(answer, attempt.successor):
            return f"`{name}` there would not be the definition that was renamed"
        if attempt.cause == Cause.TYPO and self._is_early(answer, token):
            return f"`{name}` has no value there yet"
        uses = [self._new_name(edit) for edit in attempt.edits if edit.end > edit.start]
        uses = [use for use in uses if after.stream.role[use] != Role.LABEL]  # A closing tag.
        intended = self._meaning(after, after.answer(token))
        if any(self._meaning(after, after.answer(use)) != intended for use in uses):
            return f"`{name}` means something else at one of its uses"
        member = token + 2
        if module.is_qualified(member) and isinstance(after.model.resolve(module, member), Absent):
            return f"`{name}` has no `{module.spelling(member)}`"
        return ""

    def _parameter_for(self, token: int) -> Answer:
        """Return the parameter that a keyword argument goes to."""
        module, stream = self._after.module, self._after.stream
        for call in stream.arguments.call[stream.arguments.first == token].tolist():
            callee = stream.calls.callee_token.item(call)
            signature = self._after.model.signature(module, callee, None)
            if signature and (parameter := signature.parameter_named(module.spelling(token))):
                return parameter
        return UNKNOWN

    def _is_at(self, answer: Answer, place: Place) -> bool:
        """Whether an answer of the copy is the definition that stood at a place before."""
        if not isinstance(answer, Definition) or answer.module.path != place.path:
            return False
        tokens = [row.token for row in answer.split_rows()]
        if answer.module is not self._after.module:
            return place.line in answer.module.stream.line[tokens]
        return bool(np.isin(self._moved[self._before.stream.on_line(place.line)], tokens).any())

    def _is_early(self, answer: Answer, token: int) -> bool:
        """Whether a variable is read before it is first given a value, as in `total = totl + 1`."""
        module, stream = self._after.module, self._after.stream
        if not isinstance(answer, Definition) or answer.module is not module:
            return False
        if answer.role != Role.VARIABLE or stream.role.item(token) not in REFERRING:
            return False
        for scope in module.scopes_around(token):
            if scope == answer.scope:
                is_loop = (
                    answer.flags & Flag.ELEMENT and stream.scopes.kind[scope] == ScopeKind.BLOCK
                )
                return (token < answer.token and not is_loop) or token in answer.value
            if stream.scopes.kind[scope] == ScopeKind.FUNCTION:  # It runs later.
                break
        return False


def failures(files: Files, before: FileVersion, attempts: dict[int, Attempt]) -> dict[int, str]:
    """Return why some of a file's numbered repairs fail. The others pass, made together."""
    failed: dict[int, str] = {}
    while numbers := [number for number in attempts if number not in failed]:
        try:
            trial: _Trial | None = _Trial(files, before, [attempts[number] for number in numbers])
        except Unreadable:
            trial = None
        if trial and trial.is_read_alike:
            faults = {numbers[index]: fault for index, fault in trial.faults()}
        else:
            faults = _misread(files, before, {number: attempts[number] for number in numbers})
        if not faults:
            break
        failed |= faults
    return failed


def _misread(files: Files, before: FileVersion, attempts: dict[int, Attempt]) -> dict[int, str]:
    """Find, by halving, which repairs change how the rest of the file is read."""
    numbers, faults = list(attempts), dict[int, str]()
    if len(numbers) > 1:
        for half in (numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]):
            faults |= failures(files, before, {number: attempts[number] for number in half})
    return faults or dict.fromkeys(numbers, "the code around it would be read differently")
