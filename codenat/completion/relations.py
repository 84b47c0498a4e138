"""Which names go with which others in the repository, further apart than an n-gram reaches."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes, Ints, combine, firsts_of, gaps, run_starts
from codenat.completion.lexical import LexicalCode, ids_of
from codenat.completion.outline import Outline
from codenat.ngram.grams import BOUNDARY
from codenat.sources.languages import Language
from codenat.syntax.stream import Role, Stream
from codenat.syntax.tables import Flag, ScopeKind

_MOST_ANSWERS = 512


class Relation(IntEnum):
    """A way in which an *owner* goes with a name. The comments give the owner first."""

    DEFINES = 1  # A class or a module, and a name in it.
    IS_ASKED = 2  # A receiver's type, and a member.
    ACCEPTS = 3  # A function, and a parameter.
    IS_PASSED = 4  # A callee, and a name directly in its brackets.
    USES = 5  # A function with a token in it, and a name after that token.
    PRECEDES = 6  # A name, and the next one.
    HOLDS = 7  # A folder, and a name in it.
    CONTINUES = 8  # A folder or a file's name, with a token, and a name after that token.


class _OwnedNames(NamedTuple):
    """Some names of a file, each with its owner in one relation."""

    relation: Relation
    owners: Hashes
    names: Hashes


def location_ids(path: str) -> Hashes:
    """Return the ids of a file's folder and of its name. Namesakes, too, are often alike."""
    folder, _, name = path.rpartition("/")
    return ids_of([f"{folder}/", name])


def related_pairs(path: str, stream: Stream, code: LexicalCode, language: Language) -> Hashes:
    """Return a file's distinct pairs as (2, n): the key of a relation with an owner, and a name."""
    parts = [*_definitions(path, stream), *_uses(path, stream, Outline(code, language.semantics))]
    relations = np.repeat([part.relation for part in parts], [len(part.names) for part in parts])
    keys = combine(relations, np.concatenate([part.owners for part in parts]))
    names = np.concatenate([part.names for part in parts])
    first = firsts_of(combine(keys, names))
    return np.array([keys[first], names[first]])


def _definitions(path: str, stream: Stream) -> Iterator[_OwnedNames]:
    """Yield what the file's classes, its functions and the file itself define."""
    table, names = stream.definitions, stream.definition_ids
    is_spelled = names == stream.ids[table.token]
    # The arrays that `parent` indexes end in an element for -1, which stands for the file.
    parent = stream.scopes.definition[table.scope]
    padded_names = np.append(names, np.uint64(0))
    owners = padded_names[parent]

    is_parameter = table.role == Role.PARAMETER
    is_member = is_spelled & ~is_parameter & (table.role != Role.IMPORT) & (table.scope >= 0)
    is_member &= stream.scopes.kind[table.scope] <= ScopeKind.CLASS
    yield _OwnedNames(Relation.DEFINES, owners[is_member], names[is_member])

    exported = names[is_member & (table.role != Role.FIELD) & (table.role != Role.METHOD)]
    file = PurePosixPath(path)
    for module in ids_of({file.stem, file.parent.name}):  # A package may be its folder.
        yield _OwnedNames(Relation.DEFINES, np.full(len(exported), module), exported)

    # A constructor is called by the name of its class.
    callees = np.append(np.where(table.flags & Flag.CONSTRUCTOR > 0, owners, names), np.uint64(0))
    parameters = is_parameter & is_spelled
    yield _OwnedNames(Relation.ACCEPTS, callees[parent[parameters]], names[parameters])


def _uses(path: str, stream: Stream, outline: Outline) -> Iterator[_OwnedNames]:
    """Yield where the file's names stand. The owners are read off the outline, as at a cursor."""
    ids, role = outline.code.ids, stream.role
    members = np.flatnonzero(outline.is_member & outline.is_name)
    yield _OwnedNames(Relation.IS_ASKED, outline.receivers(members), ids[members])
    passed = np.flatnonzero(outline.in_list & outline.is_name & (role != Role.PARAMETER))
    yield _OwnedNames(Relation.IS_PASSED, outline.callees(passed), ids[passed])

    tokens, locations = np.flatnonzero(outline.is_name), location_ids(path)
    names, previous = ids[tokens], np.append(BOUNDARY, ids)[tokens]
    is_function = (role == Role.FUNCTION) | (role == Role.METHOD)
    latest_function = ids[np.maximum.accumulate(np.arange(len(ids)) * is_function)]
    yield _OwnedNames(Relation.USES, latest_function[tokens] ^ previous, names)
    yield _OwnedNames(Relation.PRECEDES, names[:-1], names[1:])
    yield _OwnedNames(Relation.HOLDS, np.full(len(names), locations[0]), names)
    for location in locations:
        yield _OwnedNames(Relation.CONTINUES, location ^ previous, names)


class Relations:
    """The `related_pairs` of many files, sorted by key. Files are numbered in their order."""

    def __init__(self, files: Sequence[Hashes]) -> None:
        keys, names = np.hstack([np.zeros((2, 0), np.uint64), *files])
        sizes = [pairs.shape[1] for pairs in files]
        order = np.argsort(keys)
        self._keys, self._names = keys[order], names[order]
        self._file = np.repeat(np.arange(len(files), dtype=np.int32), sizes)[order]
        # The cursor's folder, class and function stay the same for many keystrokes.
        self._answers: dict[tuple[int, ...], tuple[Hashes, Ints]] = {}

    def of(self, relation: Relation, owners: Iterable[int], without: int) -> tuple[Hashes, Ints]:
        """Return the names that go with any of the owners, ascending, and in how many files.

        The file with the number `without` does not count. An owner of 0 is none.
        """
        question = relation, without, *sorted(filter(None, owners))
        if (answer := self._answers.get(question)) is None:
            if len(self._answers) > _MOST_ANSWERS:
                self._answers.clear()
            answer = self._answers[question] = self._looked_up(*question)
        return answer

    def _looked_up(self, relation: int, without: int, *owners: int) -> tuple[Hashes, Ints]:
        if not owners:
            return self._names[:0], np.zeros(0, int)
        keys = combine(relation, np.array(owners, np.uint64))
        spans = map(slice, self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right"))
        by_owner = [self._names[rows][self._file[rows] != without] for rows in spans]
        names = np.sort(np.concatenate(by_owner))
        first = np.flatnonzero(run_starts(names))
        return names[first], gaps(first, len(names))
