"""The names that a change cuts off from their definitions, by moving the lines that use them.

A line has moved if it now stands in another file, function, class or block. Its text may not have
been touched at all, as when a closing brace was moved past it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes, Ints, combine, run_starts
from codenat.semantics.answers import Absent, Answer, is_found
from codenat.semantics.changes.stale_uses import USE_ROLES, Change, StaleUse, is_guarded
from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.top_level_names import dotted
from codenat.syntax.scopes import DEEPEST
from codenat.syntax.stream import Kind, Role, Stream
from codenat.syntax.tables import ScopeKind

_MOST_ORIGINS = 4  # Equal lines, any of which a moved line may have been.
_MOST_USES = 5  # Of one name in one file. More would say nothing new.
_PRIVATE = {"include": {"static"}, "package": {"private", "fileprivate"}}
"""The words that keep a top-level name to its file, by the way in which a language imports."""
_IMPLIED = re.compile(r"java\.lang$|kotlin(\.(annotation|collections|io|jvm|ranges|text))?$")
"""The packages that every file on the JVM has without an import."""
_COMPILED = (".c", ".cc", ".cpp", ".cxx")
_Origin = tuple[Module, int]


class _Uses(NamedTuple):
    """The tokens of a file that refer to something."""

    token: Ints
    text: Hashes  # Equal for the same token of equal lines.
    place: Hashes  # Equal if those lines also have the same surroundings.

    def missing_from(self, other: "_Uses | None") -> Iterator[tuple[int, int]]:
        """Yield each token, and its text, whose place another version of the file lacks."""
        rows = ~np.isin(self.place, other.place) if other else slice(None)
        return zip(self.token[rows].tolist(), self.text[rows].tolist(), strict=True)


def _surroundings(stream: Stream) -> Hashes:
    """Return a hash for each scope, of its kind and name and of those of the scopes around it."""
    scopes = stream.scopes
    level = combine(scopes.kind, np.append(stream.definition_ids, np.uint64(0))[scopes.definition])
    hashes, outer = level, scopes.parent
    for _ in range(DEEPEST):
        if not outer.any():
            break
        hashes = np.where(outer > 0, combine(hashes, level[outer]), hashes)
        outer = scopes.parent[outer]
    return hashes


def _uses(module: Module) -> _Uses:
    """Return the tokens of a file that refer to something, with hashes to match them by."""
    stream = module.stream
    tokens = np.flatnonzero(stream.kind != Kind.LAYOUT)
    is_first = run_starts(stream.line[tokens])
    firsts, line = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    column = np.arange(len(tokens)) - firsts[line]
    text = combine(np.add.reduceat(combine(stream.ids[tokens], column), firsts)[line], column)
    # Two blocks side by side have equal surroundings, but only one may hold the variable.
    place = combine(text, _surroundings(stream)[stream.scope[tokens]], stream.binding[tokens] >= 0)
    is_use = np.isin(stream.role[tokens], USE_ROLES)
    return _Uses(tokens[is_use], text[is_use], place[is_use])


class MovingChange(Change):
    """A change, in which lines are also followed to where they have moved."""

    def stale_uses(self) -> list[StaleUse]:
        """Return the uses that the change leaves behind, and those that it moves out of reach."""
        uses = {use[:2]: use for use in (*self._moved_uses(), *super().stale_uses())}
        return [uses[place] for place in sorted(uses)]

    def _moved_uses(self) -> Iterator[StaleUse]:
        """Match the uses that left one place with those that came to another, and judge them."""
        origins: dict[int, list[_Origin]] = {}
        arrivals: list[tuple[Module, list[tuple[int, int]]]] = []
        for path, old in self._earlier.items():
            new = self._now.files.module(path)
            before, after = (_uses(module) if module else None for module in (old, new))
            if old and before:
                for token, text in before.missing_from(after):
                    origins.setdefault(text, []).append((old, token))
            if new and after:
                arrivals.append((new, list(after.missing_from(before))))
        for module, arrived in arrivals:
            reported = Counter[str]()
            for token, text in arrived:
                name = module.spelling(token)
                if text not in origins or reported[name] >= _MOST_USES:
                    continue
                if use := self._judge_moved(module, token, origins[text][:_MOST_ORIGINS]):
                    reported[name] += 1
                    yield use

    def _judge_moved(self, module: Module, token: int, origins: list[_Origin]) -> StaleUse | None:
        """Judge a moved token. It is stale only if it is so whichever line it came from."""
        if is_guarded(module, token):
            return None
        is_keyword = module.stream.role[token] == Role.KEY
        judge = self._judge_keyword if is_keyword else self._judge_moved_name
        first, *others = origins
        use = judge(module, token, *first)
        return use if use and all(judge(module, token, *other) for other in others) else None

    def _judge_moved_name(
        self, module: Module, token: int, old: Module, at: int
    ) -> StaleUse | None:
        """Judge a moved name by what it refers to now, and what it did at the token `at` before."""
        now = self._now.resolve(module, token)
        if not is_found(now) and _has_item_macro(module):
            return None
        is_certain = isinstance(now, Absent)
        if is_certain:
            then = self.then.resolve(old, at)
            if not is_found(then):
                is_lost = not isinstance(then, Absent) and self._had_source(old, at)
                return _moved_away(module, token, old, False) if is_lost else None
            use = self._judge_name(module, token, old, at)
            if use and use.successor and not self._is_still_there(then):
                return use
        elif is_found(now) and not _is_private_to_another(now, module):
            return self._judge_call(module, token, old, at)
        elif not self._is_out_of_reach(module, token, old, at):
            return None
        return _moved_away(module, token, old, is_certain)

    def _is_still_there(self, then: Answer) -> bool:
        """Whether a name is defined somewhere yet, so that it was not renamed."""
        return isinstance(then, Definition) and bool(
            self._now.files.paths(IndexKey.DEFINES, then.name)
        )

    def _had_source(self, old: Module, at: int) -> bool:
        """Whether a name that was unknown had a star import or a base class to come from."""
        if old.is_broken or old.stream.role[at] == Role.IMPORT:
            return False
        if old.is_qualified(at):
            is_own = old.spelling(at - 2) in old.language.semantics.receivers
            return is_own and any(map(old.bases.get, old.scopes_around(at)))
        return bool(old.wildcards) and not self._now.rules.open_globals

    def _is_out_of_reach(self, module: Module, token: int, old: Module, at: int) -> bool:
        """Whether a name that may yet exist has left behind what gave it its meaning.

        The resolver is never sure of a type in Java or a package in Go. But if the line needed an
        import or a variable for it before, and nothing in sight stands in, it needs one still.
        """
        rules, binding = self._now.rules, old.stream.binding.item(at)
        if binding < 0 or module.stream.binding[token] >= 0 or module.is_broken or rules.reopened:
            return False
        answer, definition = self._now.lookup(module, token), old.bound(binding)
        if _is_private_to_another(answer, module):
            return True
        # In PHP only variables are ever certain. In other scripts, a doubt has a real cause.
        is_unchecked = module.language.compiled or rules.shared_variables
        if not (isinstance(answer, Absent) and is_unchecked):
            return False
        if sources := old.imports.get(definition.rows[0]):
            return all(_is_needed(source, module, token) for source in sources)
        is_local = old.stream.scopes.kind.item(definition.scope) >= ScopeKind.FUNCTION
        # A member that nobody can see may have taken the place of a variable that is gone.
        may_be_member = module.language.semantics.implicit_receiver
        is_lost = not may_be_member or _is_in_another_block(module, token)
        return bool(is_local and is_lost and module.language.compiled)


def _has_item_macro(module: Module) -> bool:
    """Whether a Rust file calls a macro outside functions, which may import or define anything."""
    if module.rules.imports != "crate":
        return False
    stream = module.stream
    calls = np.flatnonzero(stream.spelled("!")[1:] & (stream.kind[:-1] == Kind.NAME))
    around = stream.scopes.parent[stream.scope[calls]]  # A call is a scope of its own.
    return bool((stream.scopes.kind[around] < ScopeKind.FUNCTION).any())


def _is_needed(source: Import, module: Module, token: int) -> bool:
    """Whether a name needs, in its present file, the import that it had before."""
    name, package = module.spelling(token), dotted(source.module)
    imports = module.all_imports()
    if module.wildcards or any(name in named.module or named.member == name for named in imports):
        return False
    if module.rules.imports == "folder":
        return True
    is_global = package in ("", name, dotted(module.stream.package)) or _IMPLIED.match(package)
    is_macro = module.spelling(token + 1) == "!"  # It may come by `#[macro_use]`.
    return not (is_global or is_macro)


def _is_in_another_block(module: Module, token: int) -> bool:
    """Whether the function around a token still has a variable of its name, out of its sight."""
    scopes, table = module.stream.scopes, module.stream.definitions
    function = module.function_around(token)
    namesakes = table.token[module.stream.spelled(module.spelling(token))[table.token]]
    is_inside = (scopes.first[function] <= namesakes) & (namesakes < scopes.stop[function])
    return bool(function and is_inside.any())


def _moved_away(module: Module, token: int, old: Module, is_certain: bool) -> StaleUse:
    """Return the record of a use that was moved out of its definition's reach."""
    return StaleUse(module.path, token, old.path, None, is_certain, is_moved=True)


def _is_private_to_another(answer: Answer, module: Module) -> bool:
    """Whether a name was found at the top level of a file that keeps it to itself."""
    if not isinstance(answer, Definition) or answer.scope or answer.module.path == module.path:
        return False
    home, words = answer.module, _PRIVATE.get(module.rules.imports, set())
    if module.rules.imports == "include" and not _are_compiled_apart(home, module):
        return False
    before = (token for token in home.stream.on_line(answer.line) if token < answer.token)
    return not words.isdisjoint(map(home.spelling, before))


def _are_compiled_apart(home: Module, user: Module) -> bool:
    """Whether neither of two C files is a header, or is included by the other."""
    names = [module.path.rpartition("/")[2] for module in (home, user)]
    included = {named.module.rpartition("/")[2] for named in (*home.wildcards, *user.wildcards)}
    return all(name.endswith(_COMPILED) and name not in included for name in names)
