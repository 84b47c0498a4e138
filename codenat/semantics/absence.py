"""Decide whether a name that was not found is certainly absent.

Each check is one way in which the name may be defined far from where it was looked up.
"""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from codenat.semantics.answers import Absent, Basis, Namespace, is_found
from codenat.semantics.class_namespaces import ClassNamespace, without_super
from codenat.semantics.completeness import has_auto_imports
from codenat.semantics.files import MOST_FILES, Files
from codenat.semantics.hierarchy import Hierarchy
from codenat.semantics.language_rules import rules_of
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import RuntimeNames, macro_may_define
from codenat.semantics.signatures import Signature
from codenat.semantics.standard_library import (
    StandardNamespace,
    root_classes,
    standard_globals,
    standard_namespace,
    subclass_may_have,
)
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag, ScopeFlag, ScopeKind

_MIXIN = re.compile("mix_?in", re.IGNORECASE)


def _gets_members_by_name(namespace: Namespace | None) -> bool:
    """Whether a class's file sets members by name, and hands the class to a call as it loads."""
    if not (isinstance(namespace, ClassNamespace) and namespace.definition):
        return False
    stream = namespace.module.stream
    dynamic = namespace.module.language.semantics.dynamic
    setters = [*dynamic.get("members", ()), *dynamic.get("setters", ())]
    first, stop = stream.arguments.first, stream.arguments.stop
    is_passed = (stream.spelled(namespace.title) & (stream.scope == 0))[first] & (stop == first + 1)
    return bool(is_passed.any()) and not set(setters).isdisjoint(stream.words)


def _may_have_lost(module: Module, name: str) -> bool:
    """Whether a syntax error may have hidden a definition, or moved it to another scope."""
    return module.defines(name) or not module.damage.is_contained


def _may_come_from_trait(module: Module, token: int, name: str) -> bool:
    """Whether a member is one that a trait or an extension can add, unlike a field or a variant.

    That is one that is called, or a function or a constant that is named through its type.
    """
    is_variant = name[0].isupper() and not name.isupper()
    is_path = module.spelling(token - 1) == "::" and not is_variant
    return is_path or module.spelling(token + 1) in ("(", "<", "::")


def _may_be_package(module: Module, token: int) -> bool:
    """Whether the first name of a chain may be a package, which its import need not show."""
    if not (module.language.compiled and module.is_qualified(token + 2)):
        return False
    match module.rules.imports:
        case "path":
            return False
        case "crate":
            return module.spelling(token + 1) == "::" and not module.spelling(token)[0].isupper()
        case "package":  # What a package holds is no value, so a third name must follow.
            return module.is_qualified(token + 4) or module.spelling(token + 1) == "::"
        case "folder":  # Go refuses an unused import, so one that seems unused has another name.
            reads, paths = module.stream.definitions.reads, module.imports.items()
            return any(
                row >= 0 and not reads.item(row) and module.spelling(named.last_token - 1) != "_"
                for row, imports in paths
                for named in imports
                if not standard_namespace(module.language.family, named.module)
            )
    return True


def _is_closed_type(module: Module, token: int, name: str) -> bool:
    """Whether a type must be defined in sight, as in Go, Rust and TypeScript.

    Elsewhere it may come from a whole namespace, or from code in another language.
    """
    if module.stream.role.item(token) != Role.TYPE or module.defines(name):
        return False
    if module.container:  # A component's tag may declare it, as `<script generic="Item">` does.
        return False
    if module.rules.shared_variables:  # In a PHP namespace, a bare class is of that namespace.
        is_plain = name[0].isupper() and module.spelling(token + 1) != "\\"
        return is_plain and bool(module.stream.package) and module.spelling(token - 1) != "#["
    # In the last two, a name in lower case is a primitive type or a crate.
    style = module.rules.imports
    return style == "folder" or (style in ("crate", "path") and name[0].isupper())


class AbsenceCheck:
    """Rules out the ways in which a name that was not found may exist after all."""

    def __init__(
        self,
        files: Files,
        hierarchy: Hierarchy,
        signature: Callable[[Module, int, int], Signature | None],
    ) -> None:
        self._files, self._hierarchy, self._signature = files, hierarchy, signature
        self._rules = rules_of(files.family)
        self._runtime = RuntimeNames(files)
        self._has_auto_imports = lru_cache(None)(partial(has_auto_imports, files))

    def is_certain(self, module: Module, token: int, name: str, absent: Absent) -> bool:
        """Whether a name that a lookup has missed at a token certainly does not exist there.

        The name need not be the one that stands at the token.
        """
        if module.stream.unparsed.item(token) or module.damage.doubtful.item(token):
            return False
        if absent.namespace:
            is_absent = self._member_is_absent(module, token, name, absent)
        else:
            is_absent = self._bare_name_is_absent(module, token, name)
        if not is_absent:
            return False
        # Another file may assign to a member, or to a global of JavaScript.
        can_be_assigned = absent.namespace or self._rules.imports == "path"
        if can_be_assigned and self._files.paths(IndexKey.SETS, name):
            return False
        return not self._comes_at_run_time(module, token, name, without_super(absent.namespace))

    def cannot_be_added(self, namespace: Namespace, name: str) -> bool:
        """Whether no file can give a module or a class a member that it does not show."""
        if self._files.paths(IndexKey.SETS, name):
            return False
        if isinstance(namespace, ModuleNamespace):
            is_builtin = is_found(standard_globals(self._files.family).member(name))
            if is_builtin or "__path__" in namespace.own_names:
                return False
        elif isinstance(namespace, ClassNamespace) and (
            self._rules.open_calls or any(map(_gets_members_by_name, namespace.lineage()))
        ):
            return False
        return not self._is_added_at_run_time(namespace, name)

    def _comes_at_run_time(
        self, module: Module, token: int, name: str, namespace: Namespace | None
    ) -> bool:
        """Whether some file may set the name while the program runs."""
        runtime = self._runtime
        if not namespace and self._rules.reopened:
            # A bare name is a method of the class around it.
            namespace = self._hierarchy.class_around(module, token)
        if not namespace:
            return runtime.is_global(module, name)
        variable = module.spelling(token - 2)
        if module.is_qualified(token) and runtime.is_set_on(module, variable, name):
            return True
        named = module.import_at.get(token) if isinstance(namespace, ModuleNamespace) else None
        if named and token != named.member_token and runtime.is_registered(named.module):
            return True
        return self._is_added_at_run_time(namespace, name)

    def _is_added_at_run_time(self, namespace: Namespace, name: str) -> bool:
        """Whether some file may set a member of a module or a class by its name."""
        runtime = self._runtime
        if isinstance(namespace, ClassNamespace):
            titles = (ancestor.title for ancestor in namespace.defined_lineage())
            return any(runtime.is_member(title, name, is_class=True) for title in titles)
        if isinstance(namespace, ModuleNamespace):
            flags = namespace.module.stream.scopes.flags.item(0) if namespace.module else 0
            has_fallback = any(method in namespace.own_names for method in self._rules.fallbacks)
            if has_fallback or flags & ScopeFlag.DYNAMIC_MEMBERS:
                return True
        title = namespace.title.partition(".prototype")[0].rpartition(".")[2]
        return runtime.is_member(title, name, is_class=False)

    def _is_in_damaged_neighbour(self, namespace: ClassNamespace, name: str) -> bool:
        """Whether another file of a Go package may hold a method that did not parse."""
        if self._rules.imports != "folder":
            return False
        users = self._files.paths(IndexKey.USES, name)
        beside = [path for path in users if posixpath.dirname(path) == namespace.module.folder]
        return any(name in other.damage.names for other in self._files.modules(beside[:MOST_FILES]))

    def _member_is_absent(self, module: Module, token: int, name: str, absent: Absent) -> bool:
        """Whether no extension, macro or subclass can supply a missing member."""
        rules = self._rules
        namespace = without_super(absent.namespace)
        if name in rules.implied_members:
            return False
        if rules.open_calls and _may_come_from_trait(module, token, name):
            return absent.basis == Basis.MODULE
        if rules.macros and self._files.paths(IndexKey.DECLARES, name):
            return False
        # The type may have been narrowed, or be a namesake from another namespace.
        is_loose = (rules.narrowing and absent.basis == Basis.DECLARED) or rules.reopened
        is_loose |= rules.macros and module.language.folder != module.language.family
        definers = set(self._files.paths(IndexKey.DEFINES, name) if is_loose else ())
        if isinstance(namespace, StandardNamespace):  # Only the project's subclasses of it count.
            definers &= set(self._files.paths(IndexKey.EXTENDS, namespace.title.rpartition(".")[2]))
        if definers:
            return False
        if isinstance(namespace, StandardNamespace):
            return self._standard_member_is_absent(namespace, name, absent.basis)
        if not isinstance(namespace, ClassNamespace):
            return True
        if any(map(_gets_members_by_name, namespace.lineage())):
            return False
        if self._is_in_damaged_neighbour(namespace, name):
            return False
        may_be_subclass = absent.basis in (Basis.SELF, Basis.DECLARED)
        return not may_be_subclass or self._shows_all_members(namespace, name)

    def _is_member_of_root(self, name: str) -> bool:
        """Whether every object has such a member."""
        return any(is_found(root.member(name)) for root in root_classes(self._files.family))

    def _standard_member_is_absent(
        self, namespace: StandardNamespace, name: str, basis: Basis
    ) -> bool:
        """Whether the list of a standard class or module is enough to deny a member."""
        rules = self._rules
        if namespace in root_classes(self._files.family) or self._is_member_of_root(name):
            return False
        if rules.reopened or rules.imports == "package":
            return False
        extenders = (word for key in namespace.lineage for word in rules.extended_by.get(key, ()))
        if any(self._files.paths(IndexKey.USES, word) for word in extenders):
            return False
        if basis != Basis.DECLARED or not rules.narrowing:
            return True
        # A plain `dict` or `tuple` is what is mostly meant, though some extend it.
        is_builtin = namespace.title.islower() and "." not in namespace.title
        return is_builtin or not subclass_may_have(namespace, name)

    def _shows_all_members(self, namespace: ClassNamespace, name: str) -> bool:
        """Whether the members of a class's instances are just those that it shows."""
        if namespace.module.language.compiled and not self._rules.narrowing:
            return True
        flags = namespace.definition.flags if namespace.definition else Flag.NAMESPACE
        if flags & Flag.NAMESPACE or _MIXIN.search(namespace.title):
            return False
        return not self._hierarchy.may_inherit(namespace, name)

    def _bare_name_is_absent(self, module: Module, token: int, name: str) -> bool:
        """Whether the language and the file leave a missing bare name nowhere to come from."""
        rules, stream = self._rules, module.stream
        is_value = stream.role.item(token) in (Role.USE, Role.ASSIGNED)
        is_closed = is_value and re.match(rules.closed_names, name)
        if not (is_closed or _is_closed_type(module, token, name)):
            return False
        if module.is_broken and _may_have_lost(module, name):
            return False
        if rules.imports == "crate" and macro_may_define(self._files, module, token, name):
            return False
        # A file of bare methods is a class too.
        if module.language.semantics.implicit_receiver and self._is_member_of_root(name):
            return False
        if module.path.endswith(".d.ts") or (
            module.container and self._has_auto_imports(module.folder)
        ):
            return False
        if _may_be_package(module, token):
            # Then only a variable of that name elsewhere in the file shows that one was meant.
            kinds = enumerate(stream.scopes.kind.tolist())
            return any(
                name in module.names_in(scope)
                for scope, kind in kinds
                if kind >= ScopeKind.FUNCTION
            )
        function = module.function_around(token)
        if rules.shared_variables and not is_value:
            return not self._files.paths(IndexKey.DECLARES, name)
        if rules.shared_variables:
            return function > 0 and not self._is_set_by_call(module, function, name)
        if rules.reopened:
            namespace = self._hierarchy.class_around(module, token)
            is_added = not function or self._files.paths(IndexKey.DECLARES, name)
            return bool(namespace and not is_added and self._shows_all_members(namespace, name))
        return True

    def _is_set_by_call(self, module: Module, function: int, name: str) -> bool:
        """Whether a variable first stands where a parameter may take it by reference."""
        stream, arguments = module.stream, module.stream.arguments
        start = stream.scopes.first.item(function)
        token = start + int(stream.spelled(name)[start:].argmax())
        for row in np.flatnonzero((arguments.first == token) & (arguments.stop == token + 1)):
            call_rows = np.flatnonzero(arguments.call == arguments.call[row])
            callee = stream.calls.callee_token.item(arguments.call[row])
            index = int(row - call_rows[0])
            if not (signature := self._signature(module, callee, len(call_rows))):
                return bool(index)
            parameters = signature.parameters
            return index < len(parameters) and bool(parameters[index].flags & Flag.EXPORTED)
        return False
