"""The uses that a change leaves behind when it renames or removes a definition."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from codenat.semantics.answers import Absent, Answer, Namespace, is_found
from codenat.semantics.changes.removed_definitions import Renames, changed_locals, may_survive
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import stem_of
from codenat.syntax.stream import REFERRING, Role
from codenat.syntax.tables import Flag, ScopeKind

_MOST_NAMES, _MOST_FILES = 500, 300
_USES = (*REFERRING, Role.MEMBER, Role.KEY, Role.IMPORT)
_Owned = tuple[str, str]  # The name of a function or class, and one that is defined in it.


class StaleUse(NamedTuple):
    path: str
    token: int
    old_path: str  # The path of what it referred to.
    successor: Definition | None  # What that seems to have become.
    is_certain: bool
    is_call: bool = False  # The function remains, and takes another number of arguments.
    is_renamed: bool = False  # The successor is the same code under another name.
    is_moved: bool = False  # The use was moved out of reach, from the file that `old_path` names.
    removed_import: Definition | None = None  # What bound the name, if that was an import.


def _outline(module: Module | None) -> dict[_Owned, Definition]:
    found: dict[_Owned, Definition] = {}
    if module:
        for scope in range(len(module.stream.scopes.kind)):
            if names := module.names_in(scope):
                opener = next(filter(None, map(module.opener, module.outwards(scope))), None)
                for rows in names.values():
                    each = Definition(module, rows)
                    found.setdefault((opener.name if opener else "", each.name), each)
    return found


class _Edit:
    """The definitions that one file has lost, and those that it has gained."""

    def __init__(self, old: Module | None, new: Module | None) -> None:
        before, after = _outline(old), _outline(new)
        self.names = {name for _, name in before}
        """All that it defined before."""
        self.gone = {key: each for key, each in before.items() if key not in after}
        self.come = {key: each for key, each in after.items() if key not in before}
        # Parameters without a name of their own, such as `_`, differ only in their number.
        resized = ((k, n) for k, n in after.items() if len(before.get(k, n).rows) != len(n.rows))
        changed = (*self.gone.items(), *self.come.items(), *resized)
        self.functions = {owner for (owner, _), each in changed if each.role == Role.PARAMETER}
        # A constructor is called by its class's name.
        self.functions |= {
            owner
            for (owner, name), each in after.items()
            if name in self.functions and each.flags & Flag.CONSTRUCTOR
        }
        self.functions &= {name for _, name in after}

    def beside(self, old: Definition) -> tuple[list[Definition], list[Definition]]:
        """Return what was lost and what was gained in the class or file of a lost definition."""
        owners = {owner for (owner, _), each in self.gone.items() if each.token == old.token}
        gone, come = (
            [each for (owner, _), each in table.items() if owner in owners]
            for table in (self.gone, self.come)
        )
        return gone, come

    def successor(self, name: str, role: int) -> Definition | None:
        owners = [key[0] for key, each in self.gone.items() if key[1] == name and each.role == role]
        come, gone = (
            [each for key, each in table.items() if key[0] in owners and each.role == role]
            for table in (self.come, self.gone)
        )
        best = max(come, key=lambda n: Indel.normalized_similarity(name, n.name), default=None)
        is_alike = best and Indel.normalized_similarity(name, best.name) >= 0.6
        return best if is_alike or len(come) == len(gone) == 1 else None


class Change:
    def __init__(self, now: SemanticModel, earlier: Mapping[str, Module | None]) -> None:
        """`earlier` holds each changed file as it was, or None if it is new."""
        self._now, self._earlier = now, earlier
        self._then = SemanticModel(now.files.edited(earlier))
        self._edits = {
            path: _Edit(old, new)
            for path, old in earlier.items()
            # A file that can no longer be read may still define it all.
            if old and ((new := now.files.module(path)) or not now.files.exists(path))
        }
        self._renames = Renames(
            [name for edit in self._edits.values() for _, name in edit.gone],
            [name for edit in self._edits.values() for _, name in edit.come],
        )
        self._lines = lru_cache(None)(self._lines_of)
        self._may_survive = lru_cache(None)(
            partial(may_survive, then=self._then, now=now, earlier=earlier)
        )

    def _successor(
        self, old: Answer, use: tuple[Module, int, Module, int] | None = None
    ) -> tuple[Definition | None, bool]:
        """Return what a definition seems to have become, and whether that is the same code.

        `use` is the module and token of a use, before the change and now.
        """
        if not isinstance(old, Definition) or not (edit := self._edits.get(old.module.path)):
            return None, False
        is_local = old.scope > 0 and not old.module.is_class(old.scope)
        changed = changed_locals(*use) if use and is_local else edit.beside(old)
        if renamed := self._renames.of(old, *changed):
            return renamed, True
        return edit.successor(old.name, old.role), False

    def stale_uses(self) -> list[StaleUse]:
        wanted: dict[str, set[str] | None] = {}  # By name: where to look, or None for anywhere.
        defined = set[str]().union(*(each.names for each in self._edits.values()))
        for path, edit in self._edits.items():
            for (owner, name), each in edit.gone.items():
                kind = each.module.stream.scopes.kind[each.scope]
                is_keyword = each.role == Role.PARAMETER and owner in edit.functions
                if kind <= ScopeKind.CLASS or is_keyword:
                    wanted[name] = None
                elif (paths := wanted.setdefault(name, set())) is not None:
                    paths.add(path)
            wanted |= dict.fromkeys(edit.functions & defined)  # No old call meant a new function.
            if not self._now.files.exists(path):
                wanted[stem_of(path, self._now.rules.index)] = None
        found = [
            use
            for name in sorted(wanted)[:_MOST_NAMES]
            for module in self._now.files.modules(self._users(name, wanted[name]))
            for use in self._in(module, name)
        ]
        return sorted(found, key=lambda each: each[:2])

    def _users(self, name: str, within: set[str] | None) -> list[str]:
        paths = self._now.files.paths(IndexKey.USES, name) if within is None else sorted(within)
        return sorted(paths, key=lambda each: each not in self._earlier)[:_MOST_FILES]

    @staticmethod
    def _lines_of(module: Module) -> dict[tuple[bytes, int], int]:
        """The first token of each line, by the line's tokens and the name of what it stands in."""
        stream = module.stream
        firsts = np.flatnonzero(np.diff(stream.line, prepend=0)).tolist()
        return {
            Change._line_key(module, first, stop): first
            for first, stop in zip(firsts, [*firsts[1:], len(stream)], strict=False)
        }

    @staticmethod
    def _line_key(module: Module, first: int, stop: int) -> tuple[bytes, int]:
        stream = module.stream
        scopes = module.outwards(stream.scope.item(stop - 1))
        opener = next(filter(None, map(module.opener, scopes)), None)
        code = stream.word[first:stop][stream.end[first:stop] > stream.start[first:stop]]
        return stream.word_ids[code].tobytes(), hash(opener and opener.name)

    def _as_it_was(self, module: Module, token: int) -> tuple[Module, int] | None:
        """Return the same token before the change, if its line is not new."""
        if module.path not in self._earlier:
            return module, token
        line = module.stream.line
        first, stop = line.searchsorted([line[token], line[token] + 1]).tolist()
        old = self._earlier[module.path]
        code, opener = self._line_key(module, first, stop)
        # The line may stand in the very function or class that was renamed.
        for key in ((code, opener), (code, hash(module.spelling(token)))):
            if old and (start := self._lines(old).get(key)) is not None:
                return old, start + token - first
        return None

    def _in(self, module: Module, name: str) -> Iterator[StaleUse]:
        stream = module.stream
        for token in np.flatnonzero(stream.spelled(name) & np.isin(stream.role, _USES)).tolist():
            is_caught = ((stream.may_fail[:, 0] <= token) & (token < stream.may_fail[:, 1])).any()
            if not is_caught and (before := self._as_it_was(module, token)):
                judge = self._keyword if stream.role[token] == Role.KEY else self._name
                if use := judge(module, token, *before):
                    yield use

    def _name(self, module: Module, token: int, old: Module, old_token: int) -> StaleUse | None:
        now, name = self._now.resolve(module, token), module.spelling(token)
        if is_found(now):
            return self._call(module, token, old, old_token)
        then, files = self._then.resolve(old, old_token), self._now.files
        if isinstance(now, Absent) and is_found(then):
            was = then.module.path if isinstance(then, Definition) else module.path
            was = then.place[0] if isinstance(then, Namespace) and then.place else was
            successor, is_renamed = self._successor(then, (old, old_token, module, token))
            use = StaleUse(module.path, token, was, successor, True, is_renamed=is_renamed)
            binding = old.stream.binding.item(old_token)
            is_imported = binding >= 0 and binding in old.imports and token not in module.import_at
            return use._replace(removed_import=old.bound(binding)) if is_imported else use
        if not isinstance(then, Definition) or then.module.path not in self._edits:
            return None
        was = then.module.path
        successor, is_renamed = self._successor(then, (old, old_token, module, token))
        named = module.import_at.get(token)
        is_moved = named and named.module.startswith(".") and not files.exists(was)
        is_gone = not (files.paths(IndexKey.DEFINES, name) or files.paths(IndexKey.SETS, name))
        # A dependency may take the place of a deleted file, or a base class that of a method.
        is_own = then.role != Role.IMPORT and (successor or (not then.scope and files.exists(was)))
        if is_moved or (is_gone and is_own and not self._may_survive(then)):
            return StaleUse(module.path, token, was, successor, False, is_renamed=is_renamed)
        return None

    def _call_of(self, module: Module, callee: int) -> int | None:
        """Return the number of a call's arguments, if none is spread."""
        calls, arguments = module.stream.calls, module.stream.arguments
        rows = np.flatnonzero(calls.callee_token == callee)
        own = arguments.is_spread[arguments.call == rows[0]] if len(rows) else None
        return None if own is None or own.any() else len(own)

    def _call(self, module: Module, token: int, old: Module, old_token: int) -> StaleUse | None:
        rules, count = self._now.rules, self._call_of(module, token)
        if not rules.strict_arity or count is None or count != self._call_of(old, old_token):
            return None
        then, now = self._then.signature(old, old_token, count), self._now.resolve(module, token)
        if not (then and then.takes(count)) or then.function.module.path not in self._edits:
            return None
        signature = self._now.signature(module, token, None)
        if not signature or signature.takes(count) or signature.function.flags & Flag.DECORATED:
            return None
        is_certain = is_found(now) and not rules.overloads
        was = then.function.module.path
        return StaleUse(module.path, token, was, signature.function, is_certain, is_call=True)

    def _keyword(self, module: Module, token: int, old: Module, old_token: int) -> StaleUse | None:
        name, signatures = module.spelling(token), []
        for model, each, at in ((self._now, module, token), (self._then, old, old_token)):
            arguments = each.stream.arguments
            if not len(rows := np.flatnonzero(arguments.first == at)):
                return None
            callee = each.stream.calls.callee_token.item(arguments.call[rows[0]])
            signatures.append(model.signature(each, callee, None))
        now, then = signatures
        if not (now and then) or now.accepts(name) or not then.names(name):
            return None
        parameter = next(each for each in then.parameters if each.name.lstrip("$") == name)
        successor, is_renamed = self._successor(parameter)
        was = then.function.module.path
        return StaleUse(module.path, token, was, successor, True, is_renamed=is_renamed)
