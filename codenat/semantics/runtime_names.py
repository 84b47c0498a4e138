"""Names that no definition shows: those that are set at run time, or that a macro makes."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np

from codenat.semantics.files import MOST_FILES, Files
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import standard_globals
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeFlag, ScopeKind

_REACH = 4  # Tokens between a setter and its object, as in `setattr(shop.Basket, ...)`.
_LONGEST_SUBSCRIPT = 8
_LONGEST_PASTING, _SHORTEST_PIECE = 16, 3  # Tokens of a macro's call; letters of an argument.


def as_strings(name: str) -> list[str]:
    """Return the spellings of the strings and symbols that hold just a name."""
    return [f'"{name}"', f"'{name}'", f":{name}"]


def stem_of(path: str, index: str) -> str:
    """Return the name by which a file is imported. An index file goes by its folder's."""
    folder, stem = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if stem == index else stem


def is_piece_of(word: str, name: str) -> bool:
    """Whether a macro could paste a name together from one of its arguments."""
    return len(word) >= _SHORTEST_PIECE and word in name


class RuntimeNames:
    """Finds the files that set members by name, as `setattr` and `Object.assign` do.

    A name is excused only if such a file sets members of the very object, and the name is there to
    be set. So a misspelling, which stands nowhere else, is still absent.
    """

    def __init__(self, files: Files) -> None:
        self._files, self._rules = files, rules_of(files.family)
        self._setter_files = lru_cache(None)(self._find_setter_files)
        self.is_global = lru_cache(None)(self._is_global)

    def _is_global(self, module: Module, name: str) -> bool:
        """Whether another file may put a bare name among the builtins, or into this module."""
        rules = self._rules
        if module.stream.scopes.flags.item(0) & ScopeFlag.LATE_NAMES and self._is_named(
            module, name
        ):
            return True
        owners = list(rules.global_objects)
        if rules.imports == "dotted":  # A module's attributes are its globals.
            owners.append(stem_of(module.path, rules.index))
        return (
            any(self._is_assigned(owner, name) for owner in owners)
            or any(
                self._has_name_to_set(other, name)
                for owner in owners
                for other in self._setter_files(owner)
            )
            or any(self._calls_installer(other) for other in self._possible_installers(name))
        )

    def _is_named(self, module: Module, name: str) -> bool:
        """Whether a file that sets its globals by name can get at a name, or at a piece of it."""
        if self._users(as_strings(name)) or self._files.paths(IndexKey.DECLARES, name):
            return True
        strings = np.flatnonzero(module.stream.kind == Kind.STRING).tolist()
        words = re.findall(r"\w+", " ".join(map(module.stream.text_of, strings)))
        pieces = (word for word in words if "_" in (word[0], word[-1]) and is_piece_of(word, name))
        return name in words or any(pieces) or _has_as_string_or_key(module, name)

    def is_member(self, owner: str, name: str, is_class: bool) -> bool:
        """Whether some file may add a member to a class or module. A class may take a mixin's."""
        setter_files = self._setter_files(owner)
        if is_class and self._is_given_to_subclass(owner, name):
            return True
        if is_class and setter_files and self._files.paths(IndexKey.DEFINES, name):
            return True
        return any(
            self._has_name_to_set(module, name) or (is_class and module.defines(name))
            for module in setter_files
        )

    def _is_given_to_subclass(self, owner: str, name: str) -> bool:
        """Whether a file that names a class has a name as a key, and makes classes by a call."""
        makers = self._rules.class_makers
        holders = self._users(as_strings(name)) if makers else set()
        for module in self._modules(holders and holders & self._users([owner])):
            stream = module.stream
            sizes = np.bincount(stream.arguments.call, minlength=len(stream.calls.first))
            if stream.among(makers)[stream.calls.callee_token[sizes > 1]].any():
                return True
        return False

    def is_set_on(self, module: Module, variable: str, name: str) -> bool:
        """Whether a file may set a member of the object that one of its variables holds."""
        return _has_as_string_or_key(module, name) and self._sets_by_name(module, variable)

    def is_registered(self, module_name: str) -> bool:
        """Whether a file may put a module into the table of imports, as Python's `sys.modules`."""
        holders = self._users(as_strings(module_name))
        return bool(holders and holders & self._users(self._rules.module_tables))

    def _users(self, spellings: Collection[str]) -> set[str]:
        """Return the files that have any of some spellings."""
        return {
            path for spelling in spellings for path in self._files.paths(IndexKey.USES, spelling)
        }

    def _modules(self, paths: set[str]) -> Iterator[Module]:
        return self._files.modules(sorted(paths)[:MOST_FILES])

    def _possible_installers(self, name: str) -> Iterator[Module]:
        """Yield the files that mention an installer, and have a name as a string or a key."""
        installing = self._users(self._rules.installers)
        holders = installing and installing & self._users([name, *as_strings(name)])
        return (module for module in self._modules(holders) if _has_as_string_or_key(module, name))

    def _calls_installer(self, module: Module) -> bool:
        """Whether a file makes a call that installs globals without naming their object."""
        tokens = np.flatnonzero(module.stream.among(self._rules.installers)).tolist()
        return any(module.spelling(token + 1) in ("(", ":") for token in tokens)

    def _is_assigned(self, owner: str, name: str) -> bool:
        """Whether some file holds `owner.name = ...`."""
        holders = set(self._files.paths(IndexKey.SETS, name))
        for module in self._modules(holders and holders & self._users([owner])):
            member = module.member(-1, name)
            receivers = (
                {module.spelling(row.token - 2) for row in member.split_rows()} if member else set()
            )
            if not receivers.isdisjoint(_aliases(module, owner)):
                return True
        return False

    def _find_setter_files(self, owner: str) -> list[Module]:
        """Return the files that set some member of an object without naming it in the syntax."""
        holders = self._users([owner]) if self._rules.setters else set()
        # The files with a setter come first, in case there are too many to read.
        first = sorted(holders & self._users(self._rules.setters))
        rest = sorted(holders.difference(first)) if owner in self._rules.global_objects else []
        modules = self._files.modules([*first, *rest][:MOST_FILES])
        return [module for module in modules if self._sets_by_name(module, owner)]

    def _sets_by_name(self, module: Module, owner: str) -> bool:
        """Whether a file hands an object to a setter, calls its setter, or assigns to `it[...]`."""
        stream = module.stream
        is_setter = stream.among(setters := self._rules.setters)
        for token in np.flatnonzero(stream.among(_aliases(module, owner))).tolist():
            after = token + 1 + 2 * (module.spelling(token + 2) == "prototype")
            following = module.spelling(after)
            if following in (",", ")"):
                is_set = bool(is_setter[max(token - _REACH, 0) : token].any())
            elif following == "[":
                ahead = "".join(map(module.spelling, range(after, after + _LONGEST_SUBSCRIPT)))
                is_set = "]=" in ahead and "]==" not in ahead
            else:
                is_set = module.is_qualified(after + 1) and module.spelling(after + 1) in setters
            if is_set:
                return True
        return False

    def _has_name_to_set(self, module: Module, name: str) -> bool:
        """Whether a file could set a name: it quotes or defines it, or names its module."""
        if _has_as_string_or_key(module, name) or module.member(0, name):
            return True
        definers = self._files.paths(IndexKey.DECLARES, name)
        stems = {stem_of(path, self._rules.index) for path in definers if path != module.path}
        return not stems.isdisjoint(module.stream.words)


def _aliases(module: Module, owner: str) -> list[str]:
    """Return an object's name, and those under which a file imports it."""
    stream, table = module.stream, module.stream.definitions
    return [owner] + [
        stream.name(table.name.item(row))
        for row, imports in module.imports.items()
        if row >= 0 and (imports[0].member or imports[0].module.rpartition(".")[2]) == owner
    ]


def _has_as_string_or_key(module: Module, name: str) -> bool:
    """Whether a file has a name as a string, a symbol or a key."""
    stream = module.stream
    is_key = np.isin(stream.role, (Role.KEY, Role.METHOD))
    is_key[stream.items.first[stream.items.is_key > 0]] = True
    return bool((stream.among(as_strings(name)) | (stream.spelled(name) & is_key)).any())


def macro_may_define(files: Files, module: Module, token: int, name: str) -> bool:
    """Whether a call such as Rust's `getter!(name)`, in sight of a token, may define a name.

    Any macro may define items, and one of the project's own may paste their names together. In a
    function, a macro of a dependency is taken to define no more than its first argument.
    """
    stream, scopes = module.stream, module.stream.scopes
    around = list(module.scopes_around(token))
    calls = (scopes.flags & ScopeFlag.DYNAMIC_NAMES > 0) & np.isin(scopes.parent, around)
    for scope in np.flatnonzero(calls & (scopes.kind == ScopeKind.BLOCK)).tolist():
        tokens = range(scopes.first.item(scope), scopes.stop.item(scope))
        is_local = any(scopes.kind[outer] == ScopeKind.FUNCTION for outer in module.outwards(scope))
        is_own = bool(files.paths(IndexKey.DECLARES, macro := module.spelling(tokens.start)))
        if is_local and (token < tokens.stop or macro in standard_globals(files.family).names()):
            continue
        if is_local and not is_own:
            tokens = tokens[:4]  # As far as `name` in `bind!(name)`.
        if stream.spelled(name)[tokens.start : tokens.stop].any():
            return True
        if is_own and not is_local and len(tokens) <= _LONGEST_PASTING:
            words = (module.spelling(at) for at in tokens[1:] if stream.kind[at] == Kind.NAME)
            if any(is_piece_of(word, name) for word in words):
                return True
    return False
