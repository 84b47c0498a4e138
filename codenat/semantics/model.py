"""The resolver's entry point. The package's docstring follows one name through it."""

import posixpath
from functools import cached_property

from codenat.semantics.absence import AbsenceCheck
from codenat.semantics.added_members import AddedMembers
from codenat.semantics.answers import (
    UNKNOWN,
    Absent,
    Answer,
    Basis,
    Namespace,
    Receiver,
    Standard,
    is_found,
)
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.files import Files
from codenat.semantics.hierarchy import Hierarchy
from codenat.semantics.imports import Importer
from codenat.semantics.language_rules import rules_of
from codenat.semantics.module_namespaces import DEFAULT, ModuleNamespace, NamespaceFactory
from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.receivers import Receivers
from codenat.semantics.signatures import Signature, signature_of
from codenat.semantics.spans import chain_start
from codenat.semantics.standard_library import StandardNamespace, standard_globals
from codenat.semantics.top_level_names import TopLevelNames, dotted, nesting
from codenat.semantics.trace import ANY
from codenat.semantics.word_search import absent_by_search
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeFlag, ScopeKind

_DEEPEST = 25  # Definitions that are followed to answer one question.
_LONGEST_DECLARATION = 100  # Tokens.


class SemanticModel:
    """Says what the names of one language family refer to.

    Everything is worked out when it is first asked for. `resolve` is the main question. It is
    `lookup`, which searches, followed by the checks that make a miss certain.
    """

    def __init__(self, files: Files) -> None:
        self.files, self.rules = files, rules_of(files.family)
        self._top_level = TopLevelNames(files)
        self._namespaces = NamespaceFactory(self, files)
        self._importer = Importer(self._namespaces)
        self._receivers = Receivers(self, files.trace.indirectly)
        self.hierarchy = Hierarchy(self, files, self._top_level)
        self._absence = AbsenceCheck(files, self.hierarchy, self.signature)
        self._added_members = AddedMembers(files)
        self._followed: dict[Definition, Answer] = {}
        self._modules: dict[tuple[Module, str, bool], Answer] = {}
        self._depth = 0

    @cached_property
    def globals(self) -> StandardNamespace:
        """The names that the language provides without an import."""
        return standard_globals(self.files.family)

    def resolve(self, module: Module, token: int) -> Answer:
        """Say what the name at a token refers to. `Absent` is a promise that it does not exist."""
        answer, name = self.lookup(module, token), module.spelling(token)
        if is_found(answer):
            return answer
        answer, misses = self._verified(module, token, answer), self.files.trace.misses
        misses[module.path].update((name, ANY) if isinstance(answer, Absent) else [name])
        return answer

    def _verified(self, module: Module, token: int, answer: Answer) -> Answer:
        """Turn the answer of a lookup that has missed into one that can be relied on."""
        name = module.spelling(token)
        if not (
            isinstance(answer, Absent) and self._absence.is_certain(module, token, name, answer)
        ):
            is_member = module.is_qualified(token) or token in module.import_at
            if not is_member or module.is_installed:
                return UNKNOWN
            return absent_by_search(self, module, token)
        if answer.namespace and self._added_members.may_define(module, answer.namespace, name):
            return Standard(name)
        return answer

    def owner(self, module: Module, token: int) -> Receiver | None:
        """Return what the name at a token is asked of, or imported from."""
        if not (named := module.import_at.get(token)):
            return self.receiver(module, token)
        source = self.imported_module(module, named)
        return Receiver(source, Basis.MODULE) if isinstance(source, Namespace) else None

    def lacks(self, module: Module, token: int, receiver: Receiver | None, name: str) -> bool:
        """Whether another name would certainly be absent in a token's place.

        It is looked up in `receiver`, or as a bare name if that is None.
        """
        scope = module.stream.scope.item(token)
        answer = self._member(receiver, name) if receiver else self.lookup_bare(module, scope, name)
        return isinstance(answer, Absent) and self._absence.is_certain(module, token, name, answer)

    def lacks_member(self, namespace: Namespace, name: str) -> bool:
        """Whether a member that a module or class does not show is certainly absent from it."""
        return self._absence.cannot_be_added(namespace, name)

    def lacks_export(self, module: Module, name: str) -> bool:
        """Whether those who import a Python module certainly find no such name in it."""
        is_package = posixpath.basename(module.path).startswith(f"{self.rules.index}.")
        namespace = self._namespaces.module(module.path, module.folder if is_package else None)
        return isinstance(namespace.member(name), Absent) and self.lacks_member(namespace, name)

    def is_set_elsewhere(self, variable: Definition) -> bool:
        """Whether a subclass or another file may give a field or a global another value."""
        module, name = variable.module, variable.name
        if module.is_installed or self.files.paths(IndexKey.SETS, name):
            return True
        if not (namespace := self.hierarchy.class_at(module, max(variable.scope, 0))):
            return False
        family = self.hierarchy.descendants(namespace)
        relatives = [*namespace.defined_lineage()[1:], *(family or ())[1:]]
        return not family or any(self.rules.key(name) in other.own_names for other in relatives)

    def project_module(self, folder: str, name: str) -> Answer:
        """Return the project's top-level Python module of a name, as a file in a folder sees it."""
        return self._importer.project_module(folder, name)

    def receiver(self, module: Module, token: int) -> Receiver | None:
        """Return what the member at a token is looked up in."""
        return self._receivers.before(module, token)

    def value_of(self, answer: Answer) -> Receiver | None:
        """Return what the members of a module, a class or a variable are looked up in."""
        return self._receivers.of(answer)

    def signature(self, module: Module, callee: int, arguments: int | None) -> Signature | None:
        """Return the parameters of what is called at the token `callee`, if they are certain.

        The number of `arguments`, if it is given, chooses among overloads.
        """
        receiver, answer = self.receiver(module, callee), self.lookup(module, callee)
        is_constructor = receiver and module.spelling(callee) == self.rules.maker
        value = receiver if is_constructor else self._receivers.of(answer)
        return signature_of(answer, value, receiver, arguments)

    def visible_names(self, module: Module, token: int) -> set[str]:
        """Return the bare names that are known to mean something at a token."""
        stream, table = module.stream, module.stream.definitions
        names = set(self.globals.names())
        for scope in module.scopes_around(token):
            if module.language.semantics.implicit_receiver:
                namespace = self.hierarchy.class_at(module, scope)
                names.update(namespace.names() if namespace else ())
            elif module.is_class(scope) and scope != stream.scope.item(token):
                continue
            rows = (row for rows in module.names_in(scope).values() for row in rows)
            names.update(stream.name(table.name[row]) for row in rows if table.binding[row] >= 0)
        for source in self._wildcards(module, 0):
            names.update(source.names() if source else ())
        return names

    def lookup(self, module: Module, token: int) -> Answer:
        """Search for the name at a token, without making sure of a miss.

        It is cheaper than `resolve`, but a name that is `Absent` here may yet exist.
        """
        if self._depth > _DEEPEST or not module.is_word(token):
            return UNKNOWN
        if (trace := self.files.trace).indirectly.depth:
            trace.names.add(module.spelling(token))
        self._depth += 1
        try:
            return self._lookup(module, token)
        finally:
            self._depth -= 1

    def _lookup(self, module: Module, token: int) -> Answer:
        """Choose the way: a name is part of an import, a member, bound in its file, or free."""
        stream, name = module.stream, module.spelling(token)
        role, binding = stream.role.item(token), stream.binding.item(token)
        if role == Role.IMPORT and (named := module.import_at.get(token)):
            if token == named.member_token:
                return self._imported(module, named)
            return self.imported_module(module, named)
        if role in (Role.MEMBER, Role.FIELD) or module.is_qualified(token):
            # PHP's `$a->$b` asks for the member that a variable names.
            is_computed = name.startswith("$") and module.spelling(token - 1).endswith("->")
            receiver = None if is_computed else self.receiver(module, token)
            return self._member(receiver, name) if receiver else UNKNOWN
        if module.spelling(token - 1) == "\\":
            return self._lookup_php_path(module, token)
        if binding >= 0:
            definition = module.bound(binding)
            # A method and a variable may share a name.
            is_call = self.rules.overloads and module.spelling(token + 1) == "("
            if not is_call or self._is_callable(definition):
                return UNKNOWN if self._is_early(definition, token) else self.follow(definition)
        if stream.kind.item(token) != Kind.NAME or role in (Role.KEY, Role.IMPORT):
            return UNKNOWN
        answer = self._lookup_free(module, self._scope_of(module, token), name)
        may_be_crate = self.rules.imports == "crate" and module.spelling(token + 1) == "::"
        if may_be_crate and isinstance(answer, Absent) and name.islower():
            crate = self.imported_module(module, Import(name, None, 0, 0, -1, token))
            return crate if is_found(crate) else answer
        return answer

    @staticmethod
    def _is_callable(definition: Definition) -> bool:
        return any(row.is_function or row.role >= Role.CLASS for row in definition.split_rows())

    def _is_early(self, definition: Definition, token: int) -> bool:
        """Whether a token comes before the end of a local variable's declaration.

        In a compiled language, the name may there still mean an outer variable. Before a type's
        name, or before `::`, it means a package.
        """
        module = definition.module
        if module.language.compiled and Role.VARIABLE <= definition.role <= Role.PARAMETER:
            is_type = module.is_qualified(token + 2) and module.stream.role[token + 2] == Role.TYPE
            if module.spelling(token + 1) == "::" or (is_type and self.rules.imports == "folder"):
                return True
        is_local = module.stream.scopes.kind.item(definition.scope) >= ScopeKind.FUNCTION
        if not (module.language.compiled and is_local and definition.role == Role.VARIABLE):
            return False
        if token < definition.token or token in definition.value:
            return True
        # The tables have no value for the names of Go's `a, b := f(a)`.
        between = range(definition.token, token)
        if self.rules.imports != "folder" or not 0 < len(between) <= _LONGEST_DECLARATION:
            return False
        kinds, is_element = module.stream.kind, definition.flags & Flag.ELEMENT
        ends = (
            kinds.item(at) == Kind.LAYOUT or module.spelling(at) in (";", "{") for at in between
        )
        return bool(is_element) and not any(ends)

    def _scope_of(self, module: Module, token: int) -> int:
        """Return the scope from which a bare name is looked up.

        A base class is not looked up among the members that it brings.
        """
        scope: int = module.stream.scope.item(token)
        is_base = any(first <= token < stop for first, stop in module.bases.get(scope, ()))
        return module.stream.scopes.parent.item(scope) if is_base else scope

    def _member(self, receiver: Receiver, name: str) -> Answer:
        """Look a name up in a receiver. A miss records how the receiver is known."""
        namespace = receiver.namespace
        if self.rules.reopened and name[:1].isupper() and isinstance(namespace, ClassNamespace):
            parts = self._top_level.parts(namespace.module, (*nesting(*namespace.bodies[0]), name))
            answer = parts[0] if parts else namespace.member(name)
            return answer if is_found(answer) else UNKNOWN
        answer = namespace.member(name)
        return Absent(namespace, receiver.basis) if isinstance(answer, Absent) else answer

    def _lookup_php_path(self, module: Module, token: int) -> Answer:
        """Look up the end of PHP's `\\A\\B`. Only a name that starts at the root is known."""
        parts, at = [], token
        while module.spelling(at - 1) == "\\" and module.stream.role.item(at - 2) == Role.TYPE:
            parts.append(module.spelling(at := at - 2))
        if module.spelling(at - 1) != "\\":
            return UNKNOWN
        if not parts and is_found(answer := self.globals.member(module.spelling(token))):
            return answer
        return self._top_level.in_package(module, ".".join(reversed(parts)), module.spelling(token))

    def lookup_bare(self, module: Module, scope: int, name: str) -> Answer:
        """Like `lookup`, for a bare name that need not be a token, as in a quoted type."""
        self.files.trace.names.add(name)
        for outer in module.outwards(scope):
            if definition := module.member(outer, name):
                return self.follow(definition)
        return self._lookup_free(module, scope, name)

    def _lookup_free(self, module: Module, scope: int, name: str) -> Answer:
        """Look up a bare name that no scope of its file defines.

        The order is: members of the classes around it, where `this` may be left out; wildcard
        imports; the top level of other files; the language's globals.
        """
        if name in module.stream.defined_outside:
            return Standard(name)
        may_exist = False
        for outer in module.outwards(scope):
            may_exist |= bool(module.stream.scopes.flags.item(outer) & ScopeFlag.DYNAMIC_NAMES)
            if module.language.semantics.implicit_receiver and (
                namespace := self.hierarchy.class_at(module, outer)
            ):
                if is_found(answer := namespace.member(name)):
                    return answer
                may_exist |= answer is UNKNOWN
        for source in self._wildcards(module, scope):
            if is_found(answer := source.member(name) if source else UNKNOWN):
                return answer
            may_exist |= answer is UNKNOWN
        if self.rules.imports == "folder":
            answer = self._namespaces.folder(module.folder).member(name)
        else:
            answer = self._top_level.find(module, scope, name)
        if is_found(answer):
            return answer
        is_former = name in self.rules.former_globals and module.is_annotated
        if not is_former and is_found(builtin := self.globals.member(name)):
            return builtin
        if module.is_broken and name in module.damage.names:
            return Standard(name)  # What did not parse may define it, and it is no slip either.
        return UNKNOWN if may_exist or answer is UNKNOWN else Absent(None)

    def _wildcards(self, module: Module, scope: int) -> list[Namespace | None]:
        """Return the namespaces that a scope takes every name from. None is an unknown one."""
        if self.rules.imports in ("include", "path") or not module.wildcards:
            return []
        scopes = set(module.outwards(scope))
        wanted = (
            named
            for named in module.wildcards
            if named.scope in scopes and not named.flags & Flag.NAMESPACE
        )
        answers = (self.imported_module(module, named) for named in wanted)
        return [answer if isinstance(answer, Namespace) else None for answer in answers]

    def follow(self, definition: Definition) -> Answer:
        """Return what an import, or an export of another name, stands for.

        Any other definition is returned as it is, and so is one with no single known target.
        """
        module = definition.module
        if definition.rows[0] not in module.imports and not self._is_alias(definition):
            return definition
        if definition not in self._followed and self._depth <= _DEEPEST:
            self._followed[definition] = definition  # What a circle of imports sees.
            self._depth += 1
            answers = {self._follow(row) for row in definition.split_rows()}
            self._depth -= 1
            if len(answers) == 1 and is_found(answer := answers.pop()):
                self._followed[definition] = answer
        return self._followed.get(definition, definition)

    @staticmethod
    def _is_alias(definition: Definition) -> bool:
        """Whether it only exports another name, as `export { a as b }` does."""
        if not (definition.flags & Flag.EXPORTED and definition.role == Role.FIELD):
            return False
        module, value = definition.module, definition.value
        return bool(
            value and module.is_word(value[-1]) and chain_start(module, value[-1]) == value[0]
        )

    def _follow(self, definition: Definition) -> Answer:
        """Return what one row of a definition leads to."""
        module = definition.module
        if self._is_alias(definition):
            with self.files.trace.indirectly:
                return self.lookup(module, definition.value[-1])
        if not (imports := module.imports.get(definition.rows[0])):
            return definition
        if (original := imports[0].member) and original != definition.name:
            self.files.trace.names.add(original)
        answer = self._imported(module, imports[0])
        if isinstance(answer, ModuleNamespace) and answer.whole_value and not imports[0].member:
            return self.follow(answer.whole_value)
        return answer

    def _imported(self, module: Module, named: Import) -> Answer:
        """Return what an import takes: a member of a module, or else the module."""
        if self.rules.imports == "package" and named.member:
            if is_found(answer := self._top_level.in_package(module, named.module, named.member)):
                return answer
            if not named.module and is_found(answer := self.globals.member(named.member)):
                return answer
        source = self.imported_module(module, named)
        if not named.member or not isinstance(source, Namespace):
            return UNKNOWN if named.member else source
        if named.member == DEFAULT and self.rules.imports == "path":
            if isinstance(source, ModuleNamespace) and DEFAULT not in source.own_names:
                return self.follow(source.whole_value) if source.whole_value else UNKNOWN
            if isinstance(source, StandardNamespace):
                return source
        return self._member(Receiver(source, Basis.MODULE), named.member)

    def imported_module(self, module: Module, named: Import) -> Answer:
        """Return the module that an import names, whichever member it takes from it."""
        key = module, named.module, bool(named.scope)
        if key not in self._modules:
            self._modules[key] = UNKNOWN
            if self.rules.imports == "package":  # What members are imported from is a class.
                package, _, name = dotted(named.module).rpartition(".")
                imported_class = self._receivers.of(
                    self._top_level.in_package(module, package, name)
                )
                self._modules[key] = imported_class.namespace if imported_class else UNKNOWN
            else:
                self._modules[key] = self._importer.find(module, named)
        return self._modules[key]

    def type_at(self, module: Module, tokens: range) -> Namespace | None:
        """Return the class that some tokens name as a type, if it is known."""
        return self._receivers.type_at(module, tokens)

    def class_of(self, definition: Definition) -> Namespace | None:
        """Return the members of the class that a definition makes, if they are known."""
        return self.hierarchy.class_of(definition)

    def class_around(self, module: Module, token: int) -> ClassNamespace | None:
        """Return the class that `this` or `self` means at a token."""
        return self.hierarchy.class_around(module, token)
