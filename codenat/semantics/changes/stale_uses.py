"""The uses that a change leaves behind when it renames or removes a definition."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, is_found
from codenat.semantics.changes.removed_definitions import (
    Renames,
    changed_locals,
    is_asked_for,
    may_be_foreign,
    may_survive,
)
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import stem_of
from codenat.syntax.stream import REFERRING, Role
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import is_distinctive

_MOST_NAMES, _MOST_FILES = 500, 300
_LEAST_LIKENESS = 0.6  # Of an old name and its successor's, from 0 to 1.
USE_ROLES = (*REFERRING, Role.MEMBER, Role.KEY, Role.IMPORT)
_Owned = tuple[str, str]  # The name of a function or class, and one that is defined in it.


class StaleUse(NamedTuple):
    """A token that referred to something before a change, and no longer does."""

    path: str
    token: int
    old_path: str  # The path of what it referred to.
    successor: Definition | None  # What that seems to have become.
    is_certain: bool  # The name surely fails now, and is not just unknown.
    is_call: bool = False  # The function remains, and takes another number of arguments.
    is_renamed: bool = False  # The successor is the same code under another name.
    is_moved: bool = False  # The use was moved out of reach, from the file that `old_path` names.
    removed_import: Definition | None = None  # What bound the name, if that was an import.
    is_untyped: bool = False  # It is a member of an object whose class is not known.


def _owner_name(module: Module, scope: int) -> str | None:
    """Return the name of the innermost function or class that a scope lies in."""
    opener = next(filter(None, map(module.opener, module.outwards(scope))), None)
    return opener.name if opener else None


def _outline(module: Module | None) -> dict[_Owned, Definition]:
    """Return all the definitions of a file, each by its owner's name and its own."""
    outline: dict[_Owned, Definition] = {}
    if module:
        for scope in range(len(module.stream.scopes.kind)):
            if names := module.names_in(scope):
                owner = _owner_name(module, scope) or ""
                for rows in names.values():
                    definition = Definition(module, rows)
                    outline.setdefault((owner, definition.name), definition)
    return outline


def is_guarded(module: Module, token: int) -> bool:
    """Whether a token stands where the code expects that a name may be missing."""
    first, stop = module.stream.may_fail.T
    return bool(((first <= token) & (token < stop)).any())


class RemovedDefinition(NamedTuple):
    """A definition of a file or a class that a change takes away."""

    old: Definition
    owner: str  # The name of its class, or "".
    successor: Definition | None
    is_renamed: bool  # The successor is the same code under another name.


class _FileChange:
    """The definitions that one file has lost, and those that it has gained."""

    def __init__(self, old: Module | None, new: Module | None) -> None:
        before, after = _outline(old), _outline(new)
        self.old_names = {name for _, name in before}
        self.lost = {key: before[key] for key in before if key not in after}
        self.gained = {key: after[key] for key in after if key not in before}
        # Parameters without a name of their own, such as `_`, differ only in their number.
        resized = {
            key: after[key]
            for key in after
            if key in before and len(before[key].rows) != len(after[key].rows)
        }
        changed = self.lost | self.gained | resized
        functions = {owner for (owner, _), row in changed.items() if row.role == Role.PARAMETER}
        # A constructor is called by its class's name.
        functions |= {
            owner
            for (owner, name), definition in after.items()
            if name in functions and definition.flags & Flag.CONSTRUCTOR
        }
        self.functions = functions & {name for _, name in after}
        """The names of the functions and classes that now take other parameters."""

    def _changes_in(self, owners: set[str]) -> tuple[list[Definition], list[Definition]]:
        lost = [old for (owner, _), old in self.lost.items() if owner in owners]
        gained = [new for (owner, _), new in self.gained.items() if owner in owners]
        return lost, gained

    def beside(self, old: Definition) -> tuple[list[Definition], list[Definition]]:
        """Return what was lost and what was gained in the class or file of a lost definition."""
        owners = {owner for (owner, _), lost in self.lost.items() if lost.token == old.token}
        return self._changes_in(owners)

    def successor(self, name: str, role: int) -> Definition | None:
        """Guess what replaces a lost definition: a new one of a like name, or the only new one."""
        owners = {key[0] for key, old in self.lost.items() if key[1] == name and old.role == role}
        lost, gained = self._changes_in(owners)
        lost = [old for old in lost if old.role == role]
        gained = [new for new in gained if new.role == role]

        def likeness(new: Definition) -> float:
            return Indel.normalized_similarity(name, new.name)

        best = max(gained, key=likeness, default=None)
        is_alike = best and likeness(best) >= _LEAST_LIKENESS
        return best if is_alike or len(gained) == len(lost) == 1 else None


class Change:
    """A change to one language family, with a model of the project before it and after it."""

    def __init__(self, now: SemanticModel, earlier: Mapping[str, Module | None]) -> None:
        """Compare the project `now` with how it was.

        `earlier` holds each changed file as it was, or None if it is new.
        """
        self._now, self._earlier = now, earlier
        self.then = SemanticModel(now.files.edited(earlier))
        self._edits = {
            path: _FileChange(old, new)
            for path, old in earlier.items()
            # A file that can no longer be read may still define it all.
            if old and ((new := now.files.module(path)) or not now.files.exists(path))
        }
        self._renames = Renames(
            [name for edit in self._edits.values() for _, name in edit.lost],
            [name for edit in self._edits.values() for _, name in edit.gained],
        )
        self._lines = lru_cache(None)(self._lines_of)
        self._may_survive = lru_cache(None)(
            partial(may_survive, then=self.then, now=now, earlier=earlier)
        )

    def _successor(
        self, old: Answer, use: tuple[Module, int, Module, int] | None = None
    ) -> tuple[Definition | None, bool]:
        """Return what a definition seems to have become, and whether that is the same code.

        `use` is the module and token of a use, before the change and now.
        """
        if not isinstance(old, Definition) or not (edit := self._edits.get(old.module.path)):
            return None, False
        changed = changed_locals(*use) if use and old.is_local else edit.beside(old)
        if renamed := self._renames.of(old, *changed):
            return renamed, True
        return edit.successor(old.name, old.role), False

    def removed_definitions(self) -> list[RemovedDefinition]:
        """Return what the files and their classes have lost, imports included."""
        return [
            RemovedDefinition(old, owner, *self._successor(old))
            for edit in self._edits.values()
            for (owner, _), old in edit.lost.items()
            if not old.is_local
        ][:_MOST_NAMES]

    def is_gone(self, removed: RemovedDefinition) -> bool:
        """Whether no file defines a removed name now, and nothing may stand in for it."""
        files, name = self._now.files, removed.old.name
        if files.paths(IndexKey.DEFINES, name) or files.paths(IndexKey.SETS, name):
            return False
        return not self._may_survive(removed.old, removed.is_renamed)

    def stale_uses(self) -> list[StaleUse]:
        """Return the uses of what the change has removed or renamed, by path and token."""
        affected = self._affected_names()
        uses = [
            use
            for name in sorted(affected)[:_MOST_NAMES]
            for module in self._now.files.modules(self._users(name, affected[name]))
            for use in self._stale_in(module, name)
        ]
        return sorted(uses, key=lambda use: (use.path, use.token))

    def _affected_names(self) -> dict[str, set[str] | None]:
        """Return the names whose uses may be stale, with the files to look in or None for all."""
        affected: dict[str, set[str] | None] = {}
        defined = set[str]().union(*(edit.old_names for edit in self._edits.values()))
        for path, edit in self._edits.items():
            for (owner, name), lost in edit.lost.items():
                kind = lost.module.stream.scopes.kind[lost.scope]
                is_keyword = lost.role == Role.PARAMETER and owner in edit.functions
                if kind <= ScopeKind.CLASS or is_keyword:
                    affected[name] = None
                elif (paths := affected.setdefault(name, set())) is not None:
                    paths.add(path)
            # No old call meant a new function.
            affected |= dict.fromkeys(edit.functions & defined)
            if not self._now.files.exists(path):
                affected[stem_of(path, self._now.rules.index)] = None
        return affected

    def _users(self, name: str, within: set[str] | None) -> list[str]:
        """Return the files to search for a name, those that changed first."""
        paths = self._now.files.paths(IndexKey.USES, name) if within is None else sorted(within)
        return sorted(paths, key=lambda path: path not in self._earlier)[:_MOST_FILES]

    @staticmethod
    def _lines_of(module: Module) -> dict[tuple[bytes, int], int]:
        """Return the first token of each line of a file, by `_line_key`."""
        stream = module.stream
        firsts = np.flatnonzero(np.diff(stream.line, prepend=0)).tolist()
        return {
            Change._line_key(module, first, stop): first
            for first, stop in zip(firsts, [*firsts[1:], len(stream)], strict=False)
        }

    @staticmethod
    def _line_key(module: Module, first: int, stop: int) -> tuple[bytes, int]:
        """Return what a line is recognised by: its tokens, and the name of what it stands in."""
        stream = module.stream
        owner = _owner_name(module, stream.scope.item(stop - 1))
        code = stream.word[first:stop][stream.end[first:stop] > stream.start[first:stop]]
        return stream.word_ids[code].tobytes(), hash(owner)

    def _as_it_was(self, module: Module, token: int) -> tuple[Module, int] | None:
        """Return the same token before the change, if its line is not new."""
        if module.path not in self._earlier:
            return module, token
        line = module.stream.line
        first, stop = line.searchsorted([line[token], line[token] + 1]).tolist()
        old = self._earlier[module.path]
        code, owner = self._line_key(module, first, stop)
        # The line may stand in the very function or class that was renamed.
        for key in ((code, owner), (code, hash(module.spelling(token)))):
            if old and (start := self._lines(old).get(key)) is not None:
                return old, start + token - first
        return None

    def _stale_in(self, module: Module, name: str) -> Iterator[StaleUse]:
        """Yield the stale uses of a name in one file. A line that is new has none."""
        stream = module.stream
        is_use = stream.spelled(name) & np.isin(stream.role, USE_ROLES)
        for token in np.flatnonzero(is_use).tolist():
            if not is_guarded(module, token) and (before := self._as_it_was(module, token)):
                judge = self._judge_keyword if stream.role[token] == Role.KEY else self._judge_name
                if use := judge(module, token, *before):
                    yield use

    def _judge_name(
        self, module: Module, token: int, old: Module, old_token: int
    ) -> StaleUse | None:
        """Judge a name by what it refers to now, and what it did in the old file."""
        now, name = self._now.resolve(module, token), module.spelling(token)
        if is_found(now):
            return self._judge_call(module, token, old, old_token)
        then, files = self.then.resolve(old, old_token), self._now.files
        if isinstance(now, Absent) and is_found(then):
            old_path = then.module.path if isinstance(then, Definition) else module.path
            old_path = then.place[0] if isinstance(then, Namespace) and then.place else old_path
            successor, is_renamed = self._successor(then, (old, old_token, module, token))
            use = StaleUse(module.path, token, old_path, successor, True, is_renamed=is_renamed)
            binding = old.stream.binding.item(old_token)
            is_imported = binding >= 0 and binding in old.imports and token not in module.import_at
            return use._replace(removed_import=old.bound(binding)) if is_imported else use
        if then is UNKNOWN and now is UNKNOWN and module.stream.role[token] == Role.MEMBER:
            return self._judge_untyped_member(module, token)
        if not isinstance(then, Definition) or then.module.path not in self._edits:
            return None
        old_path = then.module.path
        successor, is_renamed = self._successor(then, (old, old_token, module, token))
        named = module.import_at.get(token)
        is_moved = named and named.module.startswith(".") and not files.exists(old_path)
        is_gone = not (files.paths(IndexKey.DEFINES, name) or files.paths(IndexKey.SETS, name))
        # A dependency may take the place of a deleted file, or a base class that of a method.
        has_no_stand_in = successor or (not then.scope and files.exists(old_path))
        is_own = then.role != Role.IMPORT and has_no_stand_in
        if is_moved or (is_gone and is_own and not self._may_survive(then, is_renamed)):
            return StaleUse(module.path, token, old_path, successor, False, is_renamed=is_renamed)
        return None

    @cached_property
    def _only_methods(self) -> dict[str, RemovedDefinition]:
        """The removed methods that were the only ones of their name, which is a distinctive one."""
        then = self.then.files
        return {
            removed.old.name: removed
            for removed in self.removed_definitions()
            if removed.owner and removed.old.is_function and is_distinctive(removed.old.name)
            if len(then.paths(IndexKey.DEFINES, removed.old.name)) == 1 and self.is_gone(removed)
            if not may_be_foreign(removed.old, self.then)
        }

    def _judge_untyped_member(self, module: Module, token: int) -> StaleUse | None:
        """Judge a member of an object of unknown type. A compiler would know that type."""
        if module.language.compiled or not (
            method := self._only_methods.get(module.spelling(token))
        ):
            return None
        if is_asked_for(module, token):
            return None
        successor = method.successor if method.is_renamed else None
        use = StaleUse(module.path, token, method.old.module.path, successor, is_certain=False)
        return use._replace(is_renamed=method.is_renamed, is_untyped=True)

    def _argument_count(self, module: Module, callee: int) -> int | None:
        """Return the number of a call's arguments, if none is spread."""
        calls, arguments = module.stream.calls, module.stream.arguments
        rows = np.flatnonzero(calls.callee_token == callee)
        is_spread = arguments.is_spread[arguments.call == rows[0]] if len(rows) else None
        return None if is_spread is None or is_spread.any() else len(is_spread)

    def _judge_call(
        self, module: Module, token: int, old: Module, old_token: int
    ) -> StaleUse | None:
        """Judge a call of a function that remains, but may take another number of arguments."""
        rules, count = self._now.rules, self._argument_count(module, token)
        if not rules.strict_arity or count is None or count != self._argument_count(old, old_token):
            return None
        then, now = self.then.signature(old, old_token, count), self._now.resolve(module, token)
        if not (then and then.takes(count)) or then.function.module.path not in self._edits:
            return None
        signature = self._now.signature(module, token, None)
        if not signature or signature.takes(count) or signature.function.flags & Flag.DECORATED:
            return None
        if rules.overloads and self._may_inherit_overload(signature.function):
            return None
        is_certain = is_found(now) and not rules.overloads
        old_path = then.function.module.path
        return StaleUse(module.path, token, old_path, signature.function, is_certain, is_call=True)

    def _may_inherit_overload(self, method: Definition) -> bool:
        """Whether a base of a method's class may have another method of the same name."""
        owner = self._now.hierarchy.class_at(method.module, method.scope)
        if not owner or method.flags & Flag.CONSTRUCTOR:
            return False
        return not isinstance(owner.inherited(method.name), Absent)

    def _judge_keyword(
        self, module: Module, token: int, old: Module, old_token: int
    ) -> StaleUse | None:
        """Judge a keyword argument, whose parameter may be gone."""
        name, signatures = module.spelling(token), []
        for model, version, at in ((self._now, module, token), (self.then, old, old_token)):
            arguments = version.stream.arguments
            if not len(rows := np.flatnonzero(arguments.first == at)):
                return None
            callee = version.stream.calls.callee_token.item(arguments.call[rows[0]])
            signatures.append(model.signature(version, callee, None))
        now, then = signatures
        if not (now and then) or now.accepts(name):
            return None
        if not (parameter := then.parameter_named(name)):
            return None
        successor, is_renamed = self._successor(parameter)
        old_path = then.function.module.path
        return StaleUse(module.path, token, old_path, successor, True, is_renamed=is_renamed)
