"""A file's scopes, and the binding that a name has in them."""

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, combine, find
from codenat.syntax.expressions import TokenCaptures, innermost
from codenat.syntax.stream import Role
from codenat.syntax.tables import Definitions, ScopeFlag, ScopeKind, Scopes

DEEPEST = 48
"""Scopes are followed outwards this many times at most."""


def scopes_of(captured: TokenCaptures, size: int) -> tuple[Scopes, Ints]:
    """Return the table, with no flags or definitions yet, and each token's innermost scope."""
    rows = sorted(
        (first, -stop, kind.value)
        for kind in ScopeKind
        for first, stop in captured[f"scope.{kind.name.lower()}"].T.tolist()
    )
    first, stop, kind = np.abs(np.array([(0, size, ScopeKind.FILE), *rows], np.int32)).T
    of_token = np.zeros(size, np.int32)
    parent = [0]
    for number, (start, negative_stop, _) in enumerate(rows, 1):
        parent.append(of_token[start])
        of_token[start:-negative_stop] = number
    blank = np.zeros(len(kind), np.int32)
    return Scopes(kind, np.array(parent, np.int32), first, stop, blank, blank - 1), of_token


def enclosing_scopes(scopes: Scopes, *kinds: ScopeKind) -> Ints:
    """For each scope, the innermost of those kinds that it is or lies in, or else the file."""
    wanted = np.zeros(len(ScopeKind), bool)
    wanted[[ScopeKind.FILE, *kinds]] = True
    outer: Ints = np.where(wanted[scopes.kind], np.arange(len(scopes.kind)), scopes.parent)
    while not wanted[scopes.kind[outer]].all():
        outer = outer[outer]
    return outer


def flag_scopes(scopes: Scopes, of_token: Ints, captured: TokenCaptures) -> None:
    """Set the `ScopeFlag`s that a query calls for. `of_token` has each token's innermost scope."""
    flags = scopes.flags
    if (own_receivers := captured["receiver.own"]).size:
        flags[innermost(np.array((scopes.first, scopes.stop)), own_receivers[0])] |= (
            ScopeFlag.OWN_RECEIVER
        )
    flags[of_token[captured["dynamic.names"][0]]] |= ScopeFlag.DYNAMIC_NAMES
    if len(members := captured["dynamic.members"][0]):
        classes = enclosing_scopes(scopes, ScopeKind.CLASS)[of_token[members]]
        flags[classes[classes > 0]] |= ScopeFlag.DYNAMIC_MEMBERS
    if captured["dynamic.exports"].size:
        flags[0] |= ScopeFlag.DYNAMIC_MEMBERS
    if captured["dynamic.file"].size:
        flags[0] |= ScopeFlag.DYNAMIC_NAMES | ScopeFlag.DYNAMIC_MEMBERS


class Resolver:
    """Finds names in the scopes of one file, or of a batch."""

    def __init__(
        self, scopes: Scopes, definitions: Definitions, ids: Hashes, implicit_receiver: bool
    ) -> None:
        """Index the bindings. `ids` has the hash of each definition's name."""
        self._scopes, self._implicit_receiver = scopes, implicit_receiver
        rows = np.flatnonzero(definitions.binding == np.arange(len(ids)))
        keys = combine(definitions.scope[rows], ids[rows])
        order = np.argsort(keys)
        self._keys, self._rows = keys[order], np.append(rows[order], -1)
        self._is_type = np.append(definitions.role == Role.CLASS, False)

    def resolve(self, scope: Ints, ids: Hashes, in_heading: Bools | None = None) -> Ints:
        """Return the binding that each name has in its scope, or -1.

        Without an implicit receiver a method does not see the members of its class, except in
        its heading.
        """
        kind, parent = self._scopes.kind, self._scopes.parent
        resolved, pending = np.full(len(ids), -1), np.arange(len(ids))
        # How many functions each name has left on its way out. A heading is outside its own.
        functions = np.zeros(len(ids), int) if in_heading is None else -in_heading.astype(int)
        for _ in range(DEEPEST):
            binding = self._rows[find(self._keys, combine(scope, ids[pending]))]
            here = kind[scope]
            if not self._implicit_receiver:
                binding[(here == ScopeKind.CLASS) & (functions > 0) & ~self._is_type[binding]] = -1
            resolved[pending] = binding
            going = np.flatnonzero((binding < 0) & (here != ScopeKind.FILE))
            if not len(going):
                break
            functions = (functions + (here == ScopeKind.FUNCTION))[going]
            pending, scope = pending[going], parent[scope[going]]
        return resolved
