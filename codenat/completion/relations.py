"""Which names go with which others in the repository, further apart than an n-gram reaches."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import PurePosixPath

import numpy as np

from codenat.arrays import Hashes, Ints, combine, firsts_of, gaps, run_starts
from codenat.completion.lexical import LexicalCode, ids_of
from codenat.completion.outline import Outline
from codenat.ngram.grams import BOUNDARY
from codenat.sources.languages import Language
from codenat.syntax.stream import Role, Stream
from codenat.syntax.tables import Flag, ScopeKind


class Relation(IntEnum):
    DEFINES = 1  # A class or a module, and a name in it.
    IS_ASKED = 2  # A receiver's type, and a member.
    ACCEPTS = 3  # A function, and a parameter.
    IS_PASSED = 4  # A callee, and a name directly in its brackets.
    USES = 5  # A function with a token in it, and a name after that token.
    PRECEDES = 6  # A name, and the next one.
    HOLDS = 7  # A folder, and a name in it.
    CONTINUES = 8  # A folder or a file's name, with a token, and a name after that token.


def places_of(path: str) -> Hashes:
    """Return the ids of a file's folder and of its name. Namesakes are often alike."""
    folder, _, name = path.rpartition("/")
    return ids_of([f"{folder}/", name])


def pairs_of(path: str, stream: Stream, code: LexicalCode, language: Language) -> Hashes:
    """Return (2, n) distinct pairs: the key of a relation and its owner, and a name."""
    outline, ids, role = Outline(code, language.semantics), code.ids, stream.role

    place, table, opener = PurePosixPath(path), stream.definitions, stream.scopes.definition
    defined = np.append(stream.definition_ids, np.uint64(0))
    home = stream.scopes.kind[table.scope]
    is_defined = (table.role != Role.IMPORT) & (table.role != Role.PARAMETER) & (table.scope >= 0)
    is_defined &= (home <= ScopeKind.CLASS) & (defined[:-1] == ids[table.token])
    is_outer = is_defined & (table.role != Role.FIELD) & (table.role != Role.METHOD)
    owners = np.append(defined[opener[table.scope]], np.uint64(0))  # What each is defined in.
    called = np.where(np.append(table.flags, 0) & Flag.CONSTRUCTOR > 0, owners, defined)
    is_parameter = (table.role == Role.PARAMETER) & (defined[:-1] == ids[table.token])
    is_function = (role == Role.FUNCTION) | (role == Role.METHOD)
    functions = ids[np.maximum.accumulate(np.arange(len(ids)) * is_function)]
    at, places = np.flatnonzero(outline.is_name), places_of(path)
    previous = np.append(BOUNDARY, ids)[at]
    members = np.flatnonzero(outline.is_member & outline.is_name)
    passed = np.flatnonzero(outline.in_list & outline.is_name & (role != Role.PARAMETER))
    found: list[tuple[Relation, Hashes, Hashes]] = [
        (Relation.DEFINES, owners[:-1][is_defined], defined[:-1][is_defined]),
        (Relation.IS_ASKED, outline.receivers(members), ids[members]),
        (Relation.ACCEPTS, called[opener[table.scope[is_parameter]]], defined[:-1][is_parameter]),
        (Relation.IS_PASSED, outline.callees(passed), ids[passed]),
        (Relation.USES, functions[at] ^ previous, ids[at]),
        (Relation.PRECEDES, ids[at[:-1]], ids[at[1:]]),
        (Relation.HOLDS, np.full(len(at), places[0]), ids[at]),
        *((Relation.CONTINUES, each ^ previous, ids[at]) for each in places),
    ]
    for module in ids_of({place.stem, place.parent.name}):  # A package may be its folder.
        found.append((Relation.DEFINES, np.full(is_outer.sum(), module), defined[:-1][is_outer]))
    names = np.concatenate([each for _, _, each in found])
    relations = np.repeat([each for each, _, _ in found], [len(each) for _, _, each in found])
    keys = combine(relations, np.concatenate([each for _, each, _ in found]))
    first = firsts_of(combine(keys, names))
    return np.array([keys[first], names[first]])


class Relations:
    def __init__(self, files: Sequence[Hashes]) -> None:
        """Take each file's pairs."""
        keys, names = np.hstack([np.zeros((2, 0), np.uint64), *files])
        order = np.argsort(keys)
        self._keys, self._names = keys[order], names[order]
        self._file = np.repeat(
            np.arange(len(files), dtype=np.int32), [each.shape[1] for each in files]
        )[order]

    def of(self, relation: Relation, owners: Iterable[int], without: int) -> tuple[Hashes, Ints]:
        """Return names, ascending, and in how many files each goes with an owner, but for one."""
        if not (wanted := [each for each in owners if each]):
            return self._names[:0], np.zeros(0, int)
        keys = combine(relation.value, np.array(wanted, np.uint64))
        spans = map(slice, self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right"))
        found = [self._names[rows][self._file[rows] != without] for rows in spans]
        names = np.sort(np.concatenate(found))
        first = np.flatnonzero(run_starts(names))
        return names[first], gaps(first, len(names))
